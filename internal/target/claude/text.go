package claude

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

var textDialect = reference.Dialect{
	Agent: reference.Prefixed, Skill: reference.Prefixed, SkillAlias: true,
	TypedSkill: reference.SlashAndPrefix, TypedCommand: reference.SlashAndPrefix,
	OwnCommands: []string{"clear", "compact", "config", "context", "help", "hooks", "init", "login", "mcp", "memory", "model", "status"},
	ServerTool: func(plugin, server, tool string) string {
		return read.ClaudeMCP(bundledServer(plugin, server), tool)
	},
	AgentKey: "subagent_type", GeneralAgent: "general-purpose", SearchAgent: "Explore",
	Table: tools.Table,
	Tools: []reference.Tool{
		{
			Neutral: plugin.TodoWrite, Names: []string{"TaskCreate", "TaskUpdate", "TaskList", "TaskGet"},
			Way: "use `TaskCreate` or `TodoWrite` if you have one; otherwise " + reference.ListInWords,
		},
		{Neutral: plugin.AgentTool, Way: "use `Agent`, with the agent's name as `subagent_type`"},
		{Neutral: plugin.Edit, Names: []string{"MultiEdit", "NotebookEdit"}},
		{Neutral: plugin.SkillTool, Names: []string{"SlashCommand"}},
		{Neutral: plugin.EnterPlanMode, Names: []string{"EnterPlanMode"}},
		{Neutral: plugin.ExitPlanMode, Names: []string{"ExitPlanMode"}},
		{Neutral: "EnterWorktree", Names: []string{"EnterWorktree", "ExitWorktree"}},
		{Neutral: "TeamCreate", Names: []string{"TeamCreate", "TeamDelete"}},
		{Neutral: "SendMessage", Names: []string{"SendMessage"}},
		{Neutral: "CronCreate", Names: []string{"CronCreate", "CronDelete", "CronList", "ScheduleWakeup"}},
		{Neutral: "Workflow", Names: []string{"Workflow"}},
		{Neutral: "Monitor", Names: []string{"Monitor"}},
	},
	Ambiguous:   []string{"SendMessage", "TaskList", "SlashCommand"},
	Substitutes: true,
	Includes:    reference.AtPath,
}
