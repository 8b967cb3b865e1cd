package driver

import (
	_ "embed"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
)

//go:embed testdata/demo.txtar
var demo string

func TestRealClient(t *testing.T) {
	clienttest.Suite{
		Driver: Driver{},
		Plugin: demo,
		Items: []client.Item{
			{Kind: client.Agent, Name: "helper", Listed: true, Description: "Helps out.\n\n- more: yes"},
			{Kind: client.Command, Plugin: "demo", Name: "git:quiet", File: "commands/git/quiet.md"},
			{Kind: client.Command, Plugin: "demo", Name: "hello", File: "commands/hello.md", Listed: true, Description: "Says <hello>."},
			{Kind: client.Command, Plugin: "demo", Name: "help", File: "commands/help.toml", Listed: true, Description: "Has a taken name."},
			{
				Kind: client.Skill, Plugin: "demo", Name: "greet", File: "skills/greet/SKILL.md",
				Listed: true, Description: "Greets <people> & pets.\n- second: line",
			},
		},
		Problems: []string{"agents/bare.md", "commands/hint.md"},
		Hooks:    []string{"SessionStart", "PreToolUse"},
		Slash:    "Say hello to world.",
	}.Run(t)
}
