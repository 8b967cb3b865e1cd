package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func example(t *testing.T) string {
	return filepath.Join(testenv.ModuleRoot(t), "examples", "release-notes")
}

func TestScriptsTypeCheck(t *testing.T) {
	t.Parallel()
	tools := os.Getenv("PLUGFEST_TEST_NODE_TYPES")
	if tools == "" {
		testenv.Missing(t, "needs TypeScript, which .ci/run installs")
	}
	modules := filepath.Join(tools, "node_modules")
	var scripts []string
	for _, pattern := range []string{
		"examples/*/*.mjs", "examples/*/*/*.mjs", "internal/project/pluginpack/node/*.mjs", "internal/target/hook/bridge/js/*.cjs", "packaging/npm/*.mjs",
	} {
		found, _ := filepath.Glob(filepath.Join(testenv.ModuleRoot(t), pattern))
		if len(found) == 0 {
			t.Fatalf("no script matches %s", pattern)
		}
		scripts = append(scripts, found...)
	}
	hooks := unpack(t, "hooks")
	scripts = append(scripts, filepath.Join(hooks, "server.mjs"), filepath.Join(hooks, "hooks", "hook.mjs"))
	scripts = append(scripts, clientModules(t)...)
	args := append([]string{
		"--noEmit", "--strict", "--allowJs", "--checkJs", "--skipLibCheck", "--module", "nodenext", "--lib", "es2022",
		"--typeRoots", filepath.Join(modules, "@types"), "--types", "node",
	}, scripts...)
	if out, err := exec.CommandContext(t.Context(), filepath.Join(modules, ".bin", "tsc"), args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// clientModules returns copies of the clients' modules and their runtime, side by side as in a package.
func clientModules(t *testing.T) (copies []string) {
	dir := t.TempDir()
	modules, _ := filepath.Glob(filepath.Join(testenv.ModuleRoot(t), "internal/target/*/js/*js"))
	for _, module := range modules {
		text, err := os.ReadFile(module)
		if err != nil {
			t.Fatal(err)
		}
		copied := filepath.Join(dir, filepath.Base(module))
		if err := os.WriteFile(copied, text, 0o600); err != nil {
			t.Fatal(err)
		}
		copies = append(copies, copied)
	}
	return copies
}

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
