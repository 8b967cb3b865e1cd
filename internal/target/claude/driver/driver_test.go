package driver

import (
	"context"
	_ "embed"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

//go:embed testdata/demo.txtar
var demo string

func TestRealClient(t *testing.T) {
	clienttest.Suite{
		Driver: Driver{},
		Plugin: demo,
		Items: []client.Item{
			{Kind: client.Agent, Plugin: "demo", Name: "helper", Listed: true, Description: "Helps out.\n\n- more: yes"},
			{Kind: client.Command, Plugin: "demo", Name: "hello", Listed: true, Description: "Says hello."},
			{Kind: client.Skill, Plugin: "demo", Name: "broken"},
			{Kind: client.Skill, Plugin: "demo", Name: "greet", Listed: true, Description: "Greets &lt;people&gt; & pets. - second: line"},
			{Kind: client.Skill, Plugin: "demo", Name: "manual"},
		},
		Problems: []string{"skills/broken/SKILL.md"},
		Hooks:    []string{"SessionStart", "PreToolUse"},
		Slash:    "Say hello to world.",
	}.Run(t)
}

func TestRefusedInstall(t *testing.T) {
	dir := clienttest.Write(t, `-- .claude-plugin/marketplace.json --
{"name": "market", "owner": {"name": "x"}, "plugins": [
  {"name": "gone", "source": "./gone"},
  {"name": "remote", "source": {"source": "github", "repo": "a/b"}}
]}`)
	seen := clienttest.Observe(t, Driver{}, dir, client.Options{}, client.Turn{})
	if len(seen.Plugins) != 0 || len(seen.Problems) != 1 || seen.Problems[0].Plugin != "gone" || seen.Problems[0].Channel != "install" {
		t.Errorf("plugins %+v, problems %+v", seen.Plugins, seen.Problems)
	}
}

func TestValidate(t *testing.T) {
	dir := clienttest.Write(t, demo)
	verdicts, err := Driver{}.Validate(t.Context(), clienttest.Open(t, Driver{}, client.Options{}), dir)
	verdicts = slices.DeleteFunc(verdicts, func(v client.Verdict) bool { return v.Warning })
	if err != nil || len(verdicts) != 1 || verdicts[0].File != filepath.Join(dir, "skills", "broken", "SKILL.md") {
		t.Errorf("got %+v, %v", verdicts, err)
	}
}

func TestCancelWhileModelHangs(t *testing.T) {
	s := clienttest.Open(t, Driver{}, client.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	seen, err := s.Run(ctx, client.Turn{Script: func(stubmodel.Request) stubmodel.Reply {
		cancel()
		return stubmodel.Reply{Hang: true}
	}})
	if !errors.Is(err, context.Canceled) || len(seen.Requests) != 1 {
		t.Errorf("got %d requests, %v", len(seen.Requests), err)
	}
}
