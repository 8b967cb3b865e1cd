package eval

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/eval/evalfile"
)

// promptWidth is how much of a prompt a row shows.
const promptWidth = 72

// WriteText prints the report for a person.
func (r *Report) WriteText(w io.Writer, palette diag.Palette) {
	for _, client := range r.Clients {
		fmt.Fprintln(w, palette.Bold(client.String()))
		r.writeGroup(w, palette, client.Target, false)
		r.writeGroup(w, palette, client.Target, true)
		fmt.Fprintln(w)
	}
	WriteSkipped(w, r.Skipped)
	if r.DryRun {
		fmt.Fprintf(w, "Dry run: %s planned, none started\n", diag.Plural(r.Summary.PlannedRuns, "run"))
		return
	}
	r.writeChanges(w, palette)
	started := diag.Plural(r.Summary.StartedRuns, "run")
	fmt.Fprintf(w, "First moves: %s. Hand-offs: %s. %s started.\n", r.Summary.FirstMoves, r.Summary.HandOffs, started)
}

func (r *Report) writeGroup(w io.Writer, palette diag.Palette, targetName string, chains bool) {
	var rows [][]string
	var notes [][]string
	for _, c := range r.Cases {
		if c.Target == targetName && (c.Kind == evalfile.Chain) == chains {
			row := []string{"  " + c.verdict(palette), c.score(), diag.Safe(c.expectation()), shortPrompt(c.Prompt)}
			if r.DryRun && c.Status == Unfinished {
				row = []string{"  PLAN", "", row[2], row[3]}
			}
			rows, notes = append(rows, row), append(notes, c.notes())
		}
	}
	if rows == nil {
		return
	}
	if chains {
		fmt.Fprintf(w, "\nHand-offs (pass above %.4g%%)\n", 100*r.ChainThreshold)
	} else {
		fmt.Fprintf(w, "\nFirst moves (pass at %.4g%%)\n", 100*r.Threshold)
	}
	var table strings.Builder
	diag.WriteTable(&table, rows)
	for i, line := range slices.Collect(strings.Lines(table.String())) {
		fmt.Fprint(w, line)
		for _, note := range notes[i] {
			fmt.Fprintln(w, "        "+palette.Dim(diag.Safe(note)))
		}
	}
}

// WriteSkipped lists the skills that were not measured.
func WriteSkipped(w io.Writer, skipped []Skip) {
	if len(skipped) == 0 {
		return
	}
	var rows [][]string
	for _, skip := range skipped {
		rows = append(rows, []string{"  " + diag.Safe(qualified(skip.Plugin, skip.Skill)), diag.Safe(skip.Reason)})
	}
	fmt.Fprintln(w, "Skipped")
	diag.WriteTable(w, rows)
	fmt.Fprintln(w)
}

func (r *Report) writeChanges(w io.Writer, palette diag.Palette) {
	if r.compared < 0 {
		return
	}
	fmt.Fprintf(w, "Compared with the earlier report: %s in %s with a verdict in both\n",
		diag.Plural(len(r.Changes), "change"), diag.Plural(r.compared, "case"))
	var rows [][]string
	for _, c := range r.Changes {
		word, certainty := palette.Good("improvement"), "too few runs to tell"
		if c.Regression {
			word = palette.Severity(diag.Error, "regression")
		}
		if c.Significant {
			certainty = "beyond chance"
		}
		rows = append(rows, []string{
			"  " + word, fmt.Sprintf("%d/%d -> %d/%d", c.Before.Hits, c.Before.Runs, c.After.Hits, c.After.Runs),
			fmt.Sprintf("%s (p = %.2g)", certainty, c.PValue), c.Target, diag.Safe(c.Skill), shortPrompt(c.Prompt),
		})
	}
	diag.WriteTable(w, rows)
	if slices.ContainsFunc(r.Changes, func(c Change) bool { return !c.Significant }) {
		fmt.Fprintln(w, "  To tell a change from chance, take both reports with more runs: --runs 10 --all-runs")
	}
	fmt.Fprintln(w)
}

