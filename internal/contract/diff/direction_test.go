package diff_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plugfest/plugfest/internal/contract/decode"
	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func roots(requests, responses string) diff.Options {
	return diff.Options{Requests: strings.Fields(requests), Responses: strings.Fields(responses), Documentation: []string{"x-*"}}
}

// breaks lists the breaking changes.
func breaks(old, next *schema.Document, options diff.Options) string {
	report := must(diff.Compare(old, next, options))
	report.Changes = slices.DeleteFunc(report.Changes, func(c diff.Change) bool { return !c.Breaking })
	return summary(report)
}

func breaksBetween(old, next string, options diff.Options) string {
	return breaks(contract(old, "1.0.0"), contract(next, "1.1.0"), options)
}

// In each pair the second accepts more than the first.
func TestWideningAndItsMirrorImage(t *testing.T) {
	const onlyA, onlyB = "{type: object, properties: {a: {}}, required: [a]}", "{type: object, properties: {b: {}}, required: [b]}"
	const noted = ", A: {env: E, type: object, required: [a]}"
	for _, p := range [][2]string{
		{field("{enum: [a]}"), field("{enum: [a, b]}")},
		{field("{oneOf: [{const: a, env: A}, {const: b}]}"), field("{oneOf: [{const: a, env: A}, {const: b}, {const: c, env: C}]}")},
		{field("{enum: [a]}"), field("{type: string}")},
		{field("{type: integer}"), field("{type: number}")},
		{field("{type: string}"), field("{type: [string, integer]}")},
		{field("{type: string}"), field("{type: [string, 'null']}")},
		{field("{type: string}"), field("{}")},
		{field("{type: array, items: {type: string}}"), field("{type: array}")},
		{field("{type: number, maximum: 5}"), field("{type: number, maximum: 9}")},
		{field("{type: number, exclusiveMinimum: 1}"), field("{type: number, minimum: 1}")},
		{field("{type: number, multipleOf: 0.3}"), field("{type: number, multipleOf: 0.1}")},
		{field("{type: integer, format: int32}"), field("{type: integer, format: int64}")},
		{field("{type: string, pattern: a}"), field("{type: string}")},
		{field("{type: string, not: {enum: [a, b]}}"), field("{type: string, not: {const: a}}")},
		{field("{type: object, dependentRequired: {a: [b]}}"), field("{type: object}")},
		{field("{anyOf: [{$ref: '#/$defs/A'}]}") + noted, field("{anyOf: [{$ref: '#/$defs/A'}, "+onlyB+"]}") + noted},
		{field("{oneOf: ["+refCat+"]}") + ", " + cat, field("{oneOf: ["+refCat+", "+refDog+"]}") + pets},
		{field("{oneOf: [" + onlyA + ", {type: string}]}"), field("{oneOf: [" + onlyA + ", {type: string}, " + onlyB + "]}")},
		{field("{oneOf: [{required: [a]}, {required: [b]}], type: object}"), field("{anyOf: [{required: [a]}, {required: [b]}], type: object}")},
		{"M: {properties: {f: {type: string}}, required: [f]}", "M: {properties: {f: {type: string, default: a}}}"},
		{"M: {type: object, additionalProperties: false}", "M: {type: object}"},
		{"M: {allOf: [{$ref: '#/$defs/B'}], required: [f]}, B: {properties: {f: {enum: [a]}}}", "M: {allOf: [{$ref: '#/$defs/B'}], required: [f]}, B: {properties: {f: {enum: [a, b]}}}"},
	} {
		narrow, wide := p[0], p[1]
		for _, c := range []struct {
			old, next, requests, responses string
			breaks                         bool
		}{
			{narrow, wide, "M", "", false}, {narrow, wide, "", "M", true}, {narrow, wide, "M", "M", true}, {narrow, wide, "", "", true},
			{wide, narrow, "M", "", true}, {wide, narrow, "", "M", false}, {wide, narrow, "M", "M", true}, {wide, narrow, "", "", true},
		} {
			if got := breaksBetween(c.old, c.next, roots(c.requests, c.responses)); (got != "") != c.breaks {
				t.Errorf("%+v: got %q", c, got)
			}
		}
	}
}

