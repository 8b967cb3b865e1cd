package lsp

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/validate"
)

const makeExecutableCommand = "plugfest.makeExecutable"

// publish sends the diagnostics of each file for which they have changed, and of each edited file of a plugin.
func (s *server) publish(ctx context.Context) {
	current := map[string][]diagnostic{}
	for _, p := range s.projects {
		for path, findings := range p.findings {
			owner := s.projectOf(path)
			if owner != nil && owner != p {
				continue // a project inside this one has its own settings
			}
			for _, f := range findings {
				current[path] = append(current[path], s.diagnosticOf(p, path, f))
			}
		}
	}
	due := map[string]bool{}
	for path, diagnostics := range current {
		due[path] = !reflect.DeepEqual(diagnostics, s.published[path])
	}
	for path := range s.published {
		due[path] = due[path] || current[path] == nil
	}
	for path, doc := range s.documents {
		due[path] = due[path] || doc.changed && (current[path] != nil || s.unitsOf(path) != nil)
		doc.changed = false
	}
	maps.DeleteFunc(due, func(_ string, isDue bool) bool { return !isDue })
	for _, path := range slices.Sorted(maps.Keys(due)) {
		params := publishParams{URI: s.uriOf(path), Diagnostics: append([]diagnostic{}, current[path]...)}
		if doc := s.documents[path]; doc != nil {
			params.Version = &doc.version
		}
		s.notify(ctx, "textDocument/publishDiagnostics", params)
	}
	s.published = current
}

func (s *server) diagnosticOf(p *workspaceProject, path string, f *diag.Finding) diagnostic {
	d := diagnostic{Range: s.rangeOf(path, f.Span), Severity: severityWarning, Code: f.Rule.ID, Source: "plugfest", Message: f.Sentence()}
	if f.Severity == diag.Error {
		d.Severity = severityError
	}
	if f.Span.End == 0 && f.Span.AbsPath() != path {
		d.Message = f.Span.Path() + ": " + d.Message
	}
	for _, related := range f.Related {
		if other := s.fileOf(p, related.Span); other != "" {
			d.Related = append(d.Related, relatedInfo{location{s.uriOf(other), s.rangeOf(other, related.Span)}, related.Label})
		}
	}
	return d
}

// codeActions offers the fixes of the findings on the lines of a range.
func (s *server) codeActions(params documentParams) []codeAction {
	actions := []codeAction{}
	path := pathOf(params.Document.URI)
	p := s.projectOf(path)
	if p == nil {
		return actions
	}
	for _, f := range p.findings[path] {
		d := s.diagnosticOf(p, path, f)
		if f.Fix == nil || d.Range.End.Line < params.Range.Start.Line || d.Range.Start.Line > params.Range.End.Line {
			continue
		}
		action := codeAction{Title: f.FixTitle(), Kind: "quickfix", Diagnostics: []diagnostic{d}, IsPreferred: true}
		action.Edit = s.editOf(f.Fix)
		if f.Fix.MakeExecutable {
			action.Command = &command{Title: action.Title, Command: makeExecutableCommand, Arguments: []string{params.Document.URI}}
		}
		if action.Edit != nil || action.Command != nil {
			actions = append(actions, action)
		}
	}
	return actions
}

// editOf returns nil if the fix is not for the text of an open document, or if it touches the byte order mark, which the editor hides.
func (s *server) editOf(fix *diag.Fix) *workspaceEdit {
	if len(fix.Edits) == 0 {
		return nil
	}
	path := fix.Edits[0].Span.AbsPath()
	doc := s.documents[path]
	if doc == nil || doc.text != fix.Edits[0].Span.File.Text {
		return nil
	}
	var edits []textEdit
	for _, edit := range fix.Edits {
		if edit.Span.Start < doc.hidden {
			return nil
		}
		edits = append(edits, textEdit{doc.rangeOf(edit.Span.Start, edit.Span.End), edit.Text})
	}
	return &workspaceEdit{map[string][]textEdit{doc.uri: edits}}
}

// execute makes a script executable, if a finding asks for that.
func (s *server) execute(ctx context.Context, c command) {
	if c.Command != makeExecutableCommand || len(c.Arguments) != 1 {
		return
	}
	path := pathOf(c.Arguments[0])
	p := s.projectOf(path)
	asksForIt := func(f *diag.Finding) bool { return f.Fix != nil && f.Fix.MakeExecutable }
	if p == nil || !slices.ContainsFunc(p.findings[path], asksForIt) {
		return
	}
	written := validate.MakeExecutable(path)
	trouble := written.Failed
	if written.Skipped != nil {
		trouble = errors.New(strings.Join(written.Skipped, "; "))
	}
	if trouble != nil {
		s.notify(ctx, "window/showMessage", messageParams{severityWarning, trouble.Error()})
	}
	s.reread(path)
}
