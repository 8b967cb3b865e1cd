package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func source(name, text string) schema.Source {
	return schema.Source{Name: name}.Replaced(diag.NewFile(name, text))
}

func load(name, text string) *schema.Document {
	return must(schema.Load(source(name, text), schema.Options{}))
}

// contract wraps definitions. Both sides of a pair have the same version unless they say {{version}}, which then differs.
func contract(definitions, declared string) *schema.Document {
	return load("s.yaml", strings.ReplaceAll("{protocolVersion: {{version}}, $defs: {"+definitions+"}}", "{{version}}", declared))
}

func compare(old, next *schema.Document, documentation ...string) diff.Report {
	return must(diff.Compare(old, next, diff.Options{Documentation: documentation}))
}

func summary(report diff.Report) string {
	var lines []string
	for _, c := range report.Changes {
		lines = append(lines, string(c.Class)+" "+c.Path)
	}
	return strings.Join(lines, "; ")
}

func field(s string) string { return "M: {type: object, properties: {f: " + s + "}}" }

const (
	cat    = "Cat: {type: object, properties: {k: {const: cat}}, required: [k]}"
	dog    = "Dog: {type: object, properties: {k: {const: dog}}, required: [k]}"
	pets   = ", " + cat + ", " + dog
	refCat = "{$ref: '#/$defs/Cat'}"
	refDog = "{$ref: '#/$defs/Dog'}"
)

type pair struct{ old, next, want string }

