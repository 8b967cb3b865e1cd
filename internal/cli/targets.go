package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// targetFlag adds --target, which repeats or takes a comma list.
func targetFlag(command *cobra.Command, usage string, known []string) *[]string {
	names := command.Flags().StringSlice("target", nil, usage+": "+strings.Join(known, ", ")+", or all")
	completeWith(command, "target", append(slices.Clone(known), "all"))
	return names
}

// chosenNames checks the names given with --target, and returns them in the known order; nil if there are none.
func chosenNames(given, known []string) ([]string, error) {
	if len(given) == 0 {
		return nil, nil
	}
	for _, name := range given {
		if name == "all" || slices.Contains(known, name) {
			continue
		}
		if all.Named(name) != nil {
			return nil, usagef("this command does not work with the target %s; choose from %s", name, strings.Join(known, ", "))
		}
		if near := diag.Nearest(name, known); near != "" {
			return nil, usagef("there is no target %q; did you mean %s?", name, near)
		}
		return nil, usagef("there is no target %q; choose from %s", name, strings.Join(known, ", "))
	}
	if slices.Contains(given, "all") {
		given = known
	}
	return slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !slices.Contains(given, name) }), nil
}

// impliedNames returns the clients that --target does not spell out.
func impliedNames(given []string) []string {
	return slices.DeleteFunc(all.Names(), func(name string) bool { return slices.Contains(given, name) })
}

// meansAll reports whether the targets include every one of the first release. A script that listed them all meant "all".
func meansAll(targets []target.Target) bool {
	return !slices.ContainsFunc(all.Targets(), func(t target.Target) bool { return !t.Info().Newcomer && !slices.Contains(targets, t) })
}

// chosenTargets is chosenNames for the clients.
func chosenTargets(given []string) ([]target.Target, error) {
	names, err := chosenNames(given, all.Names())
	var targets []target.Target
	for _, name := range names {
		targets = append(targets, all.Named(name))
	}
	return targets, err
}
