package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
)

// clientFlags are the flags of every command that runs a real client.
type clientFlags struct {
	paths       []string
	noIsolation bool
	timeout     time.Duration
}

func addClientFlags(command *cobra.Command) *clientFlags {
	f := &clientFlags{}
	command.Flags().StringArrayVar(&f.paths, "client", nil,
		"the program of a client, as `NAME=PATH` (default: from plugfest.yaml, or PATH)")
	command.Flags().BoolVar(&f.noIsolation, "no-isolation", false, "let the clients reach the network")
	command.Flags().DurationVar(&f.timeout, "timeout", client.DefaultTimeout, "how long one run of a client may take")
	return f
}

// keepFlag adds --keep, which saves in defaultDir when it names no folder.
func keepFlag(command *cobra.Command, defaultDir string) *string {
	dir := command.Flags().String("keep", "", "save the clients' output, logs and requests in `DIR`")
	command.Flags().Lookup("keep").NoOptDefVal = defaultDir
	return dir
}

func (a *app) printKept(dir string) {
	if dir != "" {
		fmt.Fprintf(a.stderr, "Logs and requests are in %s\n", diag.Safe(dir))
	}
}

// options returns what the flags say about sessions.
func (f *clientFlags) options() client.Options {
	return client.Options{NoIsolation: f.noIsolation, Timeout: f.timeout}
}

// selection joins the flags and the configuration. names are the clients that can be run.
func (f *clientFlags) selection(config *project.Config, names []string) (client.Selection, error) {
	if f.timeout <= 0 {
		return nil, usagef("--timeout must be more than zero")
	}
	selection := client.Selection{}
	for name, configured := range config.Clients {
		choice := client.Choice{Pin: configured.Version}
		if configured.Path != "" {
			choice.Path = config.Path(configured.Path)
		}
		selection[name] = choice
	}
	for _, flag := range f.paths {
		name, path, err := parseClientFlag(flag, names)
		if err != nil {
			return nil, err
		}
		selection[name] = client.Choice{Path: path, Pin: selection[name].Pin}
	}
	return selection, nil
}

// sparedClients returns the newcomers that neither --target, --client nor the configuration names.
func sparedClients(config *project.Config, targetNames []string, selection client.Selection) gate.Spared {
	return known.Spared(config, slices.AppendSeq(slices.Clone(targetNames), maps.Keys(selection)))
}

// parseClientFlag splits a value of --client.
func parseClientFlag(flag string, names []string) (name, path string, err error) {
	name, path, _ = strings.Cut(flag, "=")
	if path == "" || !slices.Contains(names, name) {
		return "", "", usagef("--client %s: write NAME=PATH, where NAME is one of %s", flag, strings.Join(names, ", "))
	}
	return name, path, nil
}

// withIsolationHint adds the flag that gets past a refusal to run without isolation.
func withIsolationHint(err error) error {
	if errors.Is(err, sandbox.ErrNoIsolation) {
		return fmt.Errorf("%w\nClients reach for the internet even with a stub model. To allow that, pass --no-isolation", err)
	}
	return err
}
