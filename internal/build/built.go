package build

import (
	"path/filepath"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
)

// A Built is one plugin in one target's output.
type Built struct {
	Target target.Target
	Name   string // the same in every target
	Source *plugin.Plugin
	// SourceDirs are the folders that it was put together from.
	SourceDirs []string
	Root       string // the target's output folder
	Folder     string // the plugin's, as a slash path from Root
}

// Built returns the plugins that are in the plans, target by target.
func (r *Result) Built() []Built {
	var all []Built
	for _, release := range r.releases {
		for _, p := range release.plugins {
			built := Built{
				Target: release.to.Target, Name: p.source.wantedName(), Source: p.source.Plugin,
				Root: release.to.root, Folder: p.folder,
			}
			for _, placement := range p.source.recipe.Source {
				built.SourceDirs = append(built.SourceDirs, r.layout.config.Path(placement.From))
			}
			if built.SourceDirs == nil {
				built.SourceDirs = []string{filepath.FromSlash(p.source.Dir.Display())}
			}
			all = append(all, built)
		}
	}
	return all
}
