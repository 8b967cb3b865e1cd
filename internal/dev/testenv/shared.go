package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Shared returns a path in the third-party reference material, which sits
// beside the checkout and is never committed. A plain clone has no such
// folder, so without it the test skips, even under .ci/run.
func Shared(t testing.TB, name string) string {
	t.Helper()
	shared := filepath.Join(ModuleRoot(t), "..", "shared")
	if _, err := os.Stat(shared); err != nil {
		recordSkip(t)
		t.Skip("needs the reference material in ../shared")
	}
	path := filepath.Join(shared, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs the reference material ../shared/%s", name)
	}
	return path
}

// recordSkip adds the test's package and name to the list that .ci/run prints at its end.
func recordSkip(t testing.TB) {
	t.Helper()
	path := os.Getenv("PLUGFEST_TEST_SKIPPED")
	if path == "" {
		return
	}
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	list, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer list.Close()
	test, _, _ := strings.Cut(t.Name(), "/")
	if _, err := fmt.Fprintf(list, ".%s %s\n", strings.TrimPrefix(dir, ModuleRoot(t)), test); err != nil {
		t.Fatal(err)
	}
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
