// Package build plans the files of every target in memory. It writes nothing: package output does.
package build

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// Options say what to build, and where to.
type Options struct {
	Path    string
	Targets []target.Target // those asked for; nil means those of the configuration, or else all
	// Implied names those of Targets that nobody named, as when all were asked for.
	Implied []string
	// OutDir, if set, gets a whole copy for each target, whatever the layout.
	OutDir string
	Layout string // replaces the configuration's
	// Hidden lists files that are no part of the source, as absolute paths with links resolved.
	Hidden []string
	// WorkingCopy, if set, names every marketplace, and gives even a lone target a folder of its own in OutDir.
	WorkingCopy string
	// AlsoBuilt goes by the output that there is. Where no Targets are asked for, it adds those that have
	// output but that the configuration does not name. It leaves out an implied newcomer that has none.
	AlsoBuilt bool
	// KeepTranslations keeps what Result.Translations returns.
	KeepTranslations bool

	Strict        bool   // a warning fails the build too
	Baseline      string // a file of known findings; "" takes the configuration's
	WriteBaseline bool   // every finding that can be accepted is, for SaveBaseline to record
}

// A Result is a planned build. Pairs of plugin and target that have an error are not in its plans.
type Result struct {
	Plans []output.Plan
	// Sources are the files and folders that the build must never write or delete.
	Sources  []string
	Findings []*diag.Finding
	Tallies  []Tally
	Plugins  int
	Targets  int
	// Known counts the findings that the file Baseline has taken out.
	Known    int
	Baseline string

	judge         *judge
	layout        *layout
	source        *source // nil if it was not read
	releases      []release
	rows          [][]*pair // by plugin and target
	misconfigured bool      // so not even the output folders are known
}

// Plan reads the source, and translates it for each target. An error means that the path or the baseline could not be opened.
func Plan(opts Options) (*Result, error) {
	config, faults := project.Load(opts.Path, known.Vocabulary())
	l := newLayout(opts, config)
	root, err := tree.OpenAsCommitted(opts.Path, l.generated())
	if err != nil {
		return nil, err
	}
	if faults == nil {
		faults = l.check(root)
	}
	result := &Result{layout: l, Findings: faults, misconfigured: hasErrors(faults)}
	if result.misconfigured {
		result.Findings = diag.Merge(faults)
		return result, nil
	}
	result.judge, err = newJudge(opts, config)
	if err != nil {
		return nil, err
	}
	result.source = load(root, l)
	result.translate()
	result.Findings = append(result.Findings, discover.GitFindings(root)...)
	result.settle()
	return result, nil
}

func (r *Result) translate() {
	source, config := r.source, r.layout.config
	r.judge.weigh(source.findings, func(*diag.Finding) bool { return source.unusable })
	r.Findings = append(r.Findings, source.findings...)
	if !source.unusable {
		r.rows = source.translateAll(r.layout.chosen, r.judge, r.layout.opts.KeepTranslations)
		r.addReleases()
	}
	for _, f := range source.plugins {
		if slices.ContainsFunc(f.variants, func(p *sourcePlugin) bool { return !p.failed }) {
			r.Plugins++
		}
		for _, variant := range f.variants {
			r.Findings = append(r.Findings, variant.findings...)
			// A fault in the source stops every target, whichever client's format the source is in.
			r.layout.spared = r.layout.spared.Without(func(name string) bool { return name == variant.reader.Info().Name })
		}
	}
	r.Findings = append(r.Findings, source.idleExcludes(config)...)
	r.checkStamps()
	r.Findings = append(r.Findings, unusedFiles(r.copied(), config)...)
	r.Sources = source.protected(r.layout)
}

// addReleases makes each target's plans out of its pairs.
func (r *Result) addReleases() {
	byTarget := map[string][]*pair{}
	for _, row := range r.rows {
		for _, p := range row {
			if p != nil {
				byTarget[p.target] = append(byTarget[p.target], p)
			}
		}
	}
	assemblies := parallel.Map(r.layout.chosen, func(to destination) *assembly {
		return r.source.assemble(r.layout, to, byTarget[to.name])
	})
	for _, a := range assemblies {
		r.Findings = append(r.Findings, a.findings...)
		if a.plans != nil {
			r.releases = append(r.releases, a.release)
			r.Plans = append(r.Plans, a.plans...)
			r.Tallies = append(r.Tallies, tally(a.to.name, a.plugins)...)
			r.Targets++
		}
	}
}
