package scenario_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/plugfest/plugfest/internal/diag"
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
