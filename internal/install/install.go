// Package install puts a project's working copy into the user's own clients, with each client's
// own commands, and takes it out again. It is the only code that runs a client outside a sandbox.
package install

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/target"
)

// ErrRefused says that a client was left as it was, for a reason that has been printed.
var ErrRefused = errors.New("refused")

// Options say where and how to install.
type Options struct {
	Store *Store
	// Programs has each client's program, by its target's name.
	Programs map[string]string
	DryRun   bool
	// Force removes another copy of a plugin to make room.
	Force bool
	// Spared are installed in if they can be, but fail nothing.
	Spared gate.Spared
	// Print gets each command before it runs, and each outcome.
	Print func(line string)
}

// A Plugin is one of the working copy, as built for one client.
type Plugin struct{ Name, Dir string }

// Install writes a build that was planned into the store, and brings each client in step with it.
// A client that fails does not keep the others from their turn. If the build fails, no client is run.
func Install(ctx context.Context, result *build.Result, opts Options) error {
	if result.Failed() {
		return ErrRefused
	}
	if !opts.DryRun {
		unlock, err := opts.Store.lock(ctx)
		if err != nil {
			return err
		}
		defer unlock()
	}
	rec, err := opts.Store.load()
	if err != nil {
		return err
	}
	// The store holds nothing of the user's, so whatever a plugin's own code has changed there may go.
	applied, err := result.Apply(ctx, output.Options{Force: true, DryRun: opts.DryRun}, false)
	if err != nil {
		return err
	}
	if result.Failed() {
		return ErrRefused
	}
	var outcomes []outcome
	for _, name := range Names() {
		if opts.Programs[name] == "" || ctx.Err() != nil {
			continue
		}
		run := &installation{userClient: opts.client(name, opts.Programs[name]), record: rec, plugins: builtFor(result, name)}
		run.rebuilt = slices.ContainsFunc(applied.Changes, func(change output.Change) bool { return change.Target == name })
		outcomes = append(outcomes, outcome{run.userClient, run.install(ctx)})
	}
	return cmp.Or(opts.verdict(outcomes), ctx.Err())
}

// An outcome is how the install ended in one client.
type outcome struct {
	client *userClient
	err    error
}

// verdict joins the failures that count. It only prints those of spared clients, unless there is no other outcome to go by.
func (o *Options) verdict(outcomes []outcome) error {
	maySpare := slices.ContainsFunc(outcomes, func(done outcome) bool { return done.err == nil || !o.Spared.Has(done.client.name) })
	var failures, refusal error
	for _, done := range outcomes {
		refused := errors.Is(done.err, ErrRefused)
		switch {
		case done.err == nil:
		case maySpare && o.Spared.Has(done.client.name):
			if !refused {
				done.client.say("%v", done.err)
			}
			done.client.say("it is a newer target, so that fails the command only with --target %s", done.client.name)
		case refused:
			refusal = ErrRefused
		default:
			failures = errors.Join(failures, done.err)
		}
	}
	return cmp.Or(failures, refusal)
}

func builtFor(result *build.Result, name string) (plugins []Plugin) {
	for _, built := range result.Built() {
		if info := built.Target.Info(); info.Name == name {
			plugins = append(plugins, Plugin{info.PluginName(built.Name), filepath.Join(built.Root, filepath.FromSlash(built.Folder))})
		}
	}
	return plugins
}

// An installation brings one client in step with the working copy.
type installation struct {
	*userClient
	record  *record
	known   *clientRecord // this client's part of the record
	plugins []Plugin
	rebuilt bool // the build changes some of its files
}