func TestRoots(t *testing.T) {
	const (
		tagged   = "{type: object, required: [k], properties: {k: {const: cat}}}"
		tagged2  = "{type: object, required: [k], properties: {k: {const: dog}}}"
		ping     = "{type: object, required: [method], properties: {method: {const: ping}}}"
		pong     = "{type: object, required: [method], properties: {method: {const: pong}}}"
		nothing  = "In: {type: string}, "
		catchAll = "{type: object, required: [k], properties: {k: {type: string}}, not: {anyOf: ["
		known    = "Out: {anyOf: [{$ref: '#/$defs/Known'}, {type: string}]}, "
	)
	for name, p := range map[string]pair{
		"a new method and its answer": {
			"In: " + tagged + ", Out: " + tagged, "In: {oneOf: [" + tagged + ", " + tagged2 + "]}, Out: {oneOf: [" + tagged + ", " + tagged2 + "]}", "",
		},
		"a new answer to no new method": {nothing + "Out: " + tagged, nothing + "Out: {oneOf: [" + tagged + ", " + tagged2 + "]}", "variant-added Out"},
		"a new method does not excuse a variant further down": {
			"In: " + tagged + ", Out: {properties: {f: " + tagged + "}}",
			"In: {oneOf: [" + tagged + ", " + tagged2 + "]}, Out: {properties: {f: {oneOf: [" + tagged + ", " + tagged2 + "]}}}", "variant-added Out.f",
		},
		"a new method with an answer of its own": {
			"In: " + ping + ", Out: " + tagged,
			"In: {oneOf: [" + ping + ", " + pong + "]}, Out: {oneOf: [" + tagged + ", " + tagged2 + "]}, Other: {type: object}",
			"variant-added Out",
		},
		"a new method does not excuse new params of an old one": {
			"In: " + ping + ", Out: {properties: {method: {const: ask}, params: " + tagged + "}}",
			"In: {oneOf: [" + ping + ", " + pong + "]}, " +
				"Out: {properties: {method: {const: ask}, params: {oneOf: [" + tagged + ", " + tagged2 + "]}}}",
			"variant-added Out.params",
		},
		"a new method in a JSON-RPC envelope": {
			"In: {properties: {method: {enum: [a]}}}, Out: {properties: {result: " + tagged + "}}",
			"In: {properties: {method: {enum: [a, b]}}}, Out: {properties: {result: {oneOf: [" + tagged + ", " + tagged2 + "]}}}",
			"",
		},
		"a new value is no new method": {"In: {enum: [a]}, Out: {enum: [a]}", "In: {enum: [a, b]}, Out: {enum: [a, b]}", "enum-value-added Out"},
		"a new notification":           {nothing + "Out: " + ping, nothing + "Out: {anyOf: [" + ping + ", " + pong + "]}", ""},
		"a method that only a catch-all takes now": {
			"In: {anyOf: [" + refCat + ", " + refDog + ", {}]}" + pets, "In: {anyOf: [" + refCat + ", {}]}, " + cat, "variant-removed In",
		},
		"a catch-all makes room for a tag": {
			"In: {anyOf: [" + tagged + ", " + catchAll + tagged + "]}}]}, Out: {$ref: '#/$defs/In'}",
			"In: {anyOf: [" + tagged + ", " + tagged2 + ", " + catchAll + tagged + ", " + tagged2 + "]}}]}, Out: {$ref: '#/$defs/In'}", "",
		},
		"an open enum by reference": {nothing + known + "Known: {enum: [a]}", nothing + known + "Known: {enum: [a, b]}", ""},
		"a required field":          {"In: {properties: {}}, Out: {properties: {}}", "In: {required: [a]}, Out: {required: [a]}", "required-field-added In.a"},
		"a removed field": {
			"In: {properties: {a: {}}}, Out: {properties: {a: {}}}", "In: {properties: {}}, Out: {properties: {}}", "field-removed In.a; field-removed Out.a",
		},
		"a type under not": {"In: {not: {$ref: '#/$defs/E'}}, E: {enum: [a]}", "In: {not: {$ref: '#/$defs/E'}}, E: {enum: [a, b]}", "enum-value-added E"},
		"variants of a oneOf that overlap": {
			"In: {oneOf: [{type: number, maximum: 1}, {type: number, minimum: 2}]}",
			"In: {oneOf: [{type: number, maximum: 3}, {type: number, minimum: 2}]}", "constraint-changed In(number)",
		},
		"a type that no root reaches": {nothing + "E: {enum: [a]}", nothing + "E: {enum: [a, b]}", "enum-value-added E"},
		"a wrapper that no root reaches": {
			"In: {properties: {f: {enum: [a]}}}, All: {allOf: [{$ref: '#/$defs/In'}], required: [f]}",
			"In: {properties: {f: {enum: [a, b]}}}, All: {allOf: [{$ref: '#/$defs/In'}], required: [f]}", "",
		},
		"a way that only the new version has": {
			"In: {$ref: '#/$defs/E'}, Out: {properties: {}}, E: {enum: [a]}",
			"In: {$ref: '#/$defs/E'}, Out: {properties: {f: {$ref: '#/$defs/E'}}}, E: {enum: [a, b]}", "",
		},
		"a name below a root": {"In: {items: " + refCat + "}, " + cat, "In: {items: " + tagged + "}", ""},
		"a root":              {nothing + "Out: {type: object}", nothing, "definition-removed Out"},
		"a default for a new field": {
			"In: {default: {a: 1}, properties: {a: {}}}", "In: {default: {a: 1, b: 2}, properties: {a: {}, b: {}}}", "",
		},
		"a default for an old field": {
			"In: {default: {a: 1}, properties: {a: {}, b: {}}}", "In: {default: {a: 1, b: 2}, properties: {a: {}, b: {}}}", "default-changed In",
		},
	} {
		options := roots("In", "")
		if strings.Contains(p.old, "Out:") {
			options = roots("In", "O*")
		}
		if got := breaksBetween(p.old, p.next, options); got != p.want {
			t.Errorf("%s: got %q, want %q", name, got, p.want)
		}
	}
}

