// Package antigravity models Antigravity. It follows the vendor's docs, and was never held against the program.
package antigravity

import (
	_ "embed"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	manifestPath = "plugin.json"
	hiddenPath   = ".antigravity-plugin/plugin.json"
	hooksPath    = "hooks.json"
	serversPath  = "mcp_config.json"
	urlKey       = "serverUrl"
	schemaID     = "https://antigravity.google/schemas/v1/plugin.json"
)

// Target is Antigravity.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "antigravity", Title: "Antigravity", Evidence: evidence, Config: configWords,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.Agent, plugin.Rule, plugin.HookKind, plugin.MCP},
	Manifests:  []string{hiddenPath, manifestPath},
	Skills:     &skills,
	Keys:       &tables,
	Text:       &textDialect,
	Variables:  spellings,
	PluginName: write.Slug,
}

var metadataKeys = []string{"displayName", "description", "version", "author", "homepage", "repository", "license", "keywords"}

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target. Other clients use a root plugin.json too, so it takes a further sign.
func (Target) Owns(dir *tree.Node) bool {
	manifest, isPackage := portable.RootManifest(dir)
	marked := strings.Contains(manifest.Get("$schema").Str(), "antigravity") || manifest.Has("suggestedPrompts")
	besideServers := dir.Child(manifestPath) != nil && !isPackage && dir.Child(serversPath) != nil
	return dir.Find(hiddenPath) != nil || marked || besideServers
}

// Read implements target.Target.
func (Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	plug := p.NewPlugin(site)
	if file := site.Dir.First(hiddenPath, manifestPath); file != nil {
		check.Manifest(p, plug, file, check.RejectsBOM)
		checkManifest(p, plug)
	} else {
		check.NeedManifest(p, plug, site, manifestPath)
	}
	places := locate.Present(locate.Default(p, plug.Dir, "skills"))
	places = append(places, locate.Paths(p, plug.Dir, plug.Manifest.Get("skills"))...)
	readprompt.Skills(p, plug, skills, places)
	readprompt.RootSkill(p, plug, skills, false)
	readAgents(p, plug)
	readRules(p, plug)
	readHooks(p, plug)
	readServers(p, plug)
	return plug
}

func checkManifest(p *read.Pass, plug *plugin.Plugin) {
	const maxPrompts = 3
	manifest, reject := plug.Manifest, read.RejectingPlugin(plug)
	if manifest == nil {
		return
	}
	if !read.Each(reject, check.Required(p, manifest, "name", syntax.String)) && !read.Kebab(plug.Name, "") {
		reject(check.BadName(p, manifest.Get("name"), "lower-case letters and digits, with single hyphens between"))
	}
	for _, key := range [...]string{"displayName", "description", "version", "logo", "homepage", "repository", "license"} {
		read.Each(reject, check.Type(p, manifest, key, syntax.String))
	}
	read.Each(reject, check.Type(p, manifest, "author", syntax.String, syntax.Object), check.Strings(p, manifest, "keywords", syntax.Array),
		check.Strings(p, manifest, "suggestedPrompts", syntax.Array), check.Type(p, manifest, "disabled", syntax.Bool))
	read.Each(read.Ignoring, check.Closed(p, manifest, tables.Manifest.Names()...)...)
	if prompts := manifest.Get("suggestedPrompts"); len(prompts.List()) > maxPrompts {
		read.Ignoring(p.Report(rule.FieldValue, manifest.KeyAt("suggestedPrompts"), "there are more than %d suggestedPrompts", maxPrompts))
	}
	if disabled := manifest.Get("disabled"); disabled.True() {
		read.RejectPlugin(plug, p.Report(rule.PluginDisabled, disabled.Span, "disabled is true")).As(diag.Warning)
	}
}

// CheckForCatalogue implements target.Publisher.
func (Target) CheckForCatalogue(p *read.Pass, plug *plugin.Plugin) {
	check.ForCatalogue(p, plug, "displayName", "description", "version", "logo", "author")
}
