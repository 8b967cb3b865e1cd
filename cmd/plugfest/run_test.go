package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/inspect"
)

// A report has the keys of any JSON report that these tests read.
type report struct {
	Diagnostics []diag.Diagnostic
	Components  []inspect.Component
	exit        int
}

// runJSON runs a command in this process.
func runJSON(t testing.TB, args ...string) report {
	t.Helper()
	var stdout, stderr bytes.Buffer
	r := report{exit: cli.Run(append(args, "--format", "json"), nil, &stdout, &stderr)}
	if err := json.Unmarshal(stdout.Bytes(), &r); err != nil {
		t.Fatalf("plugfest %s: exit %d, %v\n%s", strings.Join(args, " "), r.exit, err, &stderr)
	}
	return r
}

func (r report) errors() []diag.Diagnostic {
	var errs []diag.Diagnostic
	for _, d := range r.Diagnostics {
		if d.Severity == "error" {
			errs = append(errs, d)
		}
	}
	return errs
}

// asProgram returns a command that runs plugfest as a process of its own.
func asProgram(t *testing.T, dir string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "plugfest", args...) // TestMain puts it on PATH
	command.Dir = dir
	return command
}

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "git"), args...)
	var stderr strings.Builder
	command.Dir, command.Stderr = dir, &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("git %q in %s: %v\n%s", args, dir, err, &stderr)
	}
	return string(out)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for rel, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(rel))
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// filesIn returns the slash path of each file below a folder.
func filesIn(t testing.TB, dir string) (files []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(rel string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, rel)
		}
		return err
	}))
	return files
}

func readFile(t testing.TB, elems ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elems...))
	must(t, err)
	return string(data)
}
