package driver

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/opencode/js"
)

// Install installs a clone of a package, or of each one in a folder.
func (Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	return install(ctx, s, source, false)
}

// InstallQuickly adds packages to the settings itself, since no run of OpenCode takes more than one.
// Of the measured version it is known that an install does no more for a folder whose manifest has a main module.
func (Driver) InstallQuickly(ctx context.Context, s *client.Session, sources []client.Source) error {
	for _, source := range sources {
		if err := install(ctx, s, source, s.IsMeasured()); err != nil {
			return err
		}
	}
	return nil
}

func install(ctx context.Context, s *client.Session, source client.Source, isQuick bool) error {
	staged, err := s.Stage(source, "")
	if err != nil {
		return err
	}
	for _, dir := range client.PluginsIn(staged, source, js.Module.DataPath(), jsmodule.ManifestPath) {
		name := nameOf(dir)
		if dir == staged {
			name = nameOf(source.Dir) // the copy's folder has another name
		}
		clone, err := cloneHome(ctx, s, dir, name)
		if err != nil {
			return err
		}
		if err := add(ctx, s, name, clone, isQuick); err != nil {
			return err
		}
	}
	return nil
}

// cloneHome does as a user does with a package in a repository, and returns the clone's folder.
func cloneHome(ctx context.Context, s *client.Session, dir, name string) (string, error) {
	url, err := s.Publish(ctx, dir)
	if err != nil {
		return "", err
	}
	clones := filepath.Join(s.Box.Home, "clones")
	earlier, _ := os.ReadDir(clones)
	clone := filepath.Join(clones, strconv.Itoa(len(earlier)), name)
	return clone, s.Git(ctx, s.Box.Home, "clone", "--quiet", "--template=", url, clone)
}

func add(ctx context.Context, s *client.Session, name, dir string, isQuick bool) error {
	manifest := client.ReadStrictJSON(filepath.Join(dir, jsmodule.ManifestPath))
	settings := client.ReadStrictJSON(filepath.Join(s.Box.Home, filepath.FromSlash(settingsPath)))
	if isQuick && settings != nil && strings.TrimSpace(manifest.Get("main").Str()) != "" && !manifest.Has("exports") {
		s.Installed(name, dir)
		listed := syntax.NewStrings(append(settings.Get("plugin").Strings(), dir)...)
		return s.WriteHome(settingsPath, []byte(settings.Clone().Set("plugin", listed).JSON()))
	}
	// Pure keeps it from starting the plugins that it has already.
	switch out, err := s.Exec(ctx, "plugin", "--global", dir, "--pure"); {
	case err != nil:
		return err
	case out.ExitCode != 0:
		s.Refused(name, refusalIn(string(out.Stdout)+string(out.Stderr)))
	default:
		s.Installed(name, dir)
	}
	return nil
}

// refusalIn returns the errors in the drawing that an install prints.
func refusalIn(output string) string {
	var errors []string
	for line := range strings.Lines(output) {
		if _, message, isError := strings.Cut(line, "■"); isError {
			errors = append(errors, strings.TrimSpace(message))
		}
	}
	if errors == nil {
		return strings.TrimSpace(output)
	}
	return strings.Join(errors, ": ")
}

func nameOf(dir string) string {
	return jsmodule.PackageName(client.PluginName(dir, js.Module.DataPath(), jsmodule.ManifestPath))
}

// disarm takes out the modules, and each skill whose frontmatter says that it is JavaScript, which OpenCode's parser would run.
func disarm(root *os.Root) error {
	if err := js.Module.Disarm(root); err != nil {
		return err
	}
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(entry.Name(), "SKILL.md") {
			return err
		}
		text, _ := root.ReadFile(name) // what cannot be read is not run either
		if js.IsInFrontmatter(string(text)) {
			return root.Remove(name)
		}
		return nil
	})
}
