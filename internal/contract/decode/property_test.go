package decode_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/plugfest/plugfest/internal/contract/decode"
)

type object = map[string]any

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

// anySchema mixes keywords freely, above all those whose meaning depends on their neighbours.
func anySchema(t *rapid.T, depth int) any {
	if depth == 0 {
		return pick[any](t, true, false, object{"type": "string"}, object{"type": "null"}, object{"const": "a"}, object{"const": "b"},
			object{"minimum": 2}, object{"required": []any{"a"}}, object{"properties": object{"b": true}})
	}
	inner := func() any { return anySchema(t, rapid.IntRange(0, depth-1).Draw(t, "depth")) }
	s := object{}
	for range rapid.IntRange(1, 3).Draw(t, "keywords") {
		keyword := pick(t, "properties", "patternProperties", "dependentSchemas", "allOf", "anyOf", "oneOf", "prefixItems", "type", "required",
			"additionalProperties", "unevaluatedProperties", "items", "unevaluatedItems", "contains", "not", "if", "then", "else")
		switch keyword {
		case "properties", "patternProperties", "dependentSchemas":
			s[keyword] = object{pick(t, "a", "b", "ab"): inner()}
		case "allOf", "anyOf", "oneOf", "prefixItems":
			s[keyword] = []any{inner(), inner()}[:pick(t, 2, 1)]
		case "type":
			s[keyword] = pick[any](t, "object", "array", []any{"object", "array", "null"})
		case "required":
			s[keyword] = []any{pick(t, "a", "b")}
		default:
			s[keyword] = inner()
		}
	}
	return s
}

func anyValue(t *rapid.T, depth int) any {
	switch rapid.IntRange(0, min(3*depth, 3)).Draw(t, "kind") {
	case 0:
		return pick[any](t, nil, 1, 2, "a", "b")
	case 1:
		return []any{anyValue(t, depth-1), anyValue(t, 0), anyValue(t, 0)}[:pick(t, 0, 1, 2, 3)]
	default:
		members := object{}
		for range pick(t, 0, 1, 2) {
			members[pick(t, "a", "b", "ab")] = anyValue(t, depth-1)
		}
		return members
	}
}

// TestStrictAcceptsNothingForbidden also tries each schema under `not`, where being too strict would let something in.
func TestStrictAcceptsNothingForbidden(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawn := anySchema(t, 3)
		source := string(must(json.Marshal(object{"$defs": object{"Is": drawn, "IsNot": object{"not": drawn}}})))
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("s.json", must(jsonschema.UnmarshalJSON(strings.NewReader(source)))); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"Is", "IsNot"} {
			oracle := compiler.MustCompile("s.json#/$defs/" + name)
			d := decoder(source, decode.Options{Type: name, Strict: true, Lenient: pick(t, true, false)})
			for range 20 {
				message := string(must(json.Marshal(anyValue(t, 2))))
				forbidden := oracle.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(message))))
				if forbidden != nil && len(d.Check(message)) == 0 {
					t.Fatalf("%s in %s accepted %s: %v", name, source, message, forbidden)
				}
			}
		}
	})
}
