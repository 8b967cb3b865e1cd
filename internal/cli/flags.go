package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// The report formats.
const (
	formatText   = "text"
	formatJSON   = "json"
	formatJUnit  = "junit"
	formatSARIF  = "sarif"
	formatGitHub = "github"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// choiceFlag adds a flag with completions, and returns where its value is kept.
func choiceFlag(command *cobra.Command, name, initial, usage string, allowed ...string) *string {
	c := &choice{initial, allowed}
	command.Flags().Var(c, name, usage)
	completeWith(command, name, allowed)
	return &c.value
}

// formatFlag adds --format, with text, json and any further formats.
func formatFlag(command *cobra.Command, further ...string) *string {
	return choiceFlag(command, "format", formatText, "format of the report", append([]string{formatText, formatJSON}, further...)...)
}

func completeWith(command *cobra.Command, flag string, words []string) {
	// This fails only for a flag that does not exist, and each caller has just added it.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// pathArgument returns the optional PATH argument.
func pathArgument(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}
