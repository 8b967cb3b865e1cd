package claude

import (
	"cmp"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
)

var tools = read.Tools{
	Table: []read.Tool{
		{Neutral: plugin.Bash, Native: []string{"Bash"}},
		{Neutral: plugin.Read, Native: []string{"Read"}},
		{Neutral: plugin.Write, Native: []string{"Write"}},
		{Neutral: plugin.Edit, Native: []string{"Edit"}},
		{Neutral: plugin.Grep, Native: []string{"Grep"}},
		{Neutral: plugin.Glob, Native: []string{"Glob"}},
		{Neutral: plugin.WebFetch, Native: []string{"WebFetch"}},
		{Neutral: plugin.WebSearch, Native: []string{"WebSearch"}},
		{Neutral: plugin.AgentTool, Native: []string{"Agent", "Task"}},
		{Neutral: plugin.SkillTool, Native: []string{"Skill"}},
		{Neutral: plugin.TodoWrite, Native: []string{"TodoWrite"}},
		{Neutral: plugin.AskUser, Native: []string{"AskUserQuestion"}},
	},
	MCP:           read.ClaudeMCP,
	BundledServer: bundledServer,
}

func bundledServer(plugin, server string) string { return "plugin_" + plugin + "_" + server }

// unqualify takes the plugin's prefix off its own servers' names, as other clients have them.
func unqualify(plug *plugin.Plugin) {
	strip := func(tools []plugin.Tool) {
		for i, tool := range tools {
			tools[i].Server = cmp.Or(strings.TrimPrefix(tool.Server, bundledServer(plug.Name, "")), tool.Server)
		}
	}
	for _, prompt := range plug.Prompts {
		strip(prompt.Tools.Allow)
		strip(prompt.Tools.Deny)
	}
	for _, hook := range plug.Hooks {
		strip(hook.Tools)
	}
}

func toolNames() []string {
	var names []string
	for _, row := range tools.Table {
		names = append(names, row.Native[0])
	}
	return names
}
