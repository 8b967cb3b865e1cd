package claude

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/write"
)

var (
	bodyStyle  = write.BodyStyle{Variables: []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR", "CLAUDE_SKILL_DIR"}}
	skillStyle = write.SkillStyle{Dialect: &skills, Body: bodyStyle, Honours: skillKeys}
	agentStyle = write.AgentStyle{Folder: "agents", Ending: ".md", Name: write.PlainName, Models: []string{"haiku", "sonnet", "opus"}, Tools: &tools, Body: bodyStyle}
	hookStyle  = write.HookStyle{
		Dialect: &hooks, Path: hooksPath,
		StartMatchers: write.JoinSources,
		Differs: func(*plugin.Hook) string {
			return "it gets Claude Code's payload and must answer in Claude Code's way; exit 2 blocks"
		},
	}
)

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	manifest := o.Manifest("displayName", "version", "description", "author", "homepage", "repository", "license", "keywords")
	if o.Own != nil {
		manifest.SetString("name", pluginName(o.Own.Name))
		adoptEntry(o, manifest)
	}
	o.Skills(&skillStyle)
	o.RulesAsSkills(&skillStyle)
	for _, command := range o.Foreign(plugin.Command) {
		rel := "commands/" + o.Claim(command, "skills", write.FlatName(command)) + ".md"
		o.PutPrompt(rel, command, write.Portable(command, write.Summary(command)), o.Body(command, rel, bodyStyle))
	}
	o.Agents(&agentStyle)
	if o.Hooks(&hookStyle) {
		manifest.Delete("hooks")
	}
	writeServers(o, manifest)
	o.PutManifest(manifestPath, manifest)
}

// adoptEntry moves the prompts that a marketplace entry declares into the manifest, so that the plugin stands alone.
func adoptEntry(o *write.Output, manifest *syntax.Value) {
	for _, key := range [...]string{"skills", "commands", "agents"} {
		fromEntry := o.Own.EntryFields().Get(key)
		if fromEntry == nil {
			continue
		}
		if fromEntry.Kind == syntax.Object {
			manifest.Set(key, syntax.Merge(manifest.Get(key), fromEntry))
			continue
		}
		paths := syntax.NewArray(declared(o.Own, key)...)
		if key != "skills" { // in a manifest these keys replace the default folder, so list every file
			paths = syntax.NewArray()
			for _, prompt := range o.Prompts(plugin.Kind(strings.TrimSuffix(key, "s"))) {
				paths.Append(write.DotSlash(o.SourcePath(prompt)))
			}
		}
		manifest.Set(key, paths)
	}
}

func writeServers(o *write.Output, manifest *syntax.Value) {
	all, own := o.Servers(func(l *write.Launch) *syntax.Value {
		if l.Cwd != nil {
			o.Refuse(l, l.Config.KeyAt("cwd"), "cwd has no effect in Claude Code").
				Help("give paths in args, starting with ${CLAUDE_PLUGIN_ROOT}, or give claude its own .mcp.json with overrides in plugfest.yaml")
			return nil
		}
		l.UseVariables(variables, func(plugin.Variable, diag.Span) string { return "${CLAUDE_PLUGIN_ROOT}" })
		stdio := ""
		if l.Config.Has("type") {
			stdio = "stdio"
		}
		if l.Config.Get("type").Str() == "ws" {
			return o.Config(l, "ws")
		}
		return o.Config(l, l.Label("http", stdio))
	})
	if !own {
		o.PutServers(serversPath, nil, all)
		manifest.Delete("mcpServers").Set("mcpServers", bundles(o))
	}
	languages := syntax.NewObject()
	for _, server := range o.LanguageServers() {
		languages.Set(server.Name, o.LanguageConfig(server, "extensionToLanguage", variables))
	}
	if manifest.Delete("lspServers"); len(languages.Members) > 0 {
		o.PutJSON(lspPath, languages, o.LanguageServers()[0].At)
	}
}

// bundles returns the MCP bundles that the source names, which are passed on unread.
func bundles(o *write.Output) *syntax.Value {
	list := syntax.NewArray()
	for _, value := range declared(o.Source.Plugin, "mcpServers") {
		if isBundle(value) {
			list.Append(value)
		}
	}
	return list.OrNil()
}
