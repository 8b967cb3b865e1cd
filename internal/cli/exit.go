package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
)

// The exit codes. Scripts depend on them.
const (
	exitOK       = 0
	exitFindings = 1
	exitUsage    = 2
	exitFailure  = 3
)

// errFindings ends a command whose report, already printed, holds findings or differences.
var errFindings = errors.New("findings")

// orFindings returns err, or else errFindings if the command found something.
func orFindings(err error, found bool) error {
	if err == nil && found {
		return errFindings
	}
	return err
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A failure is any other error that a command returns: it could not do its job.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// classifyErrors marks the errors of commands, to tell them from cobra's own,
// which are all about usage.
func classifyErrors(command *cobra.Command) {
	switch run := command.RunE; {
	case run != nil:
		command.RunE = func(c *cobra.Command, args []string) error {
			if err := run(c, args); err != nil {
				return failure{err}
			}
			return nil
		}
	case command.HasParent():
		// Left alone, cobra answers an unknown subcommand with help and exit 0.
		command.Args = cobra.NoArgs
		command.RunE = func(c *cobra.Command, _ []string) error { return c.Help() }
	}
	for _, child := range command.Commands() {
		classifyErrors(child)
	}
}

func (a *app) exitCode(command *cobra.Command, err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	}
	fmt.Fprintf(a.stderr, "plugfest: %s\n", diag.SafeLines(err.Error()))
	if errors.As(err, &failure{}) && !errors.As(err, &usageError{}) {
		return exitFailure
	}
	fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", command.CommandPath())
	return exitUsage
}
