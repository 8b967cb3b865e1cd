package project

import (
	"path"
	"reflect"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// ScenarioFiles matches the files of a plugin that test plays and build leaves out.
const ScenarioFiles = ScenarioFolder + "/*.plugfest.yaml"

// ScenarioFolder is the folder of a plugin that holds them.
const ScenarioFolder = "tests"

// IsScenarioFile reports whether a slash path in a plugin is among ScenarioFiles.
func IsScenarioFile(rel string) bool {
	matched, _ := path.Match(ScenarioFiles, rel) // the pattern is valid
	return matched
}

// Decode reads another of plugfest's files into a struct with the same tags as Config.
func Decode[T any](raw *syntax.Value, rule *diag.Rule, vocabulary *Vocabulary) (*T, []*diag.Finding) {
	document, d := new(T), &decoder{vocabulary: vocabulary}
	d.decode(place{name: "the file"}, raw, reflect.ValueOf(document).Elem())
	for _, f := range d.findings {
		f.Rule = rule
	}
	return document, d.findings
}

// Text is a string that needs no quotes where YAML would take it for a number or a boolean.
type Text string

func (t *Text) decode(d *decoder, at place, v *syntax.Value) {
	if v.Is(syntax.Number, syntax.Bool) || d.expect(at, v, syntax.String) {
		*t = Text(v.Text)
	}
}

func (*Text) schema(*schemaWriter, place) *syntax.Value {
	return syntax.NewObject().Set("type", syntax.NewStrings("string", "number", "boolean"))
}

// TextOrFalse is a text, or false for none.
type TextOrFalse struct {
	Text  string
	False bool
}

func (t *TextOrFalse) decode(d *decoder, at place, v *syntax.Value) {
	switch {
	case v.False():
		t.False = true
	case v.True():
		d.report(v.Span, at.name+" must be a text or false, not true", "write the exact content")
	case v.Is(syntax.Number) || d.expect(at, v, syntax.String):
		t.Text = v.Text
	}
}

func (*TextOrFalse) schema(*schemaWriter, place) *syntax.Value {
	return anyOf(typed("string"), typed("number"), syntax.NewObject().Set("const", syntax.NewBool(false)))
}
