package diff_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/plugfest/plugfest/internal/contract/decode"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

type object = map[string]any

var names = []string{"a", "b", "title", "type"}

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

// randomSchema draws a schema. A reference stands only below a field or an item, so no cycle is empty.
func randomSchema(t *rapid.T, depth int, mayRefer bool) object {
	// Only the first of a list may be a reference. One definition twice, once inlined,
	// is a redundancy that diff does not always see through: it then errs towards breaking.
	several := func() (list []any) {
		for i := range oneOf(t, 2, 3) {
			list = append(list, randomSchema(t, depth-1, mayRefer && i == 0))
		}
		return list
	}
	switch kind := rapid.IntRange(0, min(4+6*depth, 11)).Draw(t, "kind"); {
	case kind == 0 && mayRefer:
		return object{"$ref": "#/$defs/" + oneOf(t, "A", "B", "C")}
	case kind <= 1:
		return object{"type": oneOf[any](t, "string", "null", "boolean", []any{"string", "null"}), "maxLength": oneOf(t, 1, 2), "description": "d"}
	case kind == 2:
		return object{"type": oneOf[any](t, "integer", "number", []any{"integer", "string"}), oneOf(t, "minimum", "exclusiveMinimum", "x-unit"): oneOf(t, 0, 1, 1.5)}
	case kind <= 4:
		return object{"enum": oneOf(t, []any{"a"}, []any{"ab"}, []any{"a", "ab", 1}, []any{true, nil})}
	case kind == 5:
		return object{"type": "array", "items": randomSchema(t, depth-1, true), "maxItems": oneOf(t, 1, 2)}
	case kind == 6:
		return object{oneOf(t, "anyOf", "oneOf", "allOf"): several()}
	case kind == 7:
		return object{"type": "object", "if": randomSchema(t, 1, false), oneOf(t, "then", "else", "not"): randomSchema(t, 1, false)}
	default:
		fields, required := object{}, []any{}
		for _, name := range names {
			if oneOf(t, false, true) {
				fields[name] = randomSchema(t, depth-1, true)
				if oneOf(t, false, true) {
					required = append(required, name)
				}
			}
		}
		return object{"type": "object", "properties": fields, "required": required, "additionalProperties": oneOf(t, true, false)}
	}
}

func randomContract(t *rapid.T) object {
	return object{"version": "1.0.0", "$defs": object{"A": randomSchema(t, 3, false), "B": randomSchema(t, 2, false), "C": randomSchema(t, 1, false)}}
}

func randomValue(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, min(2*depth, 3)).Draw(t, "kind"); kind {
	case 0:
		return oneOf[any](t, nil, true, 0, 1, 2, 1.5, "a", "ab", "abc")
	case 1:
		return slices.Repeat([]any{randomValue(t, depth-1)}, oneOf(t, 0, 1, 2))
	default:
		members := object{}
		for _, name := range names {
			if oneOf(t, false, false, true) {
				members[name] = randomValue(t, depth-1)
			}
		}
		return members
	}
}

func text(value any) string { return string(must(json.Marshal(value))) }

// reshuffle reorders every object, and every list whose order means nothing.
func reshuffle(t *rapid.T, source string) string {
	root, _ := syntax.ParseJSON(diag.NewFile("", source))
	root.Walk(func(v *syntax.Value) {
		if len(v.Members) > 1 {
			v.Members = rapid.Permutation(v.Members).Draw(t, "members")
		}
		for _, key := range []string{"enum", "required", "type", "anyOf", "oneOf", "allOf"} {
			if list := v.Get(key); list.Is(syntax.Array) && len(list.Items) > 1 {
				list.Items = rapid.Permutation(list.Items).Draw(t, "items")
			}
		}
	})
	return root.JSON()
}

// inline replaces some references with what they refer to.
func inline(t *rapid.T, value any, definitions object) any {
	switch value := value.(type) {
	case object:
		if ref, ok := value["$ref"].(string); ok && oneOf(t, false, true) {
			return definitions[filepath.Base(ref)]
		}
		copied := object{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			copied[key] = inline(t, value[key], definitions)
		}
		return copied
	case []any:
		copied := []any{}
		for _, item := range value {
			copied = append(copied, inline(t, item, definitions))
		}
		return copied
	}
	return value
}

func expectNone(t *rapid.T, old, next string, evenDocumentation bool) {
	report := compare(load("old.json", old), load("next.json", next))
	if report.Bump != version.None || evenDocumentation && len(report.Changes) > 0 {
		t.Fatalf("%s\n%s\n%+v", old, strings.Join(strings.Fields(next), ""), report.Changes)
	}
}

func TestRespellingEarnsNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		contract := randomContract(t)
		expectNone(t, text(contract), text(contract), true)
		expectNone(t, text(contract), reshuffle(t, text(contract)), false)
		expectNone(t, text(contract), text(inline(t, contract, contract["$defs"].(object))), false)
	})
}

func TestReshufflingRealSchemasChangesNothing(t *testing.T) {
	var sources []string
	for _, name := range []string{"contracts/aci/aci-0.3.0", "contracts/aci/aci-0.1.0", "clowder/upstream/schemas/messaging.wire", "clowder/upstream/schemas/manifest"} {
		sources = append(sources, string(must(os.ReadFile(testenv.Shared(t, name+".schema.json")))))
	}
	rapid.Check(t, func(t *rapid.T) {
		source := oneOf(t, sources...)
		expectNone(t, source, reshuffle(t, source), true)
	})
}

func oracle(contract object) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("s.json", must(jsonschema.UnmarshalJSON(strings.NewReader(text(contract))))); err != nil {
		panic(err)
	}
	return compiler.MustCompile("s.json#/$defs/A")
}

func valid(s *jsonschema.Schema, value any) bool {
	return s.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(json.Marshal(value)))))) == nil
}

// TestNormalFormKeepsTheMeaning holds the form that diff, decode and gen all read against an independent validator.
func TestNormalFormKeepsTheMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		contract := randomContract(t)
		reference := oracle(contract)
		decoder := must(decode.New(load("s.json", text(contract)), decode.Options{Type: "A", Strict: true, Lenient: true}))
		for range 30 {
			value := randomValue(t, 3)
			if faults := decoder.Check(text(value)); (len(faults) == 0) != valid(reference, value) {
				t.Fatalf("%s\n%s\n%+v", text(contract), text(value), faults)
			}
		}
	})
}

// TestNoChangeInVerdictGoesUnseen edits one definition: if any value then fares differently, the edit must earn a bump.
func TestNoChangeInVerdictGoesUnseen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old := randomContract(t)
		next := inline(t, old, old["$defs"].(object)).(object)
		next["$defs"].(object)[oneOf(t, "A", "B", "C")] = randomSchema(t, 1, false)
		if compare(load("old.json", text(old)), load("next.json", text(next))).Bump != version.None {
			return
		}
		before, after := oracle(old), oracle(next)
		for range 30 {
			if value := randomValue(t, 3); valid(before, value) != valid(after, value) {
				t.Fatal(fmt.Sprintln(text(old), text(next), text(value)))
			}
		}
	})
}
