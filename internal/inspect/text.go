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
	index := map[string]int{}
	var reasons []string
	for _, c := range components {
		column := 2 + slices.Index(t.Targets, c.Target)
		key := fmt.Sprint(c.Kind, c.File, c.Line)
		for index[key] != 0 && rows[index[key]][column] != "-" { // several on one line
			key += "+"
		}
		if index[key] == 0 {
			index[key] = len(rows)
			rows = append(rows, append([]string{"  " + c.Kind, diag.Safe(diag.Clip(c.Name, 40))}, slices.Repeat([]string{"-"}, len(t.Targets))...))
		}
		cell := t.status(c)
		if c.Reason != "" {
			if !slices.Contains(reasons, c.Reason) {
				reasons = append(reasons, c.Reason)
			}
			cell += t.Palette.Dim(fmt.Sprintf(" [%d]", slices.Index(reasons, c.Reason)+1))
		}
		rows[index[key]][column] = cell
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
