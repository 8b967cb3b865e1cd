package antigravity

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

var textDialect = reference.Dialect{
	Assumed: true,
	Agent:   reference.Bare, Skill: reference.Bare,
	TypedSkill: reference.Slash, TypedCommand: reference.Slash,
	Table: tools.Table,
	Tools: []reference.Tool{
		{Neutral: plugin.SkillTool, Way: reference.ReadSkillFile},
		{Neutral: plugin.AskUser, Way: reference.AskInWords},
		{Neutral: plugin.TodoWrite, Way: reference.ListInWords},
	},
}
