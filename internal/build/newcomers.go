package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// DefaultTargets returns the names of the targets that a build without flags is for.
func DefaultTargets(path string, config *project.Config) (names []string) {
	for _, to := range newLayout(Options{Path: path}, config).configured {
		names = append(names, to.name)
	}
	return names
}

// findNewcomers notes which newcomers are spared, and which of them the project has so far been built without.
func (l *layout) findNewcomers() {
	var named []string
	for _, name := range target.Names(l.opts.Targets) {
		if !slices.Contains(l.opts.Implied, name) {
			named = append(named, name)
		}
	}
	l.spared = known.Spared(l.config, named)
	builtBefore := slices.ContainsFunc(all.Targets(), func(t target.Target) bool {
		return !t.Info().Newcomer && l.wasBuilt(t.Info().Name)
	})
	for _, t := range all.Targets() {
		name := t.Info().Name
		_, isListed := l.config.Targets.Get(name)
		if t.Info().Newcomer && builtBefore && !isListed && !l.wasBuilt(name) {
			l.heldBack = append(l.heldBack, name)
		}
	}
}

// wasBuilt reports whether a target has output in any place where this project could have built it.
func (l *layout) wasBuilt(name string) bool {
	return l.top.hasRecord(name) || l.configuredPlace(name).holdsOutput(name) ||
		l.opts.OutDir != "" && l.flaggedPlace(name).holdsOutput(name)
}

// holdsOutput reports whether a target was built here.
// Its record may not have been committed, so files in a folder of its name count too.
func (p place) holdsOutput(name string) bool {
	if p.hasRecord(name) {
		return true
	}
	entries, _ := os.ReadDir(p.root) // a folder that cannot be read holds nothing that we know of
	return len(entries) > 0 && filepath.Base(p.root) == name
}

// Invitation says how to add the newcomers that a build without flags leaves out. It is "" if there is nothing to say.
func (r *Result) Invitation() string {
	l := r.layout
	if l.opts.Targets != nil || r.misconfigured {
		return ""
	}
	var absent []string
	for _, t := range all.Targets() {
		name := t.Info().Name
		if !t.Info().Newcomer {
			continue
		}
		if _, isListed := l.config.Targets.Get(name); isListed || l.wasBuilt(name) {
			return "" // the author has met the newcomers, and has chosen among them
		}
		if !l.config.Builds(name) || slices.Contains(l.heldBack, name) {
			absent = append(absent, name)
		}
	}
	if absent == nil {
		return ""
	}
	how := "run plugfest build --target " + strings.Join(absent, ",") + " once"
	if l.config.Targets.Named != nil {
		how = "name it under targets in " + project.FileName
	}
	return fmt.Sprintf("This project is not built for the newer targets: %s. To add one, %s.", strings.Join(absent, ", "), how)
}
