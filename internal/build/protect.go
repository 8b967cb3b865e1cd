package build

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/tree"
)

func inComponentFolder(path string) bool {
	return slices.ContainsFunc(discover.ComponentFolders, func(folder string) bool { return tree.Within(folder, path) })
}

// placements returns everything that the configuration takes files from: the sources, and the rest.
func placements(config *project.Config) (sources, others project.Files) {
	for _, p := range config.AllPlugins() {
		sources = append(sources, p.Value.Source...)
		others = append(others, p.Value.Overrides...)
	}
	for _, t := range config.Targets.Named {
		others = append(others, t.Value.RepositoryFiles...)
	}
	if config.Partials != "" {
		others = append(others, project.Placement{From: config.Partials.Clean()})
	}
	return sources, others
}

// protected lists the source. A plugin's folder counts whole, unless it is the
// project's own and so holds the output too.
func (s *source) protected(l *layout) []string {
	if l.opts.OutDir == "" && (l.name == project.LayoutInPlace || l.builtInPlace != nil) {
		return s.protectedInPlace(l)
	}
	paths := []string{project.FileName}
	whole := func(n *tree.Node) {
		if n != nil {
			paths = append(paths, n.Path)
		}
	}
	atTop := s.unusable // some of the source may lie directly in the project's folder
	sources, others := placements(l.config)
	for _, p := range slices.Concat(sources, others) {
		if p.From == "" {
			atTop = true
		} else {
			whole(s.root.FindIgnored(p.From))
		}
	}
	for _, dir := range s.folders {
		if dir == s.root {
			atTop = true
		} else {
			whole(dir)
		}
	}
	for _, file := range s.marketplaceFiles {
		whole(file)
	}
	if atTop {
		for _, name := range discover.ComponentFolders {
			whole(s.root.Child(name))
		}
	}
	for i, path := range paths {
		paths[i] = filepath.Join(s.root.DiskPath(), filepath.FromSlash(path))
	}
	if atTop && l.reachesTop() {
		for _, blob := range s.collect(s.root).files {
			paths = append(paths, blob.Disk)
		}
	}
	return append(paths, s.linked()...)
}
