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
	"github.com/plugfest/plugfest/internal/dev/testenv"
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
	inClientsThat(t, func(string) bool { return true }, test)
}

func inClientsThat(t *testing.T, qualify func(name string) bool, test func(t *testing.T, name string)) {
	for _, name := range all.DrivableNames() {
		if !qualify(name) {
			continue
		}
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

func unpack(t *testing.T, name string) string {
	t.Helper()
	return clienttest.Write(t, read(t, "testdata", name+".txtar"))
}

func example(t *testing.T) string {
	return filepath.Join(testenv.ModuleRoot(t), "examples", "release-notes")
}

func put(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// wantAll fails unless a text has each wanted one. One that starts with ! must be absent.
func wantAll(t *testing.T, what, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		text, absent := strings.CutPrefix(want, "!")
		if strings.Contains(got, text) == absent {
			t.Errorf("%s: want %s in\n%.2000s", what, want, got)
		}
	}
}

// pathWithOnly returns a PATH that has a shell and some of the machine's other tools, and so no Node.js.
func pathWithOnly(tb testing.TB, tools ...string) string {
	tb.Helper()
	bin := tb.TempDir()
	for _, tool := range append(tools, "sh", "bash", "cat", "grep", "mkdir", "sed", "tr") {
		if err := os.Symlink(testenv.Tool(tb, tool), filepath.Join(bin, tool)); err != nil {
			tb.Fatal(err)
		}
	}
	return bin
}
