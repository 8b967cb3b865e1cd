package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
)

func (a *app) installInfoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "install-info [PATH]",
		Short:   "Print how users install each target",
		Example: "  plugfest install-info\n  plugfest install-info --target claude --plugin my-plugin --json",
	}
	flags := addOutputFlags(command)
	asJSON := command.Flags().Bool("json", false, "the same as --format json")
	repository := command.Flags().String("repository", "", "the git `URL` that users install from (default: the configuration's)")
	plugins := pluginFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		result, err := flags.plan(args)
		if err != nil {
			return err
		}
		if !result.Failed() { // otherwise the errors say why a plugin is missing
			if err := checkPluginNames(*plugins, result.PluginNames()); err != nil {
				return err
			}
		}
		report := result.Installs(*repository, *plugins)
		if *asJSON || *flags.format == formatJSON {
			return orFindings(diag.WriteJSON(a.stdout, report), result.Failed())
		}
		for i, install := range report.Targets {
			if i > 0 {
				fmt.Fprintln(a.stdout)
			}
			a.printInstall(install)
		}
		if len(report.Targets) > 0 && len(result.Findings) > 0 {
			fmt.Fprintln(a.stdout)
		}
		a.printFindings(result.Findings)
		return orFindings(nil, result.Failed())
	}
	return command
}

// printInstall makes every line a command or a comment, so that a block can be pasted whole.
func (a *app) printInstall(install build.Install) {
	title := install.Target
	if install.Client != title {
		title += ", in " + install.Client
	}
	fmt.Fprintln(a.stdout, a.palette.Bold("# "+title))
	for _, command := range install.Commands {
		fmt.Fprintln(a.stdout, diag.Safe(command))
	}
	if install.URL != "" {
		fmt.Fprintln(a.stdout, "# URL:", diag.Safe(install.URL))
	}
	for _, note := range install.Notes {
		fmt.Fprintln(a.stdout, "#", diag.Safe(note))
	}
	evidence := "# Evidence: "
	if install.Evidence.URL != "" {
		evidence += install.Evidence.URL + " as of " + install.Evidence.VerifiedAt + "; "
	}
	if install.Evidence.Measured == "" {
		evidence += "not run"
	} else {
		evidence += "run with version " + install.Evidence.Measured
	}
	fmt.Fprintln(a.stdout, a.palette.Dim(evidence))
}
