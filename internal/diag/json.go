package diag

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Diagnostic is a finding as JSON reports carry it.
type Diagnostic struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Place
	Message string   `json:"message"` // cause, effects and help in one sentence
	Targets []string `json:"targets"`
	Help    string   `json:"help,omitempty"`
	Fixable bool     `json:"fixable"`

	Cause   string         `json:"cause,omitempty"`
	Effects []TargetEffect `json:"effects,omitzero"`
	Related []RelatedPlace `json:"related,omitzero"`
	Fix     *Remedy        `json:"fix,omitempty"`
}

// A Place is a span as JSON reports carry it.
type Place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

// A TargetEffect is an Effect as JSON reports carry it.
type TargetEffect struct {
	Target   string `json:"target"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

// A RelatedPlace is a Related as JSON reports carry it.
type RelatedPlace struct {
	Place
	Message string `json:"message"`
}

// A Remedy is a Fix as JSON reports carry it.
type Remedy struct {
	Title string `json:"title"`
	// Edits is empty if their text cannot go into a report.
	Edits          []Replacement `json:"edits"`
	MakeExecutable bool          `json:"makeExecutable"`
}

// A Replacement is an Edit as JSON reports carry it. Start and End are byte offsets.
type Replacement struct {
	File  string `json:"file"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Diagnostics converts findings. The result is never nil.
func Diagnostics(findings []*Finding) []Diagnostic {
	out := make([]Diagnostic, len(findings))
	for i, f := range findings {
		out[i] = diagnosticOf(f)
	}
	return out
}

func diagnosticOf(f *Finding) Diagnostic {
	d := Diagnostic{
		Rule: f.Rule.ID, Severity: f.Severity.String(), Place: placeOf(f.Span),
		Message: f.Sentence(), Targets: f.Targets(), Help: f.Hint, Fixable: f.Fix != nil,
		Cause: f.Message, Effects: []TargetEffect{}, Related: []RelatedPlace{},
	}
	for _, effect := range slices.Concat(f.Effects, f.Tolerated) {
		d.Effects = append(d.Effects, TargetEffect{effect.Target, effect.Severity.String(), effect.Text})
	}
	for _, related := range f.Related {
		d.Related = append(d.Related, RelatedPlace{placeOf(related.Span), related.Label})
	}
	if f.Fix != nil {
		d.Fix = &Remedy{Title: f.FixTitle(), Edits: []Replacement{}, MakeExecutable: f.Fix.MakeExecutable}
		for _, edit := range f.Fix.reportableEdits() {
			d.Fix.Edits = append(d.Fix.Edits, Replacement{edit.Span.Path(), edit.Span.Start, edit.Span.End, edit.Text})
		}
	}
	return d
}

func placeOf(s Span) Place {
	start, end := s.Position(), s.File.Position(s.End)
	return Place{File: s.Path(), Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column}
}

// reportableEdits returns no edits if one holds a credential or is not UTF-8,
// because an edit with masked or replaced bytes would damage the file.
func (f *Fix) reportableEdits() []Edit {
	if f == nil {
		return nil
	}
	for _, edit := range f.Edits {
		// A value may be known as a secret only by the key before it.
		line := edit.Span.File.Line(edit.Span.Start)
		from := min(max(line.Start, edit.Span.Start-secretReach), edit.Span.Start)
		text := edit.Span.File.Text[from:edit.Span.Start] + edit.Text
		if !utf8.ValidString(edit.Text) || !strings.HasSuffix(MaskSecrets(text), edit.Text) {
			return nil
		}
	}
	return f.Edits
}

// WriteJSON prints a report: indented, with a final newline and no HTML escapes.
func WriteJSON[Report any](w io.Writer, report Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
