// Package suite builds a project's plugins, plays their scenarios in each client, and reports the verdicts.
package suite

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
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/scenario/live"
	"github.com/plugfest/plugfest/internal/scenario/simulate"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// Options say what to play, and where.
type Options struct {
	Path  string                 // of the project
	File  string                 // if set, the name of the only scenario file to play
	Wants func(name string) bool // if set, picks scenarios
	// Targets are those asked for by name, which must all play. Default: whichever can, of those that build writes.
	Targets []target.Target
	// Spared play if they can, but what fails in them is only skipped.
	Spared gate.Spared
	// Models lists the models for a target, by its name. Each gets a column of its own.
	Models   map[string][]string
	NoBuild  bool // give each client the source as it stands
	Simulate bool // play the client's part too, by its target's hook protocol

	Clients client.Selection
	// Session holds what every session shares. Each gets its own folder under Keep.
	Session client.Options

	// Starting, if set, is called before any of the plugins' code runs.
	Starting func()
	// Progress, if set, is told of each case that has been played, one at a time.
	Progress func(c Case)
}

// A stage plays the scenarios of one plugin in one client.
type stage interface {
	Play(ctx context.Context, s *scenario.Scenario) (*scenario.Record, error)
	Version() string
	Close() error
}

var errUnsupported = errors.New("cannot be run")

// Run plays in every client at once. With an error, the report holds what the
// other clients showed, or is nil if there is nothing worth showing.
func Run(ctx context.Context, opts Options) (*Report, error) {
	temp, err := os.MkdirTemp("", "plugfest-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	if opts.Session.Cache == "" { // so that a client unpacks itself once, and not for each plugin
		opts.Session.Cache = filepath.Join(temp, "cache")
	}
	// The space shows up every path that a simulated hook forgot to quote.
	p, err := newPlan(ctx, opts, filepath.Join(temp, "my dist"))
	switch {
	case err != nil:
		return nil, err
	case p.invalid || p.columns == nil && len(p.findings) > 0:
		return p.newReport(), nil
	case p.found == 0:
		return nil, fmt.Errorf("there are no scenarios in %s: looked for each plugin's %s", opts.Path, project.ScenarioFiles)
	case p.columns == nil:
		return nil, errors.New("no scenario has a name that matches")
	}
	if opts.Starting != nil {
		opts.Starting()
	}
	var running sync.WaitGroup
	for _, c := range p.columns {
		running.Go(func() { c.err = p.playColumn(ctx, c) })
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return p.conclude()
}

func (p *plan) conclude() (*Report, error) {
	report := p.newReport()
	var failures []error
	for _, c := range p.columns {
		if errors.Is(c.err, sandbox.ErrNoIsolation) {
			return nil, c.err
		}
		outcome := p.outcome(c)
		if c.err != nil && (outcome.Status == Failed || p.opts.Targets != nil) && !p.opts.Spared.Has(outcome.Target) {
			failures = append(failures, c.err)
		}
		report.Clients = append(report.Clients, outcome)
		report.Cases = append(report.Cases, c.cases...)
	}
	if failures == nil && !slices.ContainsFunc(p.columns, func(c *column) bool { return c.err == nil }) {
		failures = append(failures, errors.New("nothing was tested: no client could be run; --simulate needs none"))
	}
	return report, errors.Join(failures...)
}

func playerOf(t target.Target) (client.Player, bool) {
	drivable, ok := t.(target.Drivable)
	if !ok {
		return nil, false
	}
	player, ok := drivable.Driver().(client.Player)
	return player, ok
}

func (p *plan) canPlay(targetName string) bool {
	t := all.Named(targetName)
	if p.opts.Simulate {
		_, ok := t.(target.HookRunner)
		return ok
	}
	_, ok := playerOf(t)
	return ok
}

func unsupported(t target.Target) error {
	if _, ok := t.(target.HookRunner); ok {
		return fmt.Errorf("%s %w against a stub model; --simulate needs no client", t.Info().Title, errUnsupported)
	}
	return fmt.Errorf("%s %w: it is no client, and has no hooks", t.Info().Title, errUnsupported)
}

func (p *plan) open(ctx context.Context, c *column, plug cast) (stage, error) {
	if p.opts.Simulate {
		return simulate.Open(c.target.(target.HookRunner).HookProtocol(), p.opts.Session, plug.subject)
	}
	player, _ := playerOf(c.target)
	session := p.opts.Session
	if session.Keep != "" {
		session.Keep = filepath.Join(session.Keep, c.target.Info().Name, c.model, plug.subject.Plugin.Name)
	}
	return live.Open(ctx, player, p.opts.Clients, session, plug.subject)
}

// playColumn goes on after a plugin that the client would not take, whose cases are then skipped.
func (p *plan) playColumn(ctx context.Context, c *column) error {
	if !p.canPlay(c.target.Info().Name) {
		return unsupported(c.target)
	}
	var first error
	for _, plug := range c.casts {
		if err := p.playCast(ctx, c, plug); first == nil {
			first = err
		}
	}
	return first
}

func (p *plan) playCast(ctx context.Context, c *column, plug cast) error {
	opened, err := p.open(ctx, c, plug)
	if err != nil {
		for _, s := range plug.scenarios {
			c.cases = append(c.cases, newCase(c, plug, s).skipped(err.Error()))
		}
		return err
	}
	c.version = opened.Version()
	for _, s := range plug.scenarios {
		result, err := playCase(ctx, opened, newCase(c, plug, s), plug.subject, s)
		if err != nil {
			return errors.Join(err, opened.Close())
		}
		if result.Status == Failed && p.opts.Spared.Has(result.Target) {
			reason := fmt.Sprintf("it fails, which counts only with --target %s: %s", result.Target, result.Failures[0])
			result = newCase(c, plug, s).skipped(reason)
		}
		c.cases = append(c.cases, result)
		p.tell(result)
	}
	return opened.Close()
}

// playCase returns an error only if no further case could be played either.
func playCase(ctx context.Context, on stage, result Case, subject *scenario.Subject, s *scenario.Scenario) (Case, error) {
	if reason := subject.Obstacle(s); reason != "" {
		return result.skipped(reason), nil
	}
	record, err := on.Play(ctx, s)
	reason, isUnplayable := errors.AsType[scenario.Unplayable](err)
	switch {
	case isUnplayable:
		return result.skipped(reason.Error()), nil
	case ctx.Err() != nil, errors.Is(err, sandbox.ErrNoIsolation):
		return result, errors.Join(err, ctx.Err())
	case err != nil:
		unfinished := scenario.Verdict{Failures: []string{err.Error()}, Hooks: record.Hooks}
		return result.judged(unfinished), nil //nolint:nilerr // a turn that does not finish fails only its own case
	}
	return result.judged(scenario.Judge(s, record)), nil
}

func (p *plan) tell(result Case) {
	if p.opts.Progress != nil {
		p.telling.Lock()
		defer p.telling.Unlock()
		p.opts.Progress(result)
	}
}
