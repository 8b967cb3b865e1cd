package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
)

func (a *app) pruneCommand() *cobra.Command {
	return a.deleting((*build.Result).Prune, &cobra.Command{
		Use:     "prune [PATH]",
		Short:   "Delete built files that are no longer built",
		Example: "  plugfest prune --dry-run",
	})
}

func (a *app) cleanCommand() *cobra.Command {
	return a.deleting((*build.Result).Clean, &cobra.Command{
		Use:     "clean [PATH]",
		Short:   "Delete every built file, and nothing else",
		Example: "  plugfest clean --dry-run\n  plugfest clean --target codex",
	})
}

// A deletion is build.Result's Prune or Clean.
type deletion func(*build.Result, context.Context, output.Options) (*output.Result, error)

// deleting gives a command the flags and the work that prune and clean share.
func (a *app) deleting(remove deletion, command *cobra.Command) *cobra.Command {
	flags := addOutputFlags(command)
	flags.addWriteFlags(command, "also delete built files that were edited")
	command.RunE = func(c *cobra.Command, args []string) error {
		result, err := flags.plan(args)
		if err != nil {
			return err
		}
		applied, err := remove(result, c.Context(), a.writeOptions(flags))
		if err != nil {
			return err
		}
		report := result.Report(applied)
		if *flags.format == formatJSON {
			return orFindings(diag.WriteJSON(a.stdout, report), result.Failed())
		}
		a.printFindings(result.Findings)
		verb := "deleted"
		if flags.dryRun {
			verb = "would be deleted"
			a.printChanges(report.Changes)
		}
		fmt.Fprintf(a.stdout, "%s %s.\n", diag.Plural(len(report.Changes), "file"), verb)
		return orFindings(nil, result.Failed())
	}
	return command
}
