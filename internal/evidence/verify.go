package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/target"
)

const absent = "absent"

// VerifyOptions say which clients to run, and how.
type VerifyOptions struct {
	Clients client.Selection
	Session client.Options
	// Required says that the targets were asked for by name, so that none may be skipped.
	Required bool
	// Spared are verified if they can be, but fail nothing.
	Spared gate.Spared
	// Starting, if set, is told of each client as it starts, from any goroutine.
	Starting func(name, version string, trials int)
}

// Verify runs the facts' trials in the targets' clients. Where one fails, the others' results are kept.
func (r *Report) Verify(ctx context.Context, targets []target.Target, opts VerifyOptions) error {
	opts.Session.RunCode = true // the hooks and servers are our own
	r.spared = opts.Spared
	type run struct {
		Client
		err error
	}
	runs := parallel.Map(targets, func(t target.Target) run {
		version, err := r.verifyTarget(ctx, t, opts)
		return run{Client{Target: t.Info().Name, Version: version}, err}
	})
	var failures error
	for _, done := range runs {
		if done.err != nil {
			done.Skipped = done.err.Error()
		}
		r.Clients = append(r.Clients, done.Client)
		isAbsent := errors.Is(done.err, client.ErrNotInstalled) || errors.Is(done.err, errNoClient)
		if !opts.Spared.Has(done.Target) && (opts.Required || !isAbsent) {
			failures = errors.Join(failures, done.err)
		}
	}
	if failures == nil && !slices.ContainsFunc(runs, func(done run) bool { return done.err == nil }) {
		return errors.New("no client could be run, so nothing was verified")
	}
	return cmp.Or(failures, context.Cause(ctx))
}

var errNoClient = errors.New("has no client that plugfest can run")

func (r *Report) verifyTarget(ctx context.Context, t target.Target, opts VerifyOptions) (version string, err error) {
	drivable, ok := t.(target.Drivable)
	if !ok {
		return "", fmt.Errorf("%s %w", t.Info().Name, errNoClient)
	}
	file, err := target.EvidenceOf(t)
	if err != nil {
		return "", err
	}
	var facts []*Fact
	for i := range r.Facts {
		if f := &r.Facts[i]; f.Target == t.Info().Name && f.trial != nil {
			facts = append(facts, f)
		}
	}
	s, err := opts.Clients.Open(ctx, drivable.Driver(), opts.Session)
	if err != nil {
		return "", err
	}
	if opts.Starting != nil {
		opts.Starting(t.Info().Name, s.Version, len(facts))
	}
	b := bench{dir: filepath.Join(s.Box.Root, "trials"), marks: filepath.Join(s.Box.Work, "marks"), layout: file.Trials}
	if loader, ok := t.(target.Loader); ok {
		b.loader = loader.LoaderFiles()
	}
	return s.Version, errors.Join(b.run(ctx, s, facts), s.Close())
}

func (b bench) run(ctx context.Context, s *client.Session, facts []*Fact) error {
	plugins, err := group(facts)
	if err != nil {
		return err
	}
	sources, err := b.write(plugins)
	if err != nil {
		return err
	}
	for _, dir := range sources {
		if err := s.Install(ctx, client.Source{Dir: dir, Literal: true}); err != nil {
			return err
		}
	}
	turn := client.Turn{Actions: []client.Action{client.Shell("echo plugfest")}} // to set off tool hooks
	for _, p := range plugins {
		for _, f := range p.facts {
			if f.trial.Shell != "" {
				turn.Actions = append(turn.Actions, client.Shell(b.expand(p, f.trial.Shell)))
			}
		}
	}
	seen, err := s.Run(ctx, turn)
	if err != nil {
		return err
	}
	for _, p := range plugins {
		for _, f := range p.facts {
			b.judge(f, p, seen)
		}
	}
	return nil
}

func (b bench) judge(f *Fact, p *trialPlugin, seen *client.Observation) {
	// That something is absent proves nothing if the whole plugin is.
	expect := map[string]string{"plugin": "loaded"}
	maps.Copy(expect, f.trial.Expect)
	f.Result = Holds
	for _, subject := range slices.Sorted(maps.Keys(expect)) {
		want := b.expand(p, expect[subject])
		got := b.observe(b.expand(p, subject), p, seen)
		if got != want {
			f.Result, f.Changes = Changed, append(f.Changes, Change{subject, want, got})
		}
	}
}

// observe returns the outcome of a subject such as "skill greet".
func (b bench) observe(subject string, p *trialPlugin, seen *client.Observation) string {
	orAbsent := func(outcome string, found bool) string {
		if found {
			return outcome
		}
		return absent
	}
	switch kind, name, _ := strings.Cut(subject, " "); kind {
	case "plugin":
		return orAbsent("loaded", slices.ContainsFunc(seen.Items, func(item client.Item) bool { return item.Name == p.control() }))
	case "skill", "command", "agent":
		item, found := seen.Find(client.Kind(kind), p.name, name)
		if item.Listed {
			return "listed: " + item.Description
		}
		return orAbsent("hidden", found)
	case "server":
		server, found := seen.Server(p.name, name)
		return orAbsent(string(server.Status), found)
	case "mark":
		text, err := os.ReadFile(filepath.Join(b.marks, name))
		return orAbsent(strings.TrimSpace(string(text)), err == nil)
	case "text":
		return orAbsent("sent", strings.Contains(seen.Offer().Text()+strings.Join(seen.Results, "\n"), name))
	case "tool":
		_, found := seen.Offer().Tool(name)
		return orAbsent("offered", found)
	}
	return "not a subject that can be observed"
}
