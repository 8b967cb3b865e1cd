package opencode

import (
	"cmp"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

var tools = read.Tools{
	Table: []read.Tool{
		{Neutral: plugin.Bash, Native: []string{"bash"}},
		{Neutral: plugin.Read, Native: []string{"read"}},
		{Neutral: plugin.Write, Native: []string{"write"}},
		{Neutral: plugin.Edit, Native: []string{"edit"}},
		{Neutral: plugin.Grep, Native: []string{"grep"}},
		{Neutral: plugin.Glob, Native: []string{"glob"}},
		{Neutral: plugin.WebFetch, Native: []string{"webfetch"}},
		{Neutral: plugin.WebSearch, Native: []string{"websearch"}},
		{Neutral: plugin.AgentTool, Native: []string{"task"}},
		{Neutral: plugin.SkillTool, Native: []string{"skill"}},
		{Neutral: plugin.TodoWrite, Native: []string{"todowrite"}},
		{Neutral: plugin.AskUser, Native: []string{"question"}},
	},
	MCP: func(server, tool string) string { return server + "_" + tool },
	ParseMCP: func(native string) (server, tool string, ok bool) {
		server, tool, ok = strings.Cut(native, "_")
		return server, cmp.Or(tool, ".*"), ok && server != ""
	},
}

var textDialect = reference.Dialect{
	Agent: reference.Bare, Skill: reference.Bare,
	TypedSkill: reference.Slash, TypedCommand: reference.Slash,
	OwnCommands: []string{
		"agents", "compact", "connect", "copy", "debug", "diff", "editor", "exit", "export", "fork", "help", "init", "mcps", "models",
		"move", "new", "org", "redo", "rename", "review", "sessions", "skills", "status", "themes", "thinking", "timeline", "timestamps",
		"undo", "update", "variants", "warp", "workspaces",
	},
	ServerTool: func(_, server, tool string) string { return tools.MCP(reference.ToolSafe(server, "-"), tool) },
	AgentKey:   reference.UsualAgentKey, GeneralAgent: "general", SearchAgent: "explore",
	Table: tools.Table,
	Tools: []reference.Tool{
		{Neutral: plugin.Write, Way: "use `write`, or `apply_patch` if you have that"},
		{Neutral: plugin.Edit, Way: "use `edit`, or `apply_patch` if you have that"},
		{Neutral: plugin.WebSearch, Way: "use `websearch` if you have it; otherwise `webfetch`"},
		{Neutral: plugin.AskUser, Way: "use `question` if you have it; otherwise " + reference.AskInWords},
	},
}
