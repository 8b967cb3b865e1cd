package suite

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/client/hooktrace"
	"github.com/plugfest/plugfest/internal/diag"
)

// WriteText prints a grid of scenario by client for each file, the clients, and last the failures and a summary.
func (r *Report) WriteText(w io.Writer, palette diag.Palette) {
	diag.TextWriter{Palette: palette}.Write(w, r.findings)
	if len(r.Clients) == 0 {
		fmt.Fprintf(w, "Nothing was played: %s.\n", diag.Plural(len(r.findings), "error"))
		return
	}
	var files []string
	for _, c := range r.Cases {
		if !slices.Contains(files, c.File) {
			files = append(files, c.File)
		}
	}
	for _, file := range files {
		r.writeGrid(w, palette, file)
	}
	var rows [][]string
	for _, c := range r.Clients {
		note := strings.Join(strings.Fields(c.Version+" "+c.Reason), " ")
		rows = append(rows, []string{diag.Safe(columnName(c.Target, c.Model)), colour(palette, c.Status), diag.Safe(note)})
	}
	diag.WriteTable(w, rows)
	fmt.Fprintln(w)
	r.writeFailures(w, palette)
	fmt.Fprintf(w, "%d passed, %d failed, %d skipped.", r.count(Passed), r.count(Failed), r.count(Skipped))
	if r.Simulated {
		fmt.Fprint(w, " This was a simulation: no client ran.")
	}
	fmt.Fprintln(w)
}

func (r *Report) writeFailures(w io.Writer, palette diag.Palette) {
	for _, c := range r.Cases {
		if c.Status == Failed {
			heading := fmt.Sprintf("%s:%d: %s, in %s", c.File, c.Line, c.Name, c.Client())
			fmt.Fprintf(w, "%s %s\n", palette.Severity(diag.Error, "FAILED"), palette.Bold(diag.Safe(heading)))
			fmt.Fprintf(w, "%s\n\n", diag.SafeLines(indent("  ", strings.Join(c.details(), "\n"))))
		}
	}
}

// writeGrid leaves out the clients that are not there at all.
func (r *Report) writeGrid(w io.Writer, palette diag.Palette, file string) {
	header := []string{""}
	for _, c := range r.Clients {
		if c.Status != Missing && c.Status != Unsupported {
			header = append(header, diag.Safe(columnName(c.Target, c.Model)))
		}
	}
	rows := [][]string{header}
	rowOf := map[string]int{}
	var notes []string
	for _, c := range r.Cases {
		column := slices.Index(header, diag.Safe(c.Client()))
		if c.File != file || column < 0 {
			continue
		}
		if rowOf[c.Name] == 0 {
			rowOf[c.Name] = len(rows)
			rows = append(rows, append([]string{"  " + diag.Safe(c.Name)}, slices.Repeat([]string{"-"}, len(header)-1)...))
		}
		cell := colour(palette, c.Status)
		if c.Reason != "" {
			if !slices.Contains(notes, c.Reason) {
				notes = append(notes, c.Reason)
			}
			cell += fmt.Sprintf(" [%d]", slices.Index(notes, c.Reason)+1)
		}
		rows[rowOf[c.Name]][column] = cell
	}
	if len(rows) == 1 {
		return
	}
	fmt.Fprintln(w, palette.Bold(diag.Safe(file)))
	diag.WriteTable(w, rows)
	for i, note := range notes {
		fmt.Fprintf(w, "  [%d] %s\n", i+1, diag.Safe(note))
	}
	fmt.Fprintln(w)
}

func colour(palette diag.Palette, status string) string {
	switch status {
	case Passed, Played, Simulated:
		return palette.Good(status)
	case Failed:
		return palette.Severity(diag.Error, status)
	}
	return palette.Dim(status)
}

// details returns the lines that explain a failed case.
func (c Case) details() []string {
	const mostHooks = 12
	lines := slices.Clone(c.Failures)
	if len(c.Hooks) == 0 {
		return append(lines, "No hook was seen to run there.")
	}
	hooks := slices.Clone(c.Hooks)
	if len(hooks) > mostHooks { // those that said something are likelier to matter
		slices.SortStableFunc(hooks, func(a, b hooktrace.Run) int { return silence(a) - silence(b) })
	}
	for _, run := range hooks[:min(len(hooks), mostHooks)] {
		lines = append(lines, describeRun(run)...)
	}
	if len(hooks) > mostHooks {
		lines = append(lines, fmt.Sprintf("%d more ran; --format json has them all.", len(hooks)-mostHooks))
	}
	return lines
}

func silence(run hooktrace.Run) int {
	if run.Stdout+run.Stderr == "" && run.ExitCode != nil && *run.ExitCode == 0 {
		return 1
	}
	return 0
}

// describeRun puts the author's own scripts first, and then what the client saw of them.
func describeRun(run hooktrace.Run) []string {
	const longest = 300
	if len(run.Scripts) == 0 {
		return describeProcess(run.Event+" hook: "+diag.Clip(run.Command, longest), run.Process)
	}
	var lines []string
	for _, script := range run.Scripts {
		lines = append(lines, describeProcess(script.Event+" hook: "+diag.Clip(script.Command, longest), script)...)
	}
	for _, line := range describeProcess("The bridge, as the client's "+run.Event+" hook:", run.Process) {
		lines = append(lines, indent("  ", line))
	}
	return lines
}

func describeProcess(heading string, process hooktrace.Process) []string {
	const longest = 2000
	row := func(label, text string) string {
		text = diag.Clip(cmp.Or(strings.TrimSpace(text), "(nothing)"), longest)
		return fmt.Sprintf("  %-10s %s", label, strings.TrimSpace(indent(strings.Repeat(" ", 13), text)))
	}
	exit := "none: it was ended before it finished"
	if process.ExitCode != nil {
		exit = strconv.Itoa(*process.ExitCode)
	}
	return []string{
		heading, row("input", process.Input), row("stdout", process.Stdout), row("stderr", process.Stderr), row("exit code", exit),
	}
}

func indent(margin, text string) string {
	return margin + strings.ReplaceAll(text, "\n", "\n"+margin)
}
