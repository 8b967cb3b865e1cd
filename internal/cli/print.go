package cli

import (
	"fmt"
	"io"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/explain"
)

// printFindings prints findings as the command's report.
func (a *app) printFindings(findings []*diag.Finding) {
	diag.TextWriter{Palette: a.palette}.Write(a.stdout, findings)
}

// printObstacles prints the findings that stand in a command's way, and are no part of its report.
func (a *app) printObstacles(findings []*diag.Finding) {
	diag.TextWriter{}.Write(a.stderr, findings)
}

// printManyFindings shows a few repeats of each rule, or with verbose every finding and the notes.
func (a *app) printManyFindings(findings []*diag.Finding, repeats int, verbose bool) {
	if verbose {
		repeats = 0
	}
	diag.TextWriter{Palette: a.palette, Repeats: repeats, Notes: verbose}.Write(a.stdout, findings)
}

func (a *app) writeSARIF(findings []*diag.Finding) error {
	return diag.SARIFWriter{Version: programVersion(), Reason: explain.Reason, FileFor: discover.FileFor}.Write(a.stdout, findings)
}

// A caseReport lists cases that passed or failed.
type caseReport interface {
	WriteText(io.Writer, diag.Palette)
	WriteJUnit(io.Writer) error
}

func (a *app) writeCases(report caseReport, format string) error {
	switch format {
	case formatJSON:
		return diag.WriteJSON(a.stdout, report)
	case formatJUnit:
		return report.WriteJUnit(a.stdout)
	}
	report.WriteText(a.stdout, a.palette)
	return nil
}

// tell prints a line of advice, if there is one, where it spoils no report.
func (a *app) tell(line string) {
	if line != "" {
		_ = a.stdout.Flush() // the last flush reports any error
		fmt.Fprintln(a.stderr, line)
	}
}

func (a *app) printKnown(known int, baseline string) {
	fmt.Fprintf(a.stderr, "%s known from %s\n", diag.Plural(known, "finding"), diag.Safe(baseline))
}
