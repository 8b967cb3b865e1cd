package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
)

// pluginFlag adds --plugin, which repeats or takes a comma list.
func pluginFlag(command *cobra.Command) *[]string {
	return command.Flags().StringSlice("plugin", nil, "only the plugins with these `names`")
}

// checkPluginNames refuses a name that would select nothing.
func checkPluginNames(given, known []string) error {
	for _, name := range given {
		if slices.Contains(known, name) {
			continue
		}
		if near := diag.Nearest(name, known); near != "" {
			return usagef("there is no plugin %q; did you mean %s?", name, near)
		}
		return usagef("there is no plugin %q", name)
	}
	return nil
}
