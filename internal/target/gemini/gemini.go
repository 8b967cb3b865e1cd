// Package gemini models the Gemini CLI, whose plugins are called extensions.
package gemini

import (
	_ "embed" // for facts.yaml
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	manifestPath = "gemini-extension.json"
	hooksPath    = "hooks/hooks.json"
	contextPath  = "GEMINI.md"
)

// Target is the Gemini CLI.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "gemini", Title: "Gemini", Evidence: evidence,
	Kinds:       []plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.Rule, plugin.HookKind, plugin.MCP},
	Manifests:   []string{manifestPath},
	Skills:      &skills,
	Loose:       []string{".gemini/skills", ".agents/skills"},
	SharedNames: true,
	PluginName:  extensionName,
}

var variables = []string{"extensionPath", "workspacePath"}

var servers = read.ServerDialect{
	URLKeys:   []string{"httpUrl"},
	InProject: true,
	Root:      "${extensionPath}",
	Check:     checkServer,
	Expands: func(_ string, v plugin.Variable) bool {
		return v.Meaning == plugin.Environment || v.Meaning == plugin.Separator || v.Braced && slices.Contains(variables, v.Name)
	},
	Relative: func(s *plugin.Server) bool {
		return strings.HasPrefix(s.Cwd.Str(), "${extensionPath}") && !strings.HasPrefix(s.Command.Text, ".")
	},
}

func extensionName(name string) string {
	if read.Made(name, "-") {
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
	plug := p.NewPlugin(site)
	if file := site.Dir.Child(manifestPath); file != nil {
		p.Manifest(plug, file, read.RejectsBOM)
		checkManifest(p, plug)
	} else {
		p.NeedManifest(plug, site, manifestPath)
	}
	p.Skills(plug, skills, read.Present(p.Default(plug.Dir, "skills")))
	p.RootSkill(plug, skills, false)
	p.Unique(plug, read.FirstWins, plugin.Skill)
	readCommands(p, plug)
	readAgents(p, plug)
	readContext(p, plug)
	if file := p.Default(plug.Dir, hooksPath); file != nil {
		p.HookFile(plug, &hooks, file, read.RejectsBOM)
	} else if plug.Manifest != nil && !read.SharesFolder(plug) {
		p.Stray(plug, &hooks, "hooks.json", hooksPath)
	}
	p.Servers(plug, &servers, plug.Manifest.Get("mcpServers"))
	if len(plug.Servers) == 0 && plug.Manifest != nil {
		p.NotRead(plug, ".mcp.json", "mcpServers in "+manifestPath)
		p.NotRead(plug, "mcp.json", "mcpServers in "+manifestPath)
	}
	checkFixedPlaces(p, plug)
	return plug
}

func checkManifest(p *read.Pass, plug *plugin.Plugin) {
	manifest, reject := plug.Manifest, read.Rejecting(plug)
	if manifest == nil {
		return
	}
	if !read.Each(reject, p.Required(manifest, "name", syntax.String)) && !read.Made(plug.Name, "-") {
		reject(p.BadName(manifest.Get("name"), "letters, digits and hyphens"))
	}
	if manifest.Get("version").Scalar() == "" {
		read.Each(reject, p.Required(manifest, "version", syntax.String))
	}
	p.Misspelt(manifest, "name", "version", "description", "mcpServers", "contextFileName", "excludeTools", "settings")
}

// checkFixedPlaces reports the keys by which other clients' manifests move components.
func checkFixedPlaces(p *read.Pass, plug *plugin.Plugin) {
	for _, key := range [...]string{"skills", "agents", "commands", "hooks"} {
		if value := plug.Manifest.Get(key); value != nil && path.Clean(value.Str()) != key && path.Clean(value.Str()) != hooksPath {
			f := p.Report(rule.FieldIgnored, plug.Manifest.KeyAt(key), "%s has no effect in an extension's manifest", key)
			p.PassOverKey(plug, plug.Manifest, key, f.So("only the fixed place is read"))
		}
	}
}

func checkServer(p *read.Pass, _ *plugin.Plugin, s *plugin.Server) {
	if s.Config.Get("trust").True() {
		p.Report(rule.FieldIgnored, s.Config.KeyAt("trust"), "trust has no effect in an extension").So("by its docs, the user still confirms each call")
	}
}

// contextFiles returns the paths of the files that go to the model in every session.
func contextFiles(manifest *syntax.Value) []string {
	if declared := manifest.Get("contextFileName").Strings(); declared != nil {
		return declared
	}
	return []string{contextPath}
}

func readContext(p *read.Pass, plug *plugin.Plugin) {
	files := read.Present(plug.Dir.Child(contextPath))
	if declared := plug.Manifest.Get("contextFileName"); declared != nil {
		files = p.Paths(plug.Dir, declared)
	}
	for _, file := range files {
		context, front := p.Prompt(plugin.Rule, strings.TrimSuffix(file.Name, ".md"), file, syntax.Dialect{})
		context.Listed = front != nil
		plug.Prompts = append(plug.Prompts, context)
	}
	p.Replaced(plug, "contextFileName", contextPath)
}
