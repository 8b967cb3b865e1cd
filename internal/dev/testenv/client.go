package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Client returns the full path of the pinned copy of a target's real client.
// Only .ci/run installs these, so a test never starts the client that its
// developer is signed in to.
func Client(t testing.TB, name string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skipf("needs Linux, to keep %s off the network", name)
	}
	path := filepath.Join(Installed(t, "PLUGFEST_CACHE"), "clients", name, "node_modules", ".bin", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs the pinned %s, which .ci/run installs", name)
	}
	return path
}
