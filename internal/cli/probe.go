package cli

import (
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/probe"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/validate"
)

func (a *app) probeCommand() *cobra.Command {
	var run, literal, verbose bool
	command := &cobra.Command{
		Use:   "probe [PATH]",
		Short: "Load a plugin in the real clients, and show what they made of it",
		Long: "Probe installs a copy of a plugin, a marketplace or a dist folder in each client that it finds, and runs\n" +
			"one turn against a stub model. It needs no account. The client gets an empty environment, a throwaway\n" +
			"home and no network. None of the plugin's own code runs without --run.",
		Example: "  plugfest probe dist\n  plugfest probe dist --run\n" +
			"  plugfest probe --target claude --client claude=./node_modules/.bin/claude",
		Args: cobra.MaximumNArgs(1),
	}
	given := targetFlag(command, "probe only these, and fail if one is missing", all.Names())
	format, clients := formatFlag(command), addClientFlags(command)
	command.Flags().BoolVar(&run, "run", false, "also run the plugin's hooks and MCP servers")
	command.Flags().BoolVar(&literal, "literal", false, "install each plugin with its own run of the client, as a user would; slow")
	command.Flags().BoolVarP(&verbose, "verbose", "v", false, "show each plugin's table, however many there are")
	keep := keepFlag(command, "plugfest-probe")
	command.RunE = func(_ *cobra.Command, args []string) error {
		opts, err := a.probeOptions(pathArgument(args), *given, clients)
		if err != nil {
			return err
		}
		opts.Session.RunCode, opts.Session.Keep = run, *keep
		opts.Literal = literal
		opts.Progress = a.probeProgress()
		ctx, stop := interruptible(command)
		defer stop()
		report, err := probe.Run(ctx, opts)
		if report == nil {
			return withIsolationHint(err)
		}
		if *format == formatText {
			report.WriteText(a.stdout, a.palette, verbose)
		} else if err := diag.WriteJSON(a.stdout, report); err != nil {
			return err
		}
		a.printKept(*keep)
		if err == nil && !report.Failed() && report.Failures() > 0 {
			a.tell("Only newer targets have failures, which count once they are named with --target.")
		}
		return orFindings(err, report.Failed())
	}
	return command
}

func (a *app) probeOptions(path string, targetNames []string, flags *clientFlags) (opts probe.Options, err error) {
	opts = probe.Options{Path: path, Session: flags.options()}
	if opts.Targets, err = chosenTargets(targetNames); err != nil {
		return opts, err
	}
	if meansAll(opts.Targets) { // then a client that is missing is only skipped
		opts.Targets = nil
	}
	config, findings := project.Find(path, known.Vocabulary())
	if findings != nil {
		a.printObstacles(findings)
		return opts, errFindings
	}
	opts.Clients, err = flags.selection(config, all.DrivableNames())
	opts.Spared = sparedClients(config, targetNames, opts.Clients)
	return opts, err
}

// probeProgress prints each step, also into a log, since real clients can take minutes.
func (a *app) probeProgress() func(target, step string) {
	var mu sync.Mutex
	return func(target, step string) {
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprintf(a.stderr, "%s: %s\n", target, step)
	}
}

// officialCheck returns the further check that validate --official adds for each path.
func (a *app) officialCheck(command *cobra.Command, targetNames []string, flags *clientFlags) validate.Check {
	return func(path string) ([]*diag.Finding, error) {
		opts, err := a.probeOptions(path, targetNames, flags)
		if err != nil {
			return nil, err
		}
		ctx, stop := interruptible(command)
		defer stop()
		findings, clients, err := probe.Official(ctx, opts)
		for _, c := range clients {
			if c.Status == probe.Probed {
				fmt.Fprintf(a.stderr, "Ran the validator of %s %s\n", c.Target, diag.Safe(c.Version))
			} else {
				fmt.Fprintf(a.stderr, "Skipped a validator: %s\n", diag.Safe(c.Reason))
			}
		}
		return findings, withIsolationHint(err)
	}
}
