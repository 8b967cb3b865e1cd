package inspect

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
)

// A Table prints components against clients, a table to a plugin.
type Table struct {
	Palette diag.Palette
	Targets []string
	// Prompts adds the exact text that each model gets.
	Prompts bool
}

// Write prints the report.
func (t Table) Write(w io.Writer, report *Report) {
	for start := 0; start < len(report.Components); {
		end := start
		for end < len(report.Components) && report.Components[end].Unit == report.Components[start].Unit {
			end++
		}
		t.writePlugin(w, report.Components[start:end], report.Budgets)
		start = end
	}
	if len(report.Components) == 0 {
		fmt.Fprintln(w, "No components.")
	}
}

func (t Table) writePlugin(w io.Writer, components []Component, budgets []Budget) {
	first := components[0]
	fmt.Fprintf(w, "%s %s\n", t.Palette.Bold(diag.Safe(first.Plugin)), t.Palette.Dim("("+diag.Safe(first.Unit)+")"))
	rows := [][]string{append([]string{" ", ""}, t.Targets...)}
	// Several components can share a line. The nth of them in each target share a row.
	type slot struct {
		kind, file string
		line, nth  int
	}
	type seenAt struct {
		slot
		target string
	}
	rowOf, seen := map[slot]int{}, map[seenAt]int{}
	var reasons []string
	footnotes := map[string]int{}
	for _, c := range components {
		column := 2 + slices.Index(t.Targets, c.Target)
		key := slot{kind: c.Kind, file: c.File, line: c.Line}
		here := seenAt{key, c.Target}
		key.nth = seen[here]
		seen[here]++
		if rowOf[key] == 0 {
			rowOf[key] = len(rows)
			rows = append(rows, append([]string{"  " + c.Kind, diag.Safe(diag.Clip(c.Name, 40))}, slices.Repeat([]string{"-"}, len(t.Targets))...))
		}
		cell := t.status(c)
		if c.Reason != "" {
			if footnotes[c.Reason] == 0 {
				reasons = append(reasons, c.Reason)
				footnotes[c.Reason] = len(reasons)
			}
			cell += t.Palette.Dim(fmt.Sprintf(" [%d]", footnotes[c.Reason]))
		}
		rows[rowOf[key]][column] = cell
	}
	diag.WriteTable(w, append(rows, t.budgetRow(first.Unit, budgets)...))
	for i, reason := range reasons {
		fmt.Fprintf(w, "  %s %s\n", t.Palette.Dim(fmt.Sprintf("[%d]", i+1)), diag.Safe(reason))
	}
	if fmt.Fprintln(w); t.Prompts {
		t.writePrompts(w, components)
	}
}

func (t Table) status(c Component) string {
	switch {
	case c.Status == plugin.Dropped.String():
		return t.Palette.Severity(diag.Error, c.Status)
	case c.Status != plugin.Loaded.String():
		return t.Palette.Severity(diag.Warning, c.Status)
	case !c.Listed && c.Kind == string(plugin.Skill):
		return t.Palette.Good("loaded, manual")
	default:
		return t.Palette.Good(c.Status)
	}
}

func (t Table) budgetRow(folder string, budgets []Budget) [][]string {
	row, some := append([]string{"  listing", "budget used"}, make([]string, len(t.Targets))...), false
	for _, budget := range budgets {
		if budget.folder == folder {
			some, row[2+slices.Index(t.Targets, budget.Target)] = true, fmt.Sprintf("%d/%d", budget.Used, budget.Limit)
		}
	}
	if !some {
		return nil
	}
	return [][]string{row}
}

func (t Table) writePrompts(w io.Writer, components []Component) {
	for _, name := range t.Targets {
		heading := t.Palette.Bold("  What the model is told in "+name) + "\n"
		for _, c := range components {
			if c.Target == name && c.Listed && c.Description != "" {
				text := strings.ReplaceAll(diag.SafeLines(c.Description), "\n", "\n      ")
				fmt.Fprintf(w, "%s    %s %s: %s\n", heading, c.Kind, diag.Safe(c.Name), text)
				heading = ""
			}
		}
		if heading == "" {
			fmt.Fprintln(w)
		}
	}
}
