package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/target/all"
)

// How many findings of one rule a build shows before it only counts them.
const buildRepeats = 3

type buildFlags struct {
	targets                           *[]string
	format                            *string
	outDir                            string
	dryRun, keepGoing, force, verbose bool
}

func (a *app) buildCommand() *cobra.Command {
	var flags buildFlags
	command := &cobra.Command{
		Use:   "build [PATH]",
		Short: "Translate a plugin, marketplace or skills folder for every client",
		Long: "Build translates the source at PATH for each target, reads the result back as that client would,\n" +
			"and writes it to dist/<target>/. It says what each target loses. On an error nothing is written.",
		Example: "  plugfest build\n  plugfest build my-plugin --target codex,gemini\n  plugfest build --target cursor --out-dir ../cursor-plugins",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(c *cobra.Command, args []string) error { return a.build(c, pathArgument(args), flags) },
	}
	flags.targets, flags.format = targetFlag(command, "build only these", all.Names()), formatFlag(command)
	command.Flags().StringVar(&flags.outDir, "out-dir", "", "write to `DIR`/<target>, or to DIR itself with exactly one --target")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "say what would be written, and write nothing")
	command.Flags().BoolVar(&flags.keepGoing, "keep-going", false, "write every plugin and target that has no error")
	command.Flags().BoolVar(&flags.force, "force", false, "replace output that was edited, or that is not ours")
	command.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "show every finding, notes too")
	return command
}

func (a *app) build(command *cobra.Command, path string, flags buildFlags) error {
	targets, err := chosenTargets(*flags.targets)
	if err != nil {
		return err
	}
	relaxCollector()
	result, err := build.Plan(build.Options{Path: path, Targets: targets, OutDir: flags.outDir})
	if err != nil {
		return err
	}
	var applied *output.Result
	if flags.keepGoing || diag.Count(result.Findings).Errors == 0 {
		if applied, err = output.Apply(command.Context(), result.Plans, output.Options{Sources: result.Sources, Force: flags.force, DryRun: flags.dryRun}); err != nil {
			return err
		}
		result.AddProblems(applied.Problems)
	}
	if *flags.format == formatJSON {
		err = diag.WriteJSON(a.stdout, result.Report(applied))
	} else {
		a.printBuild(result, applied, flags)
	}
	if err == nil && diag.Count(result.Findings).Errors > 0 {
		return errFindings
	}
	return err
}

func (a *app) printBuild(result *build.Result, applied *output.Result, flags buildFlags) {
	text := diag.TextWriter{Palette: a.palette, Repeats: buildRepeats}
	if flags.verbose {
		text.Notes, text.Repeats = true, 0
	}
	text.Write(a.stdout, result.Findings)
	if applied == nil || applied.Refused {
		fmt.Fprintf(a.stdout, "%s. Nothing was written.\n", diag.Count(result.Findings))
		return
	}
	result.WriteTable(a.stdout, a.palette)
	verb := "changed"
	if flags.dryRun {
		verb = "would change"
	}
	fmt.Fprintf(a.stdout, "Built %s for %s: %s %s, %d unchanged; %s.\n", diag.Plural(result.Plugins, "plugin"), diag.Plural(len(result.Plans), "target"),
		diag.Plural(len(applied.Changes), "file"), verb, applied.Unchanged, diag.Count(result.Findings))
}
