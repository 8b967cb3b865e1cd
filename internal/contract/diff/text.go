package diff

import (
	"fmt"
	"io"

	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

// WriteText prints the changes and the bump that they earn.
func (r Report) WriteText(w io.Writer, palette diag.Palette) {
	WriteChanges(w, palette, r.Changes)
	count := [3]int{}
	for _, change := range r.Changes {
		count[change.impact]++
	}
	if len(r.Changes) > 0 {
		fmt.Fprintf(w, "\n%d breaking, %d compatible, %d without effect\n",
			count[version.Breaking], count[version.Compatible], count[version.Nothing])
	}
	fmt.Fprint(w, palette.Bold("bump: "+string(r.Bump)))
	switch {
	case r.Bump == version.None:
	case r.OldVersion != "":
		fmt.Fprintf(w, " (from %s to at least %s)", r.OldVersion, r.LeastVersion)
	case r.NewVersion == "":
		fmt.Fprint(w, " (no version is declared, so the rules after 1.0 apply; --old-version gives one)")
	}
	fmt.Fprintln(w)
}

// WriteChanges prints one line for each change.
func WriteChanges(w io.Writer, palette diag.Palette, changes []Change) {
	for _, c := range changes {
		impact := [...]string{palette.Dim("no effect"), palette.Good("compatible"), palette.Severity(diag.Error, "breaking")}[c.impact]
		fmt.Fprintf(w, "%s:%d: %s: %s %s: %s\n",
			diag.Safe(c.File), c.Line, impact, c.Class, palette.Bold(diag.Safe(c.Path)), diag.Safe(c.Sentence()))
		if c.Warning != "" {
			fmt.Fprintf(w, "  %s %s\n", palette.Severity(diag.Warning, "warning:"), diag.Safe(c.Warning))
		}
		if c.Waived != "" {
			fmt.Fprintf(w, "  waived: %s\n", diag.Safe(c.Waived))
		}
	}
}

// Sentence is the message, with the direction where that matters.
func (c Change) Sentence() string {
	switch {
	case c.Direction == "" || c.impact == version.Nothing || c.Class.effect() == extends:
		return c.Message
	case c.Direction == bothWays.String():
		return c.Message + " (judged both ways)"
	default:
		return c.Message + " (in a " + c.Direction + ")"
	}
}
