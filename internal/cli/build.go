package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/output"
)

// How many findings of one rule a build shows before it only counts them.
const buildRepeats = 3

type buildFlags struct {
	*outputFlags
	keepGoing, verbose, watch bool
}

func (a *app) buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build [PATH]",
		Short: "Translate a plugin, marketplace or skills folder for every client",
		Long: "Build translates the source at PATH for each target, reads the result back as that client would,\n" +
			"and writes it to dist/<target>/. It says what each target loses. On an error nothing is written.",
		Example: "  plugfest build\n  plugfest build my-plugin --target codex,gemini\n" +
			"  plugfest build --target cursor --out-dir ../cursor-plugins\n  plugfest build --strict --dry-run --format github",
	}
	flags := &buildFlags{outputFlags: addOutputFlags(command, formatSARIF, formatGitHub)}
	flags.addWriteFlags(command, "replace output that was edited, or that is not ours")
	command.Flags().BoolVar(&flags.planning.Strict, "strict", false, "fail on warnings too")
	command.Flags().BoolVar(&flags.planning.WriteBaseline, "write-baseline", false,
		"record today's findings in the baseline file, by default "+gate.DefaultBaseline)
	command.Flags().BoolVar(&flags.keepGoing, "keep-going", false, "write every plugin and target that has no error")
	command.Flags().BoolVar(&flags.watch, "watch", false, "build again whenever the source changes")
	command.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "show every finding, notes too")
	command.MarkFlagsMutuallyExclusive("write-baseline", "dry-run")
	command.MarkFlagsMutuallyExclusive("write-baseline", "watch")
	command.RunE = func(c *cobra.Command, args []string) error {
		if flags.watch {
			return a.watchBuild(c, args, flags.outputFlags, func(ctx context.Context, result *build.Result) error {
				return a.build(ctx, result, flags)
			})
		}
		relaxCollector()
		result, err := flags.plan(args)
		if err != nil {
			return err
		}
		return a.build(c.Context(), result, flags)
	}
	return command
}

// build writes a planned build, and reports on it.
func (a *app) build(ctx context.Context, result *build.Result, flags *buildFlags) error {
	if err := a.useBuildBaseline(result, flags); err != nil {
		return err
	}
	applied, err := result.Apply(ctx, a.writeOptions(flags.outputFlags), flags.keepGoing)
	if err != nil {
		return err
	}
	switch *flags.format {
	case formatJSON:
		err = diag.WriteJSON(a.stdout, result.Report(applied))
	case formatSARIF:
		err = a.writeSARIF(diag.Shown(result.Findings, flags.verbose))
	case formatGitHub:
		diag.WriteGitHub(a.stdout, diag.Shown(result.Findings, flags.verbose))
	default:
		a.printBuild(result, applied, flags)
	}
	if !flags.watch && !result.Failed() {
		a.tell(result.Invitation())
	}
	return orFindings(err, result.Failed())
}

// useBuildBaseline writes the baseline if asked to, and says how much it hides.
func (a *app) useBuildBaseline(result *build.Result, flags *buildFlags) error {
	switch {
	case !flags.planning.WriteBaseline:
		if result.Known > 0 {
			a.printKnown(result.Known, result.Baseline)
		}
		return nil
	case result.Failed():
		fmt.Fprintln(a.stderr, "The baseline was not written, since an error that cannot be accepted hides further findings.")
		return nil
	}
	if err := result.SaveBaseline(); err != nil {
		return err
	}
	a.printKnown(result.Known, result.Baseline)
	return nil
}

func (a *app) printBuild(result *build.Result, applied *output.Result, flags *buildFlags) {
	a.printManyFindings(result.Findings, buildRepeats, flags.verbose)
	if applied == nil || applied.Refused {
		fmt.Fprintf(a.stdout, "%s. Nothing was written.\n", diag.Count(result.Findings))
		return
	}
	verb := "changed"
	if flags.dryRun {
		verb = "would change"
		a.printChanges(result.Report(applied).Changes)
	}
	result.WriteTable(a.stdout, a.palette)
	fmt.Fprintf(a.stdout, "Built %s for %s: %s %s, %d unchanged; %s.\n",
		diag.Plural(result.Plugins, "plugin"), diag.Plural(result.Targets, "target"),
		diag.Plural(len(applied.Changes), "file"), verb, applied.Unchanged, diag.Count(result.Findings))
}
