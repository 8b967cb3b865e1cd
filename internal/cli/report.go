package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/report"
	"github.com/plugfest/plugfest/internal/target/all"
)

const (
	formatHTML     = "html"
	formatMarkdown = "markdown"
	standardOutput = "-"
)

type reportFlags struct {
	targets              *[]string
	format               *string
	out                  string
	probes, tests, evals []string
}

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [PATH]",
		Short: "Write one page that shows what each client gets",
		Long: "Report plans a build of the source at PATH in memory, and shows what each client gets of each component.\n" +
			"The page is one HTML file that works offline. Nothing else is written.",
		Example: "  plugfest report\n  plugfest report --probe probe.json --out site/index.html\n  plugfest report --format markdown",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := &reportFlags{targets: targetFlag(command, "show only these", all.Names())}
	flags.format = choiceFlag(command, "format", formatHTML, "format of the report", formatHTML, formatMarkdown, formatJSON)
	command.Flags().StringVarP(&flags.out, "out", "o", "",
		"write to `FILE`, or - for standard output (default: "+build.ReportFile+" for html, and otherwise -)")
	command.Flags().StringArrayVar(&flags.probes, "probe", nil, "show what probe observed, from its JSON report in `FILE`")
	command.Flags().StringArrayVar(&flags.tests, "test", nil, "show the cases of test, from its JSON report in `FILE`")
	command.Flags().StringArrayVar(&flags.evals, "eval", nil, "show the cases of eval, from its JSON report in `FILE`")
	command.RunE = func(_ *cobra.Command, args []string) error { return a.report(pathArgument(args), flags) }
	return command
}

func (a *app) report(path string, flags *reportFlags) error {
	targets, err := chosenTargets(*flags.targets)
	if err != nil {
		return err
	}
	relaxCollector()
	planned, err := build.Plan(build.Options{Path: path, Targets: targets, Implied: impliedNames(*flags.targets), KeepTranslations: true})
	if err != nil {
		return err
	}
	view := report.New(planned)
	if len(view.Plugins) == 0 && planned.Failed() {
		a.printObstacles(planned.Findings)
		if *flags.format == formatJSON { // a script still gets its diagnostics
			err = a.saveReport(view, flags)
		}
		return orFindings(err, true)
	}
	if err := a.addObservations(view, flags); err != nil {
		return err
	}
	return a.saveReport(view, flags)
}

func (a *app) addObservations(view *report.Report, flags *reportFlags) error {
	for _, file := range flags.probes {
		strays, err := view.AddProbe(file)
		if err != nil {
			return err
		}
		if strays > 0 {
			fmt.Fprintf(a.stderr, "Passed over %s of %s with no counterpart in this build. Was it a probe of the current built output?\n",
				diag.Plural(strays, "component"), diag.Safe(file))
		}
	}
	for _, file := range flags.tests {
		if err := view.AddTest(file); err != nil {
			return err
		}
	}
	for _, file := range flags.evals {
		if err := view.AddEval(file); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) saveReport(view *report.Report, flags *reportFlags) error {
	out := flags.out
	if out == "" && *flags.format == formatHTML {
		out = build.ReportFile
	}
	if out == "" || out == standardOutput {
		return writeReport(a.stdout, view, *flags.format)
	}
	info, err := os.Stat(out)
	if err == nil && !info.Mode().IsRegular() {
		return usagef("--out takes a file, or - for standard output, and %s is neither", out)
	}
	var text bytes.Buffer
	if err := writeReport(&text, view, *flags.format); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	if err := atomicfile.Write(out, text.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Wrote %s: %s for %s.\n",
		diag.Safe(out), diag.Plural(len(view.Plugins), "plugin"), diag.Plural(len(view.Clients), "target"))
	return nil
}

func writeReport(w io.Writer, view *report.Report, format string) error {
	switch format {
	case formatJSON:
		return diag.WriteJSON(w, view)
	case formatMarkdown:
		return view.WriteMarkdown(w)
	}
	return view.WriteHTML(w, programVersion())
}
