package eval

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/target/all"
)

const composedProject = `
-- plugfest.yaml --
partials: parts
updateCheck: {repository: "https://example.com/kit"}
plugins:
  kit:
    source: shared/kit
    mcpServers: {secret-server: {command: serve}}
    manifest: {hooks: {Stop: [{hooks: [{type: command, command: secret-hook}]}]}}
targets:
  claude:
  codex: {plugins: {kit: {overrides: for-codex/kit}}}
-- parts/when.md --
when asked to ship
-- shared/kit/skills/deploy/SKILL.md --
---
name: deploy
description: Deploys.
---
Use it {{> when}}
-- shared/kit/skills/deploy/evals/evals.json --
[{"prompt": "secret-answer", "expect": "deploy"}, {"prompt": "Name a colour.", "expect": null}]
-- for-codex/kit/skills/deploy/SKILL.md --
---
name: deploy
description: Deploys from Codex.
---
Use it {{> when}}
`

func TestAStageHoldsWhatBuildShips(t *testing.T) {
	dir := clienttest.Write(t, composedProject)
	for _, path := range []string{dir, filepath.Join(dir, "shared", "kit", "skills", "deploy")} {
		config, _ := project.Find(path, known.Vocabulary())
		suite, err := Load(Selection{Path: path}, config)
		if err != nil {
			t.Fatal(err)
		}
		if diag.Count(suite.Findings).Errors > 0 || len(suite.Skipped) > 0 {
			t.Fatalf("%+v, %+v", diag.Diagnostics(suite.Findings), suite.Skipped)
		}
		for name, description := range map[string]string{"claude": "Deploys.", "codex": "Deploys from Codex."} {
			text := stagedText(t, suite, name)
			if !strings.Contains(text, description) || !strings.Contains(text, "Use it when asked to ship") {
				t.Errorf("%s is not given its own text:\n%s", name, text)
			}
			if strings.Contains(text, "secret-") || strings.Contains(text, "hooks") {
				t.Errorf("%s is given code or answers:\n%s", name, text)
			}
		}
	}
}

// stagedText returns every file that a client is given, which must be one skill, deploy.
func stagedText(t *testing.T, suite *Suite, name string) string {
	t.Helper()
	driver, err := Evaluator(all.Named(name))
	if err != nil {
		t.Fatal(err)
	}
	s, err := newStage(suite, all.Named(name), driver)
	if err != nil || len(s.skills) != 1 || s.skills[0].label != "deploy" || len(s.work) > 0 {
		t.Fatalf("%s: %v, %+v", name, err, s)
	}
	var text strings.Builder
	for path, blob := range s.home {
		text.WriteString(path + "\n" + blob.Text())
	}
	return text.String()
}
