package gemini

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

var textDialect = reference.Dialect{
	Agent: reference.Bare, Skill: reference.Bare,
	TypedSkill: reference.SlashAndPrefix, TypedCommand: reference.Slash,
	OwnCommands: []string{
		"about", "agents", "auth", "bug", "chat", "clear", "commands", "compress", "copy", "directory", "docs", "editor", "extensions",
		"footer", "help", "hooks", "ide", "init", "mcp", "memory", "model", "permissions", "plan", "policies", "privacy", "quit", "restore",
		"resume", "rewind", "settings", "shortcuts", "skills", "stats", "tasks", "theme", "tools", "upgrade", "vim",
	},
	ServerTool: func(_, server, tool string) string { return tools.MCP(reference.ToolSafe(server, "-.:"), tool) },
	AgentKey:   "agent_name", GeneralAgent: "generalist", SearchAgent: "codebase_investigator",
	Table: tools.Table,
	Tools: []reference.Tool{
		{Neutral: plugin.AgentTool, Way: "use `invoke_agent`, with the agent's name as `agent_name`"},
		{Neutral: plugin.AskUser, Way: "use `ask_user` if you have it; otherwise " + reference.AskInWords},
		{Neutral: plugin.TodoWrite, Way: "use `write_todos` if you have it; otherwise " + reference.ListInWords},
		{Neutral: plugin.EnterPlanMode, Names: []string{"enter_plan_mode"}},
		{Neutral: plugin.ExitPlanMode, Names: []string{"exit_plan_mode"}},
	},
	Includes: reference.AtBraces,
}
