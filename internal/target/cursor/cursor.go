// Package cursor models Cursor. It follows the vendor's docs and schemas, and the loader in its SDK, and was never held
// against the program. Where those disagree, the reader gives no error, and the writer satisfies both.
package cursor

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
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

// nameAdvice says what validName accepts.
const nameAdvice = "lower-case letters and digits, with hyphens or dots between"

func validName(name string) bool {
	return read.MadeOf(name, ".-") && name == strings.ToLower(name) && name == strings.Trim(name, ".-")
}

func checkManifest(p *read.Pass, plug *plugin.Plugin) {
	manifest, reject := plug.Manifest, read.RejectingPlugin(plug)
	if manifest == nil {
		return
	}
	if !read.Each(reject, check.Required(p, manifest, "name", syntax.String)) && !validName(plug.Name) {
		reject(check.BadName(p, manifest.Get("name"), nameAdvice))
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
