package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/hooktrace"
	"github.com/plugfest/plugfest/internal/plugin"
)

// harmlessCommand is the one tool call that the model makes, to set off tool hooks.
const harmlessCommand = "echo plugfest"

// rounds splits plugins into sets that can be installed together. Where names
// are flat, one plugin's component would hide another's, which is the fault of
// neither; and such a client may also cut a long listing short.
func rounds(info client.Info, plugins []*plugin.Plugin) [][]*plugin.Plugin {
	const maxNames = 400
	type set struct {
		plugins []*plugin.Plugin
		taken   map[name]bool
	}
	var all []*set
	for _, plug := range plugins {
		names := namesOf(info, plug)
		i := slices.IndexFunc(all, func(r *set) bool {
			return len(r.taken)+len(names) <= maxNames && !slices.ContainsFunc(names, func(n name) bool { return r.taken[n] })
		})
		if i < 0 {
			i, all = len(all), append(all, &set{taken: map[name]bool{}})
		}
		all[i].plugins = append(all[i].plugins, plug)
		for _, n := range names {
			all[i].taken[n] = true
		}
	}
	sets := make([][]*plugin.Plugin, len(all))
	for i, r := range all {
		sets[i] = r.plugins
	}
	return sets
}

// A name is what only one plugin of a round may have.
type name struct {
	kind   plugin.Kind
	plugin string // set if the client keeps such names apart
	text   string
}

func namesOf(info client.Info, plug *plugin.Plugin) []name {
	names := []name{{text: plug.Name}}
	for _, c := range plug.Components() {
		switch {
		case !info.FlatNames || c.Kind == plugin.HookKind || c.Kind == plugin.Rule:
		case slices.Contains(info.KeptApart, client.Kind(c.Kind)):
			names = append(names, name{kind: c.Kind, plugin: plug.Name, text: c.Name})
		case c.Kind == plugin.Command:
			names = append(names, name{kind: plugin.Skill, text: c.Name})
		default:
			names = append(names, name{kind: c.Kind, text: c.Name})
		}
	}
	return names
}

// A round is a fresh session with some of the plugins, and what its turn showed.
type round struct {
	plugins []*plugin.Plugin
	session *client.Session
	tracer  *hooktrace.Tracer

	rows     []Component
	problems []Problem
	err      error
}

// runRounds installs one set of plugins after another. The turn of each starts as soon as it is installed.
func (j *job) runRounds(ctx context.Context, opts Options, driver client.Driver, sets [][]*plugin.Plugin) error {
	const mostTurns = 2 // at a time, since every client is probed at once
	slots := make(chan struct{}, mostTurns)
	var turns sync.WaitGroup
	var installed []*round
	var installErr error
	var turnFailed atomic.Bool
	for i := range sets {
		slots <- struct{}{}
		if turnFailed.Load() {
			break
		}
		var r *round
		if r, installErr = j.installRound(ctx, opts, driver, sets, i); installErr != nil {
			break
		}
		installed = append(installed, r)
		turns.Go(func() {
			r.err = errors.Join(j.judgeRound(ctx, r), r.session.Close())
			if r.err != nil {
				turnFailed.Store(true)
			}
			<-slots
		})
	}
	turns.Wait()
	for _, r := range installed {
		if r.err != nil {
			return r.err
		}
		j.rows, j.problems = append(j.rows, r.rows...), append(j.problems, r.problems...)
	}
	return installErr
}

func (j *job) installRound(ctx context.Context, opts Options, driver client.Driver, sets [][]*plugin.Plugin, i int) (*round, error) {
	if opts.Session.Keep != "" {
		opts.Session.Keep = filepath.Join(opts.Session.Keep, driver.Info().Name, fmt.Sprint("round-", i+1))
	}
	s, err := opts.Clients.Open(ctx, driver, opts.Session)
	if err != nil {
		return nil, err
	}
	j.version = s.Version
	if opts.Progress != nil {
		opts.Progress(driver.Info().Name, fmt.Sprintf("round %d of %d", i+1, len(sets)))
	}
	tracer := &hooktrace.Tracer{Dir: filepath.Join(s.Box.Root, "traces")}
	if err = tracer.Reset(); err == nil {
		err = s.Install(ctx, j.sources(sets[i], tracer, s.Options.RunCode)...)
	}
	if err = errors.Join(err, s.Unpublish()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return &round{plugins: sets[i], session: s, tracer: tracer}, nil
}

// judgeRound runs a turn, and judges the plugins by it.
func (j *job) judgeRound(ctx context.Context, r *round) error {
	s, plugins := r.session, r.plugins
	var turn client.Turn
	if s.Options.RunCode {
		turn.Actions = []client.Action{client.Shell(harmlessCommand)}
	}
	seen, err := s.Run(ctx, turn)
	if errors.Is(err, client.ErrNoRequest) && slices.ContainsFunc(plugins, hasHooks) && s.Options.RunCode {
		return errors.Join(err, errors.New("a hook may have stopped the turn; try without --run"))
	}
	if err != nil {
		return err
	}
	// The box has a new name in each run, and is gone by the time anyone reads of it.
	stable := strings.NewReplacer(s.Box.Root, "/sandbox").Replace
	verdicts := &judge{
		target: j.target, options: s.Options, tracer: r.tracer, round: plugins,
		seen: seen, told: seen.Offer().Text(), claimed: map[int]bool{},
	}
	verdicts.hearCriticism()
	for _, plug := range plugins {
		for _, row := range verdicts.components(plug, j.unread(plug)) {
			row.Reason = stable(row.Reason)
			r.rows = append(r.rows, row)
		}
	}
	r.rows = append(r.rows, verdicts.surprises()...)
	for _, p := range seen.Problems {
		problem := Problem{Target: j.target.Info().Name, Plugin: p.Plugin, Channel: p.Channel, Message: stable(p.Message)}
		r.problems = append(r.problems, problem)
	}
	return nil
}

// sources returns what to install: each marketplace with its share of the plugins, and each plugin that is in none.
func (j *job) sources(plugins []*plugin.Plugin, tracer *hooktrace.Tracer, runCode bool) []client.Source {
	var sources []client.Source
	for _, group := range bySource(plugins) {
		source := client.Source{Dir: sourceDir(group[0]), Literal: j.literal}
		for _, plug := range group {
			source.Plugins = append(source.Plugins, installName(plug))
		}
		if runCode {
			source.Edit = func(copied *os.Root) error { return tracer.Wrap(copied, source.Dir, group...) }
		}
		source.CheckDisarmed = func(copied string) error { return checkDisarmed(j.target, source.Dir, copied, group) }
		sources = append(sources, source)
	}
	return sources
}

func hasHooks(plug *plugin.Plugin) bool { return len(plug.Hooks) > 0 }

func bySource(plugins []*plugin.Plugin) [][]*plugin.Plugin {
	var groups [][]*plugin.Plugin
	for _, plug := range plugins {
		i := slices.IndexFunc(groups, func(group []*plugin.Plugin) bool { return sourceDir(group[0]) == sourceDir(plug) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], plug)
	}
	return groups
}

// sourceDir returns the folder that a user would publish: the marketplace, or else the plugin.
func sourceDir(plug *plugin.Plugin) string {
	if plug.Entry != nil {
		return plug.Entry.Marketplace.Root.DiskPath()
	}
	return plug.Dir.DiskPath()
}

// installName may differ from the name that the plugin gives itself.
func installName(plug *plugin.Plugin) string {
	if plug.Entry != nil {
		return cmp.Or(plug.Entry.Name, plug.Name)
	}
	return plug.Name
}
