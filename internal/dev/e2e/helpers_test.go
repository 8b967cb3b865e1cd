package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/probe"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// plugfest runs the command line, and fails unless it exits with the given code.
func plugfest(t *testing.T, want int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := cli.Run(args, strings.NewReader(""), &stdout, &stderr); code != want {
		t.Fatalf("plugfest %s: exit %d, want %d\n%s%s", strings.Join(args, " "), code, want, &stdout, &stderr)
	}
	return stdout.String()
}

func driverOf(name string) client.Driver {
	return all.Named(name).(target.Drivable).Driver()
}

// pinned returns the flags that select the pinned copies of some clients, and no other.
func pinned(t *testing.T, names ...string) []string {
	t.Helper()
	flags := []string{"--target", strings.Join(names, ",")}
	for _, name := range names {
		flags = append(flags, "--client", name+"="+clienttest.Program(t, driverOf(name)))
	}
	return flags
}

func runProbe(t *testing.T, want int, path string, flags ...string) *probe.Report {
	t.Helper()
	report := &probe.Report{}
	if err := json.Unmarshal([]byte(plugfest(t, want, append([]string{"probe", path, "--format", "json"}, flags...)...)), report); err != nil {
		t.Fatal(err)
	}
	return report
}

// build builds for every target into a folder with a space in its name.
func build(t *testing.T, source string) string {
	t.Helper()
	dist := filepath.Join(t.TempDir(), "my dist")
	plugfest(t, 0, "build", source, "--out-dir", dist)
	return dist
}

func inEveryClient(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range all.DrivableNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
