// Package driver works the real pi coding agent.
package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
)

const (
	settingsPath = ".pi/agent/settings.json"
	modelsPath   = ".pi/agent/models.json"

	// The window is so large that no listing of skills sets off a compaction.
	models = `{"providers": {"stub": {"baseUrl": "%s/v1", "api": "openai-completions", "apiKey": "%s",
  "models": [{"id": "stub", "contextWindow": %d}]}}}`
)

// Driver implements client.Driver.
type Driver struct {
	// Module is the one in our packages.
	Module *jsmodule.Module
}

// Info describes pi.
func (d Driver) Info() client.Info {
	return client.Info{
		Name: "pi", Package: "@earendil-works/pi-coding-agent", Measured: "1.10.0", FlatNames: true,
		Code: client.Code{Modules: d.Module.Disarm},
	}
}

// Configure points pi at the stub model.
func (Driver) Configure(s *client.Session) ([]string, error) {
	stub := fmt.Appendf(nil, models, s.ModelURL(), client.MadeUpKey, client.ListingBudget)
	return offline(s.Options.Cache), s.WriteHome(modelsPath, stub)
}

// offline returns the variables that keep pi from fetching anything, and its compiled code for the next start.
func offline(cache string) []string {
	return []string{"PI_OFFLINE=1", "NODE_COMPILE_CACHE=" + filepath.Join(cache, "pi")}
}

// Install installs a package, or each one in a folder.
func (d Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	packages, err := d.clone(ctx, s, source)
	if err != nil {
		return err
	}
	for _, p := range packages {
		switch out, err := s.Exec(ctx, "install", p.Dir); {
		case err != nil:
			return err
		case out.ExitCode != 0:
			s.Refused(p.Name, client.Explain(out))
		default:
			s.Installed(p.Name, p.Dir)
		}
	}
	return nil
}

// InstallQuickly adds the packages to pi's settings, which is all that the measured version's command does with a folder.
func (d Driver) InstallQuickly(ctx context.Context, s *client.Session, sources []client.Source) error {
	if !s.IsMeasured() {
		return s.InstallLiterally(ctx, sources)
	}
	var dirs []string
	for _, source := range sources {
		packages, err := d.clone(ctx, s, source)
		if err != nil {
			return err
		}
		for _, p := range packages {
			s.Installed(p.Name, p.Dir)
			dirs = append(dirs, p.Dir)
		}
	}
	return editPackages(s, func(listed []string) []string { return append(listed, dirs...) })
}

// clone puts a source's packages into the home. pi loads a folder in place, and a clone has only what is committed.
func (d Driver) clone(ctx context.Context, s *client.Session, source client.Source) (packages []client.Plugin, err error) {
	staged, err := s.Stage(source, "")
	if err != nil {
		return nil, err
	}
	url, err := s.Publish(ctx, staged)
	if err != nil {
		return nil, err
	}
	// The space shows up a path that is not quoted.
	clone := filepath.Join(s.Box.Home, "my packages", filepath.Base(staged))
	for _, folder := range d.packagesIn(source) {
		packages = append(packages, client.Plugin{Name: d.nameOf(filepath.Join(source.Dir, folder)), Dir: filepath.Join(clone, folder)})
	}
	return packages, s.Git(ctx, staged, "clone", "--quiet", url, clone)
}

// editPackages changes the list of installed packages, which edit gets as absolute paths. pi keeps them relative to its settings.
func editPackages(s *client.Session, edit func(listed []string) []string) error {
	file := filepath.Join(s.Box.Home, filepath.FromSlash(settingsPath))
	settings := client.ReadSettings(file).Clone()
	listed := settings.Get("packages").Strings()
	for i, rel := range listed {
		listed[i] = filepath.Join(filepath.Dir(file), rel)
	}
	listed = edit(listed)
	for i, dir := range listed {
		listed[i], _ = filepath.Rel(filepath.Dir(file), dir) // both are absolute, and in the box
	}
	return s.WriteHome(settingsPath, []byte(settings.Set("packages", syntax.NewStrings(listed...)).JSON()))
}

// packagesIn returns the names of the wanted packages' folders one level down, or else ".".
func (d Driver) packagesIn(source client.Source) []string {
	isPackage := func(dir string) bool {
		return slices.ContainsFunc([]string{jsmodule.ManifestPath, "skills"}, func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return err == nil
		})
	}
	var wanted []string
	entries, _ := os.ReadDir(source.Dir)
	for _, entry := range entries {
		if dir := filepath.Join(source.Dir, entry.Name()); isPackage(dir) && source.Wants(d.nameOf(dir)) {
			wanted = append(wanted, entry.Name())
		}
	}
	if isPackage(source.Dir) || wanted == nil {
		return []string{"."}
	}
	return wanted
}

// nameOf returns what the target's reader calls a package.
func (d Driver) nameOf(dir string) string {
	manifest := client.ReadSettings(filepath.Join(dir, jsmodule.ManifestPath))
	if !IsManifest(manifest) {
		return client.PluginName(dir)
	}
	return filepath.Base(client.PluginName(dir, d.Module.DataPath(), jsmodule.ManifestPath)) // without any scope
}

// GalleryKeyword lists a package in pi's gallery.
const GalleryKeyword = "pi-package"

// IsManifest reports whether a package.json was written for pi. Most have nothing to do with it.
func IsManifest(manifest *syntax.Value) bool {
	return manifest.Get("pi").Is(syntax.Object) || slices.Contains(manifest.Get("keywords").Strings(), GalleryKeyword)
}
