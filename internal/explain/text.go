package explain

import (
	"fmt"
	"io"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
)

const lineWidth = 100

// WriteList prints one line for each rule.
func WriteList(w io.Writer, palette diag.Palette, rules []*diag.Rule) {
	rows := make([][]string, len(rules))
	for i, r := range rules {
		rows[i] = []string{palette.Bold(r.ID), palette.Severity(r.Severity, r.Severity.String()), r.Summary}
	}
	diag.WriteTable(w, rows)
}

// A part is some files of an example, under a heading.
type part struct {
	title string
	files []File
}

func (e Example) parts() []part {
	var parts []part
	for _, p := range []part{{"With", e.Common}, {"Reported", e.Bad}, {"Fine", e.Good}} {
		if len(p.files) > 0 {
			parts = append(parts, p)
		}
	}
	return parts
}

// Write prints a rule for a person.
func (r Rule) Write(w io.Writer, palette diag.Palette) {
	fmt.Fprintf(w, "%s (%s): %s\n\n", palette.Bold(r.ID), r.Severity, r.Summary)
	writeWrapped(w, "", r.Reason)
	fmt.Fprintf(w, "\n%s %s\n", palette.Bold("Example:"), r.Example.Command)
	for _, p := range r.Example.parts() {
		fmt.Fprintf(w, "\n  %s:\n", p.title)
		for _, file := range p.files {
			fmt.Fprintf(w, "    %s\n", file.Path)
			for line := range strings.Lines(file.Text) {
				fmt.Fprintf(w, "    %s %s", palette.Dim("|"), line)
			}
		}
	}
	fmt.Fprintf(w, "\n%s\n", palette.Bold("Evidence:"))
	if len(r.Evidence) == 0 {
		fmt.Fprintln(w, "  No measurement or document is on file for this rule.")
	}
	for _, e := range r.Evidence {
		writeWrapped(w, "  ", e.Target+": "+e.Claim)
		fmt.Fprintf(w, "    %s\n", palette.Dim(e.Source+", "+e.Date))
	}
	if len(r.Assumed) > 0 {
		basis := "assumed, as in the other clients"
		if len(r.Evidence) == 0 {
			basis = "assumed"
		}
		writeWrapped(w, "  ", strings.Join(r.Assumed, ", ")+": "+basis+".")
	}
}

func writeWrapped(w io.Writer, indent, text string) {
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(indent)+diag.Width(line+word) > lineWidth {
			fmt.Fprintln(w, indent+strings.TrimSpace(line))
			line = ""
		}
		line += word + " "
	}
	fmt.Fprintln(w, indent+strings.TrimSpace(line))
}
