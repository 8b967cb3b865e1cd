package pi

import (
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
		{Neutral: plugin.Glob, Native: []string{"find"}},
	},
	MCP: read.ClaudeMCP,
}

var textDialect = reference.Dialect{
	Agent: reference.Bare, Skill: reference.Bare,
	TypedSkill: "/skill:{name}", TypedCommand: reference.Slash,
	ServerTool: func(_, server, tool string) string {
		return read.ClaudeMCP(reference.ToolSafe(server, ""), reference.ToolSafe(tool, ""))
	},
	Table: tools.Table,
	Tools: []reference.Tool{
		// The two tools for searching are off unless the user turns them on.
		{Neutral: plugin.Grep, Way: "use `grep` if you have it; otherwise search with `bash`"},
		{Neutral: plugin.Glob, Way: "use `find` if you have it; otherwise search with `bash`"},
		{Neutral: plugin.WebFetch, Way: "run `curl` with `bash`"},
		{Neutral: plugin.SkillTool, Way: reference.ReadSkillFile},
		{Neutral: plugin.AgentTool, Way: "do the task yourself, since there are no subagents"},
		{Neutral: plugin.AskUser, Way: reference.AskInWords},
		{Neutral: plugin.TodoWrite, Way: reference.ListInWords},
	},
}
