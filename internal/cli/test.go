package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/scenario/suite"
	"github.com/plugfest/plugfest/internal/target/all"
)

type testFlags struct {
	targets  *[]string
	format   *string
	clients  *clientFlags
	name     string
	models   []string
	noBuild  bool
	simulate bool
	keep     *string
}

func (a *app) testCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "test [PATH]",
		Short: "Play a plugin's scenarios in the real clients",
		Long: "Test builds a plugin and plays each of its tests/*.plugfest.yaml in every client that it finds, against a\n" +
			"stub model. It needs no account. It runs the plugin's code: its hooks and servers, and the scenarios' commands.\n" +
			"They get an empty environment, a throwaway home and project, and no network.",
		Example: "  plugfest test\n  plugfest test --simulate --name 'forced push'\n" +
			"  plugfest test --target copilot --model copilot=gpt-5.5",
		Args: cobra.MaximumNArgs(1),
	}
	f := &testFlags{
		targets: targetFlag(command, "play only in these, and fail if one is missing", all.Names()),
		format:  formatFlag(command, formatJUnit),
		clients: addClientFlags(command),
		keep:    keepFlag(command, "plugfest-test"),
	}
	command.Flags().StringVar(&f.name, "name", "", "play only the scenarios whose name holds this regular expression `PATTERN`")
	command.Flags().StringArrayVar(&f.models, "model", nil, "the model that a client takes the stub for, as `NAME=MODEL`; may be repeated")
	command.Flags().BoolVar(&f.simulate, "simulate", false, "run no client, and play its part by what is known of it")
	command.Flags().BoolVar(&f.noBuild, "no-build", false, "give the clients the source as it stands")
	command.MarkFlagsMutuallyExclusive("simulate", "keep")
	command.RunE = func(_ *cobra.Command, args []string) error { return a.runTest(command, pathArgument(args), f) }
	return command
}

func (a *app) runTest(command *cobra.Command, path string, f *testFlags) error {
	opts, err := a.testOptions(path, f)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(command)
	defer stop()
	report, err := suite.Run(ctx, opts)
	if report == nil {
		return withIsolationHint(err)
	}
	if err := a.writeCases(report, *f.format); err != nil {
		return err
	}
	a.printKept(*f.keep)
	return orFindings(err, report.Failed())
}

func (a *app) testOptions(path string, f *testFlags) (suite.Options, error) {
	opts := suite.Options{Path: path, NoBuild: f.noBuild, Simulate: f.simulate}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		opts.Path, opts.File = filepath.Join(path, "..", ".."), filepath.Base(path)
		full, _ := filepath.Abs(path) // on an error the file is refused below
		folder := filepath.Base(filepath.Dir(full))
		if !project.IsScenarioFile(folder + "/" + opts.File) {
			return opts, usagef("%s is neither a folder nor one of a plugin's %s", path, project.ScenarioFiles)
		}
	}
	shared, err := a.probeOptions(opts.Path, *f.targets, f.clients)
	if err != nil {
		return opts, err
	}
	opts.Targets, opts.Clients, opts.Session = shared.Targets, shared.Clients, shared.Session
	opts.Session.Keep = *f.keep
	if opts.Models, err = chosenModels(f.models); err != nil {
		return opts, err
	}
	opts.Spared = shared.Spared.Without(func(name string) bool { return opts.Models[name] != nil })
	pattern, err := regexp.Compile(f.name)
	if err != nil {
		return opts, usagef("--name: %w", err)
	}
	opts.Wants = func(name string) bool { return name == f.name || pattern.MatchString(name) }
	opts.Starting = func() {
		fmt.Fprintln(a.stderr, "This runs the plugin's code and the scenarios' commands, in a throwaway project.")
	}
	if !f.simulate || a.stderrIsTerminal { // real clients take minutes, which a log should show too
		opts.Progress = func(c suite.Case) {
			fmt.Fprintf(a.stderr, "%s: %s: %s\n", diag.Safe(c.Client()), diag.Safe(c.Name), c.Status)
		}
	}
	return opts, nil
}

func chosenModels(flags []string) (map[string][]string, error) {
	models := map[string][]string{}
	for _, flag := range flags {
		name, model, _ := strings.Cut(flag, "=")
		if model == "" || !slices.Contains(all.DrivableNames(), name) {
			return nil, usagef("--model %s: write NAME=MODEL, where NAME is one of %s", flag, strings.Join(all.DrivableNames(), ", "))
		}
		if !slices.Contains(models[name], model) {
			models[name] = append(models[name], model)
		}
	}
	return models, nil
}
