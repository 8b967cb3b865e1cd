package explain

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/validate"
)

var update = flag.Bool("update", false, "write docs/rules.md")

const preface = `# Rules

<!-- Generated from internal/explain/rules by: go test ./internal/explain -update -->

Every finding of ~validate~ and ~build~ names one of these rules. ~plugfest explain RULE~ prints the same text, with the
measurements and documents that the rule rests on. The severity is the usual one: a finding is milder or worse where a
client suffers less or more. A test runs each example.

In the examples, ~<BOM>~, ~<CR>~ and ~<0xE9>~ stand for those bytes, ~<1100 x a>~ for that many letters, and ~-> PATH~ for a
symbolic link. A script that starts with ~#!~ is executable unless it says otherwise.

| Rule | Severity | Reports |
|---|---|---|
`

func TestReferenceIsCurrent(t *testing.T) {
	report, err := Explain(validate.Rules()...)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(preface, "~", "`"))
	for _, r := range report.Rules {
		fmt.Fprintf(&page, "| [%s](#%[1]s) | %s | %s |\n", r.ID, r.Severity, r.Summary)
	}
	for _, r := range report.Rules {
		fmt.Fprintf(&page, "\n## %s\n\n", r.ID)
		writeWrapped(&page, "", r.Reason)
		fmt.Fprintf(&page, "\n```\n$ %s\n", r.Example.Command)
		for _, p := range r.Example.parts() {
			for _, file := range p.files {
				fmt.Fprintf(&page, "# %s: %s\n%s", p.title, file.Path, file.Text)
			}
		}
		page.WriteString("```\n")
	}
	name := filepath.Join(testenv.ModuleRoot(t), "docs", "rules.md")
	if *update {
		if err := os.WriteFile(name, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, err := os.ReadFile(name); err != nil || strings.ReplaceAll(string(have), "\r\n", "\n") != page.String() {
		t.Errorf("docs/rules.md is out of date (%v): run go test ./internal/explain -update", err)
	}
}

func TestEveryTextHasARule(t *testing.T) {
	files, err := texts.ReadDir("rules")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if _, err := Find(strings.TrimSuffix(file.Name(), ".txtar")); err != nil {
			t.Errorf("%s: %v", file.Name(), err)
		}
	}
}