func TestSameValuesEarnNothing(t *testing.T) {
	const closedA, closedB = "{type: object, required: [a], additionalProperties: false, properties: {a: {}}}", "{type: object, required: [b]}"
	for _, p := range [][2]string{
		{"{anyOf: [{const: a}, {type: string}]}", "{anyOf: [{const: a}, {const: b}, {type: string}]}"},
		{"{anyOf: [{const: a}, {type: string}]}", "{anyOf: [{const: b}, {type: string}]}"},
		{"{anyOf: [{enum: [a]}, {type: string}]}", "{anyOf: [{enum: [a, b]}, {type: string}]}"},
		{"{anyOf: [{const: 1}, {type: integer, format: int32}]}", "{anyOf: [{const: 1}, {const: 2}, {type: integer, format: int32}]}"},
		{"{type: string}", "{anyOf: [{const: a}, {type: string}]}"},
		{"{type: number}", "{anyOf: [{type: integer}, {type: number}]}"},
		{"{oneOf: [{const: a}, {type: string, not: {const: a}}]}", "{oneOf: [{enum: [a, b]}, {type: string, not: {enum: [a, b]}}]}"},
		{"{enum: [1, 2, 3]}", "{type: integer, minimum: 1, maximum: 3}"},
		{"{oneOf: [" + closedA + ", " + closedB + "]}", "{anyOf: [" + closedA + ", " + closedB + "]}"},
		{"{}", "{anyOf: [{type: array, maxItems: 1}, {}]}"},
	} {
		a, b := contract(field(p[0]), "1.0.0"), contract(field(p[1]), "1.0.0")
		for _, report := range []diff.Report{compare(a, b), compare(b, a)} {
			if report.Bump != version.None {
				t.Errorf("%s: %s", p, summary(report))
			}
		}
	}
}

