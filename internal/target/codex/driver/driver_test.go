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
			{Kind: client.Command, Plugin: "demo", Name: "source-command-wave", Listed: true, Description: "Waves."},
			{Kind: client.Skill, Plugin: "demo", Name: "greet", File: "skills/greet/SKILL.md", Listed: true, Description: "Greets <people> & pets. - second: line"},
			{Kind: client.Skill, Plugin: "demo", Name: "hello", File: "skills/hello/SKILL.md"},
		},
		Problems: []string{"skills/broken/SKILL.md"},
		Hooks:    []string{"SessionStart", "PreToolUse"},
		Slash:    "Say hello to them.",
	}.Run(t)
}
