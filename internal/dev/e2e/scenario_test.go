package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/scenario/suite"
)

func unpack(t *testing.T, name string) string {
	t.Helper()
	return clienttest.Write(t, read(t, "testdata", name+".txtar"))
}

func runTest(t *testing.T, want int, path string, flags ...string) []suite.Case {
	t.Helper()
	var report suite.Report
	if err := json.Unmarshal([]byte(plugfest(t, want, append([]string{"test", path, "--format", "json"}, flags...)...)), &report); err != nil {
		t.Fatal(err)
	}
	return report.Cases
}

// playAndSimulate plays scenarios in a real client and in its simulation, and holds both to the verdicts
// that the names promise: those that begin with "false:" fail, and the others pass unless they are among skipped.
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
	playAndSimulate(t, 1, unpack(t, "hooks"), []string{"one file of a patch"}, append(pinned(t, "claude"), "--no-build")...)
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
	skipped := map[string][]string{"codex": {"the reviewer"}}
	inEveryClient(t, func(t *testing.T, name string) { playAndSimulate(t, 0, example(t), skipped[name], pinned(t, name)...) })
}
