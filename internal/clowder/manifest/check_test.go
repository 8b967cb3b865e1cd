package manifest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

const good = `{"pluginId": "p", "name": "P",
"version": "1.0.0", "contractVersion": "0.1.0",
"features": [{"id": "f", "name": "F", "resources": [{"type": "t", "id": "r"}], "capabilities": ["onMessage"]}],
"data": [{"name": "d", "dataClass": "cache", "strategy": "lifecycle"}],
"runtime": {"transport": "stdio", "entrypoint": "main.js"}}`

var edits = []struct{ old, edit, want string }{
	{`"1.0.0"`, `"1.0.0-0a.0+001"`, ""},
	{`"1.0.0"`, `"1.0"`, "version 2:12"},
	{`"1.0.0"`, `"1.0+a.b"`, "version 2:12"},
	{`"1.0.0"`, `"v1.0.0"`, "version 2:12"},
	{`"1.0.0"`, `"1.0.0\n"`, "version 2:12"},
	{`"1.0.0"`, `1`, "field-type 2:12"},
	{`"P"`, `""`, "empty-field 1:27"},
	{`, "name": "P"`, ``, "missing-field 1:1"},
	{`"name": "P"`, `"Name": "P"`, "unknown-field 1:19"},
	{`"name": "P"`, `"name": "P", "name": "Q"`, "repeated-field 1:32"},
	{`"id": "r"`, `"id": "r", "url": ""`, "unknown-field 3:78"},
	{`"onMessage"`, `"onmessage", null`, "capability 3:97, field-type 3:110"},
	{`"cache"`, `"relationship"`, "data-strategy 4:65"},
	{`"cache"`, `"secret"`, "data-class 4:37"},
	{`"lifecycle"`, `"forever"`, "data-strategy 4:58"},
	{`"stdio"`, `"http"`, "transport 5:26"},
	{`"stdio", "entrypoint": "main.js"`, `"builtin"`, ""},
	{`"stdio", "entrypoint": "main.js"`, `"ipc"`, "entrypoint 5:26"},
	{`"stdio", "entrypoint": "main.js"`, `"builtin", "entrypoint": ""`, "entrypoint 5:51"},
	{`"entrypoint"`, `"entryPoint"`, "unknown-field 5:35"},
	{`"name": "P"`, `"icon": "i", "contributions": [], "steps": 1`, "missing-field 1:1, later-dialect 1:19"},
	{`"name": "P"`, `"name": "P", "signals": {}, "configuration": [], "configurationVariants": {}, "permissions": {}, "test": {}`, "later-dialect 1:32"},
	{`"name": "P"`, `"name": "P", "call": {}, "projectOutputs": [], "yetToCome": 1`, "later-dialect 1:32"},
	{`"name": "P"`, `"name": "P", "icon": "i", "Description": "d"`, "later-dialect 1:32, unknown-field 1:45"},
	{`"capabilities": ["onMessage"]`, `"contributions": []`, "later-dialect 3:14"},
	{`, "capabilities": ["onMessage"]`, ``, "missing-field 3:14"},
	{`"onMessage"`, `"task.read", "task.reed"`, "later-dialect 3:97, capability 3:110"},
	{`"0.1.0"`, `"0.4.0-candidate.0"`, ""},
	{`"onMessage"`, `"task.read", "task.write"`, "later-dialect 3:97"},
}

func summary(findings []*diag.Finding) string {
	var parts []string
	for _, f := range findings {
		at := f.Span.Position()
		parts = append(parts, fmt.Sprintf("%s %d:%d", strings.TrimPrefix(f.Rule.ID, "clowder-"), at.Line, at.Column))
	}
	return strings.Join(parts, ", ")
}

func parse(t *testing.T, text string) *syntax.Value {
	root, err := syntax.ParseJSON(diag.NewFile("any.json", text))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestEachMistakeHasItsRuleAndPlace(t *testing.T) {
	for _, c := range edits {
		if got := summary(Check(parse(t, strings.Replace(good, c.old, c.edit, 1)), nil)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.edit, got, c.want)
		}
	}
}

func TestRecognizes(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"any.json", good, true},
		{"any.json", `{"features": [], "runtime": {"transport": "stdio"}}`, true},
		{"a/manifest.json", `{"pluginId": "p"}`, true},
		{"usage.json", `{"pluginId": "p"}`, false},
		{"plugin.json", `{"name": "p", "version": "1.0.0", "features": []}`, false},
		{"manifest.json", `[]`, false},
	} {
		if got := Recognizes(c.name, parse(t, c.text)); got != c.want {
			t.Errorf("%s %s: got %v", c.name, c.text, got)
		}
	}
}

func TestUpstreamFixtures(t *testing.T) {
	reasons := map[string]string{
		"contract-version-leading-zero-prerelease": "version 4:22", "contract-version-range": "version 4:22",
		"plugin-version-leading-zero-prerelease": "version 3:14", "plugin-version-not-semver": "version 3:14",
		"semver-empty-build-metadata": "version 3:14", "ipc-empty-entrypoint": "entrypoint 16:19",
		"stdio-missing-entrypoint": "entrypoint 15:18", "unknown-capability": "capability 12:9",
		"user-authored-lifecycle": "data-strategy 18:19",
	}
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "clowder"), "*/fixtures/manifest/*/*.json"))
	if len(paths) != 13 {
		t.Fatalf("found %d fixtures", len(paths))
	}
	for _, path := range paths {
		file, err := syntax.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		root := parse(t, file.Text)
		got, want := summary(Check(root, nil)), reasons[strings.TrimSuffix(filepath.Base(path), ".json")]
		if got != want || (got == "") != (filepath.Base(filepath.Dir(path)) == "valid") || !Recognizes(path, root) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

// FuzzAgreesWithTheSchema holds the verdict against the contract's own schema.
func FuzzAgreesWithTheSchema(f *testing.F) {
	schema, err := jsonschema.NewCompiler().Compile(testenv.Shared(f, "clowder/upstream/schemas/manifest.schema.json"))
	if err != nil {
		f.Fatal(err)
	}
	for _, c := range edits {
		f.Add(strings.Replace(good, c.old, c.edit, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, bad := syntax.ParseJSON(diag.NewFile("any.json", text))
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if bad != nil || err != nil {
			return
		}
		findings := Check(root, nil)
		refused := diag.Count(findings).Errors > 0 || slices.ContainsFunc(findings, NeedsLaterHost)
		if err := schema.Validate(document); (err != nil) != refused {
			t.Errorf("we found %q, and the schema %v", summary(findings), err)
		}
	})
}
