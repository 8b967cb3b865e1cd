package driver

import (
	_ "embed"
	"fmt"
	"strings"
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

func TestExtensionsWithoutCommands(t *testing.T) {
	t.Parallel()
	const count = 2
	var archive strings.Builder
	for i := range count {
		fmt.Fprintf(&archive, "-- e%[1]d/gemini-extension.json --\n{\"name\": \"e%[1]d\", \"version\": \"1\"}\n"+
			"-- e%[1]d/skills/s/SKILL.md --\n---\nname: s%[1]d\ndescription: A skill.\n---\n", i)
	}
	seen := clienttest.Observe(t, Driver{}, clienttest.Write(t, archive.String()), client.Options{}, client.Turn{})
	if len(seen.Items) != count || len(seen.Problems) > 0 {
		t.Errorf("items %+v, problems %+v", seen.Items, seen.Problems)
	}
}
