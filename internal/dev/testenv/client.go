package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Client returns the full path of the pinned copy of a real client: claude,
// codex, copilot or gemini. Only .ci/run installs these, so a test never
// starts the client that its developer is signed in to.
func Client(t testing.TB, name string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skipf("needs Linux, to keep %s off the network", name)
	}
	userCache, _ := os.UserCacheDir()
	cache := cmp.Or(os.Getenv("PLUGFEST_CACHE"), filepath.Join(userCache, "plugfest-ci"))
	path := filepath.Join(cache, "clients", name, "node_modules", ".bin", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs the pinned %s, which .ci/run installs", name)
	}
	return path
}
