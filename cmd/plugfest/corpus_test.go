package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// The one true fault of the corpus: Claude refuses a manifest whose agents key names a folder.
const corpusFault = "pptx-deck-creation/.claude-plugin/plugin.json"

func TestCorpusBuildsAndValidates(t *testing.T) {
	for _, name := range []string{
		"claude-official", "copilot-plugins", "cursor-plugins", "glean-cursor", "openai-plugins", "superpowers", "wshobson-agents",
	} {
		t.Run(name, func(t *testing.T) {
			source, out := filepath.Join(testenv.Unpack(t, "corpus/"+name+".tar.gz"), name), t.TempDir()
			want := 0
			if name == "wshobson-agents" {
				want = 1
			}
			for _, r := range []report{runJSON(t, "validate", source), runJSON(t, "build", source, "--keep-going", "--out-dir", out)} {
				if errs := r.errors(); r.exit != want || len(errs) != want || want == 1 && !strings.HasSuffix(errs[0].File, corpusFault) {
					t.Errorf("exit %d with errors %+v", r.exit, errs)
				}
			}
			if errs := runJSON(t, "validate", out).errors(); errs != nil {
				t.Errorf("the output has errors: %+v", errs)
			}
			checkOfficialSchemas(t, out)
		})
	}
}

func TestExampleBuildsAndValidates(t *testing.T) {
	source, out := filepath.Join(testenv.ModuleRoot(t), "examples", "release-notes"), t.TempDir()
	for _, args := range [][]string{{"validate", source, "--strict"}, {"build", source, "--out-dir", out}, {"validate", out}} {
		if r := runJSON(t, args...); r.exit != 0 {
			t.Errorf("%v: %+v", args, r.Diagnostics)
		}
	}
	checkOfficialSchemas(t, out)
}

func checkOfficialSchemas(t *testing.T, out string) {
	t.Helper()
	checked := 0
	for pattern, schemaFile := range map[string]string{
		"cursor/.cursor-plugin/marketplace.json": "cursor/marketplace.schema.json",
		"cursor/*/.cursor-plugin/plugin.json":    "cursor/plugin.schema.json",
		"agent-plugins/plugins/*/plugin.json":    "agent-plugins/plugin.schema.json",
		"agent-plugins/plugins/*/mcp.json":       "agent-plugins/mcp.schema.json",
		"codex/plugins/*/plugin.json":            "agent-plugins/plugin.schema.json",
	} {
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		compiler.UseRegexpEngine(withoutLookahead)
		schema, err := compiler.Compile(testenv.Shared(t, "schemas/"+schemaFile))
		if err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob(filepath.Join(out, pattern))
		for _, file := range files {
			document, err := jsonschema.UnmarshalJSON(strings.NewReader(readFile(t, file)))
			if err == nil {
				err = schema.Validate(withPlainSources(document))
			}
			checked++
			if err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
	if checked < 3 {
		t.Errorf("only %d files were held against a schema", checked)
	}
}

// withPlainSources puts a string in place of each source object of a marketplace.
// Cursor's docs and its loader take those objects, and its schema does not know them.
func withPlainSources(document any) any {
	root, _ := document.(map[string]any)
	entries, _ := root["plugins"].([]any)
	for _, item := range entries {
		entry, _ := item.(map[string]any)
		if _, isObject := entry["source"].(map[string]any); isObject {
			entry["source"] = "remote"
		}
	}
	return document
}

// A guardedPattern is a pattern that starts with one negative lookahead, which Go's regexp lacks.
type guardedPattern struct{ forbidden, required *regexp.Regexp }

func (p guardedPattern) MatchString(text string) bool {
	return !p.forbidden.MatchString(text) && p.required.MatchString(text)
}

func (p guardedPattern) String() string { return p.required.String() }

func withoutLookahead(pattern string) (jsonschema.Regexp, error) {
	rest, guarded := strings.CutPrefix(pattern, "^(?!")
	if !guarded {
		return regexp.Compile(pattern)
	}
	forbidden, required, _ := strings.Cut(rest, "))")
	return guardedPattern{regexp.MustCompile("^" + forbidden + ")"), regexp.MustCompile("^" + required)}, nil
}
