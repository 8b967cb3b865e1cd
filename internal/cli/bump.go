package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/bump"
	"github.com/plugfest/plugfest/internal/diag"
)

func (a *app) bumpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bump major|minor|patch|X.Y.Z [PATH]",
		Short: "Set the version wherever the source states it",
		Long: "Bump sets the version in every manifest, marketplace entry and package.json of the source, and in plugfest.yaml.\n" +
			"It changes no other byte, and either all of the files or none. Build afterwards.",
		Example: "  plugfest bump minor && plugfest build\n  plugfest bump 2.0.0 --plugin notes --dry-run",
		Args:    cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return []string{string(bump.Major), string(bump.Minor), string(bump.Patch)}, cobra.ShellCompDirectiveNoFileComp
		},
	}
	plugins := command.Flags().StringSlice("plugin", nil, "bump only the plugin with this `name` (repeatable)")
	dryRun := command.Flags().Bool("dry-run", false, "say what would change, and change nothing")
	command.RunE = func(_ *cobra.Command, args []string) error {
		step, err := bump.ParseStep(args[0])
		if err != nil {
			return usageError{err}
		}
		result, err := bump.Plan(bump.Options{Path: pathArgument(args[1:]), Step: step, Plugins: *plugins})
		if errors.Is(err, bump.ErrNoSuchPlugin) {
			return usageError{err}
		}
		if err != nil {
			return err
		}
		if len(result.Findings) > 0 {
			a.printFindings(result.Findings)
			fmt.Fprintln(a.stdout, "Nothing was changed.")
			return errFindings
		}
		_, stop := interruptible(command) // so that Ctrl-C cannot end it between two files
		defer stop()
		if err := result.Write(*dryRun); err != nil {
			return err
		}
		a.printBump(result, *dryRun)
		return nil
	}
	return command
}

func (a *app) printBump(result *bump.Result, dryRun bool) {
	for _, c := range result.Changes {
		fmt.Fprintf(a.stdout, "%s:%d: %s -> %s\n", diag.Safe(c.At.Path()), c.At.Position().Line, diag.Safe(c.From), c.To)
	}
	if result.Unversioned != nil {
		fmt.Fprintf(a.stdout, "No version is stated for %s.\n", diag.Safe(strings.Join(result.Unversioned, ", ")))
	}
	places := diag.Plural(len(result.Changes), "place")
	switch {
	case len(result.Changes) == 0:
		fmt.Fprintln(a.stdout, "The source has that version already.")
	case dryRun:
		fmt.Fprintf(a.stdout, "Would set the version in %s.\n", places)
	default:
		fmt.Fprintf(a.stdout, "Set the version in %s. plugfest build brings the output up to date.\n", places)
	}
}
