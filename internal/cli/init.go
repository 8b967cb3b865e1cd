package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/syntax"
)

type initReport struct {
	Version  string   `json:"version"`
	Created  []string `json:"created"`
	Existing []string `json:"existing"`
}

func (a *app) initCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "init [PATH]",
		Short:   "Start a plugin with a skill, its eval cases and a scenario",
		Long:    "Start a plugin with a skill, its eval cases and a scenario. If one of its files exists already, nothing is written.",
		Example: "  plugfest init release-tools --author Acme",
		Args:    cobra.MaximumNArgs(1),
	}
	name := command.Flags().String("name", "", "the plugin's name (default: the folder's)")
	author := command.Flags().String("author", "", "who writes it (default: \"NAME authors\")")
	format := formatFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		dir, err := filepath.Abs(pathArgument(args))
		if err != nil {
			return err
		}
		template := known.Template()
		slug := template.Slug(cmp.Or(*name, filepath.Base(dir)))
		if *name != "" && *name != slug {
			return usagef("not every client accepts the name %q; try %q", *name, slug)
		}
		created, existing, err := template.Init(dir, slug, cmp.Or(*author, slug+" authors"))
		if err != nil {
			return err
		}
		report := initReport{"1.0.0", displayPaths(created), displayPaths(existing)}
		if *format == formatJSON {
			err = diag.WriteJSON(a.stdout, report)
		} else {
			a.printInit(report, pathArgument(args))
		}
		return orFindings(err, len(existing) > 0)
	}
	return command
}

func (a *app) printInit(report initReport, dir string) {
	for _, path := range report.Existing {
		fmt.Fprintf(a.stdout, "%s exists\n", diag.Safe(path))
	}
	for _, path := range report.Created {
		fmt.Fprintf(a.stdout, "created %s\n", diag.Safe(path))
	}
	if len(report.Created) == 0 {
		fmt.Fprintln(a.stdout, "Nothing was written. A plugin that exists needs no init.")
	}
	fmt.Fprintf(a.stdout, "Next: plugfest build %s\n", diag.Safe(syntax.QuoteShell(dir)))
}

func displayPaths(paths []string) []string {
	shown := make([]string, len(paths))
	for i, path := range paths {
		shown[i] = syntax.DisplayPath(path)
	}
	return shown
}
