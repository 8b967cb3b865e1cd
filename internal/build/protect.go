package build

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/tree"
)

var componentFolders = [...]string{"skills", "agents", "commands", "rules", "hooks"}

func inComponentFolder(path string) bool {
	return slices.ContainsFunc(componentFolders[:], func(folder string) bool { return tree.Within(folder, path) })
}

// placements returns everything that the configuration takes files from: the sources, and the rest.
func placements(config *project.Config) (sources, others project.Files) {
	for _, p := range config.AllPlugins() {
		sources, others = append(sources, p.Value.Source...), append(others, p.Value.Overrides...)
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
	atTop := s.unusable
	sources, others := placements(l.config)
	for _, p := range slices.Concat(sources, others) {
		if atTop = atTop || p.From == ""; p.From != "" {
			whole(s.root.FindIgnored(p.From))
		}
	}
	for _, dir := range s.folders {
		if atTop = atTop || dir == s.root; dir != s.root {
			whole(dir)
		}
	}
	for _, file := range s.marketplaceFiles {
		whole(file)
	}
	if atTop {
		for _, name := range componentFolders {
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
