package gen_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// realSchemas returns the path of every real contract, by a name for its module. The newest of each protocol has the plain name.
func realSchemas(t testing.TB) map[string]string {
	paths := map[string]string{
		"clowder":  testenv.Shared(t, "clowder/upstream/schemas/messaging.wire.schema.json"),
		"manifest": testenv.Shared(t, "clowder/upstream/schemas/manifest.schema.json"),
	}
	for _, protocol := range []string{"aci", "acp", "mcp"} {
		versions := must(filepath.Glob(testenv.Shared(t, "contracts/"+protocol) + "/*.schema.json"))
		paths[protocol] = versions[len(versions)-1]
		for i, path := range versions[:len(versions)-1] {
			paths[fmt.Sprint(protocol, i)] = path
		}
	}
	return paths
}

// addSuite makes one contract of the JSON Schema Test Suite, less the schemas that gen refuses, and adds its tests as messages.
func (c *corpus) addSuite(t *testing.T) {
	dir := testenv.Unpack(t, "contracts/json-schema-suite/draft2020-12.tar.gz")
	files := map[string]string{}
	source := schema.Source{Name: "suite.json", Open: func(name string) (*syntax.Value, error) {
		if files[name] == "" {
			return nil, os.ErrNotExist
		}
		return schema.Parse(diag.NewFile(name, files[name]))
	}}
	var references []string
	var vectors []vector
	refused := 0
	for _, file := range must(filepath.Glob(filepath.Join(dir, "tests/draft2020-12/*.json"))) {
		var groups []struct {
			Schema json.RawMessage
			Tests  []struct{ Data json.RawMessage }
		}
		if err := json.Unmarshal(must(os.ReadFile(file)), &groups); err != nil {
			t.Fatal(err)
		}
		for _, group := range groups {
			name := fmt.Sprint("Group", len(references))
			reference := fmt.Sprintf(`"To%s": {"$ref": "%[1]s.json"}`, name)
			files[name+".json"], files["suite.json"] = string(group.Schema), `{"$defs": {`+reference+`}}`
			doc, err := schema.Load(source, schema.Options{})
			// The groups reuse their $ids, which one contract cannot. TypeScript alone refuses an integer of 54 bits.
			if text := string(group.Schema); err != nil || strings.Contains(text, `"$id"`) || strings.Contains(text, "9007199254740992") {
				continue
			}
			if _, err := gen.Plan(gen.Request{Name: "suite", Language: "rust", Versions: []*schema.Document{doc}}); err != nil {
				t.Log(filepath.Base(file), err)
				refused++
				continue
			}
			references = append(references, reference)
			for _, test := range group.Tests {
				vectors = append(vectors, vector{contract: "suite", typ: name, message: string(must(json.Marshal(test.Data)))})
			}
		}
	}
	if len(references) < 290 || refused > 1 {
		t.Errorf("gen took %d of the suite's schemas and refused %d", len(references), refused)
	}
	files["suite.json"] = `{"$defs": {` + strings.Join(references, ",") + `}}`
	c.docs["suite"] = must(schema.Load(source, schema.Options{}))
	for _, v := range vectors {
		v.verdict = c.decoded(v)
		c.vectors = append(c.vectors, v)
	}
}

// addRandomUnions adds a contract of unions whose variants overlap in every way. Its messages are one for each variant,
// and edits of one that has the fields of them all.
func (c *corpus) addRandomUnions() {
	const count = 40
	unions := make([]string, count)
	for i := range unions {
		unions[i] = fmt.Sprintf(`"Union%d":%s`, i, anyUnion(1).Example(i))
	}
	text := withUnions(anyUnion(0).Example(count), strings.Join(unions, ","))
	doc := must(schema.Load(schema.OnDisk("unions.json").Replaced(diag.NewFile("unions.json", text)), schema.Options{}))
	c.docs["unions"] = doc
	for i := range unions {
		def := doc.Definition(fmt.Sprint("Union", i))
		var messages []any
		merged := map[string]any{}
		for variant := range def.Variants {
			message := sampler{doc, variant}.value(def.Schema, 0)
			messages = append(messages, message)
			if object, ok := message.(map[string]any); ok {
				maps.Copy(merged, object)
			}
		}
		for _, message := range slices.Concat(messages, mutants(merged), []any{merged}) {
			v := vector{contract: "unions", typ: def.Name, message: string(must(json.Marshal(message)))}
			v.verdict = c.decoded(v)
			c.vectors = append(c.vectors, v)
		}
	}
}

