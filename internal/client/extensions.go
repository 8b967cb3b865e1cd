package client

import (
	"context"
	"os"
	"path/filepath"
)

// An ExtensionInstaller is how a client without marketplaces installs a repository as an extension.
type ExtensionInstaller struct {
	Home      string   // the folder of the installed extensions, below the client's home, with slashes
	Manifests []string // those that make a folder an extension, best first
	Flags     []string // of "extensions install URL"
	// IsSurelyAccepted reports whether an extension is so ordinary that the measured version's install adds nothing to a clone of it.
	IsSurelyAccepted func(dir string) bool
}

// Install installs an extension, or each one in a folder, from a repository of its own.
func (i ExtensionInstaller) Install(ctx context.Context, s *Session, source Source) error {
	return i.install(ctx, s, source, false)
}

// InstallQuickly clones extensions to where an install would put them, since no run of the client takes more than one.
func (i ExtensionInstaller) InstallQuickly(ctx context.Context, s *Session, sources []Source) error {
	for _, source := range sources {
		if err := i.install(ctx, s, source, s.IsMeasured()); err != nil {
			return err
		}
	}
	return nil
}

func (i ExtensionInstaller) install(ctx context.Context, s *Session, source Source, mayClone bool) error {
	staged, err := s.Stage(source, "")
	if err != nil {
		return err
	}
	for _, dir := range PluginsIn(staged, source, i.Manifests...) {
		url, err := s.Publish(ctx, dir)
		if err != nil {
			return err
		}
		name := PluginName(dir, i.Manifests...)
		home := filepath.Join(s.Box.Home, filepath.FromSlash(i.Home), filepath.Base(name))
		if mayClone && i.cloneIfSure(ctx, s, url, home) {
			s.Installed(name, home)
			continue
		}
		switch out, err := s.Exec(ctx, append([]string{"extensions", "install", url}, i.Flags...)...); {
		case err != nil:
			return err
		case out.ExitCode != 0:
			s.Refused(name, Explain(out))
		default:
			s.Installed(name, home)
		}
	}
	return nil
}

// cloneIfSure puts an extension in its home, unless the client might refuse it or change it.
// It judges the clone, since git may have left the manifest out or rewritten it.
func (i ExtensionInstaller) cloneIfSure(ctx context.Context, s *Session, url, home string) bool {
	if _, err := os.Lstat(home); err == nil {
		return false
	}
	clone := filepath.Join(s.Box.Temp, "extension")
	defer os.RemoveAll(clone)
	if s.Git(ctx, s.Box.Temp, "clone", "--quiet", "--template=", url, clone) != nil || !i.IsSurelyAccepted(clone) {
		return false
	}
	return os.MkdirAll(filepath.Dir(home), 0o750) == nil && os.Rename(clone, home) == nil
}
