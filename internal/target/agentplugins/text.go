package agentplugins

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

// The specification names no tool and no way to call a skill, so the model is told the job.
var textDialect = reference.Dialect{
	Assumed: true,
	Agent:   reference.Bare, Skill: reference.Bare,
	TypedSkill: reference.Slash, TypedCommand: reference.Slash,
	Tools: []reference.Tool{
		{Neutral: plugin.Bash, Way: "use your own tool that runs a shell command"},
		{Neutral: plugin.Read, Way: "use your own tool that reads a file"},
		{Neutral: plugin.Write, Way: "use your own tool that writes a file"},
		{Neutral: plugin.Edit, Way: "use your own tool that edits a file"},
		{Neutral: plugin.Grep, Way: "use your own tool that searches in files"},
		{Neutral: plugin.Glob, Way: "use your own tool that finds files by name"},
		{Neutral: plugin.WebFetch, Way: "use your own tool that fetches a web page"},
		{Neutral: plugin.WebSearch, Way: "use your own tool that searches the web"},
		{Neutral: plugin.AgentTool, Way: "start a subagent if you can; otherwise do the task yourself"},
		{Neutral: plugin.SkillTool, Way: reference.ReadSkillFile},
		{Neutral: plugin.AskUser, Way: reference.AskInWords},
		{Neutral: plugin.TodoWrite, Way: reference.ListInWords},
	},
}
