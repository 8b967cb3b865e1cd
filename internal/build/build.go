// Package build plans the files of every target in memory. It writes nothing: package output does.
package build

import (
	"maps"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/rule"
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
	result := &Result{layout: l, Findings: faults, misconfigured: diag.Count(faults).Errors > 0}
	if result.misconfigured {
		result.Findings = diag.Merge(faults)
		return result, nil
	}
	result.judge, err = newJudge(opts, config)
	if err != nil {
		return nil, err
	}
	result.source = load(root, l)
	result.translate(result.source)
	result.Findings = append(result.Findings, discover.GitFindings(root)...)
	result.settle()
	return result, nil
}

func (r *Result) translate(source *source) {
	config, destinations := r.layout.config, r.layout.chosen
	r.judge.weigh(source.findings, func(*diag.Finding) bool { return source.unusable })
	r.Findings = append(r.Findings, source.findings...)
	if !source.unusable {
		rows := source.translateAll(destinations, r.judge, r.layout.opts.KeepTranslations)
		r.rows = rows
		for i, to := range destinations {
			var column []*pair
			for _, row := range rows {
				if row[i] != nil {
					column = append(column, row[i])
				}
			}
			r.add(source, to, column)
		}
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

// add gathers one target's pairs, and its marketplace, into a plan.
func (r *Result) add(source *source, to destination, pairs []*pair) {
	plan := to.plan(to.name)
	folders := map[string]*pair{}
	var built []*pair
	for _, p := range pairs {
		if other := folders[output.Fold(p.folder)]; other != nil && !p.inPlace {
			p.fail(diag.New(rule.DuplicateName, p.source.At(), "the plugin would be built into %s, as would %s", p.folder, other.source.Dir.Display()).
				See(other.source.At(), "the other plugin").Help("rename one of them"))
		}
		folders[output.Fold(p.folder)] = p
		if !p.failed && !p.leftOut {
			built, plan.Files = append(built, p), append(plan.Files, p.files...)
		}
		r.Findings = append(r.Findings, p.findings...)
		r.checkVersion(p, p.staleVersion)
	}
	if len(built) == 0 && len(pairs) > 0 {
		return
	}
	if to.Info().SharedNames {
		r.Findings = append(r.Findings, clashes(built)...)
	}
	to.kept = keptPlugins(to, pairs)
	plan.Keep = slices.Collect(maps.Values(to.kept))
	r.addCatalogues(source, to, &plan, built)
	if !r.addRepositoryFiles(source, to, &plan) {
		return
	}
	r.dropHidingIgnoreFiles(&plan, built)
	r.releases[len(r.releases)-1].files = plan.Files
	r.Plans, r.Tallies, r.Targets = append(r.Plans, plan), append(r.Tallies, tally(plan.Target, built)...), r.Targets+1
	r.addTop(source, to, built)
}
