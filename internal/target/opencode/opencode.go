// Package opencode models OpenCode, whose plugins are npm packages with a module that registers everything.
package opencode

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/opencode/js"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// Target is OpenCode.
type Target struct{}

//go:embed facts.yaml
var evidence string

var module = &js.Module

var info = target.Info{
	Name: "opencode", Title: "OpenCode", Evidence: evidence, Newcomer: true,
	Kinds:        []plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.Rule, plugin.HookKind, plugin.MCP},
	Skills:       &skills,
	Keys:         &tables,
	Text:         &textDialect,
	Variables:    jsmodule.Spellings,
	Loose:        []string{".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills"},
	LoosePrompts: []string{".opencode/skill", ".opencode/agent", ".opencode/command"},
	SharedNames:  true,
	PluginName:   jsmodule.PackageName,

	NamesakeAgents: "the later one gets its plugin's name as a prefix, and a text that names it reaches the other",
}

var (
	hooks   = jsmodule.HookDialect(hookProtocol, tools)
	servers = jsmodule.ServerDialect(nil)
)

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target. Any npm package has a main module, so this takes one that speaks of OpenCode.
func (Target) Owns(dir *tree.Node) bool {
	manifest := jsmodule.Manifest(dir)
	entry := entryOf(manifest)
	if entry == nil {
		return false
	}
	for _, key := range [...]string{"dependencies", "devDependencies", "peerDependencies"} {
		if manifest.Get(key).Has("@opencode-ai/plugin") {
			return true
		}
	}
	return isOurEntry(entry) || strings.Contains(entry.Text, ".opencode/") ||
		manifest.Get("engines").Has("opencode") || slices.Contains(manifest.Get("keywords").Strings(), "opencode-plugin")
}

// entryOf returns the path of the module that OpenCode loads from a package, or nil.
func entryOf(manifest *syntax.Value) *syntax.Value {
	exported := manifest.Get("exports").Get(js.ServerExport)
	for _, entry := range [...]*syntax.Value{exported, exported.Get("import"), exported.Get("default"), manifest.Get("main")} {
		if strings.TrimSpace(entry.Str()) != "" {
			return entry
		}
	}
	return nil
}

// Read implements target.Target.
func (Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	plug := p.NewPlugin(site)
	if site.Bare {
		readSkills(p, plug, nil)
		return plug
	}
	data := module.Read(p, plug, readManifest(p, plug, site), &hooks, &servers)
	// Without a module that is known, these are the skills that a build would register.
	if data != nil || plug.Modules == nil {
		readSkills(p, plug, data)
	}
	readAgentEntries(p, plug, data)
	readCommandEntries(p, plug, data)
	return plug
}

// readManifest reads package.json, and returns the module that it names.
func readManifest(p *read.Pass, plug *plugin.Plugin, site read.Site) []*tree.Node {
	file := site.Dir.Child(jsmodule.ManifestPath)
	if file == nil {
		check.NeedManifest(p, plug, site, jsmodule.ManifestPath)
		return nil
	}
	check.Manifest(p, plug, file, check.RejectsBOM)
	if plug.Manifest == nil {
		return nil
	}
	plug.Name = jsmodule.PackageName(plug.Name)
	entry := entryOf(plug.Manifest)
	if entry == nil {
		f := p.Report(rule.FieldMissing, read.Opening(plug.Manifest), "the package names no module")
		read.RejectPlugin(plug, f.Help(`give one under "main", or let plugfest build write one`))
		return nil
	}
	if ignored := plug.Dir.FindIgnored(strings.TrimPrefix(entry.Text, "./")); ignored != nil {
		return []*tree.Node{ignored} // a package from npm has what git ignores
	}
	found, f := locate.Path(p, plug.Dir, entry)
	if f != nil && isOurEntry(entry) {
		read.RejectPlugin(plug, f)
	} else if f != nil {
		// A hand-written module is often compiled only when the package is published.
		f.As(diag.Note).So("the package loads only once it is there")
		plug.Modules = append(plug.Modules, file)
	}
	return locate.Present(found)
}

func isOurEntry(entry *syntax.Value) bool { return strings.HasSuffix(entry.Text, module.Entry()) }
