package check

import (
	"fmt"
	"io"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

// ReportVersion is the version of [Report]'s JSON form.
const ReportVersion = "1.1.0"

// Report is the outcome of a run.
type Report struct {
	Version   string   `json:"version"`
	Passed    bool     `json:"passed"`
	Contracts []Result `json:"contracts"`
}

// Result is the outcome for one contract. What could not be worked out is absent.
type Result struct {
	Name     string        `json:"name"`
	Schema   string        `json:"schema"`
	Passed   bool          `json:"passed"`
	Error    string        `json:"error,omitempty"` // why it could not be checked
	Declared string        `json:"declaredVersion,omitempty"`
	Baseline string        `json:"baselineVersion,omitempty"`
	Least    string        `json:"leastVersion,omitempty"`
	Bump     version.Bump  `json:"bump,omitempty" enum:"none,patch,minor,major"`
	Changes  []diff.Change `json:"changes"`
	Problems []Problem     `json:"problems"`
	Written  []string      `json:"written"` // the files that an update wrote or removed

	baselineFiles []string
}

// ProblemKind is a reason for which a contract fails.
type ProblemKind string

// The kinds of problem.
const (
	VersionTooLow  ProblemKind = "version-too-low"
	GeneratedDrift ProblemKind = "generated-drift"
	SchemaDrift    ProblemKind = "schema-drift"
	LockBehind     ProblemKind = "lock-behind"
	WaiverUnused   ProblemKind = "waiver-unused"
)

// Problem is something to mend.
type Problem struct {
	Kind     ProblemKind `json:"kind"`
	Severity string      `json:"severity" enum:"error,warning"`
	File     string      `json:"file"`
	Line     int         `json:"line"`
	Message  string      `json:"message"`
	Diff     string      `json:"diff,omitempty"`

	severity diag.Severity
	span     diag.Span
}

func newProblem(kind ProblemKind, severity diag.Severity, at diag.Span, format string, args ...any) Problem {
	return Problem{
		Kind: kind, Severity: severity.String(), File: at.Path(), Line: at.Position().Line, Message: fmt.Sprintf(format, args...),
		severity: severity, span: at,
	}
}

// WriteText prints each contract's changes, problems and verdict.
func (r Report) WriteText(w io.Writer, palette diag.Palette) {
	for _, c := range r.Contracts {
		diff.WriteChanges(w, palette, c.Changes)
		for _, p := range c.Problems {
			fmt.Fprintf(w, "%s:%d: %s: %s [%s]\n",
				diag.Safe(p.File), p.Line, palette.Severity(p.severity, p.Severity), diag.Safe(p.Message), p.Kind)
			fmt.Fprint(w, diag.SafeLines(p.Diff))
		}
		for _, file := range c.Written {
			fmt.Fprintf(w, "updated %s\n", diag.Safe(file))
		}
		verdict := palette.Good("ok")
		if c.Error != "" {
			verdict = palette.Severity(diag.Error, "could not be checked")
		} else if !c.Passed {
			verdict = palette.Severity(diag.Error, "failed")
		}
		fmt.Fprintf(w, "%s: %s\n", palette.Bold(diag.Safe(strings.TrimSpace(c.Name+" "+c.Declared))), verdict)
	}
}
