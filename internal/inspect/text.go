package inspect

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
)

// A Table prints components against clients: a table to a plugin, or totals if there are many.
type Table struct {
	Palette diag.Palette
	Targets []string
	// Named says that the user chose the targets.
	Named bool
	// Verbose prints every plugin's table, however many there are.
	Verbose bool
	// Prompts adds the exact text that each model gets.
	Prompts bool
}

// A column is one target's reading of one folder.
type column struct{ target, folder string }

// Write prints the report.
func (t Table) Write(w io.Writer, report *Report) {
	if len(report.Components) == 0 {
		fmt.Fprintln(w, "No components.")
		return
	}
	l := t.layOut(report.Components)
	if len(l.sheets) > mostSheets && !t.Verbose && !t.Prompts {
		t.writeNeedBuild(w, l)
		t.writeTotals(w, l.sheets)
		return
	}
	budgets := map[column]Budget{}
	for _, budget := range report.Budgets {
		budgets[column{budget.Target, budget.folder}] = budget
	}
	for _, s := range l.sheets {
		t.writeSheet(w, s, budgets)
	}
	t.writeNeedBuild(w, l)
}

func (t Table) writeSheet(w io.Writer, s *sheet, budgets map[column]Budget) {
	fmt.Fprintf(w, "%s %s\n", t.Palette.Bold(diag.Safe(s.plugin)), t.Palette.Dim("("+diag.Safe(s.folder)+")"))
	targets := s.targets()
	var reasons []string
	footnotes := map[string]int{}
	for _, c := range s.components {
		if c.Reason != "" && footnotes[c.Reason] == 0 {
			reasons = append(reasons, c.Reason)
			footnotes[c.Reason] = len(reasons)
		}
	}
	table := [][]string{append([]string{" ", ""}, targets...)}
	for _, row := range s.rows() {
		first := row[0]
		cells := slices.Repeat([]string{"-"}, len(targets))
		for _, c := range row {
			cell := t.status(c)
			if c.Kind != first.Kind {
				cell += " as " + c.Kind
			}
			if c.Reason != "" {
				cell += t.Palette.Dim(fmt.Sprintf(" [%d]", footnotes[c.Reason]))
			}
			cells[slices.Index(targets, c.Target)] = cell
		}
		table = append(table, append([]string{"  " + first.Kind, diag.Safe(diag.Clip(first.Name, 40))}, cells...))
	}
	diag.WriteTable(w, append(table, budgetRow(s, targets, budgets)...))
	for i, reason := range reasons {
		fmt.Fprintf(w, "  %s %s\n", t.Palette.Dim(fmt.Sprintf("[%d]", i+1)), diag.Safe(reason))
	}
	fmt.Fprintln(w)
	if t.Prompts {
		t.writePrompts(w, s.components)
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

// budgetRow returns no row if none of the targets has a limit.
func budgetRow(s *sheet, targets []string, budgets map[column]Budget) [][]string {
	cells := make([]string, len(targets))
	for _, c := range s.components {
		if budget, limited := budgets[column{c.Target, c.Unit}]; limited {
			cells[slices.Index(targets, c.Target)] = fmt.Sprintf("%d/%d", budget.Used, budget.Limit)
		}
	}
	if strings.Join(cells, "") == "" {
		return nil
	}
	return [][]string{append([]string{"  listing", "budget used"}, cells...)}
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
