package e2e

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func TestExampleGuard(t *testing.T) {
	t.Parallel()
	node := testenv.Tool(t, "node")
	for command, want := range map[string]int{
		"git push --force origin main":        2,
		"cd x && git -C y tag -d v1":          2,
		"git reset --hard HEAD~":              2,
		"rm -rf build":                        2,
		"git push --force-with-lease":         0,
		"git push origin main && rm -f notes": 0,
	} {
		quoted, _ := json.Marshal(command)
		guard := exec.CommandContext(t.Context(), node, filepath.Join(example(t), "hooks", "guard.mjs"))
		guard.Stdin = strings.NewReader(`{"tool_input":{"command":` + string(quoted) + `}}`)
		if out, _ := guard.CombinedOutput(); guard.ProcessState.ExitCode() != want {
			t.Errorf("%s: exit %d, want %d\n%s", command, guard.ProcessState.ExitCode(), want, out)
		}
	}
}

func TestExamplePassesClaudesStrictValidator(t *testing.T) {
	t.Parallel()
	s, built := clienttest.Open(t, driverOf("claude"), client.Options{}), filepath.Join(build(t, example(t)), "claude")
	for _, dir := range []string{example(t), built, filepath.Join(built, "plugins", "release-notes")} {
		if out, err := s.Exec(t.Context(), "plugin", "validate", "--strict", dir); err != nil || out.ExitCode != 0 {
			t.Errorf("%s: %v\n%s%s", dir, err, out.Stdout, out.Stderr)
		}
	}
}
