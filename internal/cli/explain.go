package cli

import (
	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/explain"
	"github.com/plugfest/plugfest/internal/validate"
)

func (a *app) explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Say why a rule exists, with an example and the evidence",
		Long: "Explain prints the reason for a rule, an example of the mistake and its cure, and the evidence.\n" +
			"Without RULE it lists the rules.",
		Example: "  plugfest explain\n  plugfest explain value-cut",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return validate.RuleIDs(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	format := formatFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		rules := validate.Rules()
		if len(args) > 0 {
			r, err := explain.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			rules = []*diag.Rule{r}
		} else if *format == formatText {
			explain.WriteList(a.stdout, a.palette, rules)
			return nil
		}
		report, err := explain.Explain(rules...)
		if err != nil {
			return err
		}
		if *format == formatJSON {
			return diag.WriteJSON(a.stdout, report)
		}
		report.Rules[0].Write(a.stdout, a.palette)
		return nil
	}
	return command
}
