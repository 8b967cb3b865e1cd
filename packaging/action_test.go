//go:build unix

package packaging

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

type step struct {
	Run string
	Env map[string]string
}

func TestNoExpressionInShellText(t *testing.T) {
	steps := readYAML[action](t, "../action.yml").Runs.Steps
	workflows, _ := filepath.Glob("../.github/workflows/*.yml")
	for _, path := range workflows {
		for _, job := range readYAML[struct {
			Jobs map[string]struct{ Steps []step }
		}](t, path).Jobs {
			steps = append(steps, job.Steps...)
		}
	}
	for _, step := range steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("pass the value through env:\n%s", step.Run)
		}
	}
}

// actionlint reads only the inputs of a composite action, so its steps are checked as a workflow's.
func TestActionStepsPassActionlint(t *testing.T) {
	inputs := map[string]any{}
	for name := range readYAML[action](t, "../action.yml").Inputs {
		inputs[name] = map[string]string{"type": "string"}
	}
	steps := readYAML[struct{ Runs struct{ Steps []any } }](t, "../action.yml").Runs.Steps
	shell{t: t}.run("actionlint", writeYAML(t, filepath.Join(t.TempDir(), "action.yml"), map[string]any{
		"on":   map[string]any{"workflow_call": map[string]any{"inputs": inputs}},
		"jobs": map[string]any{"action": map[string]any{"runs-on": "ubuntu-latest", "steps": steps}},
	}))
}

// runAction runs the action's last step as a runner would, and returns its output and the folder that it adds to PATH.
func runAction(t *testing.T, dir string, want int, inputs map[string]string) (out, added string) {
	t.Helper()
	definition, temp := readYAML[action](t, "../action.yml"), t.TempDir()
	last := definition.Runs.Steps[len(definition.Runs.Steps)-1]
	pathFile := write(t, filepath.Join(temp, "path"), "")
	env := []string{"GITHUB_ACTION_PATH=" + testenv.ModuleRoot(t), "RUNNER_TEMP=" + temp, "GITHUB_PATH=" + pathFile}
	for variable, expression := range last.Env {
		name := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
		env = append(env, variable+"="+cmp.Or(inputs[name], definition.Inputs[name].Default))
	}
	out = shell{t, dir, env}.exits(want, "bash", "-eo", "pipefail", "-c", last.Run)
	return out, strings.TrimSpace(read(t, pathFile))
}

func TestActionInputsStayText(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "my tools", "show"), "#!/bin/sh\nprintf '<%s>' \"$@\"\n")
	const refused = "::error title=plugfest::"
	for name, test := range map[string]struct {
		inputs map[string]string
		code   int
		want   string
	}{
		"defaults": {map[string]string{}, 0, "<validate><--format=github><--strict=false><--><.>"},
		"all": {
			map[string]string{"path": "a b\r\n\n--fix\n$(echo x); *\n", "target": "claude, codex", "profile": "`echo x`", "baseline": `"it's"`, "strict": "true"}, 0,
			"<validate><--format=github><--strict=true><--target=claude,codex><--profile=`echo x`><--baseline=\"it's\"><--><a b><--fix><$(echo x); *>",
		},
		"build and contracts": {
			map[string]string{"validate": "false", "build": "true", "contracts": "true", "path": "a b", "baseline": "my file", "strict": "true"}, 0,
			"<build><--dry-run><--format=github><--strict=true><--baseline=my file><--><a b>" +
				"<contract><check><--format=github><--strict=true><--><a b>",
		},
		"install only":  {map[string]string{"validate": "false"}, 0, ""},
		"not a boolean": {map[string]string{"strict": "yes"}, 2, refused + "the input strict must be true or false\n"},
		"two lines":     {map[string]string{"baseline": "a\n::notice::b"}, 2, refused + "only the input path may have several lines\n"},
		"no binary":     {map[string]string{"binary": "my tools"}, 2, refused + "the input binary is not a program\n"},
	} {
		t.Run(name, func(t *testing.T) {
			test.inputs["binary"] = cmp.Or(test.inputs["binary"], "my tools/show")
			out, added := runAction(t, dir, test.code, test.inputs)
			if out != test.want {
				t.Errorf("got  %s\nwant %s", out, test.want)
			}
			if test.code == 0 && (shell{t: t}).run(filepath.Join(added, "plugfest"), "later") != "<later>" {
				t.Error("later steps get another program")
			}
		})
	}
}

func TestActionRunsEveryCheckAfterOneFails(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "fails"), "#!/bin/sh\necho \"ran $1\"\n[ \"$1\" != build ]\n")
	out, _ := runAction(t, dir, 1, map[string]string{"binary": "fails", "build": "true", "diff": "true"})
	if !regexp.MustCompile(`^ran validate\nran build\n::stop-commands::\w{32}\nran diff\n::\w{32}::\n$`).MatchString(out) {
		t.Errorf("got:\n%s", out)
	}
}

func actionAnnotates(t *testing.T, binary string) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "my skills", "pdf", "SKILL.md"), brokenSkill)
	out, _ := runAction(t, dir, 1, map[string]string{"binary": binary, "path": "my skills", "target": "codex", "profile": "publish", "strict": "true"})
	if !strings.Contains(out, "::error file=my skills/pdf/SKILL.md,line=") {
		t.Errorf("no annotation:\n%s", out)
	}
}
