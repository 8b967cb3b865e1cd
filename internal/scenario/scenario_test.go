package scenario_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/syntax"
)

const schemaFile = "../../schemas/scenarios.schema.json"

var update = flag.Bool("update", false, "rewrite the JSON Schema")

func TestSchemaIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(schemaFile, []byte(scenario.Schema()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, _ := os.ReadFile(schemaFile); string(stored) != scenario.Schema() {
		t.Error("the schema has drifted from the types; run go test ./internal/scenario -update")
	}
}

func TestACommandsNameEndsAtAnyWhiteSpace(t *testing.T) {
	plug := &plugin.Plugin{Name: "kit", Prompts: []*plugin.Prompt{{Component: plugin.Component{Kind: plugin.Command, Name: "hello"}}}}
	subject := &scenario.Subject{Plugin: plug, Source: plug}
	for prompt, arguments := range map[project.Text]string{
		"/hello": "", "/hello\n": "", "/kit:hello big world": "big world", "/hello\nbig world": "big world",
	} {
		want := client.Slash{Plugin: "kit", Name: "hello", Arguments: arguments}
		if got := subject.Slash(&scenario.Scenario{Prompt: prompt}); got == nil || *got != want {
			t.Errorf("%q is typed as %+v", prompt, got)
		}
	}
}

func TestSchemaAndReaderAgree(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	example, err := os.ReadFile("../../examples/release-notes/tests/release-notes.plugfest.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		string(example): true,
		"scenarios: [{name: a, targets: codex, steps: [{shell: true, expect: {told: 42, files: {a: false, b: 1}}}]}]": true,
		"scenarios: [{name: a, steps: [{agent: {steps: [{shel: ls}]}}]}]":                                             false,
		"scenarios: [{name: a, steps: [{write: {path: a}}]}]":                                                         false,
		"scenarios: [{name: a, expect: {files: {a: true}}}]":                                                          false,
		"scenarios: [{name: a, expect: {blocked: yes}}]":                                                              false,
		"scenarios: [{name: a, targets: [codx]}]":                                                                     false,
		"scenarios: [{prompt: a}]":                                                                                    false,
	} {
		file := diag.NewFile("a.plugfest.yaml", text)
		if _, findings := scenario.Parse(file); (findings == nil) != valid {
			t.Errorf("the reader says %v of %s", findings, text)
		}
		raw, _ := syntax.ParseYAML(file)
		document, _ := jsonschema.UnmarshalJSON(strings.NewReader(raw.JSON()))
		if err := schema.Validate(document); (err == nil) != valid {
			t.Errorf("the schema says %v of %s", err, text)
		}
	}
}
