package build

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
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
	// inProject is the slash path from the project to root. It starts with ".." if root is outside.
	inProject string
}

func (p place) plan(name string) output.Plan {
	return output.Plan{Target: name, Root: p.root, Base: p.base}
}

// A destination is a target with the folder that it is built into.
type destination struct {
	target.Target
	place
	name     string
	settings project.Target
}

// A layout says where everything goes.
type layout struct {
	config *project.Config
	opts   Options
	// chosen are built by this run. configured are built by a run without flags.
	chosen, configured []destination
	// top is the project's own folder, and recorded lists what earlier builds wrote there.
	top      place
	recorded map[string][]string
	resolved string // top, as an absolute path without links
}

func newLayout(opts Options, config *project.Config) *layout {
	l := &layout{config: config, opts: opts, top: place{opts.Path, opts.Path, "."}, recorded: output.Recorded(opts.Path)}
	l.resolved, _ = output.Resolve(opts.Path) // opening the tree reports any error
	for _, t := range all.Targets() {
		to := destination{Target: t, name: t.Info().Name, settings: config.Target(t.Info().Name)}
		if to.place = l.below(config.OutDir, to.name); to.settings.OutDir != "" {
			to.place = l.below(to.settings.OutDir, "")
		}
		_, listed := config.Targets.Get(to.name)
		if listed = listed || config.Targets.Named == nil; listed {
			l.configured = append(l.configured, to)
		}
		if opts.OutDir != "" {
			if to.place = l.at(opts.OutDir, filepath.Join(opts.OutDir, to.name)); len(opts.Targets) == 1 {
				to.place = l.at(opts.OutDir, opts.OutDir)
			}
		}
		if slices.Contains(opts.Targets, t) || opts.Targets == nil && listed {
			l.chosen = append(l.chosen, to)
		}
	}
	return l
}

// below returns a folder in an outDir of the configuration. The project may be
// a stranger's, so the links inside it are not trusted.
func (l *layout) below(outDir, name string) place {
	base := l.opts.Path
	if outDir = cmp.Or(outDir, "dist"); !filepath.IsLocal(outDir) {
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
	return place{base, root, filepath.ToSlash(rel)}
}

// archives returns where pack writes by default.
func (l *layout) archives() output.Plan {
	const name = "archives"
	if l.opts.OutDir != "" {
		return l.at(l.opts.OutDir, filepath.Join(l.opts.OutDir, name)).plan(name)
	}
	return l.below(l.config.OutDir, name).plan(name)
}

// servesFromTop reports whether a target's marketplace file also goes at the project's top.
func (l *layout) servesFromTop(to destination) bool {
	return l.config.Layout == project.LayoutRepository && l.opts.OutDir == "" && to.inProject != "."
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

// generated hides from the source what earlier builds wrote among it. A record
// can be edited, so it is believed only of paths that a build would write there.
func (l *layout) generated() tree.Overlay {
	hidden := tree.Overlay{}
	for name, paths := range l.recorded {
		builtAtTop := slices.ContainsFunc(slices.Concat(l.configured, l.chosen), func(to destination) bool { return to.name == name && to.inProject == "." })
		for _, path := range paths {
			if builtAtTop && !inComponentFolder(path) || slices.ContainsFunc(all.Targets(), func(t target.Target) bool { return slices.Contains(ownMarketplaces(t), path) }) {
				hidden[filepath.Join(l.resolved, filepath.FromSlash(path))] = nil
			}
		}
	}
	return hidden
}

// outputs returns, from the project, every path that holds built files and nothing of the source.
func (l *layout) outputs() []string {
	paths := []string{output.RecordDir}
	for _, to := range slices.Concat(l.configured, l.chosen) {
		if to.inProject != "." && !tree.Escapes(to.inProject) {
			paths = append(paths, to.inProject)
		} else if rel, err := filepath.Rel(l.opts.Path, to.root); err == nil && rel != "." && filepath.IsLocal(rel) {
			paths = append(paths, filepath.ToSlash(rel)) // it goes through a link
		}
	}
	return paths
}

// leftovers returns an empty plan for each record of a target that the configuration no longer builds there.
func (l *layout) leftovers() (plans []output.Plan) {
	if l.opts.Targets != nil {
		return nil
	}
	places := map[string]place{}
	for _, name := range all.Names() {
		at := l.below(l.config.OutDir, name)
		if l.opts.OutDir != "" {
			at = l.at(l.opts.OutDir, filepath.Join(l.opts.OutDir, name))
		}
		places[at.inProject] = at
	}
	for _, to := range l.chosen {
		places[to.inProject] = to.place
	}
	if l.opts.OutDir == "" {
		places["."] = l.top
	}
	for _, key := range slices.Sorted(maps.Keys(places)) {
		for _, name := range all.Names() {
			built := slices.ContainsFunc(l.chosen, func(to destination) bool { return to.name == name && (to.inProject == key || key == ".") })
			if _, err := os.Lstat(filepath.Join(places[key].root, output.RecordDir, name+".json")); err == nil && !built {
				plans = append(plans, places[key].plan(name))
			}
		}
	}
	return plans
}

// check reports the settings that a target has no use for.
func (l *layout) check(root *tree.Node) (findings []*diag.Finding) {
	for _, to := range l.configured {
		raw := to.settings.Raw
		unused := func(at *syntax.Value, key, hint string) {
			if at.Has(key) {
				findings = append(findings, diag.New(project.RuleInvalid, at.KeyAt(key), "%s has no effect on %s", key, to.name).Help("%s", hint))
			}
		}
		if !to.Info().HasFormats {
			unused(raw, "format", "remove it")
		}
		if !to.Info().HasClients {
			unused(raw, "clients", "remove it")
		}
		if _, ok := to.Target.(target.Notifier); !ok && !raw.Get("updateCheck").False() {
			unused(raw, "updateCheck", "the target has no hooks; remove it")
		}
		if ownMarketplaces(to.Target) == nil {
			hint := "the target has no marketplace file of its own"
			if to.Info().HasClients {
				hint += "; move it under clients"
			}
			unused(raw, "manifest", hint)
			unused(raw, "entry", hint)
			for _, p := range to.settings.Plugins {
				unused(p.Value.Raw, "entry", hint)
			}
		}
		switch at := l.config.Raw.Get("layout").At(); {
		case !l.servesFromTop(to):
		case tree.Escapes(to.inProject):
			findings = append(findings, diag.New(project.RuleInvalid, at, "with this layout the output must be in the project, and that of %s is not", to.name))
		case root.Ignores(to.inProject):
			findings = append(findings, diag.New(project.RuleInvalid, at, "git ignores the output, which users install from with this layout").As(diag.Warning).For(to.name, "").
				Help("take it out of .gitignore, or choose another outDir"))
		}
	}
	return findings
}
