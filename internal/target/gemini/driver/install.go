package driver

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

// installRecord is the file in which an install notes where the extension came from.
const installRecord = ".gemini-extension-install.json"

// Install installs an extension, or each one in a folder, from a repository of its own.
func (Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	return install(ctx, s, source, false)
}

// InstallQuickly clones extensions to where an install would put them, since no run of Gemini takes more than one.
// Of the measured version it is known that an install adds nothing to a clone but its record and a check of the manifest.
func (Driver) InstallQuickly(ctx context.Context, s *client.Session, sources []client.Source) error {
	for _, source := range sources {
		if err := install(ctx, s, source, s.IsMeasured()); err != nil {
			return err
		}
	}
	return nil
}

func install(ctx context.Context, s *client.Session, source client.Source, mayClone bool) error {
	staged, err := s.Stage(source, "")
	if err != nil {
		return err
	}
	for _, dir := range extensionsIn(staged, source) {
		if err := s.Commit(ctx, dir); err != nil {
			return err
		}
		name := client.PluginName(dir, manifestName)
		home := filepath.Join(s.Box.Home, ".gemini", "extensions", filepath.Base(name))
		if mayClone && cloneIfSure(ctx, s, dir, home) {
			s.Installed(name, home)
			continue
		}
		url, err := s.RemoteURL(ctx, dir)
		if err != nil {
			return err
		}
		switch out, err := s.Exec(ctx, "extensions", "install", url, "--consent", "--skip-settings"); {
		case err != nil:
			return err
		case out.ExitCode != 0:
			s.Refused(name, client.Explain(out))
		default:
			s.Installed(name, home)
		}
	}
	return nil
}

// cloneIfSure puts an extension in its home, unless Gemini might refuse it or change it.
// It judges the clone, since git may have left the manifest out or rewritten it.
func cloneIfSure(ctx context.Context, s *client.Session, repository, home string) bool {
	if _, err := os.Lstat(home); err == nil {
		return false
	}
	clone := filepath.Join(s.Box.Temp, "extension")
	defer os.RemoveAll(clone)
	if s.Git(ctx, s.Box.Temp, "clone", "--quiet", "--template=", repository, clone) != nil || !isSurelyAccepted(clone) {
		return false
	}
	return os.MkdirAll(filepath.Dir(home), 0o750) == nil && os.Rename(clone, home) == nil
}

// isSurelyAccepted reports whether an extension is so ordinary that an install has no say in it.
func isSurelyAccepted(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, installRecord)); err == nil {
		return false
	}
	manifest := client.ReadStrictJSON(filepath.Join(dir, manifestName))
	name := manifest.Get("name").Str()
	if name == "" || client.ToolName(name, "-") != name || strings.Contains(name, "_") || manifest.Get("version").Str() == "" {
		return false
	}
	return !slices.ContainsFunc(manifest.Members, func(m syntax.Member) bool { return !isOrdinary(m.Key, m.Value) })
}

// isOrdinary reports whether a key of the manifest is one that was measured, with the shape that Gemini expects.
func isOrdinary(key string, value *syntax.Value) bool {
	isListOf := func(kind syntax.Kind) bool {
		return value.Is(syntax.Array) && !slices.ContainsFunc(value.Items, func(item *syntax.Value) bool { return !item.Is(kind) })
	}
	switch key {
	case "name", "version", "description":
		return value.Is(syntax.String)
	case "contextFileName":
		return value.Is(syntax.String) || isListOf(syntax.String)
	case "excludeTools":
		return isListOf(syntax.String)
	case "mcpServers":
		return value.Is(syntax.Object) && !slices.ContainsFunc(value.Members, func(m syntax.Member) bool { return !m.Value.Is(syntax.Object) })
	}
	return false
}

// extensionsIn returns the wanted extensions one level down, or else dir itself.
func extensionsIn(dir string, source client.Source) []string {
	isExtension := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, manifestName))
		return err == nil
	}
	var wanted []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if sub := filepath.Join(dir, entry.Name()); isExtension(sub) && source.Wants(client.PluginName(sub, manifestName)) {
			wanted = append(wanted, sub)
		}
	}
	if isExtension(dir) || len(wanted) == 0 {
		return []string{dir}
	}
	return wanted
}
