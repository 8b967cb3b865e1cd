package eval

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/eval/evalfile"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/target"
)

// Options say how to run and score a suite.
type Options struct {
	Targets []target.Target
	Clients client.Selection
	Model   string
	Login   bool

	Runs           int
	Threshold      float64
	ChainThreshold float64
	ChainTurns     int
	AllRuns        bool // go on after a verdict is settled

	Concurrency int
	Retries     int
	Timeout     time.Duration
	MaxRuns     int     // 0 sets no cap
	MaxCost     float64 // in US dollars; 0 sets no cap
	Resume      bool

	// Progress, if set, is told of each case that is finished, and how many are.
	Progress func(c Case, done, total int)
	// Warn is told of trouble that does not stop the run.
	Warn func(message string)
}

// Defaults returns the options of a run with no flags, but for the client.
func Defaults() Options {
	return Options{Runs: 3, Threshold: 0.8, ChainThreshold: 0.5, ChainTurns: 14, Concurrency: 4, Retries: 2, Timeout: 5 * time.Minute}
}

// Evaluator returns a target's means of running cases, or says why it has none.
func Evaluator(t target.Target) (client.Evaluator, error) {
	if drivable, ok := t.(target.Drivable); ok {
		if evaluator, ok := drivable.Driver().(client.Evaluator); ok {
			return evaluator, nil
		}
	}
	const reason = "plugfest cannot run a client of it, and so has no reliable sign that a skill was loaded"
	return nil, fmt.Errorf("eval refuses %s: %s", t.Info().Name, reason)
}

// A Plan is every case for every client, with the samples so far.
type Plan struct {
	opts    Options
	lanes   []*lane
	jobs    []*job
	skipped []Skip
	planned int
	meter   meter
}

// A lane is what the cases of one client share.
type lane struct {
	name   string
	driver client.Evaluator
	stage  *stage
	state  *state // nil if the samples cannot be saved

	// These are set by Connect.
	program, version string
	account          *client.Account

	// The meter sets these, under its lock.
	model string
	cost  float64
}

// A job is one case in one client.
type job struct {
	*testCase
	tally
	lane    *lane
	key     string // in the state
	turns   int
	samples []sample
	running int
}

// NewPlan prepares a run. It starts nothing and writes nothing.
func NewPlan(suite *Suite, opts Options) (*Plan, error) {
	p := &Plan{opts: opts, skipped: suite.Skipped, meter: meter{maxRuns: opts.MaxRuns, maxCost: opts.MaxCost}}
	for _, t := range opts.Targets {
		l, err := newLane(suite, t, &opts)
		if err != nil {
			return nil, err
		}
		p.lanes = append(p.lanes, l)
		repeats := map[string]int{}
		for _, c := range suite.cases {
			if label := l.stage.withheld(c); label != "" {
				p.skip(c.skill, fmt.Sprintf("%s does not ship %s to %s", project.FileName, label, l.name))
				continue
			}
			if err := l.stage.check(c); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", c.At.Path(), l.name, err)
			}
			p.jobs = append(p.jobs, p.newJob(l, c, repeats))
		}
	}
	if len(p.jobs) == 0 && !suite.Empty() {
		return nil, fmt.Errorf("there is no case to run: %s", p.skipped[len(p.skipped)-1].Reason)
	}
	p.planned = p.runsLeft()
	return p, nil
}

// skip records once why cases of a skill are not run.
func (p *Plan) skip(one *skill, reason string) {
	if skip := one.skip(reason); !slices.Contains(p.skipped, skip) {
		p.skipped = append(p.skipped, skip)
	}
}

func newLane(suite *Suite, t target.Target, opts *Options) (*lane, error) {
	driver, err := Evaluator(t)
	if err != nil {
		return nil, err
	}
	staged, err := newStage(suite, t, driver)
	if err != nil {
		return nil, err
	}
	l := &lane{name: t.Info().Name, driver: driver, stage: staged, model: opts.Model}
	l.state, err = openState(suite.root, l.name, staged.digest(append(modelVariables(), opts.Model)...))
	if err != nil && opts.Resume {
		return nil, fmt.Errorf("cannot resume: %w", err)
	}
	if err != nil {
		opts.warnUnsaved(err)
	}
	return l, nil
}

// modelVariables returns, in order, the variables by which the user may have chosen a client's model.
func modelVariables() []string {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !strings.HasSuffix(name, "_MODEL")
	})
	slices.Sort(variables)
	return variables
}

func (o *Options) warnUnsaved(err error) {
	o.Warn("this run cannot be saved for --resume: " + err.Error())
}

func (p *Plan) newJob(l *lane, c *testCase, repeats map[string]int) *job {
	j := &job{testCase: c, lane: l, turns: 1, tally: tally{planned: p.opts.Runs, needed: p.opts.hitsNeeded(c.Kind)}}
	if c.Kind == evalfile.Chain {
		j.turns = p.opts.ChainTurns
	}
	// What a case expects is no part of the key: samples are scored anew when they are resumed.
	asked := fmt.Sprintf("%q %q %d", c.skill.label, c.Prompt, j.turns)
	repeats[asked]++
	j.key = fmt.Sprintf("%x-%d", sha256.Sum256([]byte(asked)), repeats[asked])
	if p.opts.Resume {
		saved := l.state.Samples[j.key]
		for _, s := range saved[:min(len(saved), j.planned)] {
			j.add(s)
		}
	} else if l.state != nil {
		delete(l.state.Samples, j.key)
	}
	return j
}

func (j *job) add(s sample) {
	j.samples = append(j.samples, s)
	switch {
	case s.err != nil:
		j.errors++
	case j.hit(s.Loads):
		j.hits++
	default:
		j.misses++
	}
}

// wanted returns how many samples of a job should be running.
func (p *Plan) wanted(j *job) int {
	if p.opts.AllRuns {
		return j.left()
	}
	return j.certain()
}

// runsLeft returns how many samples remain at the most.
func (p *Plan) runsLeft() (runs int) {
	for _, j := range p.jobs {
		if p.wanted(j) > 0 {
			runs += j.left()
		}
	}
	return runs
}

// String says what the run will spend.
func (p *Plan) String() string {
	var names []string
	for _, l := range p.lanes {
		names = append(names, l.name)
	}
	text := fmt.Sprintf("%s planned for %s: %s, each up to %s", diag.Plural(p.planned, "run"), strings.Join(names, ", "),
		diag.Plural(len(p.jobs), "case"), diag.Plural(p.opts.Runs, "time"))
	if p.opts.Resume {
		resumed := 0
		for _, j := range p.jobs {
			resumed += len(j.samples)
		}
		text += fmt.Sprintf("; %s resumed", diag.Plural(resumed, "run"))
	}
	if p.opts.MaxRuns > 0 {
		text += "; capped at " + diag.Plural(p.opts.MaxRuns, "run")
	}
	if p.opts.MaxCost > 0 {
		text += "; capped at " + dollars(p.opts.MaxCost)
	}
	return text
}
