//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// These tests run the real process, which TestMain has put on PATH.

// writeSource makes one of two versions of a plugin, which share only half of their skills.
func writeSource(t *testing.T, version int) string {
	dir := filepath.Join(t.TempDir(), "demo")
	for i := range 40 {
		name := fmt.Sprint("skill-", i+20*version)
		body := strings.Repeat("Some text.\n", 10+2000*(i/39)) // the last skill is large
		text := fmt.Sprintf("---\nname: %s\ndescription: Version %d.\n---\n%s", name, version, body)
		writeFiles(t, dir, map[string]string{"skills/" + name + "/SKILL.md": text})
	}
	return dir
}

func run(t *testing.T, want int, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	out, _ := command.CombinedOutput()
	if code := command.ProcessState.ExitCode(); code != want {
		t.Fatalf("%v: exit %d, want %d\n%s", args, code, want, out)
	}
	return string(out)
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		files[path] = "folder"
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
			return err
		}
		return err
	}))
	return files
}

// twoVersions returns each version's source, and its output when built afresh.
func twoVersions(t *testing.T) (sources [2]string, clean [2]map[string]string) {
	for version := range sources {
		out := t.TempDir()
		sources[version] = writeSource(t, version)
		run(t, 0, "plugfest", "build", sources[version], "--out-dir", out)
		clean[version] = contents(t, out)
	}
	return sources, clean
}

func TestAKilledBuildIsMendedByTheNext(t *testing.T) {
	t.Parallel()
	sources, clean := twoVersions(t)
	out, interrupted := t.TempDir(), 0
	// Each sign shows that the build has reached a step: staging, deleting, or moving files in.
	signs := []string{
		"claude/.plugfest/staging", "cursor/.plugfest/staging/5",
		"!antigravity/demo/skills/skill-0", "claude/plugins/demo/skills/skill-40",
	}
	for round := 0; round < len(signs) || interrupted < 2; round++ {
		if round == 40 {
			t.Fatal("the builds all ended before they could be killed")
		}
		run(t, 0, "plugfest", "build", sources[0], "--out-dir", out)
		victim := exec.CommandContext(t.Context(), "plugfest", "build", sources[1], "--out-dir", out)
		must(t, victim.Start())
		ended := make(chan error, 1)
		go func() { ended <- victim.Wait() }()
		sign, gone := strings.CutPrefix(signs[round%len(signs)], "!")
		for len(ended) == 0 {
			if _, err := os.Lstat(filepath.Join(out, sign)); (err != nil) == gone {
				break
			}
			time.Sleep(50 * time.Microsecond)
		}
		_ = victim.Process.Kill() // it may have finished
		<-ended
		left := contents(t, out)
		for path, text := range left {
			if !strings.Contains(path, ".plugfest") && text != clean[0][path] && text != clean[1][path] {
				t.Fatalf("%s is half written", path)
			}
		}
		if !maps.Equal(left, clean[1]) {
			interrupted++
			run(t, 1, "plugfest", "diff", sources[1], "--out-dir", out)
		}
		next := round / 2 % 2
		run(t, 0, "plugfest", "build", sources[next], "--out-dir", out)
		if !maps.Equal(contents(t, out), clean[next]) {
			t.Fatalf("after a kill at %s, the next build differs from a clean one", sign)
		}
	}
}

func TestARefusedWriteLeavesTheOutputAsItWas(t *testing.T) {
	t.Parallel()
	sources, clean := twoVersions(t)
	out := t.TempDir()
	run(t, 0, "plugfest", "build", sources[0], "--out-dir", out)
	complaint := run(t, 3, "sh", "-c", `trap "" XFSZ; ulimit -f 20; exec plugfest build "$0" --out-dir "$1"`, sources[1], out)
	if !strings.Contains(complaint, "file too large") || !maps.Equal(contents(t, out), clean[0]) {
		t.Errorf("the output changed, or the cause is missing from %q", complaint)
	}
}
