package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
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

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for rel, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(rel))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func readFile(t testing.TB, elems ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elems...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
