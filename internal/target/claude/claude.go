// Package claude models Claude Code, whose layout is also the usual source.
package claude

import (
	_ "embed"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	manifestPath    = ".claude-plugin/plugin.json"
	marketplacePath = ".claude-plugin/marketplace.json"
	hooksPath       = "hooks/hooks.json"
	serversPath     = ".mcp.json"
	lspPath         = ".lsp.json"
)

// Target is Claude Code.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "claude", Title: "Claude Code", Evidence: evidence, Config: configWords,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent, plugin.HookKind, plugin.MCP, plugin.LSP, plugin.Workflow},
	Manifests:  []string{manifestPath},
	Skills:     &skills,
	Keys:       &tables,
	Text:       &textDialect,
	Variables:  spellings,
	Loose:      []string{".claude/skills"},
	Lockfiles:  []string{"package-lock.json", "npm-shrinkwrap.json", "bun.lock", "bun.lockb"},
	PluginRoot: "plugins",
	PluginName: pluginName,
}

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target.
func (Target) Owns(dir *tree.Node) bool { return dir.FindFold(manifestPath) != nil }

// Read implements target.Target.
func (Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	plug := p.NewPlugin(site)
	if file := locate.Default(p, site.Dir, manifestPath); file != nil {
		check.Manifest(p, plug, file, check.SkipsBOM)
		checkManifest(p, plug)
	}
	checkEntry(p, plug)
	readOptions(p, plug)
	checkDependencies(p, plug)

	readCommands(p, plug)
	readSkills(p, plug)
	readAgents(p, plug)
	readWorkflows(p, plug)
	readHooks(p, plug)
	readServers(p, plug)
	readLanguageServers(p, plug)

	checkOptionUses(p, plug)
	checkHabits(p, plug)
	checkLayout(p, plug)
	unqualify(plug)
	return plug
}

// ReadProject implements target.ProjectReader.
func (Target) ReadProject(p *read.Pass, plug *plugin.Plugin) {
	for _, found := range locate.Files(p, locate.Present(plug.Dir.Find(".claude/commands")), ".md") {
		plug.Prompts = append(plug.Prompts, readCommand(p, plug, found))
	}
	for _, found := range locate.Files(p, locate.Present(plug.Dir.Find(".claude/agents")), ".md") {
		plug.Prompts = append(plug.Prompts, readAgent(p, plug, found))
	}
}

// Budget implements target.Budgeter, for the default model and its context of a million tokens.
func (Target) Budget(plug *plugin.Plugin) target.Budget {
	const total, builtIn, perEntry = 30_000, 6_450, 5
	budget := target.Budget{Limit: total - builtIn, Unit: "characters", Overflow: "later skills are listed without their description"}
	for _, prompt := range plug.Prompts {
		if prompt.Listed && prompt.Kind != plugin.Agent {
			budget.Used += len(plug.Name) + len(":") + len(prompt.Name) + read.UTF16Length(prompt.Description) + perEntry
		}
	}
	return budget
}

func checkLayout(p *read.Pass, plug *plugin.Plugin) {
	locate.BesideManifest(p, plug, ".claude-plugin", "agents", "commands", "hooks", "hooks.json", serversPath, "mcp.json", lspPath)
	// A root hooks.json or mcp.json beside the right file is another client's.
	if len(plug.Hooks) == 0 && !plug.Manifest.Has("hooks") {
		readhook.Stray(p, plug, &hooks, "hooks.json", hooksPath)
	}
	if len(plug.Servers) == 0 {
		locate.NotRead(p, plug, "mcp.json", serversPath)
	}
	if root := plug.Dir.Child("plugin.json"); root != nil && plug.ManifestFile == nil && plug.Entry == nil {
		p.Report(rule.FileNotRead, root.At(), "plugin.json is in a place that is not read").
			So("the plugin loads under its folder's name, with no version").Help("move it to %s", manifestPath)
	}
	if memory := plug.Dir.Child("CLAUDE.md"); memory != nil {
		p.Report(rule.FileNotRead, memory.At(), "a plugin's CLAUDE.md is not read").As(diag.Note).
			So("its text never reaches the plugin's users").Help("put what they need into a skill")
	}
}
