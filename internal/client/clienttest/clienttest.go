// Package clienttest helps tests to run the pinned copies of the real clients.
package clienttest

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// Program returns the full path of a driver's pinned client. It skips the test
// if that is missing, or cannot be kept off the network.
func Program(t testing.TB, driver client.Driver) string {
	t.Helper()
	program := testenv.Client(t, driver.Info().Name)
	testenv.Tool(t, "git")
	box, err := sandbox.New(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()
	if _, err := box.Run(t.Context(), sandbox.Command{Path: "true"}); errors.Is(err, sandbox.ErrNoIsolation) {
		testenv.Missing(t, "%v", err)
	}
	return program
}

// Open starts a session of a driver's pinned client, which ends with the test.
func Open(t testing.TB, driver client.Driver, opts client.Options) *client.Session {
	t.Helper()
	program := Program(t, driver)
	opts.Pin = driver.Info().Measured
	opts.Cache = filepath.Join(filepath.Dir(program), "..", ".cache")
	s, err := client.Open(t.Context(), driver, program, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Observe installs a folder in a new session and runs one turn.
func Observe(t testing.TB, driver client.Driver, dir string, opts client.Options, turn client.Turn) *client.Observation {
	t.Helper()
	s := Open(t, driver, opts)
	if err := s.Install(t.Context(), client.Source{Dir: dir}); err != nil {
		t.Fatal(err)
	}
	seen, err := s.Run(t.Context(), turn)
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

// Write unpacks a txtar archive into a new folder whose path has a space in
// it. Files that begin with "#!" are executable.
func Write(t testing.TB, archive string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my plugin")
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path, mode := filepath.Join(dir, filepath.FromSlash(file.Name)), os.FileMode(0o644)
		if strings.HasPrefix(string(file.Data), "#!") {
			mode = 0o755
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, file.Data, mode)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
