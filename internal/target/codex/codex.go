// Package codex models the Codex CLI, which reads Agent Plugins packages and an older layout of its own.
package codex

import (
	_ "embed" // for facts.yaml
	"path"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	legacyManifestPath = ".codex-plugin/plugin.json"
	legacyServersPath  = ".mcp.json"
	hooksPath          = "hooks/hooks.json"
	namespace          = "com.openai"
)

// Target is the Codex CLI.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "codex", Title: "Codex", Measured: "0.177.3", Evidence: evidence,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.Command, plugin.HookKind, plugin.MCP},
	Manifests:  []string{legacyManifestPath},
	Skills:     &legacySkills,
	Loose:      []string{".codex/skills", ".agents/skills"},
	PluginRoot: "plugins",
	HasFormats: true,
	PluginName: write.DottedSlug,
}

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target.
func (Target) Owns(dir *tree.Node) bool {
	manifest, isPackage := portable.RootManifest(dir)
	return dir.FindFold(legacyManifestPath) != nil || isPackage && manifest.Get("extensions").Has(namespace)
}

// Read implements target.Target.
func (Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	plug := p.NewPlugin(site)
	if portable.IsPackage(site.Dir) {
		readPackage(p, plug)
	} else {
		readLegacy(p, plug, site)
	}
	read.Each(read.Rejecting(plug), p.NameMismatch(plug))
	p.Unique(plug, func(_ *plugin.Prompt, f *diag.Finding) { f.So("both are listed under one name") }, plugin.Skill)
	dropLinked(p, plug)
	return plug
}

func readPackage(p *read.Pass, plug *plugin.Plugin) {
	portable.ReadManifest(p, plug, read.RejectsBOM, portable.Version)
	p.Skills(plug, packageSkills, read.Present(p.Default(plug.Dir, "skills")))
	p.RootSkill(plug, packageSkills, false)
	portable.ReadServers(p, plug, &packageServers)
	portable.SwitchedOff(p, plug, [2]string{legacyServersPath, portable.ServersPath}, [2]string{"commands", ""})
	if settings := plug.Manifest.Get("extensions").Get(namespace); settings.Has("hooks") {
		readDeclaredHooks(p, plug, settings.Get("hooks"))
	} else if file := plug.Dir.Find(hooksPath); file != nil {
		p.Report(rule.Shadowed, file.At(), "the Agent Plugins manifest at the root switches off %s", hooksPath).So("nothing in it loads").
			Help(`name it in the manifest, as extensions["%s"].hooks`, namespace)
	}
}

func readLegacy(p *read.Pass, plug *plugin.Plugin, site read.Site) {
	fields := plug.EntryFields()
	if file := plug.Dir.First(legacyManifestPath, ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"); file != nil {
		p.Manifest(plug, file, read.RejectsBOM)
		if fields = plug.Manifest; fields != nil {
			read.Each(func(f *diag.Finding) { f.As(diag.Warning).So(`its skills are prefixed "local:"`) }, p.Required(fields, "name", syntax.String))
		}
	} else if !fields.Get("strict").False() {
		p.NeedManifest(plug, site, legacyManifestPath)
	}
	p.Skills(plug, legacySkills, places(p, plug, fields, "skills"))
	p.RootSkill(plug, legacySkills, false)
	readCommands(p, plug, places(p, plug, fields, "commands"))
	if declared := fields.Get("hooks"); declared != nil {
		readDeclaredHooks(p, plug, declared)
	} else if file := p.Default(plug.Dir, hooksPath); file != nil {
		readHookFile(p, plug, file)
	} else {
		p.Stray(plug, &hooks, "hooks.json", hooksPath)
	}
	readLegacyServers(p, plug, fields.Get("mcpServers"))
}

// places is read.Places for a client that passes over a path without "./".
func places(p *read.Pass, plug *plugin.Plugin, fields *syntax.Value, key string) []*tree.Node {
	usable := syntax.NewArray()
	for _, item := range fields.Get(key).List() {
		if item.Kind == syntax.String && !read.Each(func(f *diag.Finding) { f.So("the path is ignored") }, p.DotSlash(item)) {
			usable.Append(item)
		}
	}
	// Many generated manifests name skills/ whether or not there is one, and nothing is lost by it.
	if len(usable.Items) == 0 || len(usable.Items) == 1 && path.Clean(usable.Items[0].Text) == key {
		return read.Present(p.Default(plug.Dir, key))
	}
	return p.Paths(plug.Dir, usable)
}

// dropLinked drops what lies behind a symbolic link, which an install leaves out.
func dropLinked(p *read.Pass, plug *plugin.Plugin) {
	drop := func(c *plugin.Component, file *tree.Node) {
		if link := file.LinkBelow(plug.Dir); link != nil {
			read.Break(c, p.LinkLost(plug, link), "an install leaves links out, so what is behind it is dropped")
		}
	}
	for _, prompt := range plug.Prompts {
		drop(&prompt.Component, prompt.File)
	}
	for _, hook := range plug.Hooks {
		drop(&hook.Component, plug.Dir.Find(hooksPath))
	}
	for _, server := range plug.Servers {
		drop(&server.Component, plug.Dir.First(legacyServersPath, portable.ServersPath))
	}
}

// Budget implements target.Budgeter. Codex lists names only, and 534 short ones fitted.
func (Target) Budget(plug *plugin.Plugin) target.Budget {
	budget := target.Budget{Limit: 534, Unit: "skills", Overflow: "the rest are not listed"}
	for _, prompt := range plug.Prompts {
		if prompt.Listed {
			budget.Used++
		}
	}
	return budget
}
