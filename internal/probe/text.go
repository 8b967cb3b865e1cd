package probe

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/inspect"
)

// WriteText prints the clients and their complaints, then inspect's tables, and then a summary.
// verbose asks for each plugin's table, however many there are.
func (r *Report) WriteText(w io.Writer, palette diag.Palette, verbose bool) {
	r.writeClients(w, palette)
	r.writeProblems(w, palette)
	if len(r.Components) > 0 {
		r.writeTables(w, palette, verbose)
	}
	fmt.Fprintln(w, r.summary())
}

func (r *Report) writeClients(w io.Writer, palette diag.Palette) {
	var rows [][]string
	for _, c := range r.Clients {
		status := palette.Dim(c.Status)
		switch c.Status {
		case Probed:
			status = palette.Good(c.Status)
		case Failed:
			status = palette.Severity(diag.Error, c.Status)
		}
		rows = append(rows, []string{c.Target, status, diag.Safe(strings.TrimSpace(c.Version + " " + oneLine(c.Reason)))})
	}
	diag.WriteTable(w, rows)
	fmt.Fprintln(w)
}

func (r *Report) writeTables(w io.Writer, palette diag.Palette, verbose bool) {
	table := inspect.Table{Palette: palette, Named: true, Verbose: verbose} // whatever was probed was asked for
	for _, c := range r.Clients {
		table.Targets = append(table.Targets, c.Target)
	}
	shown := &inspect.Report{}
	for _, c := range r.Components {
		row := c.Component
		row.Reason, row.Surprising = c.note(), c.Mismatch != ""
		shown.Components = append(shown.Components, row)
	}
	table.Write(w, shown)
}

// note is the footnote of a component's cell.
func (c Component) note() string {
	var parts []string
	switch {
	case c.Fired && c.Status == Loaded:
		parts = append(parts, "fired")
	case len(c.Tools) > 0:
		parts = append(parts, "answered, with the tools "+strings.Join(c.Tools, ", "))
	}
	if c.Reason != "" {
		parts = append(parts, oneLine(c.Reason))
	}
	if c.Mismatch != "" {
		parts = append(parts, "WRONG PREDICTION: "+oneLine(c.Mismatch))
	}
	return strings.Join(parts, "; ")
}

// writeProblems prints the complaints that no footnote has given.
func (r *Report) writeProblems(w io.Writer, palette diag.Palette) {
	heading := palette.Bold("The clients also said") + "\n"
	for _, p := range r.Problems {
		if !slices.ContainsFunc(r.Components, func(c Component) bool { return c.Target == p.Target && strings.Contains(c.Reason, p.Message) }) {
			fmt.Fprintf(w, "%s  %s: %s\n", heading, diag.Safe(strings.TrimSpace(p.Target+" "+p.Plugin)), diag.Safe(oneLine(p.Message)))
			heading = ""
		}
	}
	if heading == "" {
		fmt.Fprintln(w)
	}
}

func (r *Report) summary() string {
	var counts []string
	for _, status := range []string{Loaded, Degraded, Dropped, Unverified} {
		counts = append(counts, fmt.Sprintf("%d %s", r.count(func(c Component) bool { return c.Status == status }), status))
	}
	text := strings.Join(counts, ", ")
	if hidden := r.count(func(c Component) bool { return c.hidden }); hidden > 0 {
		text += fmt.Sprintf("; %d of the degraded hidden from the model", hidden)
	}
	return text + "; " + diag.Plural(r.count(func(c Component) bool { return c.Mismatch != "" }), "wrong prediction") + "."
}

func oneLine(text string) string {
	const longest = 500
	return diag.Clip(strings.Join(strings.Fields(text), " "), longest)
}
