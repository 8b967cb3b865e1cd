package diag

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// everyPart returns one finding that three targets have reported, each in its own way.
func everyPart() []*Finding {
	r, file := &Rule{ID: "r", Severity: Warning}, NewFile("f", "a: 1\na: 2\n")
	at, first := file.Span(5, 6), file.Span(0, 1)
	return Merge([]*Finding{
		New(r, at, "cause").For("shrugs", "it is repaired").As(Note),
		New(r, at, "cause").For("cuts", "it is cut").See(first, "the first"),
		New(r, at, "cause").As(Error).For("drops", "it is dropped").See(first, "the first").See(Span{}, "nowhere").
			Help("rename it").Fixed(Replace(at, "b").Titled("Rename the key")),
	})
}

func TestJSONKeepsEveryPart(t *testing.T) {
	want := []Diagnostic{{
		Rule: "r", Severity: "error", Place: Place{"f", 2, 1, 2, 2},
		Message: "cause; in cuts: it is cut; in drops: it is dropped; rename it",
		Targets: []string{"cuts", "drops"}, Help: "rename it", Fixable: true, Cause: "cause",
		Effects: []TargetEffect{{"cuts", "warning", "it is cut"}, {"drops", "error", "it is dropped"}, {"shrugs", "note", "it is repaired"}},
		Related: []RelatedPlace{{Place{"f", 1, 1, 1, 2}, "the first"}},
		Fix:     &Remedy{Title: "Rename the key", Edits: []Replacement{{"f", 5, 6, "b"}}},
	}}
	if got := Diagnostics(everyPart()); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestRenderersShowEveryPart(t *testing.T) {
	var text, github, junit strings.Builder
	TextWriter{Notes: true}.Write(&text, everyPart())
	WriteGitHub(&github, everyPart())
	if err := WriteJUnit(&junit, "all", TestCases(everyPart(), Error)); err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		text.String():   "  cuts (warning): it is cut\n  drops: it is dropped\n  shrugs (note): it is repaired\n  see f:1:1: the first\n",
		github.String(): "rename it%0Acuts: only a warning%0Asee f:1:1: the first%0Afix: Rename the key\n",
		junit.String():  "rename it&#xA;cuts: only a warning&#xA;see f:1:1: the first&#xA;fix: Rename the key</failure>",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestSARIFKeepsEveryPart(t *testing.T) {
	marked := NewFile("g", BOM+"{}").Span(0, len(BOM))
	findings := append(everyPart(), New(&Rule{ID: "bom"}, marked, "cause").Fixed(Replace(marked, "")))
	var out strings.Builder
	writer := SARIFWriter{Reason: func(*Rule) string { return "" }, FileFor: func(path string) string { return path }}
	if err := writer.Write(&out, findings); err != nil || !json.Valid([]byte(out.String())) {
		t.Fatal(err, &out)
	}
	packed := strings.Join(strings.Fields(out.String()), "")
	for _, want := range []string{
		`"endColumn":2}},"message":{"text":"thefirst"}}],`,
		`"fixes":[{"description":{"text":"Renamethekey"}`,
		`"deletedRegion":{"startLine":2,"startColumn":1,"endLine":2,"endColumn":2},"insertedContent":{"text":"b"}`,
		`"deletedRegion":{"byteOffset":0,"byteLength":3}`,
		`{"target":"cuts","severity":"warning","message":"itiscut"}`,
	} {
		if !strings.Contains(packed, want) {
			t.Errorf("%s is not in\n%s", want, &out)
		}
	}
}

func TestAnEditWithASecretIsLeftOut(t *testing.T) {
	at := NewFile("f", "password: hunter22 #1\n").Span(10, 21)
	fix := Diagnostics([]*Finding{New(&Rule{}, at, "cause").Fixed(Replace(at, `"hunter22 #1"`).Titled("Quote"))})[0].Fix
	if fix.Title != "Quote" || len(fix.Edits) != 0 {
		t.Errorf("got %+v", fix)
	}
}
