package cursor

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

// Cursor's docs name only the tools that hooks can match. The others are assumed.
var textDialect = reference.Dialect{
	Assumed: true,
	Agent:   reference.Bare, Skill: reference.Bare,
	TypedSkill: reference.Slash, TypedCommand: reference.Slash,
	AgentKey: "subagent_type", GeneralAgent: "generalPurpose", SearchAgent: "explore",
	Tools: []reference.Tool{
		{Neutral: plugin.Bash, Names: []string{"Shell"}},
		{Neutral: plugin.Read, Names: []string{"Read"}},
		{Neutral: plugin.Write, Names: []string{"Write"}},
		{Neutral: plugin.Grep, Names: []string{"Grep"}},
		{Neutral: plugin.AgentTool, Names: []string{"Task"}, Way: "use `Task`, with the agent's name as `subagent_type`"},
		{Neutral: plugin.Edit, Way: "use your own tool that edits a file"},
		{Neutral: plugin.Glob, Names: []string{"Glob"}},
		{Neutral: plugin.WebFetch, Names: []string{"WebFetch"}},
		{Neutral: plugin.WebSearch, Names: []string{"WebSearch"}},
		{Neutral: plugin.SkillTool, Way: reference.ReadSkillFile},
		{Neutral: plugin.TodoWrite, Names: []string{"TodoWrite"}},
		{Neutral: plugin.AskUser, Names: []string{"AskQuestion"}, Way: "use `AskQuestion` if you have it; otherwise " + reference.AskInWords},
	},
}
