//go:build unix

package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// A shell runs programs in one folder, with some more environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) command(program string, args ...string) *exec.Cmd {
	s.t.Helper()
	if !filepath.IsAbs(program) {
		program = testenv.Tool(s.t, program)
	}
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir = s.dir
	command.Env = append(command.Environ(),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"npm_config_offline=true", "npm_config_update_notifier=false")
	command.Env = append(command.Env, s.env...)
	return command
}

// exits returns all that a program printed, and fails on any other exit code.
func (s shell) exits(want int, program string, args ...string) string {
	s.t.Helper()
	command := s.command(program, args...)
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != want {
		s.t.Fatalf("%s: %v, want exit %d\n%s", command, err, want, out)
	}
	return string(out)
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	return s.exits(0, program, args...)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o755))
	return path
}

func readYAML[T any](t *testing.T, path string) (value T) {
	t.Helper()
	check(t, yaml.Unmarshal([]byte(read(t, path)), &value))
	return value
}

func writeYAML(t *testing.T, path string, value any) string {
	t.Helper()
	data, err := yaml.Marshal(value)
	check(t, err)
	return write(t, path, string(data))
}
