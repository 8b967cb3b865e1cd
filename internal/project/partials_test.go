package project_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
)

func expand(name, text string, partials map[string]string) (string, *diag.Finding) {
	var p project.Partials
	for path, content := range partials {
		if fault := p.Add(path, diag.NewFile(path, content)); fault != nil {
			return "", fault
		}
	}
	file, fault := p.Expand(name, diag.NewFile(name, text))
	return file.Text, fault
}

func samplePartials() map[string]string {
	partials := map[string]string{
		"word.md": "W", "two.md": diag.BOM + "1\r\n\r\n2\r\n", "auth/outer.md": "<{{> word}}>\n", "empty.md": "", "escaped.md": `\{{> word}}`,
		"ping.md": "{{> pong}}", "pong.md": "{{> ping}}", "latin.md": "\xe9", "deep0.md": "x", "bomb0.md": strings.Repeat("x", 1000),
	}
	for i := range 200 {
		partials[fmt.Sprintf("deep%d.md", i+1)] = fmt.Sprintf("{{> deep%d}}", i)
		partials[fmt.Sprintf("bomb%d.md", i+1)] = fmt.Sprintf("{{> bomb%d}}{{> bomb%[1]d}}", i)
	}
	return partials
}

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"a {{>word}} {{> word }} b":          "a W W b",
		"a\n{{> two}}\nb":                    "a\n1\n\n2\nb",
		"a\r\n  {{> two}} \r\nb":             "a\r\n  1\r\n\r\n  2\r\nb",
		"- {{> two}}":                        "- 1\n\n  2\n",
		"{{> word}}\n{{> empty}}\n{{>word}}": "W\nW",
		"{{> auth/outer}}":                   "<W>\n",
		`\{{> word}} {{> escaped}} \{{> !`:   `{{> word}} {{> word}} \{{> !`,
		"{{x}} {{#if}} {{> deep127}}":        "{{x}} {{#if}} x",
		"\xe9 no tag":                        "\xe9 no tag",
	} {
		if got, fault := expand("SKILL.MD", text, samplePartials()); got != want || fault != nil {
			t.Errorf("%q gives %q, %v; want %q", text, got, fault, want)
		}
	}
}

func TestExpandFaults(t *testing.T) {
	for _, c := range [][3]string{
		{"a.md", "{{> wrod}}", `did you mean "word"?`},
		{"a.md", "{{> ping}}", "ping -> pong -> ping"},
		{"a.md", "{{> }}", "is written {{> name}}"},
		{"a.md", "{{> latin}}", "must be UTF-8"},
		{"a.md", "{{> deep128}}", "128 levels"},
		{"a.md", "{{> deep100}}{{> deep200}}", "128 levels"},
		{"a.md", "{{> bomb100}}", "16 MiB"},
		{"a.py", "{{> word}}", "would ship as it is"},
	} {
		if _, fault := expand(c[0], c[1], samplePartials()); fault == nil || !strings.Contains(fault.Sentence(), c[2]) {
			t.Errorf("%q gives %+v, want %q", c[1], fault, c[2])
		}
	}
	if _, fault := expand("a.md", "", map[string]string{"a.md": "", "a.txt": ""}); fault == nil {
		t.Error("two partials share a name")
	}
}

func FuzzExpand(f *testing.F) {
	f.Add("a\r\n  {{> p}}\r\n\\{{> p}} {{>p}}", "1\n2")
	f.Fuzz(func(t *testing.T, text, partial string) {
		partials := map[string]string{"p.md": partial}
		got, fault := expand("a.md", text, partials)
		if !strings.Contains(text, "{{>") && (got != text || fault != nil) {
			t.Errorf("text without a tag became %q, %v", got, fault)
		}
		if fault != nil && fault.Span.Position().Line < 1 {
			t.Error("the fault has no position")
		}
	})
}
