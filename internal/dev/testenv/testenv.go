// Package testenv finds what some tests need from outside the module. On a
// plain machine such a test skips and says why; under .ci/run it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test, or fails it where everything was meant to be installed.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if underCI() {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// ModuleRoot returns the folder that holds go.mod.
func ModuleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("no go.mod above the working folder")
		}
		dir = parent
	}
}

// Installed returns the path in a variable that .ci/run sets for something that it installs.
func Installed(t testing.TB, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		Missing(t, "needs %s, which .ci/run sets", variable)
	}
	return path
}

// Tool returns the path of a program on PATH. AI clients are never found this way.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "needs %s on PATH", name)
	}
	return path
}

// Slow skips a test that takes many seconds, except under .ci/run, so that the plain run stays short.
func Slow(t testing.TB) {
	t.Helper()
	if !underCI() {
		t.Skip("is slow, so only .ci/run runs it")
	}
}

// Seeds returns how many random inputs a sweep takes: all under .ci/run, and otherwise a fifth.
func Seeds(all uint64) uint64 {
	if underCI() {
		return all
	}
	return all / 5
}

func underCI() bool { return os.Getenv("PLUGFEST_TEST_REQUIRE_ALL") != "" }
