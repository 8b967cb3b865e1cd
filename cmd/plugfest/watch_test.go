//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// watchBuilds starts build --watch with its output in dir/build.log, as tee would put it. Each build sends once.
func watchBuilds(t *testing.T, dir string) <-chan bool {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, "build.log"))
	if err != nil {
		t.Fatal(err)
	}
	command := asProgram(t, dir, "build", "--watch", "--target", "claude")
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Wait() // the test's context has killed it
		log.Close()
	})
	builds := make(chan bool, 100)
	go func() {
		for lines := bufio.NewScanner(io.TeeReader(stdout, log)); lines.Scan(); {
			if strings.HasPrefix(lines.Text(), "Built ") {
				builds <- true
			}
		}
	}()
	return builds
}

func TestWatchFollowsWhatShipsAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		".gitignore": "*.tmp\ncompiled/\n", "compiled/deep/server.js": "", "scratch/deep/only.tmp": "", "skills/good/SKILL.md": goodSkill,
		"plugfest.yaml": "plugins:\n  p:\n    source: [., {server: compiled}]\n    exclude: [tests/]\n", "tests/a": "",
	})
	runGit(t, dir, "init", "--quiet")
	builds := watchBuilds(t, dir)
	expectShipped := func(rel, text string) {
		t.Helper()
		for held := []byte{}; string(held) != text; held, _ = os.ReadFile(filepath.Join(dir, "dist/claude/plugins/p", rel)) {
			select {
			case <-builds:
			case <-time.After(30 * time.Second):
				t.Fatalf("%s was not built", rel)
			}
		}
	}
	expectShipped("skills/good/SKILL.md", goodSkill)

	writeFiles(t, dir, map[string]string{"new.tmp": "x", "tests/a": "x", "tests/b": "x", ".DS_Store": "x", ".env": "x"})
	if err := os.Remove(filepath.Join(dir, "new.tmp")); err != nil {
		t.Fatal(err)
	}
	select {
	case <-builds:
		t.Fatal("its own output, or a file that does not ship, started a build")
	case <-time.After(time.Second):
	}

	for _, step := range []struct{ source, built, text string }{
		{"notes/new/a.txt", "notes/new/a.txt", "new"},
		{"notes/new/a.txt", "notes/new/a.txt", "edited"},
		{"scratch/deep/b.txt", "scratch/deep/b.txt", "among ignored files"},
		{"compiled/deep/server.js", "server/deep/server.js", "named outright"},
	} {
		writeFiles(t, dir, map[string]string{step.source: step.text})
		expectShipped(step.built, step.text)
	}
	writeFiles(t, dir, map[string]string{"forced.tmp": "forced"})
	runGit(t, dir, "add", "--force", "forced.tmp")
	expectShipped("forced.tmp", "forced")
	if _, err := os.Stat(filepath.Join(dir, "dist/claude/plugins/p/build.log")); err == nil {
		t.Error("the log ships")
	}
}

func TestWatchWorksWhereGitIsAFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"skills/good/SKILL.md": goodSkill})
	runGit(t, dir, "init", "--quiet", "--separate-git-dir", t.TempDir())
	select {
	case <-watchBuilds(t, dir):
	case <-time.After(30 * time.Second):
		t.Fatal("nothing was built")
	}
}

func TestWatchOutlivesABrokenSaveAndEndsOnInterrupt(t *testing.T) {
	t.Parallel()
	source := writeSource(t, 0)
	watcher := asProgram(t, source, "build", "--watch", "--target", "gemini")
	progress, err := watcher.StderrPipe()
	must(t, err)
	must(t, watcher.Start())
	defer time.AfterFunc(time.Minute, func() { _ = watcher.Process.Kill() }).Stop()
	builds := bufio.NewScanner(progress)
	save := func(text string) {
		if !builds.Scan() {
			t.Fatal("the watch ended")
		}
		must(t, os.WriteFile(filepath.Join(source, "skills", "skill-0", "SKILL.md"), []byte(text), 0o644))
	}
	save("---\nbroken: [\n")
	const mended = "---\nname: skill-0\ndescription: Mended.\n---\n"
	save(mended)
	for builds.Scan() && contents(t, source)["dist/gemini/demo/skills/skill-0/SKILL.md"] != mended {
		t.Log("not built yet")
	}
	must(t, watcher.Process.Signal(os.Interrupt))
	must(t, watcher.Wait())
}
