package check

import (
	"io"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

// WriteGitHub prints the problems, and the changes that earn a bump, as GitHub Actions annotations.
func (r Report) WriteGitHub(w io.Writer) {
	var findings []*diag.Finding
	annotate := func(id string, severity diag.Severity, at diag.Span, lines ...string) {
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		findings = append(findings, diag.New(&diag.Rule{ID: id, Severity: severity}, at, "%s", strings.Join(lines, "\n")))
	}
	for _, c := range r.Contracts {
		if c.Error != "" {
			annotate("contract", diag.Error, diag.At(c.Schema), c.Name+" could not be checked: "+c.Error)
		}
		for _, p := range c.Problems {
			annotate(string(p.Kind), p.severity, c.inCheckout(p.span), p.Message)
		}
		tooLow := slices.ContainsFunc(c.Problems, func(p Problem) bool { return p.Kind == VersionTooLow })
		for _, change := range c.Changes {
			if change.Impact() == version.Nothing {
				continue
			}
			severity := diag.Note
			if change.Breaking && tooLow {
				severity = diag.Error
			}
			annotate(string(change.Class), severity, c.inCheckout(change.Span()), sentence(change), change.Warning, change.Waived)
		}
	}
	diag.WriteGitHub(w, findings)
}

func sentence(change diff.Change) string {
	verdict := "compatible"
	switch {
	case change.Breaking:
		verdict = "breaking"
	case change.Waived != "":
		verdict = "waived"
	}
	return verdict + ": " + change.Path + ": " + change.Sentence()
}

// inCheckout returns a place that GitHub can show. What was removed stands in the
// baseline, and an exported schema may not be on disk: those go to the top of the schema's file.
func (r Result) inCheckout(at diag.Span) diag.Span {
	if slices.Contains(r.baselineFiles, at.Path()) || strings.HasPrefix(at.Path(), exportedLabel) {
		return diag.At(r.Schema)
	}
	return at
}
