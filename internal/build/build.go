// Package build plans the files of every target in memory. It writes nothing: package output does.
package build

import (
	"cmp"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

// Options say what to build, and where to.
type Options struct {
	Path    string
	Targets []target.Target // those asked for; nil means all
	OutDir  string
}

// A Result is a planned build. Pairs of plugin and target that have an error are not in its plans.
type Result struct {
	Plans []output.Plan
	// Sources are the files and folders that the build must never write or delete.
	Sources  []string
	Findings []*diag.Finding
	Tallies  []Tally
	Plugins  int
}

// Plan reads the source, and translates it for each target. An error means that the path could not be opened.
func Plan(opts Options) (*Result, error) {
	root, err := tree.Open(opts.Path)
	if err != nil {
		return nil, err
	}
	destinations := opts.destinations()
	source := load(root, destinations)
	result := &Result{Findings: source.findings, Sources: source.protected(), Plugins: len(source.plugins)}
	pairs := parallel.Map(source.plugins, func(p *sourcePlugin) []*pair {
		built := make([]*pair, len(destinations))
		for i, to := range destinations {
			built[i] = translate(p, to)
		}
		return built
	})
	for i, to := range destinations {
		column := make([]*pair, len(pairs))
		for j := range pairs {
			column[j] = pairs[j][i]
		}
		if !source.unusable {
			result.add(source, to, column)
		}
	}
	result.Findings = diag.Merge(result.Findings)
	return result, nil
}

// A destination is a target with the folder that it is built into.
type destination struct {
	target.Target
	base, root string
}

func (opts Options) destinations() []destination {
	targets, base := opts.Targets, cmp.Or(opts.OutDir, filepath.Join(opts.Path, "dist"))
	if targets == nil {
		targets = all.Targets()
	}
	destinations := make([]destination, len(targets))
	for i, t := range targets {
		destinations[i] = destination{t, cmp.Or(opts.OutDir, opts.Path), filepath.Join(base, t.Info().Name)}
		if opts.OutDir != "" && len(opts.Targets) == 1 {
			destinations[i].root = base
		}
	}
	return destinations
}

// add gathers one target's pairs, and its marketplace, into a plan.
func (r *Result) add(source *source, to destination, pairs []*pair) {
	plan := output.Plan{Target: to.Info().Name, Root: to.root, Base: to.base}
	folders := map[string]*pair{}
	var built []*pair
	for _, p := range pairs {
		if other := folders[output.Fold(p.folder)]; other != nil {
			p.fail(diag.New(rule.DuplicateName, p.source.At(), "the plugin would be built into %s, as would %s", p.folder, other.source.Dir.Display()).Help("rename one of them"))
		}
		if folders[output.Fold(p.folder)] = p; p.failed {
			plan.Keep = append(plan.Keep, p.folder)
		} else {
			built, plan.Files = append(built, p), append(plan.Files, p.files...)
		}
		r.Findings = append(r.Findings, p.findings...)
	}
	if len(built) == 0 && len(pairs) > 0 {
		return
	}
	files, findings := catalogue(source, to, built)
	plan.Files, r.Findings = append(plan.Files, files...), append(r.Findings, findings...)
	r.Plans, r.Tallies = append(r.Plans, plan), append(r.Tallies, tally(plan.Target, built)...)
}
