package build

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/write"
)

// A Tally counts what became of one kind of component in one target.
type Tally struct {
	Target     string `json:"target"`
	Kind       string `json:"kind"`
	Kept       int    `json:"kept"`
	Translated int    `json:"translated"`
	Degraded   int    `json:"degraded"`
	Dropped    int    `json:"dropped"`
}

func tally(targetName string, built []*pair) []Tally {
	counts := map[plugin.Kind][write.Dropped + 1]int{}
	for _, p := range built {
		for _, outcome := range p.outcomes {
			n := counts[outcome.Component.Kind]
			n[outcome.Fate]++
			counts[outcome.Component.Kind] = n
		}
	}
	var tallies []Tally
	for _, kind := range plugin.Kinds() {
		if n, ok := counts[kind]; ok {
			tallies = append(tallies, Tally{
				Target: targetName, Kind: string(kind),
				Kept: n[write.Kept], Translated: n[write.Translated], Degraded: n[write.Degraded], Dropped: n[write.Dropped],
			})
		}
	}
	return tallies
}

const (
	buildReportVersion = "1.2.0"
	reportVersion      = "1.1.0" // of the other commands that plan a build
)

// A Report is the JSON form of a build.
type Report struct {
	Version     string            `json:"version"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
	Components  []Tally           `json:"components"`
	// Outcomes gives the fate of each component in each target, which Components counts.
	Outcomes []Outcome `json:"outcomes,omitzero"`
	// Changes lists the files written and deleted, or with --dry-run those that would be.
	Changes   []Change `json:"changes"`
	Unchanged int      `json:"unchanged"`
}

// A Change is one file of the output.
type Change struct {
	Target string `json:"target"`
	File   string `json:"file"`
	Action string `json:"action"`
}

// Report returns the build in its JSON form. applied is nil if nothing was written.
func (r *Result) Report(applied *output.Result) Report {
	report := Report{
		Version:     buildReportVersion,
		Diagnostics: diag.Diagnostics(r.Findings),
		Components:  append([]Tally{}, r.Tallies...),
		Outcomes:    r.outcomes(),
		Changes:     []Change{},
	}
	if applied != nil {
		report.Unchanged = applied.Unchanged
		for _, change := range applied.Changes {
			report.Changes = append(report.Changes, Change{change.Target, shown(change.Root, change.Path), string(change.Action)})
		}
	}
	return report
}

func shown(root, path string) string { return syntax.DisplayPath(filepath.Join(root, path)) }

// A DiffReport is the JSON form of a diff.
type DiffReport struct {
	Version     string            `json:"version"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
	Differences []Difference      `json:"differences"`
}

// A Difference is one file that is not as a build would leave it.
type Difference struct {
	Target string `json:"target"`
	File   string `json:"file"`
	Kind   string `json:"kind"`
	Patch  string `json:"patch"`
}

// DiffReport returns differences in their JSON form.
func (r *Result) DiffReport(differences []output.Difference) DiffReport {
	report := DiffReport{reportVersion, diag.Diagnostics(r.Findings), []Difference{}}
	for _, d := range differences {
		report.Differences = append(report.Differences, Difference{d.Target, shown(d.Root, d.Path), string(d.Drift), d.Patch})
	}
	return report
}

// keepErrors drops what build has already said, for the commands that only look after its output.
func (r *Result) keepErrors() {
	r.Findings = slices.DeleteFunc(r.Findings, func(f *diag.Finding) bool { return f.Severity < diag.Error })
	r.Tallies = nil
}

// addProblems reports the files that applying the plans had to leave alone.
func (r *Result) addProblems(problems []output.Problem) {
	var findings []*diag.Finding
	for _, problem := range problems {
		f := diag.New(rule.OutputConflict, diag.At(syntax.DisplayPath(problem.File)), "%s", problem.Message)
		findings = append(findings, f.For(problem.Target, ""))
	}
	r.addFindings(findings)
}

// addFindings merges findings into those of a planned build, which are in order already.
func (r *Result) addFindings(findings []*diag.Finding) {
	if len(findings) > 0 {
		r.Findings = diag.Merge(append(r.Findings, findings...))
	}
}

// WriteTable prints the tallies: a row for each target, and a column for each kind.
func (r *Result) WriteTable(w io.Writer, palette diag.Palette) {
	kinds := slices.DeleteFunc(plugin.Kinds(), func(kind plugin.Kind) bool {
		return !slices.ContainsFunc(r.Tallies, func(t Tally) bool { return t.Kind == string(kind) })
	})
	rows := [][]string{{""}}
	for _, kind := range kinds {
		rows[0] = append(rows[0], palette.Bold(string(kind)))
	}
	for _, t := range r.Tallies {
		if rows[len(rows)-1][0] != t.Target {
			rows = append(rows, append([]string{t.Target}, slices.Repeat([]string{"-"}, len(kinds))...))
		}
		rows[len(rows)-1][1+slices.Index(kinds, plugin.Kind(t.Kind))] = t.cell(palette)
	}
	if len(rows) > 1 {
		diag.WriteTable(w, rows)
		fmt.Fprintln(w)
	}
}

func (t Tally) cell(palette diag.Palette) string {
	var parts []string
	for fate, n := range [...]int{t.Kept, t.Translated, t.Degraded, t.Dropped} {
		text := fmt.Sprintf("%d %s", n, write.Fate(fate))
		if write.Fate(fate) >= write.Degraded {
			text = palette.Severity(diag.Warning, text)
		}
		if n > 0 {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ", ")
}
