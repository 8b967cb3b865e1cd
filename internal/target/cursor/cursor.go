// Package cursor models Cursor. It follows the vendor's docs and schemas, and the loader in its SDK, and was never held
// against the program. Where those disagree, the reader gives no error, and the writer satisfies both.
package cursor

import (
	_ "embed"
	"slices"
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
	"github.com/plugfest/plugfest/internal/target/read/readmarket"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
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
	Name: "cursor", Title: "Cursor", Evidence: evidence, Config: configWords,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.Rule, plugin.HookKind, plugin.MCP},
	Manifests:  []string{manifestPath},
	Skills:     &skills,
	Keys:       &tables,
	Text:       &textDialect,
	Variables:  spellings,
	Loose:      []string{".cursor/skills"},
	PluginName: write.DottedSlug,
}

var metadataKeys = []string{
	"displayName", "description", "version", "author", "homepage", "repository", "license", "logo", "keywords", "category", "tags",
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
		check.Manifest(p, plug, file, check.SkipsBOM)
		checkManifest(p, plug)
		readOptions(plug)
	case portable.IsPackage(site.Dir):
		portable.ReadManifest(p, plug, check.SkipsBOM, portable.Version)
		readprompt.Skills(p, plug, skills, locate.Present(locate.Default(p, plug.Dir, "skills")))
		portable.ReadServers(p, plug, &packageServers)
		return plug
	case site.Entry == nil:
		check.NeedManifest(p, plug, site, manifestPath)
	}
	// An entry may hold what a manifest does, and the manifest wins.
	fields := syntax.Merge(plug.EntryFields(), plug.Manifest)
	readPrompts(p, plug, fields)
	readHooks(p, plug, fields.Get("hooks"))
	readServers(p, plug, fields.Get("mcpServers"))
	return plug
}

func validName(name string) bool {
	return read.MadeOf(name, ".-") && name == strings.ToLower(name) && name == strings.Trim(name, ".-")
}

func checkManifest(p *read.Pass, plug *plugin.Plugin) {
	manifest, reject := plug.Manifest, read.RejectingPlugin(plug)
	if manifest == nil {
		return
	}
	if !read.Each(reject, check.Required(p, manifest, "name", syntax.String)) && !validName(plug.Name) {
		reject(check.BadName(p, manifest.Get("name"), "lower-case letters and digits, with hyphens or dots between"))
	}
	read.Each(func(f *diag.Finding) { f.As(diag.Warning).So("the marketplace and the plugin disagree") }, readmarket.NameMismatch(p, plug))
	for _, key := range [...]string{
		"displayName", "description", "version", "publisher", "homepage", "repository", "license", "logo", "category",
	} {
		read.Each(againstSchema, check.Type(p, manifest, key, syntax.String))
	}
	read.Each(againstSchema,
		check.Strings(p, manifest, "keywords", syntax.Array),
		check.Strings(p, manifest, "tags", syntax.Array),
		check.Type(p, manifest, "author", syntax.Object),
		check.Type(p, manifest, "variables", syntax.Object),
		check.Strings(p, manifest, "minClientVersions", syntax.Object),
	)
	read.Each(againstSchema, check.Closed(p, manifest.Get("author"), "name", "email")...)
	read.Each(againstSchema, check.Closed(p, manifest, tables.Manifest.Names()...)...)
	if logo := manifest.Get("logo"); logo.Is(syntax.String) && !read.IsURL(logo.Text) {
		if _, f := locate.Path(p, plug.Dir, logo); f != nil {
			f.As(diag.Warning).So("the plugin has no logo")
		}
	}
}

// readOptions reads the variables that an administrator fills in.
func readOptions(plug *plugin.Plugin) {
	schema := plug.Manifest.Get("variables")
	for _, m := range schema.Get("properties").Fields() {
		plug.Options = append(plug.Options, plugin.Option{
			Key: m.Key, Title: m.Value.Get("title").Str(), Description: m.Value.Get("description").Str(), Default: m.Value.Get("default"),
			Required: slices.Contains(schema.Get("required").Strings(), m.Key), Variable: true,
			Sensitive: !m.Value.Has("default"), // the schema cannot say, and most are tokens
		})
	}
}

// againstSchema is for what Cursor's schemas forbid, and its loader is reported to tolerate.
func againstSchema(f *diag.Finding) { f.As(diag.Warning).So("Cursor's schema forbids it") }

// sourceKinds are the kinds of source object that a marketplace entry may have.
var sourceKinds = []string{"github", "url", "git-subdir"}

// MarketplaceFiles implements target.Cataloguer.
func (Target) MarketplaceFiles() (reads, own []string) {
	return []string{marketplacePath}, []string{marketplacePath}
}

// ReadMarketplace implements target.Cataloguer.
func (Target) ReadMarketplace(p *read.Pass, root, file *tree.Node) *plugin.Marketplace {
	const maxPlugins = 500
	m := readmarket.Open(p, root, file, check.SkipsBOM)
	if len(m.Entries) > maxPlugins {
		p.Report(rule.FieldValue, m.Fields.KeyAt("plugins"), "the marketplace lists more than %d plugins", maxPlugins).
			As(diag.Warning).So("the docs allow no more")
	}
	for _, entry := range m.Entries {
		refuse, source := readmarket.RejectingEntry(entry), entry.Fields.Get("source")
		if !validName(entry.Name) {
			refuse(check.BadName(p, entry.Fields.Get("name"), "lower-case letters and digits, with hyphens or dots between"))
		}
		if source.Has("path") && !source.Has("url") && !source.Has("repo") {
			source = source.Get("path")
		}
		switch {
		case source == nil:
		case source.Kind == syntax.Object:
			read.Each(refuse, readmarket.RemoteSource(p, entry, source, sourceKinds...))
		case read.Each(refuse, check.Type(p, entry.Fields, "source", syntax.String, syntax.Object)):
		case read.Each(refuse, readmarket.Shorthand(p, entry, source, sourceKinds...)):
		case read.IsURL(source.Text):
			entry.Remote = &plugin.Remote{URL: source.Text}
			p.Report(rule.SourceInvalid, source.Span, "the source is a URL in a string").As(diag.Warning).
				So("Cursor's schema allows it, but the loader in its SDK takes every string for a local path").
				Help(`write {"source": "github", "repo": "OWNER/NAME"}, or let plugfest build write it`)
		default:
			readmarket.LocalSource(p, entry, readmarket.PluginRoot(m), source)
		}
	}
	return m
}
