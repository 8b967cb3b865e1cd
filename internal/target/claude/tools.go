package claude

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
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

func bundledServer(plugin, server string) string {
	return reference.ToolSafe("plugin_"+plugin+"_"+server, "-")
}

// unqualify takes the plugin's prefix off its own servers' names, as other clients have them.
func unqualify(plug *plugin.Plugin) {
	for tool := range plug.Tools {
		if !strings.HasPrefix(tool.Server, "plugin_") {
			continue
		}
		for _, prefix := range [...]string{bundledServer(plug.Name, ""), "plugin_" + plug.Name + "_"} {
			if server, isOwn := strings.CutPrefix(tool.Server, prefix); isOwn && server != "" {
				tool.Server = server
				break
			}
		}
	}
}

func toolNames() []string {
	var names []string
	for _, row := range tools.Table {
		names = append(names, row.Native[0])
	}
	return names
}
