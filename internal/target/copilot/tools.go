package copilot

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

var tools = read.Tools{
	Table: []read.Tool{
		{Neutral: plugin.Bash, Native: []string{"bash", "powershell"}},
		{Neutral: plugin.Read, Native: []string{"view"}},
		{Neutral: plugin.Write, Native: []string{"create"}},
		{Neutral: plugin.Edit, Native: []string{"edit"}},
		{Neutral: plugin.Grep, Native: []string{"grep"}},
		{Neutral: plugin.Glob, Native: []string{"glob"}},
		{Neutral: plugin.WebFetch, Native: []string{"web_fetch"}},
		{Neutral: plugin.WebSearch, Native: []string{"web_search"}},
		{Neutral: plugin.AgentTool, Native: []string{"task"}},
		{Neutral: plugin.SkillTool, Native: []string{"skill"}},
		{Neutral: plugin.AskUser, Native: []string{"ask_user"}},
	},
	MCP: func(server, tool string) string { return server + "-" + tool },
}

// agentTools are the names in an agent's list. Claude Code's are understood, and each stands for a whole family.
var agentTools = read.Tools{
	Table: []read.Tool{
		{Neutral: plugin.Bash, Native: []string{"Bash"}},
		{Neutral: plugin.Read, Native: []string{"Read"}},
		{Neutral: plugin.Write, Native: []string{"Write"}, Brings: plugin.Edit, Alone: "create"},
		{Neutral: plugin.Edit, Native: []string{"Edit"}, Brings: plugin.Write},
		{Neutral: plugin.Grep, Native: []string{"Grep"}},
		{Neutral: plugin.Glob, Native: []string{"Glob"}},
		{Neutral: plugin.WebFetch, Native: []string{"WebFetch"}},
		{Neutral: plugin.WebSearch, Native: []string{"WebSearch"}},
		{Neutral: plugin.AgentTool, Native: []string{"Task"}},
		{Neutral: plugin.SkillTool, Native: []string{"skill"}},
		{Neutral: plugin.TodoWrite, Native: []string{"TodoWrite"}},
		{Neutral: plugin.AskUser, Native: []string{"ask_user"}},
	},
	MCP: func(server, tool string) string { return server + "/" + tool },
}

// toolLimit reads an agent's list, which may have Copilot's names, Claude Code's, or the aliases for whole families.
func toolLimit(value *syntax.Value) []plugin.Tool {
	listed := tools.ParseAllowed(value)
	if listed == nil {
		return nil
	}
	limit := []plugin.Tool{}
	for _, tool := range listed {
		server, name, isMCP := strings.Cut(string(tool.Name), "/")
		switch {
		case isMCP:
			limit = append(limit, plugin.MCPTool(server, name))
		case aliased(tool.Name) != nil:
			limit = append(limit, aliased(tool.Name)...)
		default:
			limit = append(limit, tool)
		}
	}
	return limit
}

func aliased(name plugin.ToolName) []plugin.Tool {
	switch name {
	case "execute", "shell":
		return plugin.BuiltIn(plugin.Bash)
	case "read":
		return plugin.BuiltIn(plugin.Read)
	case plugin.Edit:
		return plugin.BuiltIn(plugin.Edit, plugin.Write)
	case "search":
		return plugin.BuiltIn(plugin.Grep, plugin.Glob)
	case "web":
		return plugin.BuiltIn(plugin.WebFetch, plugin.WebSearch)
	case "agent", "custom-agent", "Task":
		return plugin.BuiltIn(plugin.AgentTool)
	}
	return nil
}