// WriteJUnit prints the report with a suite for each client's first moves, and one for its hand-offs.
func (r *Report) WriteJUnit(w io.Writer) error {
	var tests []diag.TestCase
	for _, c := range r.Cases {
		name := fmt.Sprintf("%s (%s): %s", qualified(c.Plugin, c.Skill), c.Kind, c.Prompt)
		test := diag.TestCase{Suite: c.Target + " first moves", Name: name}
		if c.Kind == evalfile.Chain {
			test.Suite = c.Target + " hand-offs"
		}
		score := diag.Plural(c.Hits, "hit") + " in " + diag.Plural(c.Runs, "run")
		detail := strings.Join(append([]string{score}, c.notes()...), "; ")
		switch c.Status {
		case Failed:
			test.Failure = detail
		case Errored:
			test.Error = detail
		case Unfinished:
			test.Skipped = "not finished: " + detail
		}
		tests = append(tests, test)
	}
	for _, skip := range r.Skipped {
		tests = append(tests, diag.TestCase{Suite: "skipped skills", Name: qualified(skip.Plugin, skip.Skill), Skipped: skip.Reason})
	}
	return diag.WriteJUnit(w, "plugfest eval", tests)
}

func (c Client) String() string {
	text := strings.TrimSpace(c.Target + " " + c.Version)
	if c.Model != "" {
		text += ", model " + c.Model
	}
	if c.Cost != nil {
		text += ", cost " + dollars(*c.Cost)
	}
	return diag.Safe(text)
}

func (c Count) String() string {
	if c.Total == 0 {
		return "none"
	}
	text := fmt.Sprintf("%d of %d passed", c.Passed, c.Total)
	if c.Failed > 0 {
		text += fmt.Sprintf(", %d failed", c.Failed)
	}
	if c.Errors > 0 {
		text += ", " + diag.Plural(c.Errors, "error")
	}
	if c.Unfinished > 0 {
		text += fmt.Sprintf(", %d unfinished", c.Unfinished)
	}
	return text
}

// String sums a case up in one line, for progress.
func (c Case) String() string {
	return strings.Join([]string{c.verdict(false), c.score(), c.Target, diag.Safe(c.expectation()), shortPrompt(c.Prompt)}, "  ")
}

func (c Case) verdict(palette diag.Palette) string {
	switch c.Status {
	case Passed:
		return palette.Good("PASS")
	case Failed:
		return palette.Severity(diag.Error, "FAIL")
	case Errored:
		return palette.Severity(diag.Warning, "ERROR")
	}
	return palette.Dim("OPEN")
}

func (c Case) score() string { return fmt.Sprintf("%d/%d", c.Hits, c.Runs) }

func (c Case) expectation() string {
	switch c.Kind {
	case evalfile.Negative:
		return "no skill (" + c.Skill + ")"
	case evalfile.Chain:
		return strings.Join(c.Chain, " > ")
	}
	return c.Skill
}

func (c Case) notes() []string {
	var notes []string
	for _, miss := range c.Instead {
		notes = append(notes, fmt.Sprintf("instead, in %s: %s", diag.Plural(miss.Runs, "run"), miss.loaded()))
	}
	for _, message := range slices.Compact(slices.Clone(c.Errors)) {
		notes = append(notes, "error: "+message)
	}
	return notes
}

// loaded joins the skills of one message with +, and the messages with >.
func (m Miss) loaded() string {
	if len(m.Turns) == 0 {
		return "no skill"
	}
	turns := make([]string, len(m.Turns))
	for i, skills := range m.Turns {
		turns[i] = strings.Join(skills, " + ")
	}
	return strings.Join(turns, " > ")
}

func qualified(pluginName, skill string) string {
	if pluginName == "" {
		return skill
	}
	return pluginName + ":" + skill
}

func shortPrompt(prompt string) string {
	return diag.Safe(diag.Clip(strings.Join(strings.Fields(prompt), " "), promptWidth))
}

func dollars(amount float64) string {
	if 0 < amount && amount < 0.01 {
		return fmt.Sprintf("$%.6f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}
