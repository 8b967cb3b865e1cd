package suite

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// A plan is everything that is to be played.
type plan struct {
	opts     Options
	columns  []*column
	findings []*diag.Finding // errors, of the build and of scenario files

	scenarios map[string][]*scenario.Scenario // by file, so that each is read once
	found     int                             // scenarios, before Options.Wants
	invalid   bool                            // a scenario file has a mistake

	telling sync.Mutex // held while Options.Progress runs
}

// A column is one client with one model.
type column struct {
	target target.Target
	model  string
	casts  []cast

	version string
	err     error
	cases   []Case
}

// A cast is one plugin in a column, with its scenarios.
type cast struct {
	name      string
	subject   *scenario.Subject
	scenarios []*scenario.Scenario
}

// newPlan builds the plugins into the folder dist, and reads their scenarios.
func newPlan(ctx context.Context, opts Options, dist string) (*plan, error) {
	result, err := build.Plan(build.Options{Path: opts.Path, Targets: opts.Targets, OutDir: dist})
	if err != nil {
		return nil, err
	}
	p := &plan{opts: opts, scenarios: map[string][]*scenario.Scenario{}}
	p.findings = slices.DeleteFunc(result.Findings, func(f *diag.Finding) bool { return !p.isObstacle(f) })
	plans := slices.DeleteFunc(result.Plans, func(built output.Plan) bool { return opts.NoBuild || !p.canPlay(built.Target) })
	written, err := output.Apply(ctx, plans, output.Options{})
	if err != nil {
		return nil, err
	}
	if len(written.Problems) > 0 {
		return nil, fmt.Errorf("build %s: %s", written.Problems[0].File, written.Problems[0].Message)
	}
	for _, built := range result.Built() {
		if err := p.add(built); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// isObstacle reports whether a finding of the build keeps a plugin from a client that could play it.
func (p *plan) isObstacle(f *diag.Finding) bool {
	return f.Severity == diag.Error && (len(f.Targets()) == 0 || slices.ContainsFunc(f.Targets(), p.canPlay))
}

func (p *plan) add(built build.Built) error {
	scenarios, err := p.scenariosOf(built)
	if err != nil || len(scenarios) == 0 {
		return err
	}
	name := built.Target.Info().Name
	var plug *plugin.Plugin
	if p.canPlay(name) {
		if plug, err = p.readBack(built); err != nil {
			return err
		}
	}
	models := p.opts.Models[name]
	if models == nil {
		models = []string{""}
	}
	for _, model := range models {
		c := p.column(built.Target, model)
		subject := &scenario.Subject{Target: built.Target, Model: model, Plugin: plug, Source: built.Source}
		c.casts = append(c.casts, cast{built.Name, subject, scenarios})
	}
	return nil
}

func (p *plan) column(t target.Target, model string) *column {
	for _, c := range p.columns {
		if c.target == t && c.model == model {
			return c
		}
	}
	c := &column{target: t, model: model}
	p.columns = append(p.columns, c)
	return c
}

// readBack returns the target's reading of the folder that its client is to install.
func (p *plan) readBack(built build.Built) (*plugin.Plugin, error) {
	top, folder := built.Root, built.Folder
	if p.opts.NoBuild {
		top, folder = built.SourceDirs[0], "."
	}
	root, err := tree.Open(top)
	if err != nil {
		return nil, err
	}
	dir := root.Find(folder)
	if dir == nil {
		return nil, fmt.Errorf("the build for %s has no folder %s", built.Target.Info().Name, folder)
	}
	unit := discover.UnitAt(dir)
	for _, listed := range discover.Search(root, []target.Target{built.Target}).Units {
		if listed.Dir == dir {
			unit = listed
		}
	}
	plug, _ := unit.Read(built.Target)
	return plug, nil
}

func (p *plan) scenariosOf(built build.Built) ([]*scenario.Scenario, error) {
	var all []*scenario.Scenario
	for _, dir := range built.SourceDirs {
		names, _ := fs.Glob(os.DirFS(dir), project.ScenarioFiles) // the pattern is valid
		for _, name := range names {
			path := filepath.Join(dir, filepath.FromSlash(name))
			if p.opts.File != "" && filepath.Base(path) != p.opts.File {
				continue
			}
			if _, done := p.scenarios[path]; !done {
				if err := p.read(path, built.Source); err != nil {
					return nil, err
				}
			}
			all = append(all, p.scenarios[path]...)
		}
	}
	return all, nil
}

func (p *plan) read(path string, source *plugin.Plugin) error {
	file, err := syntax.ReadFile(path)
	if err != nil {
		return err
	}
	scenarios, findings := scenario.Parse(file)
	for _, s := range scenarios {
		findings = append(findings, scenario.CheckNames(s, source)...)
	}
	p.findings = append(p.findings, findings...)
	p.invalid = p.invalid || findings != nil
	p.found += len(scenarios)
	if p.opts.Wants != nil {
		scenarios = slices.DeleteFunc(scenarios, func(s *scenario.Scenario) bool { return !p.opts.Wants(string(s.Name)) })
	}
	p.scenarios[path] = scenarios
	return nil
}
