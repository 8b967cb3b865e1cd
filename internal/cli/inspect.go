package cli

import (
	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

func (a *app) inspectCommand() *cobra.Command {
	var table inspect.Table
	command := &cobra.Command{
		Use:   "inspect [PATH]",
		Short: "Show what each client would load, without running it",
		Long: "Inspect sets the components at PATH against the clients: loaded, degraded or dropped, why, and\n" +
			"how much of each client's skill listing they take. plugfest probe shows the same table as observed.",
		Example: "  plugfest inspect\n  plugfest inspect dist/codex --target codex --prompt",
		Args:    cobra.MaximumNArgs(1),
	}
	given, format := targetFlag(command, "show only these", all.Names()), formatFlag(command)
	command.Flags().BoolVar(&table.Prompts, "prompt", false, "also print the exact text that each model gets")
	command.Flags().BoolVarP(&table.Verbose, "verbose", "v", false, "show each plugin's table, however many there are")
	plugins := pluginFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		targets, err := chosenTargets(*given)
		if err != nil {
			return err
		}
		table.Named = targets != nil && !meansAll(targets)
		if targets == nil {
			targets = all.Targets()
		}
		relaxCollector()
		report, findings, err := inspect.Run(pathArgument(args), targets)
		if err != nil {
			return err
		}
		if len(*plugins) > 0 && findings == nil {
			if err := checkPluginNames(*plugins, report.Plugins()); err != nil {
				return err
			}
			report.Only(*plugins)
		}
		a.printObstacles(findings)
		if *format == formatJSON {
			err = diag.WriteJSON(a.stdout, report)
		} else if findings == nil {
			table.Palette, table.Targets = a.palette, target.Names(targets)
			table.Write(a.stdout, report)
		}
		return orFindings(err, findings != nil)
	}
	return command
}
