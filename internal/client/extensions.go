package client

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// An ExtensionInstaller is how a client without marketplaces installs a repository as an extension.
type ExtensionInstaller struct {
	Home      string   // the folder of the installed extensions, below the client's home, with slashes
	Manifests []string // those that make a folder an extension, best first
	Flags     []string // of "extensions install URL"
	Warning   string   // the last words of what that prints every time, which explains no refusal
	// IsSurelyAccepted reports whether an extension is so ordinary that the measured version's install adds nothing to a clone of it.
	IsSurelyAccepted func(dir string) bool
}

// Install installs an extension, or each one in a folder, from a repository of its own.
func (i ExtensionInstaller) Install(ctx context.Context, s *Session, source Source) error {
	staged, err := s.Stage(source, "")
	if err != nil {
		return err
	}
	for _, dir := range PluginsIn(staged, source, i.Manifests...) {
		if err := i.installByCommand(ctx, s, dir); err != nil {
			return err
		}
	}
	return nil
}

func (i ExtensionInstaller) installByCommand(ctx context.Context, s *Session, dir string) error {
	url, err := s.Publish(ctx, dir)
	if err != nil {
		return err
	}
	out, err := s.Exec(ctx, append([]string{"extensions", "install", url}, i.Flags...)...)
	if err != nil {
		return err
	}
	name := PluginName(dir, i.Manifests...)
	if out.ExitCode == 0 {
		s.Installed(name, i.homeOf(s, name))
		return nil
	}
	if _, reason, found := bytes.Cut(out.Stderr, []byte(i.Warning)); found {
		out.Stderr = reason
	}
	s.Refused(name, Explain(out))
	return nil
}

func (i ExtensionInstaller) homeOf(s *Session, name string) string {
	return filepath.Join(s.Box.Home, filepath.FromSlash(i.Home), filepath.Base(name))
}

// InstallQuickly clones extensions to where an install would put them, since no run of the client takes more than one.
func (i ExtensionInstaller) InstallQuickly(ctx context.Context, s *Session, sources []Source) error {
	if !s.IsMeasured() {
		return s.InstallLiterally(ctx, sources)
	}
	var dirs []string
	for _, source := range sources {
		staged, err := s.Stage(source, "")
		if err != nil {
			return err
		}
		dirs = append(dirs, PluginsIn(staged, source, i.Manifests...)...)
	}
	if len(dirs) == 1 || slices.ContainsFunc(dirs, isLink) { // a link cannot be moved
		for _, dir := range dirs {
			if err := i.installFromClone(ctx, s, dir, []string{dir}); err != nil {
				return err
			}
		}
		return nil
	}
	// One repository for them all gives the same files as one for each, in far fewer runs of git.
	s.repositories++
	repository := s.stagingDir(s.repositories)
	for n, dir := range dirs {
		dirs[n] = filepath.Join(repository, strconv.Itoa(n), filepath.Base(dir))
		if err := errors.Join(os.MkdirAll(filepath.Dir(dirs[n]), 0o750), os.Rename(dir, dirs[n])); err != nil {
			return err
		}
	}
	return i.installFromClone(ctx, s, repository, dirs)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// installFromClone commits a folder, and installs the extensions that lie in it.
func (i ExtensionInstaller) installFromClone(ctx context.Context, s *Session, repository string, dirs []string) error {
	clone := filepath.Join(s.Box.Temp, "clone")
	defer os.RemoveAll(clone)
	if err := s.commit(ctx, repository); err != nil {
		return err
	}
	if err := s.Git(ctx, s.Box.Temp, "clone", "--quiet", "--template=", repository, clone); err != nil {
		return err
	}
	for _, dir := range dirs {
		name, cloned := PluginName(dir, i.Manifests...), filepath.Join(clone, strings.TrimPrefix(dir, repository))
		if i.moveIfSure(s, cloned, i.homeOf(s, name)) {
			s.Installed(name, i.homeOf(s, name))
		} else if err := i.installByCommand(ctx, s, dir); err != nil {
			return err
		}
	}
	return nil
}

// moveIfSure puts a cloned extension in its home, unless the client might refuse it or change it. It judges
// the clone, away from its neighbours, since git may have left the manifest out or a link may lead to theirs.
func (i ExtensionInstaller) moveIfSure(s *Session, cloned, home string) bool {
	if _, err := os.Lstat(home); err == nil {
		return false
	}
	alone := filepath.Join(s.Box.Temp, "extension")
	defer os.RemoveAll(alone)
	if os.Rename(cloned, alone) != nil || !i.IsSurelyAccepted(alone) {
		return false
	}
	return os.MkdirAll(filepath.Dir(home), 0o750) == nil && os.Rename(alone, home) == nil
}
