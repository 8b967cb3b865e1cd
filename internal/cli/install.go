package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/install"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
)

// installFlags are those that install and uninstall share.
type installFlags struct {
	targets  *[]string
	programs []string
	dryRun   bool
}

func addInstallFlags(command *cobra.Command) *installFlags {
	flags := &installFlags{targets: targetFlag(command, "only these", install.Names())}
	command.Args = cobra.MaximumNArgs(1)
	command.Flags().StringArrayVar(&flags.programs, "client", nil, "the program of a client, as `NAME=PATH` (default: from PATH)")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the commands, and run none")
	return flags
}

// installOptions returns what the flags say, and the targets that they ask for.
func (a *app) installOptions(flags *installFlags, args []string) (opts install.Options, asked []string, err error) {
	asked, err = chosenNames(*flags.targets, install.Names())
	if err != nil {
		return opts, nil, err
	}
	opts = install.Options{DryRun: flags.dryRun, Programs: map[string]string{}, Print: func(line string) {
		fmt.Fprintln(a.stdout, line)
		_ = a.stdout.Flush() // the last flush reports any error
	}}
	for _, flag := range flags.programs {
		name, path, err := parseClientFlag(flag, install.Names())
		if err != nil {
			return opts, nil, err
		}
		opts.Programs[name] = path
	}
	opts.Store, err = install.StoreOf(pathArgument(args))
	return opts, asked, err
}

func (a *app) installCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "install [PATH]",
		Short: "Put the working copy into your own clients, or refresh it",
		Long: "Install builds the source, and installs it in your own clients with their own commands, which it prints.\n" +
			"Run it again after an edit. The clients will run the plugin's hooks and servers, as they do any plugin's.",
		Example: "  plugfest install\n  plugfest install --watch --target claude,codex\n  plugfest install --dry-run",
	}
	flags, building := addInstallFlags(command), &outputFlags{layout: new("")}
	force := command.Flags().Bool("force", false, "uninstall another copy of the same plugin, such as the published one")
	watch := command.Flags().Bool("watch", false, "install again whenever the source changes")
	command.Flags().StringVar(&building.planning.Baseline, "baseline", "", "accept the findings that `FILE` lists")
	command.RunE = func(c *cobra.Command, args []string) error {
		opts, asked, err := a.installOptions(flags, args)
		if err != nil {
			return err
		}
		dir := pathArgument(args)
		config, _ := project.Load(dir, known.Vocabulary()) // the build reports its faults
		if asked == nil {
			asked = build.DefaultTargets(dir, config)
		}
		named := slices.Concat(*flags.targets, slices.Collect(maps.Keys(opts.Programs)))
		opts.Programs, err = findClients(asked, named, opts)
		if err != nil {
			return err
		}
		opts.Force, opts.Spared = *force, known.Spared(config, named)
		building.targets, building.outDir = new(slices.Collect(maps.Keys(opts.Programs))), opts.Store.Dir
		building.planning.Implied, building.planning.WorkingCopy = impliedNames(named), opts.Store.Marketplace
		use := func(ctx context.Context, result *build.Result) error { return a.install(ctx, result, opts) }
		if *watch {
			return a.watchBuild(c, args, building, use)
		}
		result, err := building.plan(args)
		if err != nil {
			return err
		}
		ctx, stop := interruptible(c)
		defer stop()
		return use(ctx, result)
	}
	return command
}

// findClients returns the programs of the wanted targets that this machine has. One that the user has named must be there.
func findClients(wanted, named []string, opts install.Options) (map[string]string, error) {
	programs := map[string]string{}
	var missing []string
	for _, name := range install.Names() {
		if !slices.Contains(wanted, name) {
			continue
		}
		program, err := install.Find(name, opts.Programs[name])
		switch {
		case errors.Is(err, client.ErrNotInstalled) && !slices.Contains(named, name):
			missing = append(missing, name)
		case err != nil:
			return nil, err
		default:
			programs[name] = program
		}
	}
	switch {
	case len(programs) == 0 && missing == nil:
		return nil, fmt.Errorf("none of the project's targets can be installed; choose from %s with --target",
			strings.Join(install.Names(), ", "))
	case len(programs) == 0:
		return nil, fmt.Errorf("no client is on PATH; looked for %s", strings.Join(missing, ", "))
	case missing != nil:
		opts.Print("Not on PATH, so passed over: " + strings.Join(missing, ", ") + ".")
	}
	return programs, nil
}

func (a *app) install(ctx context.Context, result *build.Result, opts install.Options) error {
	err := install.Install(ctx, result, opts)
	tally := diag.Count(result.Findings)
	switch {
	case result.Failed():
		a.printFindings(slices.DeleteFunc(result.Findings, func(f *diag.Finding) bool { return f.Severity < diag.Error }))
		fmt.Fprintf(a.stdout, "%s. Nothing was installed.\n", diag.Plural(tally.Errors, "error"))
	case tally.Warnings > 0:
		fmt.Fprintf(a.stdout, "The build has %s, which plugfest build shows.\n", diag.Plural(tally.Warnings, "warning"))
	}
	if errors.Is(err, install.ErrRefused) {
		return errFindings
	}
	return err
}

func (a *app) uninstallCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "uninstall [PATH]",
		Short:   "Take out of your clients what install put in",
		Example: "  plugfest uninstall\n  plugfest uninstall --target gemini --dry-run",
	}
	flags := addInstallFlags(command)
	command.RunE = func(c *cobra.Command, args []string) error {
		opts, asked, err := a.installOptions(flags, args)
		if err != nil {
			return err
		}
		ctx, stop := interruptible(c)
		defer stop()
		return install.Uninstall(ctx, asked, opts)
	}
	return command
}