func (n *installation) install(ctx context.Context) error {
	earlier := n.record.Clients[n.name]
	if earlier == nil && len(n.plugins) == 0 {
		n.say("no plugin is built for it")
		return nil
	}
	n.known = cmp.Or(earlier, &clientRecord{Plugins: map[string]string{}})
	present, err := n.present(ctx, n.known)
	if err != nil {
		return err
	}
	rivals := n.rivals(present)
	if len(rivals) > 0 && !n.Force {
		for _, rival := range rivals {
			n.say("it has another copy of %s (%s), so nothing was installed; --force replaces that copy",
				rival.Name, cmp.Or(rival.Source, rival.ID))
		}
		return ErrRefused
	}
	n.known.Program, n.record.Clients[n.name] = n.program, n.known
	err = errors.Join(n.change(ctx, present, rivals), n.save())
	if err == nil && earlier == nil && n.Note != "" && !n.DryRun {
		n.say("%s", n.Note)
	}
	return err
}

// rivals returns the other copies of the plugins that the client has. A disabled one from another marketplace is in nobody's way.
func (n *installation) rivals(present []target.Present) []target.Present {
	return slices.DeleteFunc(slices.Clone(present), func(p target.Present) bool {
		sameName := slices.ContainsFunc(n.plugins, func(own Plugin) bool { return own.Name == p.Name })
		return !sameName || n.owns(p) || p.Disabled && n.Marketplaces != nil
	})
}

func (n *installation) change(ctx context.Context, present, rivals []target.Present) error {
	if err := n.removeOwn(ctx, present, n.known, n.plugins); err != nil {
		return err
	}
	if err := n.addMarketplace(ctx, present); err != nil {
		return err
	}
	for _, rival := range rivals {
		if err := n.remove(ctx, rival.ID, n.KeepData...); err != nil {
			return err
		}
		if rival.Source != "" && !slices.Contains(n.known.Replaced, rival.Source) {
			n.known.Replaced = append(n.known.Replaced, rival.Source)
		}
	}
	for _, p := range n.plugins {
		i := slices.IndexFunc(present, func(other target.Present) bool {
			return other.Name == p.Name && n.owns(other) && !other.Disabled
		})
		var installed *target.Present
		if i >= 0 {
			installed = &present[i]
		}
		if err := n.put(ctx, p, installed); err != nil {
			return err
		}
	}
	return nil
}

func (n *installation) addMarketplace(ctx context.Context, present []target.Present) error {
	if n.Marketplaces == nil || slices.ContainsFunc(present, n.owns) {
		return nil
	}
	has, err := n.hasMarketplace(ctx, n.known)
	if err != nil || has {
		return err
	}
	if err := n.save(); err != nil {
		return err
	}
	_, err = n.run(ctx, n.Marketplaces.Add, n.root)
	return err
}

// put gives the client a plugin, or refreshes the one that is installed.
func (n *installation) put(ctx context.Context, p Plugin, installed *target.Present) error {
	digest, changed := "", n.rebuilt
	if !n.DryRun {
		var err error
		if digest, err = digestOf(p.Dir); err != nil {
			return err
		}
		changed = digest != n.known.Plugins[p.Name]
	}
	if installed != nil && !changed {
		n.say("%s is current", p.Name)
		return nil
	}
	// The record goes first, so that uninstall finds what an interrupted run has left.
	n.known.Plugins[p.Name] = ""
	if err := n.save(); err != nil {
		return err
	}
	if installed != nil && n.Refresh == target.RemoveAndAdd {
		if err := n.remove(ctx, installed.ID); err != nil {
			return err
		}
	}
	if installed == nil || n.Refresh != target.ReadsLive {
		if _, err := n.run(ctx, n.Add, n.operand(p)); err != nil {
			return err
		}
	}
	n.known.Plugins[p.Name] = digest
	done := "installed"
	if installed != nil {
		done = "refreshed"
	}
	n.say("%s %s %s", p.Name, n.is(), done)
	return nil
}

func (n *installation) save() error {
	if n.DryRun {
		return nil
	}
	return n.Store.save(n.record)
}

// is returns the verb for an outcome.
func (o *Options) is() string {
	if o.DryRun {
		return "would be"
	}
	return "is"
}
