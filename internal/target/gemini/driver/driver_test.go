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
			{Kind: client.Command, Plugin: "demo", Name: "hello", File: "commands/hello.toml"},
			{Kind: client.Skill, Plugin: "demo", Name: "greet", File: "skills/greet/SKILL.md", Listed: true, Description: "Greets <people> & pets.\n- second: line"},
		},
		Problems: []string{"agents/bare.md", "commands/git/empty.toml"},
		Hooks:    []string{"SessionStart", "BeforeTool"},
		Slash:    "Say hello to world.",
	}.Run(t)
}
