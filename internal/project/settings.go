package project

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/syntax"
)

// Settings is all that the file says of one plugin in one target.
type Settings struct {
	Enabled bool
	Recipe
	Path Path
	// Defaults is metadata for what the plugin's manifest lacks, and Stamp replaces what it has.
	Defaults, Stamp *syntax.Value
	Manifest, Entry *syntax.Value
	// ClientEntries holds the entry for each client of a package, by the client's name.
	ClientEntries *syntax.Value
	UpdateCheck   *UpdateCheck // nil if it is off
	NoBridge      bool
}

// Recipe says which files make up a plugin.
type Recipe struct {
	Source, Overrides Files
	Selection
	MCPServers *syntax.Value
}

// Equal reports whether two recipes give the same files.
func (r Recipe) Equal(other Recipe) bool {
	same := func(a, b Placement) bool { return a.To == b.To && a.From == b.From }
	return slices.EqualFunc(r.Source, other.Source, same) && slices.EqualFunc(r.Overrides, other.Overrides, same) &&
		slices.EqualFunc(r.Include, other.Include, Content.equal) && (r.Include == nil) == (other.Include == nil) &&
		slices.EqualFunc(r.Exclude, other.Exclude, Content.equal) && r.MCPServers.Equal(other.MCPServers)
}

// Excludes reports whether a path in a plugin is left out by name.
func (s Selection) Excludes(path string) bool {
	return slices.ContainsFunc(s.Exclude, func(c Content) bool { return c.Matches(path) })
}

// Names reports whether include has exactly this path.
func (s Selection) Names(path string) bool {
	return slices.ContainsFunc(s.Include, func(c Content) bool { return Path(c.Text).Clean() == path })
}

// Ships reports whether a path in a plugin is included and not excluded.
func (s Selection) Ships(path string) bool {
	return !s.Excludes(path) && (s.Include == nil || slices.ContainsFunc(s.Include, func(c Content) bool { return c.Matches(path) }))
}

// ShipsKind reports whether any of a kind may ship. path is where the kind usually lies.
func (s Selection) ShipsKind(path string) bool {
	inside := func(c Content) bool { return Glob(path).Matches(Path(c.Text).Clean()) }
	return s.Ships(path) || !s.Excludes(path) && slices.ContainsFunc(s.Include, inside)
}

func (s *Selection) narrow(by Selection) {
	s.Exclude = slices.Concat(s.Exclude, by.Exclude)
	if by.Include != nil {
		s.Include = by.Include
	}
}

// AllPlugins returns every mention of a plugin: those for all targets, then each target's.
func (b *Build) AllPlugins() Named[Plugin] {
	all := slices.Clone(b.Plugins)
	for _, target := range b.Targets.Named {
		all = append(all, target.Value.Plugins...)
	}
	return all
}

// ListsSources reports whether the file says where plugins are. Then only those that it names are built.
func (b *Build) ListsSources() bool {
	lists := func(plugins Named[Plugin]) bool {
		return slices.ContainsFunc(plugins, func(p Item[Plugin]) bool { return p.Value.Source != nil })
	}
	return lists(b.Plugins) || slices.ContainsFunc(b.Targets.Named, func(t Item[Target]) bool { return lists(t.Value.Plugins) })
}

// Target returns a target's settings, which may be empty.
func (b *Build) Target(name string) Target {
	target, _ := b.Targets.Get(name)
	return target
}

// Builds reports whether a build without flags is for a target.
func (b *Build) Builds(name string) bool {
	_, named := b.Targets.Get(name)
	return named || b.AllTargets || b.Targets.Named == nil
}

// Repository returns the git URL that a target is published at, or "".
func (b *Build) Repository(target string) string {
	return cmp.Or(b.Target(target).Repository, b.Metadata.Repository)
}

// Settings merges the levels of the file: the top, the target, the plugin, and the plugin within the target.
func (b *Build) Settings(targetName, pluginName string) Settings {
	target := b.Target(targetName)
	s := Settings{Defaults: b.Metadata.Raw, Entry: target.Entry}
	s.NoBridge = !*cmp.Or(target.Hooks.Bridge, b.Hooks.Bridge, new(true))
	s.narrow(b.Selection)
	s.narrow(target.Selection)
	if version := cmp.Or(target.Version, b.Version); version != "" {
		s.Stamp = syntax.NewObject().SetString("version", version)
	}
	for _, client := range target.Clients {
		s.ClientEntries = s.ClientEntries.Clone().Set(client.Name, client.Value.Entry)
	}
	var enabled, wantsCheck *bool
	for _, plugins := range [...]Named[Plugin]{b.Plugins, target.Plugins} {
		if p, ok := plugins.Get(pluginName); ok {
			s.add(p)
			enabled = cmp.Or(p.Enabled, enabled, new(true))
			wantsCheck = cmp.Or(p.UpdateCheck, wantsCheck)
		}
	}
	s.Enabled = *cmp.Or(enabled, new(!b.ListsSources()))
	s.UpdateCheck = b.updateCheck(target, wantsCheck)
	return s
}

// updateCheck returns a plugin's update check in a target, or nil if it is off. The plugin's own switch, if it has one, decides.
func (b *Build) updateCheck(target Target, ofPlugin *bool) *UpdateCheck {
	check := *cmp.Or(target.UpdateCheck, b.UpdateCheck, &UpdateCheck{Off: true})
	if ofPlugin != nil {
		check.Off = !*ofPlugin
	}
	if check.Off {
		return nil
	}
	if b.UpdateCheck != nil {
		check.Repository = cmp.Or(check.Repository, b.UpdateCheck.Repository)
	}
	return &check
}

func (s *Settings) add(p Plugin) {
	if p.Source != nil {
		s.Source = p.Source
	}
	s.narrow(p.Selection)
	s.Overrides, s.Path = slices.Concat(s.Overrides, p.Overrides), cmp.Or(p.Path, s.Path)
	s.Stamp = syntax.Merge(syntax.Merge(s.Stamp, p.Metadata.Raw), p.Raw.Pick("version", "displayName", "description").OrNil())
	s.MCPServers = syntax.Merge(s.MCPServers, p.MCPServers)
	s.Manifest = syntax.Merge(s.Manifest, p.Manifest)
	s.Entry = syntax.Merge(s.Entry, p.Entry)
	for _, client := range p.Clients {
		s.ClientEntries = syntax.Merge(s.ClientEntries, syntax.NewObject().Set(client.Name, client.Value.Entry))
	}
}
