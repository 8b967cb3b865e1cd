// Package copilot models the GitHub Copilot CLI, which reads Agent Plugins packages and a layout close to Claude Code's.
package copilot

import (
	"cmp"
	_ "embed"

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
	manifestPath       = "plugin.json"
	hiddenManifestPath = ".plugin/plugin.json"
	githubManifestPath = ".github/plugin/plugin.json"
	legacyServersPath  = ".mcp.json"
	hooksPath          = "hooks/hooks.json"
	lspPath            = "lsp.json"
	namespace          = "com.github.copilot"
)

// Target is the GitHub Copilot CLI.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "copilot", Title: "Copilot", Evidence: evidence, Config: configWords,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.HookKind, plugin.MCP, plugin.LSP},
	Manifests:  []string{hiddenManifestPath, manifestPath, githubManifestPath},
	Skills:     &skills,
	Keys:       &tables,
	Text:       &textDialect,
	Variables:  spellings,
	Loose:      []string{".github/skills", ".agents/skills", ".claude/skills"},
	PluginRoot: "plugins",
	PluginName: write.DottedSlug,
}

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target. A root plugin.json is Copilot's unless something marks it as another's.
func (Target) Owns(dir *tree.Node) bool {
	manifest, isPackage := portable.RootManifest(dir)
	if isPackage {
		return dir.Child(namespace) != nil || manifest.Get("extensions").Has(namespace)
	}
	if dir.First(hiddenManifestPath, githubManifestPath) != nil {
		return true
	}
	if manifest == nil {
		return dir.Child(manifestPath) != nil && dir.First("skills", "agents", "commands", "hooks") != nil
	}
	unmarked := manifest.Has("name") && !manifest.Has("$schema") && dir.Child("mcp_config.json") == nil
	hasComponents := dir.First("skills", "agents", "commands", "hooks", "hooks.json", legacyServersPath, read.SkillFile) != nil
	return unmarked && hasComponents || manifest.Has("skills") || manifest.Has("mcpServers")
}

// Read implements target.Target.
func (Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	plug := p.NewPlugin(site)
	if portable.IsPackage(site.Dir) {
		readPackage(p, plug)
	} else {
		readLegacy(p, plug, site)
	}
	readmarket.VersionMismatch(p, plug)
	checkEntrySkills(p, plug)
	readprompt.Unique(p, plug, readprompt.FirstWins, plugin.Skill, plugin.Command)
	readprompt.Unique(p, plug, readprompt.FirstWins, plugin.Agent)
	return plug
}

func readPackage(p *read.Pass, plug *plugin.Plugin) {
	portable.ReadManifest(p, plug, check.SkipsBOM, portable.Version, "1.1.0")
	own := plug.Dir.Child(namespace)
	readprompt.Skills(p, plug, skills, locate.Present(locate.Default(p, plug.Dir, "skills")))
	readprompt.RootSkill(p, plug, skills, false)
	readCommands(p, plug, locate.Present(own.Child("commands")))
	readAgents(p, plug, locate.Present(own.Child("agents")))
	if file := own.Find(hooksPath); file != nil {
		readHookFile(p, plug, file)
	}
	portable.ReadServers(p, plug, &packageServers)
	readLanguageServers(p, plug, own.Child(lspPath))
	portable.SwitchedOff(p, plug, legacyServersPath, portable.ServersPath)
	portable.SwitchedOff(p, plug, "agents", namespace+"/agents")
	portable.SwitchedOff(p, plug, "commands", namespace+"/commands")
	portable.SwitchedOff(p, plug, hooksPath, namespace+"/"+hooksPath)
}

func readLegacy(p *read.Pass, plug *plugin.Plugin, site read.Site) {
	if file := plug.Dir.First(hiddenManifestPath, manifestPath, githubManifestPath, ".claude-plugin/plugin.json"); file != nil {
		readLegacyManifest(p, plug, file)
	} else if site.Entry == nil {
		check.NeedManifest(p, plug, site, manifestPath)
	}
	dir, manifest := plug.Dir, plug.Manifest
	readprompt.Skills(p, plug, skills, locate.Places(p, dir, manifest, "skills"))
	readprompt.RootSkill(p, plug, skills, true)
	readCommands(p, plug, locate.Places(p, dir, manifest, "commands"))
	readAgents(p, plug, locate.Places(p, dir, manifest, "agents"))
	readLegacyHooks(p, plug)
	readLegacyServers(p, plug)
	locate.Replaced(p, plug, "skills", "skills")
	locate.Replaced(p, plug, "commands", "commands")
	locate.Replaced(p, plug, "agents", "agents")
	locate.Replaced(p, plug, "hooks", hooksPath)
	locate.Replaced(p, plug, "hooks", "hooks.json")
	if declared := manifest.Get("lspServers"); declared.Is(syntax.Object) {
		languageServers(p, plug, declared)
	} else {
		named := cmp.Or(locate.Paths(p, dir, declared)...)
		readLanguageServers(p, plug, cmp.Or(named, dir.First(lspPath, ".lsp.json", ".github/lsp.json")))
	}
}

// readLegacyManifest follows a client that loads the default folders whatever is wrong with the manifest.
func readLegacyManifest(p *read.Pass, plug *plugin.Plugin, file *tree.Node) {
	var fault *diag.Finding
	plug.ManifestFile = file
	plug.Manifest, fault = check.JSON(p, file, check.SkipsBOM)
	if fault != nil {
		fault.So("the manifest is ignored, and only the default folders load")
		return
	}
	if f := check.Required(p, plug.Manifest, "name", syntax.String); f != nil {
		f.As(diag.Warning).So("it installs only through a marketplace")
	}
	if plug.Entry == nil {
		plug.Name = cmp.Or(plug.Manifest.Get("name").Str(), plug.Name)
	}
}

// Budget implements target.Budgeter.
func (Target) Budget(plug *plugin.Plugin) target.Budget {
	const markup = 90 // the tags around each entry
	budget := target.Budget{Limit: 15_000, Unit: "characters", Overflow: "later skills are listed without their description"}
	for _, prompt := range plug.Prompts {
		if prompt.Listed && prompt.Kind != plugin.Agent {
			budget.Used += len(prompt.Name) + read.UTF16Length(prompt.Description) + markup
		}
	}
	return budget
}
