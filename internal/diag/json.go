package diag

import (
	"encoding/json"
	"io"
)

// A Diagnostic is a finding as JSON reports carry it.
type Diagnostic struct {
	Rule      string   `json:"rule"`
	Severity  string   `json:"severity"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	EndLine   int      `json:"endLine"`
	EndColumn int      `json:"endColumn"`
	Message   string   `json:"message"`
	Targets   []string `json:"targets"`
	Help      string   `json:"help,omitempty"`
	Fixable   bool     `json:"fixable"`
}

// Diagnostics converts findings. The result is never nil.
func Diagnostics(findings []*Finding) []Diagnostic {
	out := make([]Diagnostic, len(findings))
	for i, f := range findings {
		start, end := f.Span.Position(), f.Span.File.Position(f.Span.End)
		out[i] = Diagnostic{
			Rule: f.Rule.ID, Severity: f.Severity.String(), File: f.Span.Path(),
			Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
			Message: f.Sentence(), Targets: f.Targets(), Help: f.Hint, Fixable: f.Fix != nil,
		}
	}
	return out
}

// WriteJSON prints a report: indented, with a final newline and no HTML escapes.
func WriteJSON[Report any](w io.Writer, report Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
