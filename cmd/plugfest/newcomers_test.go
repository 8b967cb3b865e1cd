//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// Stand-ins for the clients. The real ones run in internal/dev/e2e.
const (
	brokenClient = "#!/bin/sh\necho out of order >&2\nexit 9\n"
	emptyCodex   = "#!/bin/sh\necho '{}'\n"
	piWithACopy  = "#!/bin/sh\nprintf 'User packages:\\n  /published/demo\\n    /published/demo\\n'\n"
	// This pi talks to the stub model and loads nothing, so every fact about it has changed.
	piThatLoadsNothing = `#!/bin/sh
case $1 in
--version) echo 1.2.3 ;;
--model) exec node -e '
  const {baseUrl} = require(process.env.HOME + "/.pi/agent/models.json").providers.stub;
  const body = JSON.stringify({model: "stub", messages: [{role: "user", content: "Hello"}]});
  fetch(baseUrl + "/chat/completions", {method: "POST", body}).then((reply) => reply.text());' ;;
esac
`
)

// A machine has a plugin, a home of its own, and no clients but those that a test gives it.
type machine struct {
	t   *testing.T
	dir string
}

func newMachine(t *testing.T, clients map[string]string) machine {
	m := machine{t, t.TempDir()}
	writeFiles(t, m.dir, map[string]string{"demo/.claude-plugin/plugin.json": `{"name": "demo"}`, "demo/skills/good/SKILL.md": goodSkill})
	bin := filepath.Join(m.dir, "bin")
	writeFiles(t, bin, clients)
	for name := range clients {
		must(t, os.Chmod(filepath.Join(bin, name), 0o755))
	}
	for _, tool := range []string{"git", "node"} {
		must(t, os.Symlink(testenv.Tool(t, tool), filepath.Join(bin, tool)))
	}
	return m
}

func (m machine) write(rel, text string) { writeFiles(m.t, m.dir, map[string]string{rel: text}) }

// expect runs a command in the plugin's folder, and checks its exit code and what it says.
func (m machine) expect(commandLine string, exit int, phrases ...string) {
	m.t.Helper()
	command := asProgram(m.t, filepath.Join(m.dir, "demo"), strings.Fields(commandLine)...)
	command.Env = []string{"PATH=" + filepath.Join(m.dir, "bin"), "HOME=" + filepath.Join(m.dir, "home")}
	out, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != exit {
		m.t.Errorf("%s: exit %d, want %d\n%s", commandLine, got, exit, out)
	}
	for _, phrase := range phrases {
		if !strings.Contains(string(out), phrase) {
			m.t.Errorf("%s does not say %q:\n%s", commandLine, phrase, out)
		}
	}
}

func TestInstallSparesANewcomer(t *testing.T) {
	const installed, excused = "codex: demo is installed", "only with --target pi"
	t.Run("whose client fails", func(t *testing.T) {
		m := newMachine(t, map[string]string{"codex": emptyCodex, "pi": brokenClient})
		m.expect("install", 0, installed, "out of order", excused)
		m.expect("install --target all", 0, excused)
		m.expect("install --target all,pi", 3, "out of order")
		m.expect("install --target all,qwen", 3, "qwen is not installed")
		m.expect("install --client pi=../bin/pi", 3, "out of order")
		m.write("demo/plugfest.yaml", "targets: [codex, pi]")
		m.expect("install", 3, "out of order")
	})
	t.Run("that has another copy", func(t *testing.T) {
		m := newMachine(t, map[string]string{"codex": emptyCodex, "pi": piWithACopy})
		m.expect("install", 0, installed, "pi: it has another copy", excused)
		m.expect("install --target codex,pi", 1, "pi: it has another copy")
	})
	t.Run("whose build has an error", func(t *testing.T) {
		m := newMachine(t, map[string]string{"codex": emptyCodex, "pi": brokenClient})
		m.write("demo/plugfest.yaml", "validate: {rules: {renamed: error}}")
		m.write("demo/commands/model.md", "---\ndescription: Has the name of one of pi's own commands\n---\nDo it.\n")
		m.expect("install", 0, installed, "pi: no plugin is built for it")
		m.expect("install --target codex,pi", 1, "Nothing was installed")
		m.expect("install --client pi=../bin/pi", 1, "Nothing was installed")
	})
	t.Run("unless there is no other client", func(t *testing.T) {
		m := newMachine(t, map[string]string{"pi": brokenClient})
		m.expect("install", 3, "out of order")
	})
}

func TestVerifySparesANewcomer(t *testing.T) {
	const verify, changed = "evidence --verify --no-isolation", `plugin: expected "loaded", observed "absent"`
	m := newMachine(t, map[string]string{"pi": piThatLoadsNothing, "qwen": brokenClient})
	m.expect(verify, 0, changed, "out of order", "count once they are named")
	m.expect(verify+" --target all", 0, changed)
	m.expect(verify+" --target pi", 1, changed)
	m.expect(verify+" --client pi=../bin/pi", 1, changed)
	m.expect(verify+" --client qwen=../bin/qwen", 3, "out of order")
	m.write("demo/plugfest.yaml", "targets: [pi]")
	m.expect(verify, 1, changed)

	// Verifying nothing is never a pass.
	newMachine(t, map[string]string{"qwen": brokenClient}).expect(verify, 3, "no client could be run")
}