var (
	unchanged = []pair{
		{field("{type: [string, 'null']}"), field("{anyOf: [{type: 'null'}, {type: string}], default: null}"), ""},
		{field("{type: string, nullable: true, minLength: 1}"), field("{oneOf: [{type: string, minLength: 1}, {const: null}]}"), ""},
		{field("{enum: [a, b, null]}"), field("{anyOf: [{const: b}, {type: 'null'}, {type: string, enum: [a]}]}"), ""},
		{field("{type: [string, integer], minimum: 1}"), field("{oneOf: [{type: integer, exclusiveMinimum: 0}, {type: string, minLength: 0}]}"), ""},
		{field("{type: number, maximum: 10}"), field("{allOf: [{type: number, maximum: 1.0e1}, {maximum: 20}]}"), ""},
		{field(refCat) + pets, field("{type: object, properties: {k: {type: string, enum: [cat]}}, required: [k]}") + pets, ""},
		{field("{oneOf: ["+refCat+", "+refDog+"]}") + pets, field("{anyOf: ["+refDog+", "+refCat+"], discriminator: {propertyName: k}}") + pets, ""},
		{field("{anyOf: [{type: string}, {anyOf: ["+refCat+", "+refDog+"]}]}") + pets, field("{anyOf: ["+refCat+", {type: string}, "+refDog+"]}") + pets, ""},
		{field("{type: array}"), field("{type: array, items: true, uniqueItems: false}"), ""},
		{field("{type: object}"), field("{type: object, additionalProperties: {}, required: []}"), ""},
		{field("{$ref: '#/$defs/M'}"), field("{type: object, properties: {f: {$ref: '#/$defs/M'}}}"), ""},
		{"M: {title: v{{version}}, properties: {version: {const: {{version}}, default: {{version}}}}}", "", ""},
		{"V: {const: {{version}}}, M: {properties: {version: {$ref: '#/$defs/V'}}}", "", ""},
	}
	documentation = []pair{
		{field("{description: a}"), field("{description: b, examples: [1]}"), "documentation-changed M.f; documentation-changed M.f"},
		{"D: {title: a}, " + field("{$ref: '#/$defs/D'}"), "D: {title: b}, " + field("{$ref: '#/$defs/D'}"), "documentation-changed D"},
		{"M: {$id: 'urn:a'}", "M: {$id: 'urn:b'}", "id-changed M"},
	}
	compatible = []pair{
		{"M: {type: object}", "M: {type: object, properties: {title: {type: string}}}", "optional-field-added M.title"},
		{cat, cat + ", " + dog, "definition-added Dog"},
		{field("{type: array, items: {properties: {}}}"), field("{type: array, items: {properties: {a: {}}}}"), "optional-field-added M.f[].a"},
		{
			field("{oneOf: [{type: object, required: [a]}, {type: object, required: [a, b]}]}"),
			field("{oneOf: [{type: object, required: [a, b], properties: {c: {}}}, {type: object, required: [a], properties: {d: {}}}]}"),
			"optional-field-added M.f(object).c; optional-field-added M.f({a}).d",
		},
		{field(refCat) + pets, field(refCat) + ", Cat: {type: object, properties: {k: {const: cat}, n: {}}, required: [k]}, " + dog, "optional-field-added Cat.n"},
	}
	breaking = []pair{
		{"M: {type: object}", "M: {type: object, properties: {f: {}}, required: [f]}", "required-field-added M.f"},
		{"M: {properties: {description: {}}}", "M: {properties: {}}", "field-removed M.description"},
		{"M: {properties: {a: {type: string}}}", "M: {properties: {b: {type: string}}}", "field-renamed M.a"},
		{"M: {properties: {a: {type: string}}}", "M: {properties: {b: {type: number}}}", "field-removed M.a; optional-field-added M.b"},
		{"M: {properties: {f: {}}}", "M: {properties: {f: {}}, required: [f]}", "field-became-required M.f"},
		{"M: {properties: {f: {}}, required: [f]}", "M: {properties: {f: {}}}", "field-became-optional M.f"},
		{field("{type: string}"), field("{type: [string, 'null']}"), "field-became-nullable M.f"},
		{field("{anyOf: ["+refCat+", {type: 'null'}]}") + pets, field(refCat) + pets, "field-became-non-nullable M.f"},
		{cat + ", " + dog, cat, "definition-removed Dog"},
		{cat + ", " + field(refCat), "Lion" + cat[3:] + ", " + field("{$ref: '#/$defs/Lion'}"), "definition-renamed Cat"},
		{field("{type: integer}"), field("{type: number}"), "type-changed M.f"},
		{field("{type: string}"), field("{}"), "type-changed M.f"},
		{field("{type: string}"), field("{type: [string, integer]}"), "type-changed M.f"},
		{field("{type: array}"), field("{type: array, items: {type: string}}"), "type-changed M.f[]"},
		{"M: {additionalProperties: {type: string}}", "M: {additionalProperties: {type: string}, properties: {n: {type: number}}}", "optional-field-added M.n; type-changed M.n"},
		{field("{enum: [a]}"), field("{enum: [a, b]}"), "enum-value-added M.f"},
		{field("{enum: [a, 1]}"), field("{enum: [1]}"), "enum-value-removed M.f"},
		{field("{const: '0.4.2'}"), field("{const: '0.4.3'}"), "enum-value-removed M.f; enum-value-added M.f"},
		{field("{oneOf: ["+refCat+"]}") + pets, field("{oneOf: ["+refCat+", "+refDog+"]}") + pets, "variant-added M.f"},
		{field("{oneOf: ["+refCat+", "+refDog+", {type: string}]}") + pets, field("{oneOf: ["+refCat+", {type: string}]}") + pets, "variant-removed M.f"},
		{field("{maxLength: 1}"), field("{maxLength: 2}"), "constraint-changed M.f"},
		{field("{type: string, pattern: '(?=a)'}"), field("{type: string, pattern: '(?=b)'}"), "constraint-changed M.f"},
		{field("{type: string}"), field("{type: string, format: uri}"), "constraint-changed M.f"},
		{field("{not: {properties: {a: {}}}}"), field("{not: {properties: {a: {}, b: {type: string}}}}"), "constraint-changed M.f"},
		{field("{if: {required: [a]}, then: {required: [b]}}"), field("{if: {required: [a]}, then: {required: [c]}}"), "constraint-changed M.f"},
		{field("{dependentRequired: {a: [b]}}"), field("{dependentRequired: {a: [b, c]}}"), "constraint-changed M.f"},
		{field("{prefixItems: [{type: string}, {type: number}]}"), field("{prefixItems: [{type: number}, {type: number}]}"), "type-changed M.f[0]"},
		{field("{type: object, oneOf: [{required: [a]}, {required: [b]}]}"), field("{type: object, anyOf: [{required: [a]}, {required: [b]}]}"), "constraint-changed M.f"},
		{field("{default: 1}"), field("{default: 2}"), "default-changed M.f"},
		{field("{default: {title: a}}"), field("{default: {title: b}}"), "default-changed M.f"},
		{"M: {additionalProperties: false}", "M: {}", "object-opened M"},
		{"M: {}", "M: {unevaluatedProperties: false}", "object-closed M"},
		{field("{env: A}"), field("{env: B}"), "vendor-keyword-changed M.f"},
		{field("{oneOf: [{const: a, x: 1}, {const: b}]}"), field("{oneOf: [{const: a, x: 2}, {const: b}]}"), "vendor-keyword-changed M.f"},
		{
			"A: {properties: {b: {$ref: '#/$defs/B'}}}, B: {properties: {a: {$ref: '#/$defs/A'}, n: {type: string}}}",
			"A: {properties: {b: {$ref: '#/$defs/B'}}}, B: {properties: {a: {$ref: '#/$defs/A'}, n: {type: number}}}", "type-changed B.n",
		},
	}
)

func TestEachClassOnBothSidesOfOne(t *testing.T) {
	for _, group := range []struct {
		pairs         []pair
		before, after version.Bump
	}{{unchanged, "none", "none"}, {documentation, "none", "none"}, {compatible, "patch", "minor"}, {breaking, "minor", "major"}} {
		for _, p := range group.pairs {
			if p.next == "" {
				p.next = p.old
			}
			for series, bump := range map[string]version.Bump{"0.4": group.before, "1.4": group.after} {
				old, next := contract(p.old, series+".2"), contract(p.next, series+".3")
				if report := compare(old, next); summary(report) != p.want || report.Bump != bump {
					t.Errorf("%s\n%s\n got: %s: %s\nwant: %s: %s", p.old, p.next, report.Bump, summary(report), bump, p.want)
				}
				if back := compare(next, old); (back.Bump == version.None) != (bump == version.None) {
					t.Errorf("%s\n%s\nthe way back earns %s", p.old, p.next, back.Bump)
				}
			}
		}
	}
}

