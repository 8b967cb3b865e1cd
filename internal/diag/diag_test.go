package diag

import (
	"encoding/xml"
	"strings"
	"testing"
)

func TestOneMistakeIsOneFinding(t *testing.T) {
	r, at := &Rule{ID: "r", Severity: Warning}, NewFile("f", BOM+"é: b\n").Span(7, 8)
	merged := Merge([]*Finding{
		New(r, at, "cause").For("shrugs", "it is repaired").As(Note),
		New(r, at, "cause").For("a", "it is dropped").As(Error),
		New(r, at, "cause").For("b", "it is dropped").Help("mend it"),
		New(r, at, "cause").For("c", "it is cut"),
	})
	got := Diagnostics(merged)
	if len(got) != 1 || got[0].Severity != "error" || got[0].Column != 4 || got[0].Message != "cause; in a, b: it is dropped; in c: it is cut; mend it" {
		t.Errorf("got %+v", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "a\x1b[2J\n::error::x\u202e]]></failure>\xff"
	findings := []*Finding{New(&Rule{ID: "r", Severity: Error}, NewFile(hostile, hostile).Span(0, 3), "%s", hostile).For("t", hostile).Help("%s", hostile)}
	var text, github, junit strings.Builder
	TextWriter{}.Write(&text, findings)
	WriteGitHub(&github, findings)
	for _, out := range []string{text.String(), github.String()} {
		if strings.ContainsAny(out, "\x1b\u202e") || strings.Contains(out, "\xff") || strings.Contains(out, "\n::error::") {
			t.Errorf("got %q", out)
		}
	}
	var parsed junitReport
	if err := WriteJUnit(&junit, hostile, []TestCase{{Suite: hostile, Name: hostile, Failure: hostile}}); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(junit.String()), &parsed); err != nil || !strings.Contains(parsed.Suites[0].Cases[0].Failure.Text, "</failure>") {
		t.Errorf("%v in %s", err, &junit)
	}
}

func TestMaskSecrets(t *testing.T) {
	for text, want := range map[string]string{
		`"Authorization": "Bearer abcdefgh1234"`: `"Authorization": "Bearer ************"`,
		`"API_KEY": "hunter22"`:                  `"API_KEY": "********"`,
		`["--token", "hunter22"]`:                `["--token", "********"]`,
		`https://me:hunter22@example.com`:        `https://me:********@example.com`,
		`"Authorization": "Bearer ${TOKEN}"`:     `"Authorization": "Bearer ${TOKEN}"`,
		`"API_KEY": "${API_KEY}"`:                `"API_KEY": "${API_KEY}"`,
	} {
		if got := MaskSecrets(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	keys := []string{"allowed-tools", "description", "model"}
	for word, want := range map[string]string{"allowed_tools": "allowed-tools", "allowedTools": "allowed-tools", "dscription": "description", "tags": ""} {
		if got := Nearest(word, keys); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

func TestColumnsOnALongLine(t *testing.T) {
	file := NewFile("f", "é\n"+strings.Repeat("aé€", 2000))
	for _, groups := range []int{0, 340, 341, 342, 1999} {
		if got, want := file.Position(len("é\n")+groups*len("aé€")), (Position{2, 3*groups + 1}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// The first lines of a file are found without its index.
func TestLinesAndPositionsThroughoutAFile(t *testing.T) {
	for _, start := range []string{"", BOM} {
		for _, ending := range []string{"\n", "\r\n"} {
			const line, lines = "aé€b", 300
			file := NewFile("f", start+strings.Repeat(line+ending, lines))
			for number := range lines {
				at := len(start) + number*len(line+ending) + len("aé€")
				if got, want := file.Position(at), (Position{number + 1, 4}); got != want || file.Line(at).Text() != line {
					t.Fatalf("offset %d is at %v in %q, want %v", at, got, file.Line(at).Text(), want)
				}
			}
		}
	}
}
