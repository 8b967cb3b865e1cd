// Package probe installs plugins in the real clients, runs a turn against a stub
// model, and holds what it sees against what the targets' readers predict.
package probe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// Options say what to probe, and with what.
type Options struct {
	Path string
	// Targets are those asked for by name, which must all be probed. Default: whichever can be.
	Targets []target.Target
	// Spared are probed if they can be, but fail nothing unless there is a manifest for them.
	Spared  gate.Spared
	Clients client.Selection
	// Session holds what every session shares. Each gets its own folder under Keep.
	Session client.Options
	// Literal starts a client once for each plugin, to install it with the command that a user would type.
	Literal bool
	// Progress, if set, is told of each step, by several goroutines.
	Progress func(target, step string)
}

// Run probes every client at once. With an error, the report holds what the
// other clients showed, or is nil if there is nothing worth showing.
func Run(ctx context.Context, opts Options) (*Report, error) {
	jobs, err := plan(opts)
	if err != nil {
		return nil, err
	}
	if opts.Session.Cache == "" { // so that a client unpacks itself once, and not in each round
		if opts.Session.Cache, err = os.MkdirTemp("", "plugfest-cache-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(opts.Session.Cache)
	}
	var running sync.WaitGroup
	for _, j := range jobs {
		running.Go(func() { j.err = j.run(ctx, opts) })
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}

	report := &Report{Version: "1.0.0", Components: []Component{}, Problems: []Problem{}}
	report.spared = opts.Spared.Without(func(name string) bool {
		return slices.ContainsFunc(jobs, func(j *job) bool { return j.target.Info().Name == name && j.hasManifest() })
	})
	var failures []error
	for _, j := range jobs {
		if errors.Is(j.err, sandbox.ErrNoIsolation) {
			return nil, j.err
		}
		outcome := j.outcome()
		if j.err != nil && (outcome.Status == Failed || opts.Targets != nil) && !report.spared.Has(outcome.Target) {
			failures = append(failures, j.err)
		}
		j.placeRows()
		report.Clients = append(report.Clients, outcome)
		report.Components, report.Problems = append(report.Components, j.rows...), append(report.Problems, j.problems...)
	}
	report.sort()
	if failures == nil && !slices.ContainsFunc(report.Components, func(c Component) bool { return c.Status != Unverified }) {
		failures = append(failures, nothingProbed(report))
	}
	return report, errors.Join(failures...)
}

func nothingProbed(report *Report) error {
	switch {
	case !slices.ContainsFunc(report.Clients, func(c Client) bool { return c.Status == Probed }):
		return errors.New("nothing was probed: no client could be run")
	case len(report.Components) == 0:
		return errors.New("nothing was probed: there are no components")
	}
	return errors.New("nothing was probed: every component is unverified")
}

// plan returns a job for each target that has something at the path.
func plan(opts Options) ([]*job, error) {
	place, err := discover.Locate(opts.Path, nil)
	if err != nil {
		return nil, err
	}
	targets := opts.Targets
	if targets == nil {
		targets = all.Targets()
	}
	units := slices.DeleteFunc(discover.Search(place.Root, targets).Units, func(unit *discover.Unit) bool { return !place.Touches(unit) })
	if len(units) == 0 {
		return nil, fmt.Errorf("nothing to probe in %s: looked for %s", opts.Path, discover.LookedFor)
	}
	var jobs []*job
	for _, t := range targets {
		j := &job{target: t, literal: opts.Literal}
		for _, unit := range units {
			// Built output is for its own client, unless the user names both it and another.
			placement := inspect.PlacementOf(unit, t)
			if !placement.Foreign() || opts.Targets != nil && isWithin(place.Root.DiskPath(), placement.Output) {
				j.predictions = append(j.predictions, inspect.Predict(unit, []target.Target{t})...)
			}
		}
		if j.predictions != nil {
			jobs = append(jobs, j)
		} else if opts.Targets != nil {
			return nil, fmt.Errorf("nothing in %s was built for %s", opts.Path, t.Info().Name)
		}
	}
	return jobs, nil
}

func isWithin(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// A job is one client's part of a probe.
type job struct {
	target      target.Target
	predictions []inspect.Prediction
	literal     bool

	version  string
	rows     []Component
	problems []Problem
	err      error
}

// hasManifest reports whether any of the plugins has a manifest for the job's target.
func (j *job) hasManifest() bool {
	return slices.ContainsFunc(j.predictions, func(p inspect.Prediction) bool { return j.target.Owns(p.Plugin.Dir) })
}

// placeRows tells each row where its plugin lies, which the tables go by.
func (j *job) placeRows() {
	predictions := map[string]inspect.Prediction{}
	for _, p := range j.predictions {
		predictions[p.Plugin.Dir.Display()] = p
	}
	for i := range j.rows {
		predictions[j.rows[i].Unit].Place(&j.rows[i].Component)
	}
}

var errUnsupported = errors.New("cannot be probed")

func (j *job) outcome() Client {
	outcome := Client{Target: j.target.Info().Name, Status: Failed, Version: j.version}
	switch {
	case j.err == nil:
		outcome.Status = Probed
		return outcome
	case errors.Is(j.err, errUnsupported):
		outcome.Status = Unsupported
	case errors.Is(j.err, client.ErrNotInstalled):
		outcome.Status = Missing
	}
	outcome.Reason = j.err.Error()
	return outcome
}

func (j *job) run(ctx context.Context, opts Options) error {
	drivable, ok := j.target.(target.Drivable)
	if !ok {
		return fmt.Errorf("%s %w: there is no program for it that runs against a stub model", j.target.Info().Title, errUnsupported)
	}
	driver := drivable.Driver()
	var plugins []*plugin.Plugin
	var loose []Component
	for _, p := range j.predictions {
		if !p.Plugin.Loose {
			plugins = append(plugins, p.Plugin)
			continue
		}
		for _, c := range p.Plugin.Components() {
			loose = append(loose, predict(p.Plugin, c).unverified("it is in no plugin, so it cannot be installed"))
		}
	}
	if err := j.runRounds(ctx, opts, driver, rounds(driver.Info(), plugins)); err != nil {
		return err
	}
	j.rows = append(j.rows, loose...)
	if opts.Progress != nil {
		opts.Progress(driver.Info().Name, "done")
	}
	return nil
}

// unread returns the shipped components that the target's reader says its client never looks at.
func (j *job) unread(plug *plugin.Plugin) []*plugin.Component {
	return j.predictions[slices.IndexFunc(j.predictions, func(p inspect.Prediction) bool { return p.Plugin == plug })].Unread
}
