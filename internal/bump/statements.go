package bump

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

const packageFile = "package.json"

// A statement is one place where the source gives a version.
type statement struct {
	*syntax.Value
	file *tree.Node
}

// A finder collects the statements of a project, and the faults of the files that it had to read.
type finder struct {
	*build.Origins
	config *project.Config
	faults []*diag.Finding
}

// versionsIn returns the version that each of some objects in a file states.
func versionsIn(file *tree.Node, objects ...*syntax.Value) (found []statement) {
	for _, object := range objects {
		for _, m := range object.Fields() {
			if m.Key == "version" && m.Value.Is(syntax.String, syntax.Number) {
				found = append(found, statement{m.Value, file})
			}
		}
	}
	return found
}

func (f *finder) inConfig(objects ...*syntax.Value) []statement {
	return versionsIn(f.Root.FindIgnored(project.FileName), objects...)
}

// inFile returns the version at the top of a JSON file, if there is such a file.
func (f *finder) inFile(file *tree.Node) []statement {
	if !file.IsFile() {
		return nil
	}
	size, _, err := file.Blob.Stat()
	if err == nil && size == 0 {
		return nil
	}
	fields, fault := file.Blob.JSON()
	if fault != nil {
		f.faults = append(f.faults, fault.Finding(rule.InvalidJSON))
		return nil
	}
	return versionsIn(file, fields)
}

// inParts returns the versions in the files that a plugin would have at some paths.
func (f *finder) inParts(p build.Origin, paths ...string) (found []statement) {
	for _, part := range p.Parts {
		for _, rel := range paths {
			switch {
			case part.IsFile() && part.To == rel:
				found = append(found, f.inFile(part.Node)...)
			case part.IsDir() && tree.Within(part.To, rel):
				found = append(found, f.inFile(part.Find(strings.TrimPrefix(rel[len(part.To):], "/")))...)
			}
		}
	}
	return found
}

// ofPlugin returns the statements that clients can take a plugin's version from.
func (f *finder) ofPlugin(p build.Origin) (found []statement) {
	for _, t := range all.Targets() {
		found = append(found, f.inParts(p, t.Info().Manifests...)...)
	}
	for _, entry := range p.Entries {
		found = append(found, versionsIn(entry.Marketplace.File, entry.Fields)...)
	}
	for _, item := range f.config.AllPlugins() {
		if item.Name != p.Name {
			continue
		}
		settings := item.Value
		found = append(found, f.inConfig(settings.Raw, settings.Manifest, settings.Entry)...)
		for _, client := range settings.Clients {
			found = append(found, f.inConfig(client.Value.Entry)...)
		}
	}
	return found
}

// shared returns the statements in the configuration that hold for every plugin without a version of its own there.
func (f *finder) shared() []statement {
	found := f.inConfig(f.config.Raw)
	for _, t := range f.config.Targets.Named {
		found = append(found, f.inConfig(t.Value.Raw, t.Value.Entry)...)
		for _, client := range t.Value.Clients {
			found = append(found, f.inConfig(client.Value.Entry)...)
		}
	}
	return found
}

// takesShared reports whether a shared version would reach a plugin in some target.
func (f *finder) takesShared(p build.Origin) bool {
	ownSettings, _ := f.config.Plugins.Get(p.Name)
	if ownSettings.Version != "" {
		return false
	}
	return slices.ContainsFunc(all.Names(), func(target string) bool {
		inTarget, _ := f.config.Target(target).Plugins.Get(p.Name)
		return inTarget.Version == "" && f.config.Builds(target) && f.config.Settings(target, p.Name).Enabled
	})
}

// ofProject returns the versions of the marketplaces themselves, and of the project's package.
func (f *finder) ofProject() []statement {
	found := f.inFile(f.Root.Child(packageFile))
	for _, m := range f.Marketplaces {
		found = append(found, versionsIn(m.File, m.Fields, m.Fields.Get("metadata"))...)
	}
	for _, t := range f.config.Targets.Named {
		found = append(found, f.inConfig(t.Value.Manifest, t.Value.Manifest.Get("metadata"))...)
		for _, client := range t.Value.Clients {
			found = append(found, f.inConfig(client.Value.Manifest, client.Value.Manifest.Get("metadata"))...)
		}
	}
	return found
}
