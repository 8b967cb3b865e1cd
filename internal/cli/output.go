package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/target/all"
)

// outputFlags are those of build and of every command that looks after its output.
type outputFlags struct {
	targets       *[]string
	format        *string
	outDir        string
	layout        *string
	dryRun, force bool
	// planning holds what further flags, or the command itself, say about the build.
	planning build.Options
}

// addOutputFlags adds the flags that say which output is meant.
func addOutputFlags(command *cobra.Command, furtherFormats ...string) *outputFlags {
	flags := addCopyFlags(command, furtherFormats...)
	flags.layout = choiceFlag(command, "layout", "", "how the output is laid out (default: the configuration's)",
		project.LayoutSeparate, project.LayoutRepository, project.LayoutInPlace)
	command.MarkFlagsMutuallyExclusive("layout", "out-dir")
	return flags
}

// addCopyFlags is addOutputFlags for a command that needs a whole copy for each target.
func addCopyFlags(command *cobra.Command, furtherFormats ...string) *outputFlags {
	flags := &outputFlags{targets: targetFlag(command, "only these", all.Names()), format: formatFlag(command, furtherFormats...)}
	flags.layout = new(project.LayoutSeparate)
	command.Args = cobra.MaximumNArgs(1)
	command.Flags().StringVar(&flags.outDir, "out-dir", "", "the output is `DIR`/<target>, or DIR itself with exactly one --target")
	command.Flags().StringVar(&flags.planning.Baseline, "baseline", "", "accept the findings that `FILE` lists")
	return flags
}

// addWriteFlags adds the flags of a command that changes files.
func (f *outputFlags) addWriteFlags(command *cobra.Command, forceUsage string) {
	command.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would change, and change nothing")
	command.Flags().BoolVar(&f.force, "force", false, forceUsage)
}

func (f *outputFlags) plan(args []string) (*build.Result, error) {
	targets, err := chosenTargets(*f.targets)
	if err != nil {
		return nil, err
	}
	opts := f.planning
	opts.Path, opts.Targets, opts.OutDir, opts.Layout = pathArgument(args), targets, f.outDir, *f.layout
	if opts.Implied == nil {
		opts.Implied = impliedNames(*f.targets)
	}
	return build.Plan(opts)
}

func (a *app) writeOptions(f *outputFlags) output.Options {
	return output.Options{Force: f.force, DryRun: f.dryRun, Waiting: a.waiting}
}

func (a *app) waiting(root string) {
	fmt.Fprintf(a.stderr, "Waiting for another plugfest to finish with %s.\n", diag.Safe(root))
}

func (a *app) printChanges(changes []build.Change) {
	for _, change := range changes {
		fmt.Fprintf(a.stdout, "%s %s\n", change.Action, diag.Safe(change.File))
	}
}
