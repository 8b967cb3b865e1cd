package build

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/tree"
)

// Origins says where the author's files of a project lie. Nothing that a build wrote is in its tree.
type Origins struct {
	Root         *tree.Node
	Marketplaces []*plugin.Marketplace
	Plugins      []Origin
	// Faults are the errors that keep the plugins from being listed.
	Faults []*diag.Finding
}

// An Origin is what one plugin is made from.
type Origin struct {
	Name    string
	Entries []*plugin.Entry
	// Parts are the folders and files of its sources and overrides, in all targets.
	Parts []Part
}

// A Part is a file or folder, with the path that it gets in the plugin.
type Part struct {
	*tree.Node
	To string
}

// FindOrigins lists the plugins that a build of the project would read. Spans in their files fit the bytes on disk.
func FindOrigins(config *project.Config) (*Origins, error) {
	l := newLayout(Options{Path: config.Dir}, config)
	root, err := tree.OpenWith(config.Dir, l.generated())
	if err != nil {
		return nil, err
	}
	s := load(root, l)
	origins := &Origins{Root: root, Marketplaces: s.marketplaces}
	if s.unusable {
		origins.Faults = slices.DeleteFunc(s.findings, func(f *diag.Finding) bool { return f.Severity < diag.Error })
	}
	for _, f := range s.plugins {
		origin := Origin{Name: f.name}
		if f.found != nil {
			origin.Entries = f.found.unit.Entries
			origin.Parts = []Part{{Node: f.found.unit.Dir}}
		}
		for _, item := range config.AllPlugins() {
			if item.Name == f.name {
				origin.Parts = append(origin.Parts, parts(root, slices.Concat(item.Value.Source, item.Value.Overrides))...)
			}
		}
		origins.Plugins = append(origins.Plugins, origin)
	}
	return origins, nil
}

func parts(root *tree.Node, placements project.Files) (found []Part) {
	for _, p := range placements {
		n := root.FindIgnored(p.From)
		switch {
		case n == nil: // a build reports it
		case n.IsFile() && p.To == "":
			found = append(found, Part{n, n.Name})
		default:
			found = append(found, Part{n, p.To})
		}
	}
	return found
}
