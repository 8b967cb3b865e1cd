package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/local"
)

func (a *app) hostRunCommand() *cobra.Command {
	var options local.Options
	var grants []string
	var table clowder.Table
	command := &cobra.Command{
		Use:   "run PLUGIN",
		Short: "Run a stdio plugin in a local host, and talk to it",
		Long: `Check a Clowder manifest, given as a file or its folder, and start the plugin
with an empty environment and only the grants given here. Then type, or pipe in:

` + local.Commands,
		Example: "  plugfest host run examples/clowder-echo --preset --grant onMessage\n" +
			"  echo hello | plugfest host run my-plugin --grant onMessage,messaging.send --db state.db",
		Args: cobra.ExactArgs(1),
	}
	capabilitiesFlag(command, &table)
	flags := command.Flags()
	flags.StringSliceVar(&grants, "grant", nil, "grant a `capability` that the manifest asks for (repeat, or a comma list)")
	flags.BoolVar(&options.Preset, "preset", false, "grant the L1 capabilities that the manifest asks for")
	flags.StringSliceVar(&options.WhisperTargets, "whisper", nil, "let the plugin whisper to a `target` (repeat, or a comma list)")
	flags.StringVar(&options.Database, "db", "", "keep messages, receipts and cursors in this `file` between runs")
	flags.StringVar(&options.Thread, "thread", "main", "`name` of the thread")
	flags.DurationVar(&options.Timeout, "timeout", 5*time.Second, "how long the plugin has for the handshake and for each answer")
	flags.IntVar(&options.Rate, "max-rate", 200, "requests a second, over ten seconds, beyond which the plugin floods")
	flags.BoolVar(&options.Trace, "trace", false, "show every frame")
	command.RunE = func(c *cobra.Command, args []string) error {
		if options.Timeout <= 0 || options.Rate <= 0 || options.Thread == "" {
			return usagef("--timeout and --max-rate must be positive, and --thread must not be empty")
		}
		plugin, findings, err := local.Load(args[0], table)
		a.printFindings(findings)
		switch {
		case err != nil:
			return err
		case plugin == nil:
			return errFindings
		}
		if options.Grants, err = plugin.Grantable(grants); err != nil {
			return usageError{err}
		}
		options.Input, options.Transcript = a.stdin, local.NewTranscript(a.stdout, a.palette)
		ctx, stop := interruptible(c)
		defer stop()
		err = local.Run(ctx, plugin, options)
		if errors.Is(err, local.ErrMisbehaved) {
			return errFindings
		}
		return err
	}
	return command
}
