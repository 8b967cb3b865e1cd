package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Show findings in an editor, as you type",
		Long: "Lsp is a language server, which an editor starts and talks to on standard input and output. It gives the\n" +
			"findings of validate on unsaved text, quick fixes, completion, hover and go to definition. It runs nothing.",
		Example: "  plugfest lsp",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			err := lsp.Serve(c.Context(), a.stdin, a.stdout, a.stderr, programVersion())
			if errors.Is(err, lsp.ErrNoShutdown) {
				return errFindings // the protocol asks for exit code 1
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "has no effect; some editors pass it")
	return command
}
