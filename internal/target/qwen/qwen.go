// Package qwen models Qwen Code, whose plugins are called extensions.
package qwen

import (
	_ "embed"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	manifestPath = "qwen-extension.json"
	hooksPath    = "hooks/hooks.json"
	contextPath  = "QWEN.md"

	home extension.Home = ".qwen"
)

// Target is Qwen Code.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "qwen", Title: "Qwen Code", Evidence: evidence, Newcomer: true,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.Rule, plugin.HookKind, plugin.MCP},
	Manifests:  []string{manifestPath},
	Skills:     &skills,
	Keys:       &tables,
	Text:       &textDialect,
	Variables:  spellings,
	Loose:      []string{".qwen/skills", ".agents/skills"},
	PluginName: extensionName,
}

func extensionName(name string) string {
	if read.MadeOf(name, "-_.") && name[0] != '.' {
		return name
	}
	return write.Slug(name)
}

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target.
func (Target) Owns(dir *tree.Node) bool { return dir.Child(manifestPath) != nil }

// Read implements target.Target.
func (Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	r := &reader{Pass: p, plug: p.NewPlugin(site)}
	if manifest, isPackage := portable.RootManifest(site.Dir); isPackage && manifest != nil {
		r.readPackage()
	} else {
		r.readManifest(site)
		r.readExtension()
	}
	fitListing(p, r.plug)
	return r.plug
}

// A reader reads one extension.
type reader struct {
	*read.Pass
	plug *plugin.Plugin
	// fromClaude says that an install converts it from a Claude Code plugin.
	fromClaude bool
}

func (r *reader) readManifest(site read.Site) {
	file := site.Dir.Child(manifestPath)
	if file == nil && r.readConverted() {
		return
	}
	if file == nil {
		check.NeedManifest(r.Pass, r.plug, site, manifestPath)
		return
	}
	check.Manifest(r.Pass, r.plug, file, check.RejectsBOM)
	if r.plug.Manifest != nil {
		r.checkName()
		r.checkSettings()
		extension.CheckFixedPlaces(r.Pass, r.plug, "skills", "agents")
		check.Misspelt(r.Pass, r.plug.Manifest, tables.Manifest.Names()...)
	}
}

func (r *reader) checkName() {
	manifest, reject := r.plug.Manifest, read.RejectingPlugin(r.plug)
	if !read.Each(reject, check.Required(r.Pass, manifest, "name", syntax.String)) && !read.MadeOf(r.plug.Name, "-_.") {
		reject(check.BadName(r.Pass, manifest.Get("name"), "letters, digits, hyphens, underscores and dots"))
	}
}

func (r *reader) checkSettings() {
	settings := r.plug.Manifest.Get("settings")
	if settings.Is(syntax.Missing, syntax.Null) {
		return
	}
	reject := read.RejectingPlugin(r.plug)
	read.Each(reject, check.Type(r.Pass, r.plug.Manifest, "settings", syntax.Array))
	for _, setting := range settings.Items {
		name := setting.Get("envVar")
		if name != nil && (!read.MadeOf(name.Str(), "_") || name.Text[0] <= '9') {
			reject(check.BadName(r.Pass, name, "letters, digits and underscores, with no digit first"))
		}
	}
}

func (r *reader) readExtension() {
	dialect := skills
	if r.replacesRoot() {
		dialect.Variables = []string{rootName}
	}
	readprompt.Skills(r.Pass, r.plug, dialect, r.places("skills"))
	readprompt.RootSkill(r.Pass, r.plug, dialect, false)
	readprompt.Unique(r.Pass, r.plug, readprompt.FirstWins, plugin.Skill)
	r.readCommands()
	r.readAgents()
	extension.ReadContext(r.Pass, r.plug, contextPath)
	r.readRules()
	r.readHooks()
	r.readServers()
}

// places returns where skills or agents are. Only a conversion goes by the manifest.
func (r *reader) places(folder string) []*tree.Node {
	if r.fromClaude {
		return locate.Places(r.Pass, r.plug.Dir, r.plug.Manifest, folder)
	}
	return locate.Present(locate.Default(r.Pass, r.plug.Dir, folder))
}

// isOwn reports whether the folder was written for Qwen Code alone, so that what it passes over is a mistake.
func (r *reader) isOwn() bool {
	return r.plug.ManifestFile != nil && r.plug.ManifestFile.Name == manifestPath && !locate.SharesFolder(r.plug)
}
