package build

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

// A place is an output folder.
type place struct {
	base, root string // as in output.Plan
	display    string // root, as reports show it
	// inProject is the slash path from the project to root. It starts with ".." if root is outside.
	inProject string
}

func (p place) plan(name string) output.Plan {
	return output.Plan{Target: name, Root: p.root, Base: p.base}
}

// hasRecord reports whether a target was built here.
func (p place) hasRecord(name string) bool {
	_, err := os.Lstat(filepath.Join(p.root, output.RecordPath(name)))
	return err == nil
}

// A destination is a target with the folder that it is built into.
type destination struct {
	target.Target
	place
	name     string
	settings project.Target
	// inPlace says that the target shares the source's folders, and gets only what it needs beside them.
	inPlace bool
	// kept has the folders, by name, of the plugins that failed in this run, whose earlier output and entries stay.
	kept map[string]string
}

func (to destination) plan(name string) output.Plan {
	plan := to.place.plan(name)
	plan.InPlace = to.inPlace
	return plan
}

// A layout says where everything goes.
type layout struct {
	config *project.Config
	opts   Options
	name   string // one of the layouts of package project
	// chosen are built by this run. configured are built by a run without flags.
	chosen, configured []destination
	// top is the project's own folder, and recorded lists what earlier builds wrote there.
	top      place
	recorded map[string][]string
	// builtInPlace is those of them that lie among the source.
	builtInPlace []output.InPlaceFile
	// homeless names the targets that are wanted, and have no in-place layout.
	homeless []string
	// spared are the newcomers whose findings fail nothing, and heldBack those that the project has been built without.
	spared   gate.Spared
	heldBack []string
	resolved string // top, as an absolute path without links
}

func newLayout(opts Options, config *project.Config) *layout {
	l := &layout{config: config, opts: opts, recorded: output.Recorded(opts.Path)}
	l.top = place{base: opts.Path, root: opts.Path, display: syntax.DisplayPath(opts.Path), inProject: "."}
	l.resolved, _ = output.Resolve(opts.Path) // opening the tree reports any error
	l.builtInPlace = output.RecordedInPlace(opts.Path)
	l.name = cmp.Or(opts.Layout, config.Layout)
	if l.name == "" && l.builtInPlace != nil {
		l.name = project.LayoutInPlace // as an earlier --layout chose
	}
	l.findNewcomers()
	for _, t := range all.Targets() {
		l.addTarget(t)
	}
	return l
}

// addTarget finds a target's folder, and lists it among those configured, chosen or homeless.
func (l *layout) addTarget(t target.Target) {
	name, opts := t.Info().Name, l.opts
	to := destination{Target: t, name: name, settings: l.config.Target(name), place: l.configuredPlace(name)}
	_, canShare := t.(target.Sharer)
	wantsInPlace := l.name == project.LayoutInPlace && to.settings.OutDir == ""
	if wantsInPlace && canShare {
		to.place, to.inPlace = l.top, true
	}
	isHeldBack := slices.Contains(l.heldBack, name)
	listed := l.config.Builds(name) && !isHeldBack
	if listed {
		l.configured = append(l.configured, to)
	}
	if opts.OutDir != "" {
		to.inPlace, wantsInPlace = false, false
		to.place = l.flaggedPlace(name)
	}
	isWanted := slices.Contains(opts.Targets, t)
	if opts.Targets == nil {
		isWanted = listed || opts.AlsoBuilt && to.hasRecord(name)
	}
	switch {
	case !isWanted:
	case opts.AlsoBuilt && isHeldBack && l.spared.Has(name):
	case wantsInPlace && !canShare:
		l.homeless = append(l.homeless, name)
	default:
		l.chosen = append(l.chosen, to)
	}
}

// configuredPlace returns the folder that the configuration gives a whole copy for a target.
func (l *layout) configuredPlace(name string) place {
	if own := l.config.Target(name).OutDir; own != "" {
		return l.below(own, "")
	}
	return l.below(l.config.OutDir, name)
}

// flaggedPlace returns the folder that Options.OutDir gives a target.
func (l *layout) flaggedPlace(name string) place {
	if len(l.opts.Targets) == 1 && l.opts.WorkingCopy == "" {
		return l.at(l.opts.OutDir, l.opts.OutDir)
	}
	return l.at(l.opts.OutDir, filepath.Join(l.opts.OutDir, name))
}

func (l *layout) chosenNames() (names []string) {
	for _, to := range l.chosen {
		names = append(names, to.name)
	}
	return names
}

// below returns a folder in an outDir of the configuration. The project may be
// a stranger's, so the links inside it are not trusted.
func (l *layout) below(outDir, name string) place {
	base := l.opts.Path
	outDir = cmp.Or(outDir, "dist")
	if !filepath.IsLocal(outDir) {
		base = l.config.Path(outDir)
	}
	return l.at(base, filepath.Join(l.config.Path(outDir), name))
}

func (l *layout) at(base, root string) place {
	resolved, _ := output.Resolve(root) // applying the plan reports any error
	rel, err := filepath.Rel(l.resolved, resolved)
	if err != nil {
		rel = ".."
	}
	return place{base: base, root: root, display: syntax.DisplayPath(root), inProject: filepath.ToSlash(rel)}
}

// usualPlace returns the folder of a name in the output folder, whatever a target's own outDir says.
func (l *layout) usualPlace(name string) place {
	if l.opts.OutDir != "" {
		return l.at(l.opts.OutDir, filepath.Join(l.opts.OutDir, name))
	}
	return l.below(l.config.OutDir, name)
}

// archives returns where pack writes by default.
func (l *layout) archives() output.Plan {
	const name = "archives"
	return l.usualPlace(name).plan(name)
}

// servesFromTop reports whether a target's marketplace file also goes at the project's top.
func (l *layout) servesFromTop(to destination) bool {
	// In place, a target with an outDir of its own in the project is served from there.
	isCopy := l.name == project.LayoutInPlace && to.settings.OutDir != "" && !tree.Escapes(to.inProject)
	return (l.name == project.LayoutRepository || isCopy) && l.opts.OutDir == "" && to.inProject != "."
}

// wantedByAnother reports whether a path in a folder is where another target's own marketplace file goes.
func (l *layout) wantedByAnother(to destination, at place, path string) bool {
	return slices.ContainsFunc(slices.Concat(l.configured, l.chosen), func(other destination) bool {
		shares := other.inProject == at.inProject || at == l.top && l.servesFromTop(other)
		return other.name != to.name && shares && slices.Contains(ownMarketplaces(other.Target), path)
	})
}

func ownMarketplaces(t target.Target) (own []string) {
	if c, ok := t.(target.Cataloguer); ok {
		_, own = c.MarketplaceFiles()
	}
	return own
}
