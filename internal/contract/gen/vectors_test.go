package gen_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/contract/decode"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type vector struct {
	contract, typ, message string
	verdict                string
	encoded                string // "" if it is not known
}

// corpus is the contracts by name, and messages for them.
type corpus struct {
	docs     map[string]*schema.Document
	vectors  []vector
	decoders map[[2]string]*decode.Decoder // by contract and type
}

func loadCorpus(t *testing.T) corpus {
	load := func(path string) *schema.Document { return must(schema.Load(schema.OnDisk(path), schema.Options{})) }
	c := corpus{docs: map[string]*schema.Document{"shapes": load("testdata/shapes.schema.json")}}
	c.docs["prerelease"] = load("testdata/prerelease.schema.json")
	c.decoders = map[[2]string]*decode.Decoder{}
	t.Run("real contracts", func(t *testing.T) {
		for name, path := range realSchemas(t) {
			c.docs[name] = load(path)
		}
		c.docs["lenient"] = c.docs["aci"]
		c.addFixtures(t, "valid", "accept")
		c.addFixtures(t, "invalid", "reject")
		c.addManifests(t)
	})
	for levels, verdict := range map[int]string{127: "accept", 129: "reject"} {
		message := `{"novel":` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + "}"
		c.vectors = append(c.vectors, vector{"shapes", "Tree", message, verdict, "{}"})
	}
	contract := ""
	for line := range strings.SplitSeq(string(must(os.ReadFile("testdata/vectors.txt"))), "\n") {
		if strings.HasPrefix(line, "[") {
			contract = strings.Trim(line, "[]")
		} else if words := strings.SplitN(unescape(line), " ", 3); line != "" && line[0] != '#' && c.docs[contract] != nil {
			message, encoded, differs := strings.Cut(words[2], " => ")
			if !differs {
				encoded = message
			}
			c.vectors = append(c.vectors, vector{contract, words[1], message, words[0], encoded})
		}
	}
	return c
}

func unescape(line string) string {
	return regexp.MustCompile(`<U\+[0-9A-F]+>`).ReplaceAllStringFunc(strings.ReplaceAll(line, "<FF>", "\xff"), func(code string) string {
		return string(rune(must(strconv.ParseInt(code[3:len(code)-1], 16, 32))))
	})
}

// addFixtures adds Clowder's own examples. Each names its definition in _meta, or else is for the root.
func (c *corpus) addFixtures(t *testing.T, folder, verdict string) {
	for _, path := range must(filepath.Glob(testenv.Shared(t, "clowder/upstream/fixtures/messaging/"+folder) + "/*.json")) {
		fixture := parse(string(must(os.ReadFile(path)))).(map[string]any)
		meta, _ := fixture["_meta"].(map[string]any)
		typ, named := meta["schemaRef"].(string)
		if !named {
			typ = "Root"
		}
		delete(fixture, "_meta")
		c.vectors = append(c.vectors, vector{"clowder", typ, string(must(json.Marshal(fixture))), verdict, ""})
	}
}

// addManifests adds Clowder's manifests that are invalid. One of them is so only by an `if`.
func (c *corpus) addManifests(t *testing.T) {
	for _, path := range must(filepath.Glob(testenv.Shared(t, "clowder/seed/fixtures/manifest/invalid") + "/*.json")) {
		message := string(must(json.Marshal(parse(string(must(os.ReadFile(path)))))))
		c.vectors = append(c.vectors, vector{"manifest", "Root", message, "reject", ""})
	}
}

func parse(text string) (value any) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return err.Error() + ": " + text
	}
	return value
}

func sameJSON(a, b string) bool { return reflect.DeepEqual(parse(a), parse(b)) }

// decoded returns the verdict of `contract decode`.
func (c corpus) decoded(v vector) string {
	key := [2]string{v.contract, v.typ}
	if c.decoders[key] == nil {
		options := decode.Options{Type: v.typ, Lenient: v.contract == "lenient"}
		if c.docs[v.contract].Find(v.typ) == nil {
			options.Type = schema.RootName
		}
		c.decoders[key] = must(decode.New(c.docs[v.contract], options))
	}
	switch faults := c.decoders[key].Check(v.message); {
	case len(faults) == 0:
		return "accept"
	case slices.ContainsFunc(faults, func(f decode.Fault) bool { return f.Kind == decode.Incompatible }):
		return "version"
	default:
		return "reject"
	}
}

// withMutants adds every small edit of each accepted message, with the verdict that decode gives it.
func (c corpus) withMutants() corpus {
	for _, v := range c.vectors {
		if v.verdict == "accept" && !strings.Contains(v.message, "[[[") {
			for _, mutant := range mutants(parse(v.message)) {
				v.message, v.encoded = string(must(json.Marshal(mutant))), ""
				v.verdict = c.decoded(v)
				c.vectors = append(c.vectors, v)
			}
		}
	}
	return c
}

func mutants(value any) []any {
	edits := []any{nil, true, 0, 1.5, "", "5", []any{}, map[string]any{}}
	switch value := value.(type) {
	case []any:
		edits = append(edits, slices.Concat(value, value))
		for i, item := range value {
			for _, edit := range mutants(item) {
				edits = append(edits, slices.Concat(value[:i], []any{edit}, value[i+1:]))
			}
		}
	case map[string]any:
		with := func(change func(map[string]any)) {
			edited := maps.Clone(value)
			change(edited)
			edits = append(edits, edited)
		}
		with(func(m map[string]any) { m["unheard of"] = 1 })
		for _, key := range slices.Sorted(maps.Keys(value)) {
			with(func(m map[string]any) { delete(m, key) })
			for _, edit := range mutants(value[key]) {
				with(func(m map[string]any) { m[key] = edit })
			}
		}
	}
	return edits
}

func TestDecodeGivesEachVerdict(t *testing.T) {
	c := loadCorpus(t)
	for _, v := range c.vectors {
		if got := c.decoded(v); got != v.verdict {
			t.Errorf("%s %s %s: got %s, want %s", v.contract, v.typ, v.message, got, v.verdict)
		}
	}
}
