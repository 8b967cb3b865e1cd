package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/validate"
)

// How many warnings of one rule validate shows as text before it only counts them.
const validateRepeats = 10

type validateFlags struct {
	targets                                     *[]string
	format, profile                             *string
	dirs, exclude                               []string
	baseline                                    string
	strict, fix, dryRun, verbose, writeBaseline bool
	official                                    bool
	clients                                     *clientFlags
	capabilities                                clowder.Table
}

func (a *app) validateCommand() *cobra.Command {
	var flags validateFlags
	command := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Find what the clients would drop or break",
		Long: "Validate reads a file, skill, plugin, marketplace, project or whole repository exactly as each\n" +
			"client does. By default a plugin is checked for the targets whose manifest it has. It runs nothing,\n" +
			"unless --official adds the vendors' own validators.",
		Example: "  plugfest validate\n  plugfest validate skills/pdf --target all\n" +
			"  plugfest validate --fix --dry-run\n  plugfest validate --strict --format github",
		RunE: func(c *cobra.Command, args []string) error { return a.validate(c, args, flags) },
	}
	flags.targets = targetFlag(command, "check for these", validate.TargetNames())
	flags.format = formatFlag(command, formatSARIF, formatGitHub, formatJUnit)
	flags.profile = choiceFlag(command, "profile", "", "add a set of stricter rules",
		validate.ProfileDefault, validate.ProfileStrict, validate.ProfilePublish)
	command.Flags().StringArrayVar(&flags.dirs, "dir", nil, "the same as `PATH`")
	command.Flags().StringArrayVar(&flags.exclude, "exclude", nil, "skip the folders and files that match `GLOB` (repeatable)")
	command.Flags().BoolVar(&flags.strict, "strict", false, "exit 1 on warnings too")
	command.Flags().BoolVar(&flags.fix, "fix", false, "mend what can be mended without changing its meaning")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "with --fix, show the changes and write nothing")
	command.Flags().StringVar(&flags.baseline, "baseline", "", "pass over the findings that `FILE` lists")
	command.Flags().BoolVar(&flags.writeBaseline, "write-baseline", false,
		"record today's findings in the baseline file, by default "+gate.DefaultBaseline)
	command.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "show every finding, notes too")
	command.Flags().BoolVar(&flags.official, "official", false, "also run the vendors' own validators, in a sandbox")
	flags.clients = addClientFlags(command)
	capabilitiesFlag(command, &flags.capabilities)
	return command
}

func (a *app) validate(command *cobra.Command, args []string, flags validateFlags) error {
	names, err := chosenNames(*flags.targets, validate.TargetNames())
	if err != nil {
		return err
	}
	if flags.dryRun && !flags.fix {
		return usagef("--dry-run needs --fix")
	}
	opts := validate.Options{Paths: append(args, flags.dirs...), Targets: names, Profile: *flags.profile, Capabilities: flags.capabilities}
	opts.Implied = impliedNames(*flags.targets)
	if len(opts.Paths) == 0 {
		opts.Paths = []string{"."}
	}
	for _, pattern := range flags.exclude {
		glob := project.Glob(filepath.ToSlash(pattern))
		if !glob.Valid() {
			return usagef("--exclude %q is not a valid glob", pattern)
		}
		opts.Exclude = append(opts.Exclude, glob)
	}
	relaxCollector()
	result, written, err := a.runValidate(command.Context(), opts, flags)
	if err == nil && flags.official { // only now, since they read the mended files from disk
		clients := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return all.Named(name) == nil })
		opts.Further = a.officialCheck(command, clients, flags.clients)
		result, err = validate.Run(command.Context(), opts)
	}
	if err != nil {
		return err
	}
	if err := a.useBaseline(result, flags); err != nil {
		return err
	}
	if err := cmp.Or(a.printValidate(result, written.Done, flags), written.Failed); err != nil {
		return err
	}
	a.tell(result.SparedSummary())
	tally := diag.Count(result.Findings)
	return orFindings(nil, tally.Errors > 0 || flags.strict && tally.Warnings > 0)
}

// runValidate checks the files, after fixing them if asked to.
func (a *app) runValidate(ctx context.Context, opts validate.Options, flags validateFlags) (*validate.Result, validate.Written, error) {
	if !flags.fix {
		result, err := validate.Run(ctx, opts)
		return result, validate.Written{}, err
	}
	result, changes, err := validate.Mend(ctx, opts)
	if err != nil {
		return nil, validate.Written{}, err
	}
	written := validate.Write(changes, flags.dryRun)
	for _, line := range written.Skipped {
		fmt.Fprintln(a.stderr, diag.Safe(line))
	}
	// Only text and JSON have a place for what was fixed.
	if *flags.format != formatText && *flags.format != formatJSON && !flags.dryRun {
		for _, change := range written.Done {
			fmt.Fprintf(a.stderr, "Fixed %s\n", diag.Safe(change.Path))
		}
	}
	if flags.dryRun || written.Skipped != nil || written.Failed != nil { // so the files are not as Mend saw them
		result, err = validate.Run(ctx, opts)
	}
	return result, written, err
}

func (a *app) useBaseline(result *validate.Result, flags validateFlags) error {
	path := cmp.Or(flags.baseline, result.Baseline)
	if flags.writeBaseline {
		path = cmp.Or(path, gate.DefaultBaseline)
		if err := result.WriteBaseline(path); err != nil {
			return err
		}
	}
	if path == "" {
		return nil
	}
	known, err := result.ApplyBaseline(path)
	if known > 0 || flags.writeBaseline {
		a.printKnown(known, path)
	}
	return err
}

func (a *app) printValidate(result *validate.Result, changes []*validate.Change, flags validateFlags) error {
	switch *flags.format {
	case formatJSON:
		return diag.WriteJSON(a.stdout, result.Report(flags.verbose, changes))
	case formatSARIF:
		return a.writeSARIF(diag.Shown(result.Findings, flags.verbose))
	case formatJUnit:
		return result.WriteJUnit(a.stdout, flags.verbose, flags.strict)
	case formatGitHub:
		diag.WriteGitHub(a.stdout, diag.Shown(result.Findings, flags.verbose))
		return nil
	}
	a.printManyFindings(result.Findings, validateRepeats, flags.verbose)
	for _, change := range changes {
		if flags.dryRun {
			fmt.Fprint(a.stdout, diag.SafeLines(change.Diff()))
		} else {
			fmt.Fprintf(a.stdout, "Fixed %s\n", diag.Safe(change.Path))
		}
	}
	fmt.Fprintln(a.stdout, result.Summary())
	return nil
}
