package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
)

func (a *app) packCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "pack [PATH]",
		Short:   "Build reproducible archives, with their checksums",
		Example: "  plugfest pack\n  plugfest pack --target gemini --per-plugin --archive zip --to release",
	}
	flags := addCopyFlags(command)
	flags.addWriteFlags(command, "replace archives that were edited, or that are not ours")
	var how build.PackOptions
	ending := choiceFlag(command, "archive", "tar.gz", "the kind of archive", "tar.gz", "zip")
	command.Flags().BoolVar(&how.PerPlugin, "per-plugin", false, "one archive for each plugin, not one for each target")
	command.Flags().StringVar(&how.To, "to", "", "write the archives to `DIR` (default: archives in the output folder)")
	command.RunE = func(c *cobra.Command, args []string) error {
		relaxCollector()
		result, err := flags.plan(args)
		if err != nil {
			return err
		}
		ctx, stop := interruptible(c)
		defer stop()
		how.Ending = *ending
		report, err := result.Pack(ctx, how, a.writeOptions(flags))
		if err != nil {
			return err
		}
		if *flags.format == formatJSON {
			return orFindings(diag.WriteJSON(a.stdout, report), result.Failed())
		}
		a.printFindings(result.Findings)
		for _, archive := range report.Archives {
			fmt.Fprintf(a.stdout, "%s  %s\n", archive.SHA256, diag.Safe(archive.File))
		}
		return orFindings(nil, result.Failed())
	}
	return command
}
