// Package cursor models Cursor. It follows the vendor's docs and schemas, and was never held against the program.
package cursor

import (
	_ "embed" // for facts.yaml
	"slices"
	"strings"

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
	manifestPath    = ".cursor-plugin/plugin.json"
	marketplacePath = ".cursor-plugin/marketplace.json"
	hooksPath       = "hooks/hooks.json"
	serversPath     = "mcp.json"
)

// Target is Cursor.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "cursor", Title: "Cursor", Evidence: evidence,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.Rule, plugin.HookKind, plugin.MCP},
	Manifests:  []string{manifestPath},
	Skills:     &skills,
	Loose:      []string{".cursor/skills"},
	PluginName: write.DottedSlug,
}

var metadataKeys = []string{"displayName", "description", "version", "author", "homepage", "repository", "license", "logo", "keywords", "category", "tags"}

// manifestKeys returns all that Cursor's closed schema allows.
func manifestKeys() []string {
	return append([]string{"name", "publisher", "minClientVersions", "variables", "skills", "agents", "commands", "rules", "hooks", "mcpServers"}, metadataKeys...)
}

var variables = []string{"CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "workspaceFolder"}

var servers = read.ServerDialect{
	InProject: true,
	Root:      "${CURSOR_PLUGIN_ROOT}",
	Expands: func(_ string, v plugin.Variable) bool {
		return v.Braced && (v.Meaning == plugin.Environment || v.Meaning == plugin.Separator || slices.Contains(variables, v.Name))
	},
	Relative: func(s *plugin.Server) bool { return plugin.Uses(s.Cwd.Str(), plugin.Root) },
}

var packageServers = read.ServerDialect{
	Types: []string{"stdio", "streamable-http", "sse"}, TypeRequired: true, Root: "${PLUGIN_ROOT}", Expands: portable.Expands, Check: portable.CheckServer,
}

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target.
func (Target) Owns(dir *tree.Node) bool { return dir.FindFold(manifestPath) != nil }

// Read implements target.Target.
func (Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	plug := p.NewPlugin(site)
	switch file := site.Dir.Find(manifestPath); {
	case file != nil:
		p.Manifest(plug, file, read.SkipsBOM)
		checkManifest(p, plug)
	case portable.IsPackage(site.Dir):
		portable.ReadManifest(p, plug, read.SkipsBOM, portable.Version)
		p.Skills(plug, skills, read.Present(p.Default(plug.Dir, "skills")))
		portable.ReadServers(p, plug, &packageServers)
		return plug
	case site.Entry == nil:
		p.NeedManifest(plug, site, manifestPath)
	}
	// An entry may hold what a manifest does, and the manifest wins.
	fields := syntax.Merge(plug.EntryFields(), plug.Manifest)
	readPrompts(p, plug, fields)
	readHooks(p, plug, fields.Get("hooks"))
	readServers(p, plug, fields.Get("mcpServers"))
	return plug
}

func validName(name string) bool {
	return read.Made(name, ".-") && name == strings.ToLower(name) && name == strings.Trim(name, ".-")
}

func checkManifest(p *read.Pass, plug *plugin.Plugin) {
	manifest, reject := plug.Manifest, read.Rejecting(plug)
	if manifest == nil {
		return
	}
	if !read.Each(reject, p.Required(manifest, "name", syntax.String)) && !validName(plug.Name) {
		reject(p.BadName(manifest.Get("name"), "lower-case letters and digits, with hyphens or dots between"))
	}
	read.Each(func(f *diag.Finding) { f.As(diag.Warning).So("the marketplace and the plugin disagree") }, p.NameMismatch(plug))
	for _, key := range [...]string{"displayName", "description", "version", "publisher", "homepage", "repository", "license", "logo", "category"} {
		read.Each(againstSchema, p.Type(manifest, key, syntax.String))
	}
	read.Each(againstSchema, p.Strings(manifest, "keywords", syntax.Array), p.Strings(manifest, "tags", syntax.Array), p.Type(manifest, "author", syntax.Object),
		p.Type(manifest, "variables", syntax.Object), p.Strings(manifest, "minClientVersions", syntax.Object))
	read.Each(againstSchema, p.Closed(manifest.Get("author"), "name", "email")...)
	read.Each(againstSchema, p.Closed(manifest, manifestKeys()...)...)
	if logo := manifest.Get("logo"); logo.Is(syntax.String) && !read.IsURL(logo.Text) {
		if _, f := p.Path(plug.Dir, logo); f != nil {
			f.As(diag.Warning).So("the plugin has no logo")
		}
	}
}

// againstSchema is for what Cursor's schemas forbid, and its loader is reported to tolerate.
func againstSchema(f *diag.Finding) { f.As(diag.Warning).So("Cursor's schema forbids it") }

func readServers(p *read.Pass, plug *plugin.Plugin, declared *syntax.Value) {
	files := p.Paths(plug.Dir, declared)
	if declared == nil {
		if files = read.Present(p.Default(plug.Dir, serversPath)); files == nil && plug.Manifest != nil {
			p.NotRead(plug, ".mcp.json", serversPath+", or name it under mcpServers in the manifest")
		}
	}
	for _, file := range files {
		p.ServerFile(plug, &servers, file, read.SkipsBOM)
	}
	for _, inline := range declared.List() {
		if inline.Kind == syntax.Object {
			p.Servers(plug, &servers, read.Unwrap(inline))
		}
	}
}

// MarketplaceFiles implements target.Cataloguer.
func (Target) MarketplaceFiles() (reads, own []string) {
	return []string{marketplacePath}, []string{marketplacePath}
}

// ReadMarketplace implements target.Cataloguer.
func (Target) ReadMarketplace(p *read.Pass, root, file *tree.Node) *plugin.Marketplace {
	const maxPlugins = 500
	m := p.Marketplace(root, file, read.SkipsBOM)
	if len(m.Entries) > maxPlugins {
		p.Report(rule.FieldValue, m.Fields.KeyAt("plugins"), "the marketplace lists more than %d plugins", maxPlugins).As(diag.Warning).So("the docs allow no more")
	}
	for _, entry := range m.Entries {
		refuse, source := read.Refusing(entry), entry.Fields.Get("source")
		if !validName(entry.Name) {
			refuse(p.BadName(entry.Fields.Get("name"), "lower-case letters and digits, with hyphens or dots between"))
		}
		if source.Has("path") && !source.Has("url") && !source.Has("repo") {
			source = source.Get("path")
		}
		switch {
		case source == nil:
		case source.Kind == syntax.Object:
			read.Each(refuse, p.RemoteSource(entry, source, "github", "url", "git-subdir"))
		case read.Each(refuse, p.Type(entry.Fields, "source", syntax.String, syntax.Object)):
		case read.IsURL(source.Text):
			entry.Remote = &plugin.Remote{URL: source.Text}
		default:
			p.LocalSource(entry, read.PluginRoot(m), source)
		}
	}
	return m
}
