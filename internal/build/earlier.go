package build

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

// generated hides from the source what earlier builds wrote among it. A record
// can be edited, so it is believed only of paths that a build would write there.
func (l *layout) generated() tree.Overlay {
	hidden := discover.Generated(l.opts.Path, nil)
	for _, file := range slices.Concat(l.opts.Hidden, l.baselineFiles()) {
		hidden[file] = nil
	}
	for name, paths := range l.recorded {
		if l.wasBuiltInPlace(name) {
			continue
		}
		builtAtTop := slices.ContainsFunc(slices.Concat(l.configured, l.chosen), func(to destination) bool {
			return to.name == name && to.inProject == "." && !to.inPlace
		})
		for _, path := range paths {
			if builtAtTop && !inComponentFolder(path) || isMarketplaceFile(path) {
				hidden[l.absolute(path)] = nil
			}
		}
	}
	// Even without its record, a marketplace that leads into the output is not the source.
	for _, to := range l.configured {
		for _, path := range ownMarketplaces(to.Target) {
			if l.name == project.LayoutRepository && leadsInto(l.absolute(path), to.inProject) {
				hidden[l.absolute(path)] = nil
			}
		}
	}
	return hidden
}

func (l *layout) wasBuiltInPlace(target string) bool {
	return slices.ContainsFunc(l.builtInPlace, func(file output.InPlaceFile) bool { return file.Target == target })
}

func (l *layout) absolute(path string) string {
	return filepath.Join(l.resolved, filepath.FromSlash(path))
}

func isMarketplaceFile(path string) bool {
	return slices.ContainsFunc(all.Targets(), func(t target.Target) bool { return slices.Contains(ownMarketplaces(t), path) })
}

func leadsInto(marketplace, folder string) bool {
	file, err := syntax.ReadFile(marketplace)
	if err != nil {
		return false
	}
	fields, _ := syntax.ParseJSON(file)
	return slices.ContainsFunc(fields.Get("plugins").List(), func(entry *syntax.Value) bool {
		return tree.Within(folder, project.Path(entry.Get("source").Str()).Clean())
	})
}

// reachesTop reports whether anything is, or was, built into the project's own folder or one above it.
func (l *layout) reachesTop() bool {
	return len(l.recorded) > 0 || slices.ContainsFunc(l.chosen, func(to destination) bool {
		return l.servesFromTop(to) || strings.Trim(to.inProject, "./") == ""
	})
}

// outputs returns, from the project, every path that holds built files and nothing of the source.
func (l *layout) outputs() []string {
	paths := []string{output.RecordDir}
	for _, to := range slices.Concat(l.configured, l.chosen) {
		if l.mayHoldSource(to) {
			continue
		}
		if to.inProject != "." && !tree.Escapes(to.inProject) {
			paths = append(paths, to.inProject)
		} else if rel, err := filepath.Rel(l.opts.Path, to.root); err == nil && rel != "." && filepath.IsLocal(rel) {
			paths = append(paths, filepath.ToSlash(rel)) // it goes through a link
		}
	}
	return paths
}

// mayHoldSource reports whether only --out-dir makes a folder of the project an output folder.
func (l *layout) mayHoldSource(to destination) bool {
	configured := slices.ContainsFunc(l.configured, func(other destination) bool { return other.inProject == to.inProject })
	return l.opts.OutDir != "" && !configured && !tree.Escapes(to.inProject) && !discover.IsRepository(to.root)
}

// leftovers returns an empty plan for each record of a target that the configuration no longer builds there.
func (l *layout) leftovers() (plans []output.Plan) {
	if l.opts.Targets != nil {
		return nil
	}
	places := map[string]place{}
	for _, name := range all.Names() {
		at := l.usualPlace(name)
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
			built := slices.ContainsFunc(l.chosen, func(to destination) bool {
				return to.name == name && (to.inProject == key || key == ".")
			})
			if !built && places[key].hasRecord(name) {
				plans = append(plans, places[key].plan(name))
			}
		}
	}
	return plans
}
