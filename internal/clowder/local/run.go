package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/child"
	"github.com/plugfest/plugfest/internal/clowder/wire"
	"github.com/plugfest/plugfest/internal/diag"
)

const (
	exitGrace   = time.Second
	expireEvery = time.Minute
	// linesPerFrame is how much more a plugin may log than it may request.
	linesPerFrame = 5
)

// ErrMisbehaved means that the plugin broke the protocol, as the transcript has said.
var ErrMisbehaved = errors.New("the plugin misbehaved")

// Options is how to run a plugin.
type Options struct {
	Database       string // empty for memory
	Thread         string
	Grants         []clowder.Capability
	Preset         bool // also grant the L1 capabilities that the manifest asks for
	WhisperTargets []string
	Timeout        time.Duration
	Rate           int  // frames a second
	Trace          bool // show every frame

	Input      io.Reader
	Transcript *Transcript
}

// run is one plugin in one thread.
type run struct {
	Options
	plugin    *Package
	host      *host.Host
	handle    string
	session   *wire.Session
	malformed atomic.Int64
}

// Run starts the plugin and serves it until the input or ctx ends, and then drains it.
func Run(ctx context.Context, plugin *Package, options Options) (err error) {
	entrypoint, err := plugin.entrypoint()
	if err != nil {
		return err
	}
	identity, err := plugin.identity(entrypoint)
	if err != nil {
		return err
	}
	cmd, err := command(entrypoint)
	if err != nil {
		return err
	}
	r := &run{Options: options, plugin: plugin}
	if r.host, err = host.Open(options.Database, host.Options{Capabilities: plugin.table}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.host.Close()) }()
	if err := r.setUp(ctx); err != nil {
		return err
	}
	cmd.Dir, cmd.Env = plugin.dir, identity.Environment()
	process, err := child.Start(cmd)
	if err != nil {
		return fmt.Errorf("start the plugin: %w", err)
	}
	return r.supervise(ctx, process, identity)
}

var errFinished = errors.New("was stopped")

func (r *run) supervise(ctx context.Context, process *child.Process, identity wire.Identity) error {
	config := wire.Config{
		Identity: identity, Instance: r.plugin.id(), Caller: r.host.Plugin(r.plugin.id()),
		Grants: r.grants, Timeout: r.Timeout, Rate: r.Rate, Observe: r.observe,
	}
	if r.Trace {
		config.Trace = r.Transcript.frame
	}
	r.session = wire.Start(process.Stdout, process.Stdin, config)
	var logging sync.WaitGroup
	logging.Go(func() { r.relayLog(process) })

	broken, failure := r.converse(ctx)
	// A plugin that has drained needs time to exit, and so does one that hung up, whose exit status says why.
	grace := exitGrace
	if broken != nil && !errors.Is(broken, wire.ErrHungUp) {
		grace = exitGrace / 10
	}
	exit := process.Stop(grace)
	process.Close(func() {
		r.session.Wait()
		logging.Wait()
	})
	// What the plugin wrote between the drain and its exit may have broken the protocol too.
	late := r.session.End(errFinished)
	if broken == nil && exit != nil && !errors.Is(late, wire.ErrHungUp) && !errors.Is(late, errFinished) {
		broken = late
	}

	switch {
	case errors.Is(broken, wire.ErrHungUp) && exit != nil:
		r.Transcript.problem("the plugin crashed: it exited before it was drained (%v)", exit)
	case broken != nil:
		r.Transcript.problem("the plugin was stopped: it %v", broken)
	case exit != nil && !exit.Success():
		r.Transcript.problem("the plugin crashed after it was drained (%v)", exit)
	case r.malformed.Load() > 0:
		r.Transcript.problem("the plugin sent %s", diag.Plural(int(r.malformed.Load()), "bad frame"))
	default:
		r.Transcript.note("the plugin has drained and stopped")
		return failure
	}
	if failure != nil {
		return failure
	}
	return ErrMisbehaved
}

// converse returns what the plugin did wrong, and apart from that what failed in the host.
func (r *run) converse(ctx context.Context) (broken, failure error) {
	if err := r.session.Ready(); err != nil {
		return err, nil
	}
	r.Transcript.note("%s is ready; type a message, or /help", r.plugin.id())
	failure = r.console(ctx)
	if err := r.session.Err(); err != nil {
		return err, failure
	}
	broken = r.session.Drain()
	if refusal, ok := errors.AsType[*wire.Fault](broken); ok {
		broken = fmt.Errorf("refused to drain: %w", refusal)
	}
	return broken, failure
}

// relayLog shows the plugin's standard error.
func (r *run) relayLog(process *child.Process) {
	rate := r.Rate * linesPerFrame
	budget := wire.NewBudget(rate)
	for line := range process.Log() {
		if !budget.Spend(1) {
			// supervise reports why the session ended.
			_ = r.session.End(fmt.Errorf("floods the host: more than %d lines a second on standard error", rate))
			return
		}
		r.Transcript.log(line)
	}
}
