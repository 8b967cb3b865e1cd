package watch_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/build/watch"
)

func TestRunsOnlyForSourceChanges(t *testing.T) {
	dir := t.TempDir()
	write := func(path, text string) {
		file := filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Error(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Error(err)
		}
	}
	write(".gitignore", "*.log\ncompiled/\n")
	write("compiled/server.js", "")
	ctx, stop := context.WithCancel(t.Context())
	runs, done := make(chan bool, 100), make(chan error)
	go func() {
		done <- watch.Run(ctx, dir, func() watch.Scope {
			write("dist/claude/built", "")
			runs <- true
			return watch.Scope{Skip: []string{"dist/claude"}, Also: []string{"compiled/server.js"}}
		})
	}()
	expect := func(cause string, run bool) {
		t.Helper()
		patience := 300 * time.Millisecond
		if run {
			patience = 30 * time.Second
		}
		select {
		case <-runs:
			if !run {
				t.Fatalf("%s started the job", cause)
			}
		case <-time.After(patience):
			if run {
				t.Fatalf("%s did not start the job", cause)
			}
		}
	}
	expect("the start", true)
	write("build.log", "")
	expect("its own output or an ignored file", false)
	for _, path := range []string{"skills/new/SKILL.md", "skills/new/SKILL.md", "compiled/server.js"} {
		write(path, "changed")
		expect(path, true)
	}
	if stop(); <-done != nil {
		t.Error("stopping is no error")
	}
}
