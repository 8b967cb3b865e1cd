package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

// ErrNotInstalled says that a client is not on PATH.
var ErrNotInstalled = errors.New("not installed")

// A Selection holds what the user has said about each client, by its name.
type Selection map[string]Choice

// A Choice is a client's program and its pinned version. Either may be empty.
type Choice struct{ Path, Pin string }

// Open finds a driver's client, and opens a session if it has the pinned version.
func (s Selection) Open(ctx context.Context, driver Driver, opts Options) (*Session, error) {
	choice := s[driver.Info().Name]
	program, err := Find(driver.Info(), choice.Path)
	if err != nil {
		return nil, err
	}
	opts.Pin = choice.Pin
	return Open(ctx, driver, program, opts)
}

// Find returns the full path of a client's program: the given one, or if that
// is empty, the one on PATH.
func Find(info Info, given string) (string, error) {
	if given != "" {
		given, _ = filepath.Abs(given) // so that a bare name is not looked for on PATH
	}
	path, err := exec.LookPath(cmp.Or(given, info.Name))
	switch {
	case err == nil:
		return filepath.Abs(path)
	case given == "":
		return "", fmt.Errorf("%s is %w; get it with: %s", info.Name, ErrNotInstalled, info.InstallCommand())
	}
	return "", fmt.Errorf("cannot run %s as %s: %w", given, info.Name, errors.Unwrap(err))
}

// CheckPin returns an error unless version has the pin's three numbers and no
// prerelease. Build metadata is ignored.
func CheckPin(name, pin, version string) error {
	want, ok := release(pin)
	if !ok {
		return fmt.Errorf("%s is pinned to %q, which is not three numbers such as 1.2.3", name, pin)
	}
	if got, ok := release(version); !ok || got != want {
		return fmt.Errorf("%s is pinned to %s, but the installed one is %s", name, pin, version)
	}
	return nil
}

func release(version string) (string, bool) {
	version = "v" + strings.TrimPrefix(version, "v")
	core := strings.TrimSuffix(version, semver.Build(version))
	return core, semver.Canonical(version) == core && semver.Prerelease(version) == ""
}

// readVersion asks the client, unless it sits in its npm package: starting
// some of them takes seconds.
func (s *Session) readVersion(ctx context.Context) (string, error) {
	if version := packageVersion(s.program, s.driver.Info().Package); version != "" {
		return version, nil
	}
	out, err := s.Exec(ctx, "--version")
	if err != nil {
		return "", err
	}
	version := parseVersion(string(out.Stdout))
	if out.ExitCode != 0 || version == "" {
		return "", fmt.Errorf("%s --version gave no version: %s", s.program, Explain(out))
	}
	return version, nil
}

func parseVersion(text string) string {
	const identifiers = `[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*`
	return regexp.MustCompile(`\d+(\.\d+){2,}(-` + identifiers + `)?(\+` + identifiers + `)?`).FindString(text)
}

func packageVersion(program, name string) string {
	dir, err := filepath.EvalSymlinks(program)
	if err != nil {
		return ""
	}
	for range 2 { // the program is at the top of its package, or one folder down
		dir = filepath.Dir(dir)
		var manifest struct{ Name, Version string }
		data, _ := os.ReadFile(filepath.Join(dir, "package.json"))
		if json.Unmarshal(data, &manifest) == nil && manifest.Name == name {
			return manifest.Version
		}
	}
	return ""
}
