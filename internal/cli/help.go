package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// addHelpCommand keeps cobra's help command, gives it an example, and makes an
// unknown topic bad usage, where cobra exits 0.
func addHelpCommand(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Short, help.Long = "Show a command's flags and examples", ""
	help.Example = "  plugfest help build\n  plugfest help contract gen"
	help.Args = func(_ *cobra.Command, args []string) error {
		if _, rest, err := root.Find(args); err != nil || len(rest) > 0 {
			return usagef("there is no command %q", strings.Join(args, " "))
		}
		return nil
	}
}
