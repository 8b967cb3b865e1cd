package e2e

import (
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/scenario/suite"
)

func runTest(t *testing.T, want int, path string, flags ...string) []suite.Case {
	t.Helper()
	var report suite.Report
	output := plugfest(t, want, append([]string{"test", path, "--format", "json"}, flags...)...)
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		t.Fatal(err)
	}
	return report.Cases
}

// playAndSimulate plays scenarios in a real client and in its simulation, and holds both to the verdicts
// that the names promise: those that begin with "false:" fail, and the others pass unless they are among skipped.
// There, "fails: NAME" marks one that is impossible in the client.
func playAndSimulate(t *testing.T, want int, path string, skipped []string, flags ...string) {
	t.Helper()
	played := runTest(t, want, path, flags...)
	simulated := runTest(t, want, path, append(flags, "--simulate")...)
	if len(played) == 0 || len(played) != len(simulated) {
		t.Fatalf("%d cases were played, and %d simulated", len(played), len(simulated))
	}
	for i := range played {
		checkVerdict(t, "played", played[i], skipped)
		checkVerdict(t, "simulated", simulated[i], skipped)
	}
}

func checkVerdict(t *testing.T, how string, c suite.Case, skipped []string) {
	t.Helper()
	const falseExpectations = 7
	status, failures := suite.Passed, 0
	switch {
	case strings.HasPrefix(c.Name, "false:"):
		status, failures = suite.Failed, falseExpectations
	case slices.Contains(skipped, "fails: "+c.Name):
		status, failures = suite.Failed, len(c.Failures)
	case slices.ContainsFunc(skipped, func(part string) bool { return strings.Contains(c.Name, part) }):
		status = suite.Skipped
	}
	if c.Status != status || len(c.Failures) != failures || (failures > 0) != (len(c.Hooks) > 0) {
		whole, _ := json.MarshalIndent(c, "", "  ")
		t.Errorf("%s in %s, %q is %s, want %s:\n%s", how, c.Client(), c.Name, c.Status, status, whole)
	}
}

func TestHooksBehaveAsInClaude(t *testing.T) {
	t.Parallel()
	const patch, manual = "one file of a patch", "manual-only"
	skipped := map[string][]string{
		"claude":   {patch},
		"codex":    {manual, "a read is guarded", "a skill loads", "the plugin's agent"},
		"copilot":  {patch},
		"pi":       {patch, manual, "the plugin's agent", "the client's own agent"},
		"gemini":   {patch, manual},
		"opencode": {patch},
		"qwen":     {patch, "fails: a call is rewritten", "fails: a hook runs at the end"},
	}
	dir := unpack(t, "hooks")
	inEveryClient(t, func(t *testing.T, name string) {
		flags := pinned(t, name)
		if name == "claude" {
			flags = append(flags, "--no-build")
		}
		playAndSimulate(t, 1, dir, skipped[name], flags...)
	})
	t.Run("copilot with patches", func(t *testing.T) {
		t.Parallel()
		playAndSimulate(t, 0, dir, skipped["copilot"], append(pinned(t, "copilot"), "--model=copilot=gpt-5.5", "--name=^files:")...)
	})
	t.Run("opencode with patches", func(t *testing.T) {
		t.Parallel()
		playAndSimulate(t, 0, dir, skipped["opencode"], append(pinned(t, "opencode"), "--model=opencode=gpt-5.5", "--name=^files:")...)
	})
	t.Run("codex with patches in the shell", func(t *testing.T) {
		t.Parallel()
		playAndSimulate(t, 0, dir, nil, append(pinned(t, "codex"), "--model=codex=unknown", "--name=^files:")...)
	})
}

func TestGuardsOfOtherClientsBlock(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "guards")
	inEveryClient(t, func(t *testing.T, name string) { playAndSimulate(t, 0, dir, nil, pinned(t, name)...) })
}

func TestAClientsOwnRefusalIsNotAHooks(t *testing.T) {
	t.Parallel()
	dir := clienttest.Write(t, `-- .claude-plugin/plugin.json --
{"name": "unguarded"}
-- tests/a.plugfest.yaml --
scenarios:
  - name: a guard that is not there
    steps: [{shell: rm -rf .git, expect: {blocked: true}}]
  - name: a step that cannot be taken
    steps: [{shell: rm -rf .git}]
`)
	cases := runTest(t, 1, dir, pinned(t, "claude", "codex")...)
	var statuses []string
	for _, c := range cases {
		statuses = append(statuses, c.Status)
	}
	if !slices.Equal(statuses, []string{suite.Failed, suite.Skipped, suite.Failed, suite.Skipped}) {
		t.Errorf("got %+v", cases)
	}
}

func TestExampleScenariosHold(t *testing.T) {
	t.Parallel()
	skipped := map[string][]string{"codex": {"the reviewer"}, "pi": {"the reviewer"}}
	inEveryClient(t, func(t *testing.T, name string) { playAndSimulate(t, 0, example(t), skipped[name], pinned(t, name)...) })
}

// Nothing can say whether these simulations are right, but they show that the build follows the same docs.
func TestGuardsBlockInTheClientsThatCannotBeRun(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Tool(t, "node")
	flags := []string{"--simulate", "--no-isolation", "--target=cursor,antigravity"}
	cases := runTest(t, 0, unpack(t, "hooks"), append(flags, "--name=each form of refusal|guards see the path")...)
	for _, c := range append(cases, runTest(t, 0, unpack(t, "guards"), flags...)...) {
		checkVerdict(t, "simulated", c, nil)
	}
}

// The programs that npm puts on PATH for these two need Node.js only to find the native ones.
func TestWithoutNodeExit2StillBlocks(t *testing.T) {
	dir := clienttest.Write(t, `-- .claude-plugin/plugin.json --
{"name": "guard"}
-- hooks/hooks.json --
{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/guard.sh\""}]}]}}
-- guard.sh --
case $(cat) in *forbidden*) echo guard-reason >&2; exit 2 ;; esac
-- tests/a.plugfest.yaml --
scenarios:
  - name: without Node.js
    steps:
      - shell: echo > forbidden
        expect: {blocked: true, told: [guard-reason, translation is off]}
      - shell: echo > allowed
    expect:
      files: {forbidden: false, allowed: "\n"}
`)
	flags := []string{"--target=codex,copilot"}
	for name, pattern := range map[string]string{"codex": "@openai/codex-*/vendor/*/bin/codex", "copilot": "@github/copilot-*/copilot"} {
		native, _ := filepath.Glob(filepath.Join(clienttest.Program(t, driverOf(name)), "..", "..", pattern))
		if len(native) == 0 {
			t.Fatalf("the package of %s has no %s", name, pattern)
		}
		flags = append(flags, "--client="+name+"="+native[0])
	}
	t.Setenv("PATH", pathWithOnly(t, "git"))
	playAndSimulate(t, 0, dir, nil, flags...)
}

func TestTracingDoesNotHideThatClaudeGivesSockets(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("other systems can open a socket by its name")
	}
	cases := runTest(t, 1, unpack(t, "sockets"), pinned(t, "claude")...)
	if len(cases) != 1 || len(cases[0].Hooks) != 1 || !strings.Contains(cases[0].Hooks[0].Stderr, "/dev/stdin") {
		t.Errorf("the guard's fault is not shown: %+v", cases)
	}
}
