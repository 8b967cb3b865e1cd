package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
)

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "diff [PATH]",
		Short:   "Show what a build would change, and exit 1 if anything",
		Example: "  plugfest diff\n  plugfest diff --target cursor --against ../cursor-plugins",
	}
	flags := addOutputFlags(command)
	flags.planning.AlsoBuilt = true
	command.Flags().StringVar(&flags.outDir, "against", "", "compare with `DIR`/<target>, or with DIR itself with exactly one --target")
	command.MarkFlagsMutuallyExclusive("against", "out-dir")
	command.RunE = func(c *cobra.Command, args []string) error {
		relaxCollector()
		result, err := flags.plan(args)
		if err != nil {
			return err
		}
		differences, err := result.Diff(c.Context(), a.waiting)
		if err != nil {
			return err
		}
		report := result.DiffReport(differences)
		switch {
		case *flags.format == formatJSON:
			err = diag.WriteJSON(a.stdout, report)
		case result.Failed():
			a.printFindings(result.Findings)
			fmt.Fprintf(a.stdout, "%s. Nothing was compared.\n", diag.Count(result.Findings))
		default:
			a.printDifferences(report.Differences)
			for _, remedy := range result.Remedies(differences) {
				fmt.Fprintln(a.stdout, remedy)
			}
		}
		return orFindings(err, result.Failed() || len(differences) > 0)
	}
	return command
}

func (a *app) printDifferences(differences []build.Difference) {
	if len(differences) == 0 {
		fmt.Fprintln(a.stdout, "The output is current.")
		return
	}
	for _, d := range differences {
		if d.Patch == "" {
			fmt.Fprintf(a.stdout, "A build was interrupted: %s\n", diag.Safe(d.File))
		}
		// A line may end in CRLF, which the patch needs in order to apply.
		for line := range strings.Lines(d.Patch) {
			text, crlf := strings.CutSuffix(line, "\r\n")
			fmt.Fprint(a.stdout, diag.SafeLines(text))
			if crlf {
				fmt.Fprint(a.stdout, "\r\n")
			}
		}
	}
	fmt.Fprintf(a.stdout, "\n%s. plugfest build brings the output up to date.\n", diag.Plural(len(differences), "difference"))
}
