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
			{Kind: client.Agent, Plugin: "demo", Name: "helper", Listed: true, Description: "Helps out.\n\n- more: yes"},
			{Kind: client.Command, Plugin: "demo", Name: "hello", File: "commands/hello.md", Listed: true, Description: "Says hello."},
			{Kind: client.Skill, Plugin: "demo", Name: "greet", File: "skills/greet/SKILL.md", Listed: true, Description: "Greets <people> & pets.\n- second: line"},
			{Kind: client.Skill, Plugin: "demo", Name: "manual", File: "skills/manual/SKILL.md"},
		},
		Problems: []string{"agents/bare.agent.md", "skills/broken/SKILL.md"},
		Hooks:    []string{"sessionStart", "preToolUse"},
		Slash:    "/demo:hello world",
	}.Run(t)
}
