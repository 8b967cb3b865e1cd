package gen_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// shuffled writes parsed JSON with the keys of every object, and the variants of every union, in a random order.
func shuffled(value any, isUnion bool, random *rand.Rand) string {
	var parts []string
	shuffle := func() { random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] }) }
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, shuffled(key, false, random)+":"+shuffled(value[key], key == "anyOf" || key == "oneOf", random))
		}
		shuffle()
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, shuffled(item, false, random))
		}
		if isUnion {
			shuffle()
		}
		return "[" + strings.Join(parts, ",") + "]"
	default:
		return string(must(json.Marshal(value)))
	}
}

// declarations returns the generated source less what may follow the schema's order: the order of an enum's
// values, and the text of the rules. The rest, with every name, its meaning and the order of trials, may not.
func declarations(text, language string) (string, error) {
	doc, err := schema.Load(schema.OnDisk("s.json").Replaced(diag.NewFile("s.json", text)), schema.Options{})
	if err != nil {
		return "", err
	}
	for _, def := range doc.Definitions {
		sortEnums(def.Schema, map[*schema.Shape]bool{})
	}
	source, err := generate(doc, language)
	lines := slices.DeleteFunc(strings.Split(source, "\n"), func(line string) bool {
		return strings.HasPrefix(line, `  "`) && strings.Contains(line, `": {`)
	})
	return strings.Join(lines, "\n"), err
}

func sortEnums(s *schema.Schema, seen map[*schema.Shape]bool) {
	if s == nil || seen[s.Shape] {
		return
	}
	seen[s.Shape] = true
	slices.SortFunc(s.Enum, compareValues)
	inner := []*schema.Schema{s.Items, s.Extra}
	for _, f := range s.Fields {
		inner = append(inner, f.Schema)
	}
	for _, v := range s.Variants {
		inner = append(inner, v.Schema)
	}
	for _, child := range inner {
		sortEnums(child, seen)
	}
}

func compareValues(a, b *syntax.Value) int {
	return strings.Compare(schema.Canonical(a), schema.Canonical(b))
}

// shuffleChanges returns how the generated code differs once the schema is shuffled, or "".
func shuffleChanges(text, language string, seed uint64) (string, error) {
	before, err := declarations(text, language)
	if err != nil {
		return "", err
	}
	after, err := declarations(shuffled(parse(text), false, rand.New(rand.NewPCG(seed, 1))), language)
	return udiff.Unified("before", "after", before, after), err
}

func TestShufflingRealSchemasRenamesNothing(t *testing.T) {
	paths := realSchemas(t)
	paths["shapes"] = "testdata/shapes.schema.json"
	for _, name := range []string{"shapes", "acp", "mcp", "aci", "clowder", "manifest"} {
		path := paths[name]
		for seed, language := range gen.Languages() {
			if patch := must(shuffleChanges(string(must(os.ReadFile(path))), language, uint64(seed))); patch != "" {
				t.Errorf("%s in %s:\n%s", path, language, diag.Clip(patch, 2000))
			}
		}
	}
}

// anyVariant makes variants from few parts, so that they often want one name.
func anyVariant(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		word := rapid.SampledFrom([]string{"a", "b", "A", "a-b", "a_b", "other", "object"})
		forms := []string{
			`"const":%[1]q`, `"enum":[%[1]q,%[2]q]`, `"const":%[3]d`, `"type":"string"`, `"type":"string","minLength":%[3]d`, `"type":"integer"`,
			`"$ref":"#/$defs/A"`, `"$ref":"#/$defs/SameAsA"`, `"$ref":"#/$defs/String"`, `"description":%[1]q`,
			`"type":"object","properties":{%[1]q:%[4]s},"required":[%[1]q]`,
			`"type":"object","properties":{%[1]q:%[4]s}`,
			`"type":"object","properties":{"kind":{"const":%[1]q},"x":%[4]s},"required":["kind"]`,
			`"type":"object","properties":{"n":{"const":%[3]d}},"required":["n"],"not":{"required":[%[2]q]}`,
			`"type":"array","items":%[4]s`, `"type":"object","additionalProperties":%[4]s`,
		}
		inner := `{"type":"boolean"}`
		if depth > 0 {
			forms = append(forms, `"$ref":"#/$defs/Inner"`, `"allOf":[%[4]s]`)
			inner = rapid.OneOf(anyVariant(0), anyUnion(depth-1)).Draw(t, "inner")
		}
		form := rapid.SampledFrom(forms).Draw(t, "form") + "%.0[1]s"
		body := fmt.Sprintf(form, word.Draw(t, "first"), word.Draw(t, "second"), rapid.IntRange(-1, 2).Draw(t, "number")+1, inner)
		if rapid.IntRange(0, 3).Draw(t, "titled") == 0 {
			body += fmt.Sprintf(`,"title":%q`, word.Draw(t, "title"))
		}
		return "{" + body + "}"
	})
}

func anyUnion(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		keyword := rapid.SampledFrom([]string{"anyOf", "oneOf"}).Draw(t, "keyword")
		return fmt.Sprintf(`{%q:[%s]}`, keyword, strings.Join(rapid.SliceOfN(anyVariant(depth), 2, 6).Draw(t, "variants"), ","))
	})
}

// withUnions returns a schema with the given definitions, and those that anyVariant refers to.
func withUnions(inner, definitions string) string {
	const fixed = `"A":{"properties":{"a":{}}},"SameAsA":{"$ref":"#/$defs/A"},"String":{"type":"string"}`
	return fmt.Sprintf(`{"$defs":{%s,"Inner":%s,%s}}`, fixed, inner, definitions)
}

func TestShufflingRenamesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := withUnions(anyUnion(0).Draw(t, "Inner"), `"Outer":`+anyUnion(1).Draw(t, "Outer"))
		language := rapid.SampledFrom(gen.Languages()).Draw(t, "language")
		patch, err := shuffleChanges(text, language, rapid.Uint64().Draw(t, "seed"))
		if err != nil || patch != "" {
			t.Fatalf("%s\n%v\n%s", text, err, patch)
		}
	})
}

func TestShufflingKeepsTheCommentOfEqualVariants(t *testing.T) {
	const form = `{"$defs":{"Either":{"anyOf":[{"description":%q},{"description":%q}]}}}`
	one := must(declarations(fmt.Sprintf(form, "a", "b"), "go"))
	other := must(declarations(fmt.Sprintf(form, "b", "a"), "go"))
	if one != other {
		t.Error(udiff.Unified("one", "other", one, other))
	}
}
