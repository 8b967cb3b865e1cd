package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

// smallestBundle is the fewest plugins that repay installing a bundle and removing it.
const smallestBundle = 3

// A batch is plugins that follow one another in their marketplace. Batches keep
// that order, since it decides which of two plugins keeps a server that both have.
type batch struct {
	plugins []string
	bundle  string // the name of the empty plugin that depends on them; "" if each needs its own command
}

// installInBundles installs a marketplace's batches in turn.
func installInBundles(ctx context.Context, s *client.Session, market client.Marketplace) error {
	batches := intoBatches(market)
	if !slices.ContainsFunc(batches, func(b batch) bool { return b.bundle != "" }) {
		return s.InstallFrom(ctx, market, commands())
	}
	if err := s.AddMarketplace(ctx, &market, commands()); err != nil || !market.Added {
		return err
	}
	// The name is one that no author's marketplace has, and that no earlier bundles had.
	bundles := filepath.Join(s.Box.Root, filepath.Base(s.Box.Root)+"-"+filepath.Base(market.Dir))
	if err := writeBundles(bundles, market.Name, batches); err != nil {
		return err
	}
	for _, b := range batches {
		if err := b.install(ctx, s, market, bundles); err != nil {
			return err
		}
	}
	// This takes the bundles away and leaves their dependencies. It fails if Claude Code never took their marketplace.
	_, err := s.Exec(ctx, "plugin", "marketplace", "remove", filepath.Base(bundles))
	return err
}

// install falls back on the command for each plugin, since one that Claude Code refuses fails its whole bundle.
func (b batch) install(ctx context.Context, s *client.Session, market client.Marketplace, bundles string) error {
	if b.bundle != "" {
		out, err := s.Exec(ctx, "plugin", "install", "--json", "--marketplace", bundles, "--", b.bundle)
		if err != nil || out.ExitCode == 0 {
			return err
		}
	}
	market.Plugins = b.plugins
	return s.InstallFrom(ctx, market, commands())
}

func intoBatches(market client.Marketplace) []batch {
	listing := client.ReadStrictJSON(filepath.Join(market.Dir, marketplaceFile))
	var batches []batch
	open := false // the last batch can take another plugin
	for _, name := range market.Plugins {
		fits := fitsBundle(market.Dir, listing, name)
		if !fits || !open {
			batches = append(batches, batch{})
		}
		last := &batches[len(batches)-1]
		last.plugins = append(last.plugins, name)
		open = fits
		if len(last.plugins) == smallestBundle {
			last.bundle = fmt.Sprint("bundle-", len(batches))
		}
	}
	return batches
}

// fitsBundle reports whether a plugin fares as a dependency just as it does when the user names it.
// A dependency is always enabled, and so are its own. A fault that is plain to see would only fail the bundle.
func fitsBundle(root string, listing *syntax.Value, name string) bool {
	isSpecial := func(v *syntax.Value) bool { return v.Has("defaultEnabled") || v.Has("dependencies") }
	isOther := func(entry *syntax.Value) bool { return entry.Get("name").Str() != name }
	entries := slices.DeleteFunc(slices.Clone(listing.Get("plugins").List()), isOther)
	if len(entries) != 1 || isSpecial(entries[0]) || listing.Get("metadata").Has("pluginRoot") {
		return false
	}
	source := entries[0].Get("source").Str()
	dir := filepath.Join(root, filepath.FromSlash(source))
	if !strings.HasPrefix(source, "./") || !filepath.IsLocal(source) || !exists(dir) {
		return false
	}
	if !exists(dir, manifestFile) {
		return true
	}
	manifest := client.ReadStrictJSON(filepath.Join(dir, manifestFile))
	return manifest.Get("name").Str() == name && !isSpecial(manifest)
}

// writeBundles makes the marketplace of the bundles, which has the name of its folder.
func writeBundles(dir, market string, batches []batch) error {
	entries := syntax.NewArray()
	for _, b := range batches {
		if b.bundle == "" {
			continue
		}
		dependencies := syntax.NewArray()
		for _, name := range b.plugins {
			dependencies.Append(syntax.NewObject().SetString("name", name).SetString("marketplace", market))
		}
		entries.Append(syntax.NewObject().SetString("name", b.bundle).SetString("source", "./").Set("dependencies", dependencies))
	}
	listing := syntax.NewObject().
		SetString("name", filepath.Base(dir)).
		Set("owner", syntax.NewObject().SetString("name", "plugfest")).
		Set("allowCrossMarketplaceDependenciesOn", syntax.NewStrings(market)).
		Set("plugins", entries)
	file := filepath.Join(dir, marketplaceFile)
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(listing.JSON()), 0o600)
}
