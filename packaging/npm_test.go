//go:build unix

package packaging

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// installTarball packs what pack.mjs takes, installs it offline with an empty cache, and returns the command.
func installTarball(t *testing.T, source string) string {
	sh := shell{t, t.TempDir(), []string{"npm_config_cache=" + t.TempDir()}}
	tarball := strings.TrimSpace(sh.run("sh", "-c", `umask 077; exec "$@"`, "sh", testenv.Tool(t, "node"), filepath.Join(testenv.ModuleRoot(t), "packaging", "npm", "pack.mjs"), source))
	if listing := sh.run("tar", "-tvf", tarball); strings.Contains(listing, "------") {
		t.Errorf("the packer's umask hides files from other users:\n%s", listing)
	}
	sh.run("npm", "install", "--prefix", ".", "--no-audit", "--no-fund", tarball)

	var manifest map[string]any
	check(t, json.Unmarshal([]byte(read(t, filepath.Join(sh.dir, "node_modules", "plugfest", "package.json"))), &manifest))
	for key := range manifest {
		if key == "scripts" || strings.HasSuffix(strings.ToLower(key), "dependencies") {
			t.Errorf("package.json has %s, but installing must run and fetch nothing", key)
		}
	}
	if manifest["version"] != releaseVersion {
		t.Errorf("the package's version is %v, want %s", manifest["version"], releaseVersion)
	}
	return filepath.Join(sh.dir, "node_modules", ".bin", "plugfest")
}

// standIn takes the binary's place, to end in ways that plugfest does only by accident.
const standIn = `#!/bin/sh
case "$1" in
--version) echo "plugfest version v` + releaseVersion + `+dirty" ;;
echo) printf '<%s>' "$@"; cat; echo aside >&2; exit 2 ;;
catch) trap 'echo caught; exit 7' "$2"; echo ready; for _ in $(seq 200); do sleep 0.05; done ;;
die) kill -s "$2" $$ ;;
esac
`

// Not parallel: a process forked by another test could hold the stand-in open for writing.
func TestLauncher(t *testing.T) {
	launcher := installTarball(t, write(t, filepath.Join(t.TempDir(), "it's $here", "plugfest"), standIn))

	t.Run("passes arguments, streams and the exit code", func(t *testing.T) {
		command := shell{t: t}.command(launcher, "echo", "", "a b", "$HOME", "--help")
		var stderr strings.Builder
		command.Stdin, command.Stderr = strings.NewReader("input"), &stderr
		out, _ := command.Output()
		if string(out) != "<echo><><a b><$HOME><--help>input" || stderr.String() != "aside\n" || command.ProcessState.ExitCode() != 2 {
			t.Errorf("stdout %q, stderr %q, %v", out, &stderr, command.ProcessState)
		}
	})

	for name, signal := range map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "QUIT": syscall.SIGQUIT} {
		t.Run("passes on "+name+" and waits", func(t *testing.T) {
			command := shell{t: t}.command(launcher, "catch", name)
			pipe, err := command.StdoutPipe()
			check(t, err)
			check(t, command.Start())
			stdout := bufio.NewReader(pipe)
			_, err = stdout.ReadString('\n')
			check(t, err)
			check(t, command.Process.Signal(signal))
			rest, _ := io.ReadAll(stdout)
			if err := command.Wait(); string(rest) != "caught\n" || command.ProcessState.ExitCode() != 7 {
				t.Errorf("printed %q, and ended with %v", rest, err)
			}
		})
	}

	for name, want := range map[string]string{"INT": "signal: interrupt", "TERM": "signal: terminated", "PIPE": "exit status 141", "KILL": "exit status 137"} {
		t.Run("reports death by "+name, func(t *testing.T) {
			if err := (shell{t: t}).command(launcher, "die", name).Run(); err == nil || err.Error() != want {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}

	t.Run("says why it cannot run", func(t *testing.T) {
		binaries, _ := filepath.Glob(filepath.Join(launcher, "..", "..", "plugfest", "binaries", "*", "plugfest"))
		if len(binaries) != 1 {
			t.Fatalf("binaries: %q", binaries)
		}
		check(t, os.Chmod(binaries[0], 0o644))
		if out := (shell{t: t}).exits(3, launcher); !strings.HasPrefix(out, "plugfest: cannot run ") {
			t.Error(out)
		}
		check(t, os.Remove(binaries[0]))
		if out := (shell{t: t}).exits(3, launcher); !strings.HasPrefix(out, "plugfest: this package has no binary for ") {
			t.Error(out)
		}
	})
}
