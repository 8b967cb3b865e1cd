package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// Names returns the targets whose clients can be given a working copy.
func Names() (names []string) {
	for _, t := range all.Targets() {
		if _, ok := t.(target.Installer); ok {
			names = append(names, t.Info().Name)
		}
	}
	return names
}

// Find returns the program of one of Names: the given one, or if that is empty, the one on PATH.
func Find(name, given string) (string, error) {
	return client.Find(all.Named(name).(target.Installer).Driver().Info(), given)
}

// A userClient is the user's own client, run in the user's own environment.
type userClient struct {
	target.PluginCommands
	*Options
	name, program string
	root          string // its part of the store
}

func (o *Options) client(name, program string) *userClient {
	commands := all.Named(name).(target.Installer).PluginCommands()
	return &userClient{PluginCommands: commands, Options: o, name: name, program: program, root: o.Store.rootOf(name)}
}

func (c *userClient) say(format string, args ...any) {
	c.Print(c.name + ": " + diag.Safe(fmt.Sprintf(format, args...)))
}

// line spells a command as the user would type it.
func (c *userClient) line(args []string) string {
	words := append(slices.Clone(c.Env), c.name)
	for _, arg := range args {
		words = append(words, syntax.QuoteShell(arg))
	}
	return strings.Join(words, " ")
}

// run prints a command, and runs it unless this is a dry run.
func (c *userClient) run(ctx context.Context, command []string, operands ...string) (sandbox.Result, error) {
	args := slices.Concat(command, operands)
	c.Print("$ " + diag.Safe(c.line(args)))
	if c.DryRun {
		return sandbox.Result{}, nil
	}
	// It runs in the store, so that no project's own settings count, or change.
	out, err := execute(ctx, c.Store.Dir, c.program, args, c.Env)
	if err == nil && out.ExitCode != 0 {
		err = errors.New(client.Explain(out))
	}
	if err != nil {
		return out, fmt.Errorf("%s: %w", c.line(args), err)
	}
	return out, nil
}

// remove takes a plugin out of the client.
func (c *userClient) remove(ctx context.Context, id string, flags ...string) error {
	if c.Settings == nil {
		_, err := c.run(ctx, slices.Concat(c.Remove, flags), id)
		return err
	}
	c.say("%s %s taken out of its settings", id, c.is())
	if c.DryRun {
		return nil
	}
	edited, err := c.Settings.Without(id)
	for file, text := range edited {
		err = errors.Join(err, rewriteSettings(file, text))
	}
	return err
}

// rewriteSettings keeps a file's mode, and any link to it: people often link their settings into a repository.
func rewriteSettings(name string, text []byte) error {
	file, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if err := atomicfile.Edit(file, text, info.Mode()); err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	return nil
}

// operand returns what Add is given for a plugin of the working copy.
func (c *userClient) operand(p Plugin) string {
	if c.Marketplaces == nil {
		return p.Dir
	}
	return p.Name + "@" + c.Store.Marketplace
}

// owns reports whether a plugin in the client is from this working copy.
func (c *userClient) owns(p target.Present) bool {
	if c.Marketplaces != nil {
		return strings.HasSuffix(p.ID, "@"+c.Store.Marketplace)
	}
	return p.Source == c.root || strings.HasPrefix(p.Source, c.root+string(filepath.Separator))
}

// present asks the client what it has. A dry run starts no client, and goes by the record.
func (c *userClient) present(ctx context.Context, known *clientRecord) ([]target.Present, error) {
	if c.DryRun {
		return c.recorded(known), nil
	}
	if c.Settings != nil {
		return c.Settings.List()
	}
	out, err := c.run(ctx, c.List)
	if err != nil {
		return nil, err
	}
	present, err := c.Parse(out.Stdout, out.Stderr)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read its answer: %w", c.line(c.List), err)
	}
	return present, nil
}

// recorded returns the plugins that the client has if it still has all that it was given.
func (c *userClient) recorded(known *clientRecord) (present []target.Present) {
	for _, name := range slices.Sorted(maps.Keys(known.Plugins)) {
		p := target.Present{Name: name, ID: name, Source: c.root}
		if c.Marketplaces != nil {
			p.ID = c.operand(Plugin{Name: name})
		}
		present = append(present, p)
	}
	return present
}

// hasMarketplace asks the client whether it has the working copy's marketplace.
func (c *userClient) hasMarketplace(ctx context.Context, known *clientRecord) (bool, error) {
	if c.DryRun {
		return len(known.Plugins) > 0, nil
	}
	out, err := c.run(ctx, c.Marketplaces.List)
	return bytes.Contains(out.Stdout, []byte(c.Store.Marketplace)), err
}

// removeOwn takes out the plugins of the working copy, except those to keep.
func (c *userClient) removeOwn(ctx context.Context, present []target.Present, known *clientRecord, keep []Plugin) error {
	isKept := func(name string) bool {
		return slices.ContainsFunc(keep, func(p Plugin) bool { return p.Name == name })
	}
	for _, p := range present {
		if !c.owns(p) || isKept(p.Name) {
			continue
		}
		if err := c.remove(ctx, p.ID); err != nil {
			return err
		}
		delete(known.Plugins, p.Name)
	}
	for _, p := range c.recorded(known) {
		if isKept(p.Name) {
			continue
		}
		// A client stops listing a plugin that has left its marketplace, and may still have it. If it has not, this fails harmlessly.
		if c.Marketplaces != nil {
			_, _ = c.run(ctx, c.Remove, p.ID)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		delete(known.Plugins, p.Name)
	}
	return nil
}
