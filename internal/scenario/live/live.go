// Package live plays scenarios in a real client, with a stub model that takes their steps.
package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/hooktrace"
	"github.com/plugfest/plugfest/internal/scenario"
)

// A Stage is a client that has the subject installed.
type Stage struct {
	subject *scenario.Subject
	player  client.Player
	session *client.Session
	tracer  *hooktrace.Tracer
	restore func() error
}

// Open installs the subject in a new session of its client. The caller must close the stage.
func Open(
	ctx context.Context, player client.Player, clients client.Selection, opts client.Options, subject *scenario.Subject,
) (*Stage, error) {
	opts.RunCode = true
	session, err := clients.Open(ctx, player, opts)
	if err != nil {
		return nil, err
	}
	tracer := &hooktrace.Tracer{Dir: filepath.Join(session.Box.Root, "traces"), KeepTwins: true}
	s := &Stage{subject: subject, player: player, session: session, tracer: tracer}
	if err := s.install(ctx); err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return s, nil
}

func (s *Stage) install(ctx context.Context) error {
	plug := s.subject.Plugin
	source := client.Source{Dir: plug.Dir.DiskPath()}
	// The marketplace comes along only if the plugin needs it, since a client refuses one whose name its vendor reserves.
	if plug.Entry != nil && (plug.Manifest == nil || plug.Manifest.Has("dependencies")) {
		source = client.Source{Dir: plug.Entry.Marketplace.Root.DiskPath(), Plugins: []string{plug.Entry.Name}}
	}
	source.Edit = func(copied *os.Root) error { return s.tracer.Wrap(copied, source.Dir, plug) }
	if err := s.session.Install(ctx, source); err != nil {
		return err
	}
	if refusals := s.session.Refusals(); len(refusals) > 0 {
		return fmt.Errorf("%s would not install %s: %s", s.player.Info().Name, plug.Name, refusals[0].Message)
	}
	var err error
	s.restore, err = s.session.Checkpoint()
	return err
}

// Version returns the client's version.
func (s *Stage) Version() string { return s.session.Version }

// Close removes the client's home.
func (s *Stage) Close() error { return s.session.Close() }

// Play plays a scenario in a new project. With an error, the record holds the hooks that ran until then.
func (s *Stage) Play(ctx context.Context, played *scenario.Scenario) (*scenario.Record, error) {
	project := s.session.Box.Work
	record := &scenario.Record{Steps: map[*scenario.Step]*scenario.Outcome{}}
	if err := s.checkMachine(played); err != nil {
		return record, err
	}
	if err := errors.Join(s.restore(), s.tracer.Reset(), played.Prepare(project)); err != nil {
		return record, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	model := newModel(s, played, record, func() { cancel(scenario.ErrEndless) })
	turn := client.Turn{Prompt: played.TypedPrompt(), Slash: s.subject.Slash(played), Model: s.subject.Model, Script: model.reply}
	for step := range played.AllSteps() {
		turn.Actions = append(turn.Actions, s.subject.Action(step, project))
	}
	seen, err := s.session.Play(ctx, turn)
	record.Hooks = s.tracer.Runs()
	model.finish(seen)
	record.Whole.Files = played.Expect.ReadFiles(project)
	if record.Whole.Fate == client.NotMade && errors.Is(err, client.ErrNoRequest) && s.player.RefusedPrompt(seen) {
		record.Whole.Fate = client.Refused
		return record, nil
	}
	if err == nil && (seen.ExitCode != 0 || record.Whole.Fate == client.NotMade) {
		err = fmt.Errorf("%s did not finish the turn: %s", s.player.Info().Name, seen.Ending())
	}
	return record, err
}

// checkMachine returns the error that skips a scenario if the client lacks a program for one of its steps.
func (s *Stage) checkMachine(played *scenario.Scenario) error {
	player, ok := s.player.(client.DependentPlayer)
	if !ok {
		return nil
	}
	for step := range played.AllSteps() {
		if reason := player.Lacks(step.Action()); reason != "" {
			return scenario.Unplayable(fmt.Sprintf("%s cannot take the step %q: %s", s.subject.Target.Info().Title, step, reason))
		}
	}
	return nil
}
