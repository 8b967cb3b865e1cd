package copilot

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

var textDialect = reference.Dialect{
	Agent: reference.Prefixed, Skill: reference.Bare,
	TypedSkill: reference.Slash, TypedCommand: reference.Slash,
	OwnCommands: []string{"clear", "help", "init", "login", "mcp", "model", "plan", "review"},
	ServerTool:  func(_, server, tool string) string { return tools.MCP(reference.ToolSafe(server, "-"), tool) },
	AgentKey:    "agent_type", GeneralAgent: "general-purpose", SearchAgent: "explore",
	Table: tools.Table,
	Tools: []reference.Tool{
		{Neutral: plugin.Bash, Way: "use `bash`, or `powershell` on Windows"},
		{Neutral: plugin.Write, Way: "use `create`, or `apply_patch` if you have that instead"},
		{Neutral: plugin.Edit, Way: "use `edit`, or `apply_patch` if you have that instead"},
		{Neutral: plugin.AgentTool, Way: "use `task`, with the agent's name as `agent_type`"},
		{Neutral: plugin.AskUser, Way: "use `ask_user` if you have it; otherwise " + reference.AskInWords},
		{Neutral: plugin.TodoWrite, Way: "use the `todos` table of the `sql` tool"},
	},
}
