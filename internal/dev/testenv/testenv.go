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
	if os.Getenv("PLUGFEST_TEST_REQUIRE_ALL") != "" {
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

// Shared returns a path in the third-party reference material, which sits
// beside the checkout and is never committed. A hosted runner cannot have it,
// and says so with PLUGFEST_TEST_NO_SHARED.
func Shared(t testing.TB, name string) string {
	t.Helper()
	if os.Getenv("PLUGFEST_TEST_NO_SHARED") != "" {
		t.Skip("needs the reference material, and PLUGFEST_TEST_NO_SHARED is set")
	}
	path := filepath.Join(ModuleRoot(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs the reference material ../shared/%s", name)
	}
	return path
}

// Unpack extracts an archive of the reference material into a temporary
// folder, keeping modes and links, and returns that folder.
func Unpack(t testing.TB, name string) string {
	t.Helper()
	archive, dir := Shared(t, name), t.TempDir()
	if out, err := exec.CommandContext(t.Context(), Tool(t, "tar"), "-xzf", archive, "-C", dir).CombinedOutput(); err != nil {
		t.Fatalf("unpack %s: %v\n%s", name, err, out)
	}
	return dir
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
