package project_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the JSON Schema")

const schemaFile = "../../schemas/plugfest.schema.json"

func parse(text string) (*project.Config, []*diag.Finding) {
	return project.Parse(".", diag.NewFile(project.FileName, text), known.Vocabulary())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func passesSchema(raw *syntax.Value) bool {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", must(jsonschema.UnmarshalJSON(strings.NewReader(project.Schema(known.Vocabulary()))))); err != nil {
		panic(err)
	}
	return compiler.MustCompile("schema.json").Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(raw.JSON())))) == nil
}

func TestSchemaIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(schemaFile, []byte(project.Schema(known.Vocabulary())), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if string(must(os.ReadFile(schemaFile))) != project.Schema(known.Vocabulary()) {
		t.Error("the schema has drifted from the types; run go test ./internal/project -update")
	}
}

func TestVersion1(t *testing.T) {
	c, findings := parse(string(must(os.ReadFile("testdata/version1.yaml"))))
	if len(findings) > 0 || !passesSchema(c.Raw) {
		t.Fatalf("findings: %+v; passes the schema: %v", diag.Diagnostics(findings), passesSchema(c.Raw))
	}
	codex, _ := c.Targets.Get("codex")
	source, level := c.Plugins[0].Value.Source, c.Validate.Paths[0].Rules[0].Value
	got := fmt.Sprintln(c.Version, c.Metadata.Author.Name, len(c.Targets.Named), codex.Format, c.UpdateCheck.Off, codex.UpdateCheck.Off,
		source[0].From, source[1].To, c.Clients["claude"].Version, c.Validate.ListingBudget, c.Validate.Paths[0].Match, level, c.Evidence.MaxAgeDays)
	if want := "1.2.0 Acme 3 legacy false true shared/release .mcp.json 2.1.358 4000 [vendor/**] note 30\n"; got != want {
		t.Errorf("read %swant %s", got, want)
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct {
		text, want string
		schemaToo  bool
	}{
		{"name: a\noutdir: x", `2:1 the file has no key "outdir" | did you mean "outDir"?`, true},
		{"targets:\n  cluade: {}", `2:3 targets has no key "cluade" | did you mean "claude"?`, true},
		{"targets: [codex, gemni]", `1:18 targets has no key "gemni" | did you mean "gemini"?`, true},
		{"targets:\n  codex: {format: legasy}", `2:19 format cannot be "legasy" | did you mean "legacy"?`, true},
		{"exclude: [skils]", `1:11 "skils" is not a kind of content | did you mean "skills"?`, true},
		{"version: 1.0", `1:10 version must be a string, not a number | put it in quotes`, true},
		{"metadata: {author: {Name: x}}", `1:21 author has no key "Name" | did you mean "name"?`, true},
		{"metadata: {author: {url: x}}", `1:20 author needs the key "name"`, true},
		{"updateCheck: ture", `1:14 updateCheck must be a boolean, not a string | did you mean "true"?`, true},
		{"validate: {rules: {a: warnin}}", `1:23 a cannot be "warnin" | did you mean "warning"?`, true},
		{"evidence: {maxAgeDays: -1}", `1:24 maxAgeDays may not be negative`, true},
		{"- a", `1:1 the file must be an object, not a list`, true},
		{"plugins: {a: {source: ../x}}", `1:23 "../x" is not a path inside the folder`, false},
		{"plugins: {a: {source: {/etc: x}}}", `1:24 "/etc" is not a path inside the folder`, false},
		{"exclude: ['a/[']", `1:11 "a/[" is not a valid glob`, false},
		{"name: a\nname: b", `2:1 the file has the key "name" twice`, false},
		{"formatVersion: 2\nnew: key", `1:16 the file has format 2, and this plugfest reads format 1`, false},
	} {
		config, findings := parse(c.text)
		var got []string
		for _, f := range findings {
			got = append(got, fmt.Sprintf("%d:%d %s | %s", f.Span.Position().Line, f.Span.Position().Column, f.Message, f.Hint))
		}
		if len(got) != 1 || !strings.HasPrefix(got[0], c.want) {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
		if c.schemaToo && passesSchema(config.Raw) {
			t.Errorf("%q passes the schema", c.text)
		}
	}
}

func TestOtherSectionsLeaveTheBuildAlone(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "formatVersion: 1\nvalidate: {profile: publish}"} {
		if c, findings := parse(text); len(findings) > 0 || !reflect.ValueOf(c.Build).IsZero() {
			t.Errorf("%q gives %+v and %v", text, c.Build, findings)
		}
	}
}

func TestFindStopsAtTheRepository(t *testing.T) {
	dir := t.TempDir()
	for _, sub := range []string{"a/b", "other/.git"} {
		must(0, os.MkdirAll(filepath.Join(dir, sub), 0o755))
	}
	must(0, os.WriteFile(filepath.Join(dir, project.FileName), []byte("name: top"), 0o644))
	for sub, want := range map[string]string{"a/b": "top", "other": ""} {
		if c, _ := project.Find(filepath.Join(dir, sub), known.Vocabulary()); c.Name != want {
			t.Errorf("from %s: name %q, want %q", sub, c.Name, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(string(must(os.ReadFile("testdata/version1.yaml"))))
	f.Fuzz(func(t *testing.T, text string) {
		_, findings := parse(text)
		for _, finding := range findings {
			if finding.Span.Path() != project.FileName {
				t.Errorf("%q has no position", finding.Message)
			}
		}
	})
}

func TestTheTargetsGiveTheWords(t *testing.T) {
	vocabulary := &project.Vocabulary{
		Targets: []string{"new"}, Formats: []string{"flat"}, PackageClients: []string{"new"},
		Content: map[string][]string{"mcp": {"new.json"}, "widgets": {"ui/widgets"}},
	}
	text := "exclude: [mcp, widgets]\nclients: {new: {}}\ntargets: {new: {format: flat, clients: {new: {}}}}\n"
	c, findings := project.Parse(".", diag.NewFile(project.FileName, text), vocabulary)
	if len(findings) > 0 {
		t.Fatalf("%+v", diag.Diagnostics(findings))
	}
	for path, want := range map[string]bool{"new.json": true, "mcp/a.js": true, "ui/widgets/a": true, "widgets/a": false, ".mcp.json": false} {
		if c.Excludes(path) != want {
			t.Errorf("%s: excluded is %t", path, !want)
		}
	}
	if _, findings := parse(text); len(findings) != 3 {
		t.Errorf("the real targets give %+v", diag.Diagnostics(findings))
	}
}