func TestDraft7MeansTheSameAs2020(t *testing.T) {
	old := load("old.yaml", `{$schema: 'http://json-schema.org/draft-07/schema#', $ref: '#/definitions/M', definitions: {
		S: {$id: '#s', type: string},
		M: {properties: {s: {$ref: '#s'}, t: {items: [{type: string}], additionalItems: false}}, dependencies: {s: [t]}}}}`)
	next := load("next.yaml", `{$schema: 'https://json-schema.org/draft/2020-12/schema', $ref: '#/$defs/M', $defs: {
		S: {$anchor: s, type: string},
		M: {properties: {s: {$ref: '#s'}, t: {prefixItems: [{type: string}], items: false}}, dependentRequired: {s: [t]}}}}`)
	if report := compare(old, next); summary(report) != "id-changed S" {
		t.Errorf("got %+v", report.Changes)
	}
}

func TestRealHistory(t *testing.T) {
	dir := testenv.Shared(t, "contracts/aci")
	rows := strings.Split(strings.TrimSpace(string(must(os.ReadFile(filepath.Join(dir, "history.tsv"))))), "\n")[1:]
	if len(rows) != 11 {
		t.Fatalf("%d rows", len(rows))
	}
	open := func(name string) *schema.Document {
		return must(schema.Load(schema.OnDisk(filepath.Join(dir, name)), schema.Options{}))
	}
	for _, row := range rows {
		columns := strings.Split(row, "\t")
		report := compare(open(columns[0]), open(columns[1]))
		if columns[5] == "disputed" {
			// It is "minor if environment names count, and none if not", and the project chooses which.
			if ignoring := compare(open(columns[0]), open(columns[1]), "env"); report.Bump != version.Minor || ignoring.Bump != version.None {
				t.Errorf("%s: got %s, and %s with env as documentation", columns[1], report.Bump, ignoring.Bump)
			}
			continue
		}
		report.Changes = slices.DeleteFunc(report.Changes, func(c diff.Change) bool { return c.Class == diff.DocumentationChanged })
		got := strings.Split(summary(report), "; ")
		if opened := strings.Count(summary(report), "object-opened"); opened > 0 {
			got = append(slices.DeleteFunc(got, func(c string) bool { return strings.HasPrefix(c, "object-opened") }), fmt.Sprintf("objects-opened %d definitions", opened))
		}
		if want := strings.Split(columns[2], "; "); string(report.Bump) != columns[3] || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s\n got: %s: %s\nwant: %s: %s", columns[1], report.Bump, got, columns[3], want)
		}
	}
}

// large is a contract of n definitions that refer to each other in a ring. Edition 1 changes every tenth.
func large(n, edition int) string {
	var definitions []string
	for i := range n {
		var fields []string
		for f := range 8 {
			fields = append(fields, fmt.Sprintf(`"field_%d": {"title": "Field %[1]d", "anyOf": [{"type": "string", "maxLength": 64}, {"type": "null"}], "default": null}`, f))
		}
		if edition == 1 && i%10 == 0 {
			fields = append(fields, `"added": {"type": "integer"}`)
		}
		definitions = append(definitions, fmt.Sprintf(`"Message%d": {"type": "object", "description": "A message.", "required": ["kind"], "properties": {%s,
			"kind": {"const": "m%[1]d"}, "status": {"enum": ["new", "done"]}, "next": {"$ref": "#/$defs/Message%[3]d"}}}`, i, strings.Join(fields, ",\n"), (i+1)%n))
	}
	return `{"protocolVersion": "0.1.0", "$defs": {` + strings.Join(definitions, ",\n") + "}}"
}

// BenchmarkDiff covers all that the command does but read the files: parsing, normalising and comparing.
func BenchmarkDiff(b *testing.B) {
	for _, n := range []int{200, 2000} {
		old, next := large(n, 0), large(n, 1)
		b.Run(fmt.Sprint(n, " definitions"), func(b *testing.B) {
			defer debug.SetGCPercent(debug.SetGCPercent(-1)) // as the command does
			for b.Loop() {
				b.StopTimer()
				runtime.GC()
				b.StartTimer()
				oldDoc, nextDoc, err := diff.Load(diff.Side{Source: source("old.json", old)}, diff.Side{Source: source("next.json", next)})
				if err != nil {
					b.Fatal(err)
				}
				if report := compare(oldDoc, nextDoc); len(report.Changes) != n/10 {
					b.Fatalf("%d changes", len(report.Changes))
				}
			}
		})
	}
}
