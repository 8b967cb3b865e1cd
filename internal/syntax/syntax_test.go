package syntax

import (
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
)

func TestJSONErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1,\n}":      "f:2:9: invalid JSON: trailing comma",
		"[1, ]":                  "f:1:3: invalid JSON: trailing comma",
		"{\n  // note\n}":        "f:2:3: invalid JSON: a comment",
		"{\"a\": 1} /* note */":  "f:1:10: invalid JSON: a comment",
		"{“a”: 1}":               "f:1:2: invalid JSON: a string in single or curly quotes",
		"{\"a\": [1":             "f:1:8: invalid JSON: the file ends before its brackets or quotes are closed",
		" \n":                    "f:1:1: invalid JSON: the file is empty",
		"\xff\xfe{\x00}\x00":     "f:1:1: the file is saved as UTF-16",
		"\xfe\xff\x00{\x00}":     "f:1:1: the file is saved as UTF-16",
		strings.Repeat("[", 200): "f:1:129: nesting is deeper than the limit of 128 levels",
	} {
		if _, err := ParseJSON(diag.NewFile("f", text)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestBrokenFrontmatterIsDiagnosedAndMended(t *testing.T) {
	for _, c := range []struct{ yaml, cause, mended string }{
		{"description: Use when: asked\n", "unquoted colon", `description: "Use when: asked"` + "\n"},
		{"description: Use when\r\n  asked: twice\r\n", "unquoted colon", `description: "Use when asked: twice"` + "\r\n"},
		{"description: `x` helps\n", "starts with \"`\"", "description: \"`x` helps\"\n"},
		{"argument-hint: [a] [b]\n", `starts with "["`, `argument-hint: "[a] [b]"` + "\n"},
		{`description: "Say "hi" now"` + "\n", "quotes of description", `description: "Say \"hi\" now"` + "\n"},
		{`description: "Ship" it` + "\n", "quotes of description", `description: "\"Ship\" it"` + "\n"},
		{"metadata:\n  note: a: b\n", "note has an unquoted colon", "metadata:\n  note: \"a: b\"\n"},
		{"metadata:\n\tnote: a\n", "tab", "metadata:\n  note: a\n"},
		{"name: a\ndescription:b\n", "no space", "name: a\ndescription: b\n"},
		// No fix where the meaning is open.
		{`description: "never closed` + "\n", "quotes of description", ""},
		{"tools: [a, b\n", `starts with "["`, ""},
		{"description: a\n<example>\nuser: x: y\n", "not key: value", ""},
		{"name: a\n  description: b\n", "indented under name", ""},
	} {
		text := "---\n" + c.yaml + "---\n"
		errs := ParseDocument(diag.NewFile("f", text)).Exact().Errors
		if len(errs) != 1 || !strings.Contains(errs[0].Message, c.cause) {
			t.Errorf("%q: got %v, want one error about %q", c.yaml, errs, c.cause)
			continue
		}
		mended := ""
		if errs[0].Fix != nil {
			mended = strings.TrimSuffix(strings.TrimPrefix(diag.Apply(text, errs[0].Fix.Edits), "---\n"), "---\n")
		}
		if mended != c.mended {
			t.Errorf("%q is mended to %q, want %q", c.yaml, mended, c.mended)
		}
	}
}

func TestEveryBrokenValueIsReportedAtOnce(t *testing.T) {
	errs := ParseDocument(diag.NewFile("f", "---\ndescription: a: b\nname: ok\nargument-hint: [a] [b]\n---\n")).Exact().Errors
	if len(errs) != 2 || errs[0].Span.Position().Line != 2 || errs[1].Span.Position().Line != 4 {
		t.Errorf("got %v", errs)
	}
}

func TestCommonFrontmatterTakesTheFastPath(t *testing.T) {
	for _, text := range yamlSeeds[:4] {
		if parseSimpleYAML(whole(text)) == nil {
			t.Errorf("%q needs the full parser", text)
		}
	}
}

func TestRelativeLinks(t *testing.T) {
	body := "[a](a%20b.md#top) [web](https://example.com) [here](#x) `[code](c.md)`\n\n```\n[fenced](d.md)\n```\n\n![e](<e f.png>) [r]\n\n[r]: ../g.md\n"
	var got []string
	for _, link := range RelativeLinks(whole(body), func(string) bool { return true }) {
		got = append(got, link.Path+" at "+link.Span.Text())
	}
	if want := []string{"a b.md at a%20b.md#top", "e f.png at e f.png", "../g.md at ../g.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInRange(t *testing.T) {
	for versions, want := range map[string]bool{
		"1.2.3": true, "1.2": true, "1.x": true, "*": true, "^1.0.0": true, "~1.2.0": true, ">= 1.2.3 <2": true,
		"<=1.2": true, "0.1 || ^1.2": true, "1.0 - 1.2": true, "1.2.3+build.5": true, "^ 1.0.0": true, "~ 1.2.0": true,
		"1.2.4": false, "^2": false, "^1.3": false, "~1.1.0": false, ">1.2": false, "<1.2.3": false, "^0.2.3": false,
	} {
		if got, known := InRange("1.2.3", versions); got != want || !known {
			t.Errorf("1.2.3 in %q: got %t, known %t", versions, got, known)
		}
	}
	if _, known := InRange("1.2.3", "banana"); known {
		t.Error("banana is taken for a range")
	}
}
