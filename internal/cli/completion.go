package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// completionCommand replaces cobra's own, which answers an unknown shell with
// help and exit 0, so that the help ends up in the user's start-up file.
func (a *app) completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion " + strings.Join(shells, "|"),
		Short: "Print a script that completes commands, flags and targets in a shell",
		Long: "Completion prints a script for the shell to load. The script asks plugfest for the words, so it\n" +
			"stays right after an upgrade. Bash needs the bash-completion package, and zsh needs compinit.",
		Example: "  source <(plugfest completion bash)\n" +
			"  plugfest completion zsh > \"${fpath[1]}/_plugfest\"\n" +
			"  plugfest completion fish > ~/.config/fish/completions/plugfest.fish\n" +
			"  plugfest completion powershell | Out-String | Invoke-Expression",
		ValidArgs: shells,
		Args:      cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			switch args[0] {
			case "bash":
				return c.Root().GenBashCompletionV2(a.stdout, true)
			case "zsh":
				return c.Root().GenZshCompletion(a.stdout)
			case "fish":
				return c.Root().GenFishCompletion(a.stdout, true)
			case "powershell":
				return c.Root().GenPowerShellCompletionWithDesc(a.stdout)
			}
			return usagef("there is no completion for %q; choose from %s", args[0], strings.Join(shells, ", "))
		},
	}
}