// addSamples adds messages for every definition of a contract, and a few small edits of each, with the verdicts that decode gives.
func (c *corpus) addSamples(t *testing.T, contract string, editsEach int) {
	doc := c.docs[contract]
	samples, accepted := 0, 0
	for _, d := range must(model.Lower(doc, contract, model.Settings{})).Decls {
		i := slices.IndexFunc(doc.Definitions, func(def *schema.Definition) bool { return def.Place == d.Place })
		if !d.Entry || i < 0 {
			continue
		}
		add := func(message any) string {
			v := vector{contract: contract, typ: d.Name, message: string(must(json.Marshal(message)))}
			v.verdict = c.decoded(v)
			c.vectors = append(c.vectors, v)
			return v.verdict
		}
		for variant := range max(len(doc.Definitions[i].Variants), 1) {
			message := sampler{doc, variant}.value(doc.Definitions[i].Schema, 0)
			samples++
			if add(message) == "accept" {
				accepted++
			}
			edits := mutants(message)
			for n := range editsEach {
				add(edits[(samples*31+n*(len(edits)/editsEach+1))%len(edits)])
			}
		}
	}
	if accepted < samples*3/4 {
		t.Errorf("%s: only %d of %d samples are valid, so they prove little", contract, accepted, samples)
	}
}

// sampler makes up values that mostly fit a schema. It takes the variant with its number in every union.
type sampler struct {
	doc     *schema.Document
	variant int
}

func (p sampler) value(s *schema.Schema, depth int) any {
	const optionalDepth, maxDepth = 4, 12
	switch {
	case s == nil || depth > maxDepth:
		return map[string]any{"any": []any{1.0}}
	case s.Variants != nil:
		return p.value(s.Variants[p.variant%len(s.Variants)].Schema, depth)
	case s.Enum != nil:
		return parse(schema.Canonical(s.Enum[p.variant%len(s.Enum)]))
	}
	switch s.Implied() {
	case schema.Object:
		object := map[string]any{}
		for _, f := range s.Fields {
			isGate := s.Gate != nil && s.Gate.Name == f.Name
			if isGate {
				object[f.Name] = p.doc.Version.String()
			} else if f.Required || depth < optionalDepth {
				object[f.Name] = p.value(f.Schema, depth+1)
			}
		}
		if s.Open() && depth < optionalDepth {
			object["more"] = p.value(s.Extra, depth+1)
		}
		return object
	case schema.Array:
		return []any{p.value(s.Items, depth+1)}
	case schema.String:
		return sampleString(s)
	case schema.Integer, schema.Number:
		number := 1.0
		for _, limit := range s.Limits {
			if limit.Keyword == "minimum" {
				number = math.Max(number, limit.Number)
			}
		}
		return number
	case schema.Boolean:
		return true
	default:
		return nil
	}
}

func sampleString(s *schema.Schema) string {
	for _, text := range []string{"text", "1.2.3", "2024-02-29T10:00:00.000Z", "0b9e7c52-3f41-4d0a-9a55-6c1e2f7d8b10"} {
		if !slices.ContainsFunc(s.Limits, func(l schema.Limit) bool { return l.Pattern != nil && !l.Pattern.Match(text) }) {
			return text
		}
	}
	return "text"
}
