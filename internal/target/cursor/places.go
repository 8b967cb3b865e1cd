package cursor

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

var promptKinds = [...]plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.Rule}

func isPattern(item *syntax.Value) bool { return strings.ContainsAny(item.Str(), "*?{[") }

// matching returns what a pattern matches. A skill's file stands for its folder.
func matching(dir *tree.Node, pattern string) []*tree.Node {
	var found []*tree.Node
	dir.Walk(func(n *tree.Node) bool {
		matches, _ := doublestar.Match(path.Clean(pattern), dir.Rel(n)) // a bad pattern matches nothing
		if matches {
			found = append(found, skillFolder(n))
		}
		return !matches
	})
	return found
}

func skillFolder(n *tree.Node) *tree.Node {
	if n.Name == read.SkillFile {
		return n.Parent
	}
	return n
}

// places returns where a kind is. A manifest key replaces the default folder, and may hold patterns.
func places(p *read.Pass, plug *plugin.Plugin, fields *syntax.Value, key string) []*tree.Node {
	if !fields.Get(key).Is(syntax.String, syntax.Array) {
		return locate.Present(locate.Default(p, plug.Dir, key))
	}
	var found []*tree.Node
	for _, item := range fields.Get(key).List() {
		if isPattern(item) {
			found = append(found, matching(plug.Dir, item.Text)...)
		} else {
			found = append(found, locate.Paths(p, plug.Dir, item)...)
		}
	}
	return found
}

// checkPatterns reports the patterns among a manifest's paths. The schema promises them, and the SDK's loader does not expand them.
func checkPatterns(p *read.Pass, plug *plugin.Plugin, fields *syntax.Value, kind plugin.Kind) {
	for _, item := range fields.Get(string(kind) + "s").List() {
		if !isPattern(item) {
			continue
		}
		found := matching(plug.Dir, item.Text)
		if found == nil {
			p.Report(rule.PathMissing, item.Span, "nothing matches %s", read.Shown(item)).So("nothing is loaded from it")
			continue
		}
		const effect = "Cursor's schema allows it, but the loader in its SDK finds nothing there"
		f := p.Report(rule.FileNotRead, item.Span, "the path %s is a pattern", read.Shown(item)).As(diag.Warning).So(effect).
			Help("name the folder or each file, as plugfest build does")
		for _, prompt := range plug.Prompts {
			holdsIt := func(place *tree.Node) bool { return prompt.File != nil && place.Holds(prompt.File.Path) }
			if prompt.Kind == kind && slices.ContainsFunc(found, holdsIt) {
				read.Degrade(&prompt.Component, f, effect)
			}
		}
	}
}

// spellOutPatterns replaces each pattern under a manifest's key with the paths that it matches.
func spellOutPatterns(dir *tree.Node, manifest *syntax.Value, key string) {
	items := manifest.Get(key).List()
	if !slices.ContainsFunc(items, isPattern) {
		return
	}
	var paths []string
	for _, item := range items {
		if !isPattern(item) {
			paths = append(paths, item.Str())
			continue
		}
		for _, n := range matching(dir, item.Text) {
			paths = append(paths, "./"+dir.Rel(n))
		}
	}
	manifest.Set(key, syntax.NewStrings(paths...))
}
