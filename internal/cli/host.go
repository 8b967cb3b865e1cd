package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/conform"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

func (a *app) hostCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "host",
		Short:   "Test a Clowder messaging host, or run a plugin in one",
		Example: "  plugfest host conform\n  plugfest host run examples/clowder-echo --preset --grant onMessage",
	}
	command.AddCommand(a.hostConformCommand(), a.hostSuiteCommand(), a.hostAdapterCommand(), a.hostRunCommand())
	return command
}

func (a *app) hostConformCommand() *cobra.Command {
	var runner conform.Runner
	var commandLine string
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "conform [FILE...]",
		Short: "Run behaviour fixtures against a real host",
		Long: `Run Clowder behaviour fixtures against plugfest's own host, or with --adapter
against yours. With no file, run the built-in suite. A folder is searched for
fixtures, and a manifest or a message in a folder named valid or invalid is
held to that verdict.`,
		Example: "  plugfest host conform\n  plugfest host conform fixtures/ --format junit\n" +
			"  plugfest host conform --adapter 'node adapter.mjs' --case epistemic",
	}
	format := formatFlag(command, formatJUnit)
	capabilitiesFlag(command, &runner.Capabilities)
	command.Flags().StringVar(&commandLine, "adapter", "", "shell `command` that starts an adapter for the host to test")
	command.Flags().StringVar(&runner.Filter, "case", "", "run only the cases whose id contains this `text`")
	command.Flags().DurationVar(&timeout, "timeout", 30*time.Second, "how long the adapter has for each answer")
	command.RunE = func(c *cobra.Command, paths []string) error {
		if timeout <= 0 || commandLine == "" && c.Flags().Changed("adapter") {
			return usagef("--timeout must be positive, and --adapter must not be empty")
		}
		ctx, stop := interruptible(c)
		defer stop()
		runner.Subject = &adapter.Reference{Capabilities: runner.Capabilities}
		if commandLine != "" {
			started, err := adapter.Open(commandLine, timeout, a.stderr)
			if err != nil {
				return err
			}
			runner.Subject = started
		}
		report, err := runner.Run(ctx, paths)
		err = errors.Join(err, runner.Subject.Close(), a.writeCases(report, *format))
		return orFindings(err, report.Failed > 0)
	}
	return command
}

func (a *app) hostSuiteCommand() *cobra.Command {
	var table clowder.Table
	command := &cobra.Command{
		Use:     "suite",
		Short:   "Print the built-in suite as a behaviour fixture",
		Example: "  plugfest host suite > suite.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			suite, err := fixture.Suite(table)
			if err == nil {
				_, err = a.stdout.Write(suite)
			}
			return err
		},
	}
	capabilitiesFlag(command, &table)
	return command
}

func (a *app) hostAdapterCommand() *cobra.Command {
	var reference adapter.Reference
	command := &cobra.Command{
		Use:   "adapter",
		Short: "Speak the adapter protocol for plugfest's own host",
		Long: "Answer the requests of host conform --adapter on standard input and output.\n" +
			"It is the reference to compare your own adapter with.",
		Example: "  plugfest host conform --adapter 'tee requests.ndjson | plugfest host adapter'",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			err := adapter.Serve(c.Context(), &reference, a.stdin, a.stdout)
			return errors.Join(err, reference.Close())
		},
	}
	capabilitiesFlag(command, &reference.Capabilities)
	return command
}