func TestACPReleases(t *testing.T) {
	open := func(release string) *schema.Document {
		return must(schema.Load(schema.OnDisk(testenv.Shared(t, "contracts/acp/acp-"+release+".schema.json")), schema.Options{}))
	}
	const fromClient, fromAgent = "ClientRequest ClientNotification ClientResponse", "AgentRequest AgentNotification AgentResponse"
	for _, c := range []struct {
		old, next string
		options   diff.Options
		want      string
	}{
		{"1.15.0", "1.16.0", roots("", ""), ""},
		{"1.15.0", "1.16.0", roots(fromClient, fromAgent), ""},
		{"1.20.0", "1.21.0", roots("", ""), "default-changed InitializeRequest.clientCapabilities"},
		{"1.20.0", "1.21.0", roots(fromClient, fromAgent), ""},
		{"1.20.0", "1.21.0", roots(fromAgent, fromClient), ""},
		{"1.20.0", "1.21.0", roots("ClientRequest", "AgentResponse"), ""},
	} {
		if got := breaks(open(c.old), open(c.next), c.options); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// edit replaces one schema somewhere in a definition, or one of its keywords.
func edit(t *rapid.T, s object) object {
	var copied object
	if err := json.Unmarshal([]byte(text(s)), &copied); err != nil {
		t.Fatal(err)
	}
	at := copied
	for {
		var inner []object
		for _, key := range []string{"items", "if", "then", "not", "anyOf", "oneOf", "allOf"} {
			switch value := at[key].(type) {
			case object:
				inner = append(inner, value)
			case []any:
				for _, item := range value {
					inner = append(inner, item.(object))
				}
			}
		}
		fields, _ := at["properties"].(object)
		for _, name := range names {
			if fields[name] != nil {
				inner = append(inner, fields[name].(object))
			}
		}
		if inner == nil || oneOf(t, false, false, true) {
			break
		}
		at = oneOf(t, inner...)
	}
	switch key := oneOf(t, "", "", "anyOf", "oneOf", "required", "additionalProperties", "maxLength", "type", "if"); {
	case at[key] != nil && strings.HasSuffix(key, "Of"):
		at[key] = append(at[key].([]any), randomSchema(t, 1, false))
	case at[key] != nil && key != "type":
		delete(at, key)
	default:
		clear(at)
		maps.Copy(at, randomSchema(t, oneOf(t, 0, 1), false))
	}
	return copied
}

// TestNoBreakGoesUnseenInEitherDirection holds "compatible" to its promise: what the writer's version sends, the reader's takes.
func TestNoBreakGoesUnseenInEitherDirection(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := randomContract(t)
		definitions := maps.Clone(before["$defs"].(object))
		name := oneOf(t, "A", "A", "B", "C")
		definitions[name] = edit(t, definitions[name].(object))
		after := object{"version": "1.1.0", "$defs": definitions}

		for _, sides := range [][2]object{{before, after}, {after, before}} {
			writer, reader := load("w.json", text(sides[0])), load("r.json", text(sides[1]))
			asRequest, asResponse := breaks(writer, reader, roots("A", "")), breaks(reader, writer, roots("", "A"))
			// A new optional field is compatible by policy, although an open object could have held that name.
			byPolicy := strings.Contains(summary(compare(writer, reader)), "optional-field-added")
			if (asRequest != "" || byPolicy) && asResponse != "" {
				continue
			}
			sends := must(decode.New(writer, decode.Options{Type: "A", Strict: true}))
			takes := must(decode.New(reader, decode.Options{Type: "A"}))
			for range 40 {
				message := text(randomValue(t, 3))
				if len(sends.Check(message)) == 0 && len(takes.Check(message)) > 0 && !valid(oracle(sides[1]), json.RawMessage(message)) {
					t.Fatalf("as a request %q, as a response %q\n%s\n%s\n%s", asRequest, asResponse, text(sides[0]), text(sides[1]), message)
				}
			}
		}
	})
}
