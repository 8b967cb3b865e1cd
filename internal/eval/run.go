package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/diag"
)

const (
	firstBackoff = 2 * time.Second
	maxBackoff   = time.Minute
	// maxErrorLength is how much of a client's complaint a report carries.
	maxErrorLength = 400
)

// Connect finds each client and its key, so that none is found missing after money is spent.
func (p *Plan) Connect(ctx context.Context) error {
	for _, l := range p.lanes {
		var err error
		if l.program, err = client.Find(l.driver.Info(), p.opts.Clients[l.name].Path); err != nil {
			return err
		}
		if l.account, err = client.NewAccount(l.name, l.driver.EvalInfo(), p.opts.Login); err != nil {
			return err
		}
		session, err := p.opts.Clients.Open(ctx, l.driver, client.Options{NoIsolation: true}) // it checks the pinned version
		if err != nil {
			return err
		}
		l.version = session.Version
		if err := session.Close(); err != nil {
			return err
		}
	}
	return nil
}

// Run takes samples until each verdict is settled, a cap is reached or ctx
// ends. Each sample is saved as it arrives.
func (p *Plan) Run(ctx context.Context) error {
	cache := os.Getenv("XDG_CACHE_HOME") // the runs share it, so that a client unpacks itself only once
	if !filepath.IsAbs(cache) {
		box, err := sandbox.New(sandbox.Options{})
		if err != nil {
			return err
		}
		defer box.Close()
		cache = box.Temp
	}
	type result struct {
		job *job
		sample
	}
	results, running := make(chan result), 0
	for {
		for running < p.opts.Concurrency && ctx.Err() == nil {
			i := slices.IndexFunc(p.jobs, func(j *job) bool { return j.running < p.wanted(j) })
			if i < 0 || !p.meter.start() {
				break
			}
			j := p.jobs[i]
			j.running++
			running++
			go func() { results <- result{j, p.sample(ctx, j, cache)} }()
		}
		if running == 0 {
			break
		}
		r := <-results
		r.job.running--
		running--
		if r.err == nil || ctx.Err() == nil { // a run that was cut short says nothing
			p.record(r.job, r.sample)
		}
	}
	if ctx.Err() != nil && p.runsLeft() > 0 {
		p.meter.stop("it was interrupted")
	}
	return nil
}

func (p *Plan) record(j *job, s sample) {
	j.add(s)
	if state := j.lane.state; state != nil {
		state.Samples[j.key] = slices.DeleteFunc(slices.Clone(j.samples), func(s sample) bool { return s.err != nil })
		if err := state.save(); err != nil {
			j.lane.state = nil
			p.opts.warnUnsaved(err)
		}
	}
	finished := func(j *job) bool { return j.running == 0 && p.wanted(j) == 0 }
	if p.opts.Progress != nil && finished(j) {
		open := slices.DeleteFunc(slices.Clone(p.jobs), finished)
		p.opts.Progress(j.report(), len(p.jobs)-len(open), len(p.jobs))
	}
}

// sample gets one answer, trying again after an error that may pass. The meter has counted the first try.
func (p *Plan) sample(ctx context.Context, j *job, cache string) sample {
	pause := firstBackoff
	for retries := p.opts.Retries; ; retries-- {
		loads, err := p.try(ctx, j, cache)
		if err == nil {
			return sample{Loads: loads}
		}
		message := strings.Join(strings.Fields(j.lane.account.Redact(err.Error())), " ")
		failed := sample{err: errors.New(diag.Clip(message, maxErrorLength))}
		if _, refused := errors.AsType[*client.Refusal](err); refused {
			p.meter.stop(fmt.Sprintf("%s: %v", j.lane.name, failed.err))
			return failed
		}
		if retries == 0 || !p.meter.mayStart() {
			return failed
		}
		if !sleep(ctx, pause) || !p.meter.start() {
			return failed
		}
		pause = min(2*pause, maxBackoff)
	}
}

func sleep(ctx context.Context, pause time.Duration) (completed bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// try runs the client once, in a box of its own. The network stays open: the model is out there.
func (p *Plan) try(ctx context.Context, j *job, cache string) ([]load, error) {
	box, err := sandbox.New(sandbox.Options{NoIsolation: true})
	if err != nil {
		return nil, err
	}
	defer box.Close()
	l := j.lane
	trial := &client.Trial{
		Box: box, Program: l.program, Account: l.account, Cache: cache,
		Prompt: j.Prompt, Model: p.opts.Model, Turns: j.turns, Timeout: p.opts.Timeout,
	}
	if err := l.stage.install(trial, j.chain); err != nil {
		return nil, err
	}
	transcript, err := l.driver.Try(ctx, trial)
	p.meter.spend(l, transcript)
	loads := []load{}
	for _, one := range transcript.Loads {
		loads = append(loads, l.stage.identify(one, box))
	}
	return loads, err
}
