package qwen

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/qwen/driver"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

var textDialect = reference.Dialect{
	Agent: reference.Bare, Skill: reference.Prefixed, Command: reference.Bare,
	TypedSkill: reference.SlashAndPrefix, TypedCommand: reference.Slash,
	OwnCommands: driver.OwnCommands, BesideOwn: "{plugin}.{name}",
	ServerTool: func(_, server, tool string) string {
		if tool == "" { // the start of all the server's names
			return read.ClaudeMCP(reference.ToolSafe(server, "-"), tool)
		}
		return driver.ServerTool(server, tool)
	},
	AgentKey: reference.UsualAgentKey, GeneralAgent: "general-purpose", SearchAgent: "Explore",
	Table: tools.Table,
	Tools: []reference.Tool{
		{Neutral: plugin.AgentTool, Way: "use `agent`, with the agent's name as `subagent_type`"},
		{Neutral: plugin.AskUser, Way: "use `ask_user_question` if you have it; otherwise " + reference.AskInWords},
		{Neutral: plugin.TodoWrite, Way: "use `todo_write` if you have it; otherwise " + reference.ListInWords},
		{Neutral: plugin.WebFetch, Way: "use `web_fetch`, by way of `tool_call` if it is not among your tools"},
		{Neutral: plugin.WebSearch, Way: "use `web_search` if you have it; otherwise tell the user that you cannot search"},
		{Neutral: plugin.EnterPlanMode, Names: []string{"enter_plan_mode"}},
		{Neutral: plugin.ExitPlanMode, Names: []string{"exit_plan_mode"}},
		{Neutral: "EnterWorktree", Names: []string{"enter_worktree", "exit_worktree"}, Way: "use `enter_worktree` or `exit_worktree`"},
		{Neutral: "CronCreate", Names: []string{"cron_create", "cron_delete", "cron_list"}, Way: "use `cron_create`, `cron_delete` or `cron_list`"},
		{Neutral: "Monitor", Names: []string{"monitor"}},
	},
	Ambiguous: []string{"web_search"},
	Includes:  reference.AtBraces,
}
