// Package gemini models the Gemini CLI, whose plugins are called extensions.
package gemini

import (
	_ "embed"
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	manifestPath = "gemini-extension.json"
	hooksPath    = "hooks/hooks.json"
	contextPath  = "GEMINI.md"

	home extension.Home = ".gemini"
)

// Target is the Gemini CLI.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "gemini", Title: "Gemini", Evidence: evidence, Config: configWords,
	Kinds:       []plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.Rule, plugin.HookKind, plugin.MCP},
	Manifests:   []string{manifestPath},
	Skills:      &skills,
	Keys:        &tables,
	Text:        &textDialect,
	Variables:   spellings,
	Loose:       []string{".gemini/skills", ".agents/skills"},
	SharedNames: true,
	PluginName:  extensionName,
}

var variables = []string{"extensionPath", "workspacePath"}

var servers = readserver.Dialect{
	URLKeys:   []string{"httpUrl"},
	OnlyKey:   "includeTools",
	ExceptKey: "excludeTools",
	InProject: true,
	Root:      extension.RootVariable,
	Check:     extension.CheckTrust,
	Expands: func(_ string, v plugin.Variable) bool {
		return v.Meaning == plugin.Environment || v.Meaning == plugin.Separator || v.Braced && slices.Contains(variables, v.Name)
	},
	Relative: extension.StartsInExtension,
}

func extensionName(name string) string {
	if read.MadeOf(name, "-") {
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
		check.Manifest(p, plug, file, check.RejectsBOM)
		checkManifest(p, plug)
	} else {
		check.NeedManifest(p, plug, site, manifestPath)
	}
	readprompt.Skills(p, plug, skills, locate.Present(locate.Default(p, plug.Dir, "skills")))
	readprompt.RootSkill(p, plug, skills, false)
	readprompt.Unique(p, plug, readprompt.FirstWins, plugin.Skill)
	readCommands(p, plug)
	readAgents(p, plug)
	extension.ReadContext(p, plug, contextPath)
	if file := locate.Default(p, plug.Dir, hooksPath); file != nil {
		readhook.File(p, plug, &hooks, file, check.RejectsBOM)
	} else if plug.Manifest != nil && !locate.SharesFolder(plug) {
		readhook.Stray(p, plug, &hooks, "hooks.json", hooksPath)
	}
	extension.ReadServers(p, plug, &servers, manifestPath)
	splitAtOwnServers(plug)
	extension.CheckFixedPlaces(p, plug, "skills", "agents", "commands", "hooks")
	return plug
}

func checkManifest(p *read.Pass, plug *plugin.Plugin) {
	manifest, reject := plug.Manifest, read.RejectingPlugin(plug)
	if manifest == nil {
		return
	}
	if !read.Each(reject, check.Required(p, manifest, "name", syntax.String)) && !read.MadeOf(plug.Name, "-") {
		reject(check.BadName(p, manifest.Get("name"), "letters, digits and hyphens"))
	}
	if manifest.Get("version").Scalar() == "" {
		read.Each(reject, check.Required(p, manifest, "version", syntax.String))
	}
	check.Misspelt(p, manifest, tables.Manifest.Names()...)
	readOptions(plug)
}

// readOptions reads the settings that the user is asked for at install.
func readOptions(plug *plugin.Plugin) {
	for _, setting := range plug.Manifest.Get("settings").List() {
		if variable := setting.Get("envVar").Str(); variable != "" {
			plug.Options = append(plug.Options, plugin.Option{
				Key: variable, Title: setting.Get("name").Str(), Description: setting.Get("description").Str(),
				Sensitive: setting.Get("sensitive").True(), Variable: true, Exported: true,
			})
		}
	}
}
