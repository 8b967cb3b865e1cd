// Package codex models the Codex CLI, which reads Agent Plugins packages and an older layout of its own.
package codex

import (
	"cmp"
	_ "embed"
	"path"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/read/readmarket"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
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
	Name: "codex", Title: "Codex", Evidence: evidence, Config: configWords,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.Command, plugin.HookKind, plugin.MCP},
	Manifests:  []string{legacyManifestPath},
	Skills:     &legacySkills,
	Keys:       &tables,
	Text:       &textDialect,
	Variables:  spellings,
	Loose:      []string{".codex/skills", ".agents/skills"},
	PluginRoot: "plugins",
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
	read.Each(read.RejectingPlugin(plug), readmarket.NameMismatch(p, plug))
	readprompt.Unique(p, plug, func(_ *plugin.Prompt, f *diag.Finding) { f.So("both are listed under one name") }, plugin.Skill)
	locate.Unsupported(p, plug, "agents")
	checkInterface(p, plug)
	plug.Meta = cmp.Or(plug.Namespaces.Get(namespace), plug.Manifest).Get("interface").Pick("displayName", "logo")
	checkLinks(p, plug)
	return plug
}

func readPackage(p *read.Pass, plug *plugin.Plugin) {
	portable.ReadManifest(p, plug, check.RejectsBOM, portable.Version)
	readprompt.Skills(p, plug, packageSkills, locate.Present(locate.Default(p, plug.Dir, "skills")))
	readprompt.RootSkill(p, plug, packageSkills, false)
	readPackageServers(p, plug)
	portable.SwitchedOff(p, plug, legacyServersPath, portable.ServersPath)
	portable.SwitchedOff(p, plug, "commands", "")
	if settings := plug.Manifest.Get("extensions").Get(namespace); settings.Has("hooks") {
		readDeclaredHooks(p, plug, settings.Get("hooks"))
		return
	}
	switchedOff := func(at diag.Span, what string) *diag.Finding {
		return p.Report(rule.Shadowed, at, "the Agent Plugins manifest at the root switches off %s", what).So("nothing in it loads").
			See(read.Opening(plug.Manifest), "the Agent Plugins manifest").
			Help(`name it in the manifest, as extensions["%s"].hooks`, namespace)
	}
	if file := plug.Dir.Find(hooksPath); file != nil {
		locate.MarkUnread(p, plug, hooksPath, switchedOff(file.At(), hooksPath))
	} else if file := plug.Dir.Find(legacyManifestPath); file.IsFile() {
		if legacy, _ := file.Blob.JSON(); legacy.Has("hooks") {
			locate.MarkKeyUnread(p, plug, legacy, "hooks", switchedOff(legacy.KeyAt("hooks"), "hooks in "+legacyManifestPath))
		}
	}
}

func readLegacy(p *read.Pass, plug *plugin.Plugin, site read.Site) {
	fields := plug.EntryFields()
	if file := plug.Dir.First(legacyManifestPath, ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"); file != nil {
		check.Manifest(p, plug, file, check.RejectsBOM)
		fields = plug.Manifest
		if fields != nil {
			if f := check.Required(p, fields, "name", syntax.String); f != nil {
				f.As(diag.Warning).So(`its skills are prefixed "local:"`)
			}
		}
	} else if !fields.Get("strict").False() {
		check.NeedManifest(p, plug, site, legacyManifestPath)
	}
	readprompt.Skills(p, plug, legacySkills, places(p, plug, fields, "skills"))
	readprompt.RootSkill(p, plug, legacySkills, false)
	// An empty list switches the commands off, while for skills it means the default folder.
	if !fields.Get("commands").Equal(syntax.NewArray()) {
		readCommands(p, plug, places(p, plug, fields, "commands"))
	}
	if declared := fields.Get("hooks"); declared != nil {
		readDeclaredHooks(p, plug, declared)
	} else if file := locate.Default(p, plug.Dir, hooksPath); file != nil {
		readHookFile(p, plug, file)
	} else {
		readhook.Stray(p, plug, &hooks, "hooks.json", hooksPath)
	}
	readLegacyServers(p, plug, fields.Get("mcpServers"))
	locate.Replaced(p, plug, "skills", "skills")
	locate.Replaced(p, plug, "commands", "commands")
	locate.Replaced(p, plug, "hooks", hooksPath)
	locate.Replaced(p, plug, "mcpServers", legacyServersPath)
	locate.BesideManifest(p, plug, path.Dir(legacyManifestPath), "skills", "commands", "hooks", "hooks.json", legacyServersPath)
}

// places is locate.Places for a client that passes over a path without "./".
func places(p *read.Pass, plug *plugin.Plugin, fields *syntax.Value, key string) []*tree.Node {
	usable := syntax.NewArray()
	for _, item := range fields.Get(key).List() {
		if item.Kind != syntax.String {
			continue
		}
		if f := locate.DotSlash(p, item); f == nil {
			usable.Append(item)
		} else if path.Clean(item.Text) == key && fields.Get(key) == item {
			f.As(diag.Note).So("the path is ignored, and the default is the same folder")
		} else {
			locate.MarkKeyUnread(p, plug, syntax.NewObject().Set(key, item), key, f.So("the path is ignored"))
		}
	}
	// Many generated manifests name skills/ whether or not there is one, and nothing is lost by it.
	if len(usable.Items) == 0 || len(usable.Items) == 1 && path.Clean(usable.Items[0].Text) == key {
		return locate.Present(locate.Default(p, plug.Dir, key))
	}
	return locate.Paths(p, plug.Dir, usable)
}

// Budget implements target.Budgeter. Codex lists only names, and the limit is how many short ones were seen to fit.
func (Target) Budget(plug *plugin.Plugin) target.Budget {
	budget := target.Budget{Limit: 534, Unit: "skills", Overflow: "the rest are not listed"}
	for _, prompt := range plug.Prompts {
		if prompt.Listed {
			budget.Used++
		}
	}
	return budget
}
