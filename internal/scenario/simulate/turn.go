package simulate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

const sessionID = "00000000-0000-4000-8000-000000000000"

// A turn is one play of a scenario.
type turn struct {
	*Stage
	record  *scenario.Record
	servers map[string]*server // those that have been started, by name

	open       []*scenario.Outcome // of the present step, and of the agents' steps that it is in
	transcript string
	calls      int
}

// A speaker is the main conversation, or a subagent.
type speaker struct {
	facts facts          // what every payload says of it
	agent *plugin.Prompt // nil unless it is one of the plugin's agents
	isSub bool
	ended bool // by a hook
}

// with returns a moment of the speaker's, with further facts.
func (s *speaker) with(event plugin.Event, more facts) moment {
	all := maps.Clone(s.facts)
	maps.Copy(all, more)
	return moment{event: event, facts: all, inSubagent: s.isSub}
}

// tell records a text that reaches the model.
func (t *turn) tell(texts ...string) {
	for _, text := range texts {
		t.record.Whole.Told += text + "\n"
		for _, outcome := range t.open {
			outcome.Told += text + "\n"
		}
	}
}

func (t *turn) play(ctx context.Context, played *scenario.Scenario) error {
	prompt := played.TypedPrompt()
	main := &speaker{facts: facts{
		protocol.Session: text(sessionID), protocol.Folder: text(t.box.Work), protocol.TranscriptPath: text(t.transcriptPath()),
		protocol.Model: text(cmp.Or(t.subject.Model, "stub")), protocol.Prompt: text(prompt),
	}}
	if err := t.note(t.lines().Prompt, facts{protocol.Message: text(prompt)}); err != nil {
		return err
	}
	start, err := t.fire(ctx, main.with(plugin.SessionStart, facts{protocol.Source: text("startup")}))
	if err != nil {
		return err
	}
	submit, err := t.fire(ctx, main.with(plugin.UserPromptSubmit, nil))
	if err != nil {
		return err
	}
	t.record.Whole.Fate = client.Refused
	if !submit.has(protocol.Refuse) && !start.has(protocol.EndTurn) {
		t.record.Whole.Fate = client.Ran
		t.tellOfPlugin()
		t.tell(start.texts(protocol.Context)...)
		t.tell(prompt)
		t.tell(submit.texts(protocol.Context)...)
		if err := t.converse(ctx, main, played.Steps); err != nil {
			return err
		}
	}
	_, err = t.fire(ctx, main.with(plugin.SessionEnd, facts{protocol.EndReason: text("other")}))
	return err
}

// tellOfPlugin gives the model the listing, and the rules that always apply.
func (t *turn) tellOfPlugin() {
	for _, prompt := range t.subject.Plugin.Prompts {
		switch {
		case prompt.Status == plugin.Dropped:
		case prompt.Kind == plugin.Rule && prompt.Trigger == plugin.Always:
			t.tell(prompt.Instructions())
		case prompt.Listed:
			t.tell(prompt.Name + ": " + prompt.Description)
		}
	}
}

// converse takes a speaker's steps, and then tries to end its turn until the hooks let it.
func (t *turn) converse(ctx context.Context, s *speaker, steps []*scenario.Step) error {
	for _, step := range steps {
		if err := t.take(ctx, s, step); err != nil || s.ended {
			return err
		}
		result := s.with(plugin.UserPromptSubmit, facts{protocol.Prompt: text("")})
		result.isResult = true
		if goesOn, err := t.submitAgain(ctx, result); !goesOn {
			return err
		}
	}
	for ending := range scenario.MaxEndings {
		reasons, err := t.stop(ctx, s, ending)
		if err != nil || reasons == nil {
			return err
		}
		t.tell(reasons...)
		again := s.with(plugin.UserPromptSubmit, facts{protocol.Prompt: text(reasons[0])})
		again.isEcho = true
		if goesOn, err := t.submitAgain(ctx, again); !goesOn {
			return err
		}
	}
	return scenario.ErrEndless
}

// submitAgain fires the prompt event for something that the user did not type, in a client that does so.
func (t *turn) submitAgain(ctx context.Context, m moment) (goesOn bool, err error) {
	answers, err := t.fire(ctx, m)
	if err != nil || answers.has(protocol.Refuse) {
		return false, err
	}
	t.tell(answers.texts(protocol.Context)...)
	return true, nil
}

// stop returns the reasons for which hooks keep a speaker going, or nil if it may stop.
func (t *turn) stop(ctx context.Context, s *speaker, loops int) ([]string, error) {
	if err := t.note(t.lines().Reply, facts{protocol.Message: text(scenario.LastReply)}); err != nil {
		return nil, err
	}
	events := []plugin.Event{plugin.Stop}
	if s.isSub {
		events = append(events, plugin.SubagentStop)
	}
	var reasons []string
	for _, event := range events {
		stop := s.with(event, facts{
			protocol.LastReply: text(scenario.LastReply),
			protocol.KeptGoing: syntax.NewBool(loops > 0),
			protocol.Loops:     syntax.NewNumber(float64(loops)),
		})
		answers, err := t.fire(ctx, stop)
		if err != nil || answers.has(protocol.EndTurn) {
			return nil, err
		}
		reasons = append(reasons, answers.texts(protocol.Refuse)...)
	}
	return reasons, nil
}

// delegate runs a subagent.
func (t *turn) delegate(ctx context.Context, parent *speaker, c *call) (result, error) {
	sub := &speaker{facts: maps.Clone(parent.facts), agent: c.prompt, isSub: true}
	task := c.arguments.Get("prompt")
	sub.facts[protocol.AgentID] = text(fmt.Sprint("agent-", t.calls))
	sub.facts[protocol.AgentType] = c.arguments.Get("subagent_type")
	sub.facts[protocol.AgentRecord] = text(t.transcriptPath())
	sub.facts[protocol.Prompt] = task
	if c.prompt != nil {
		t.tell(c.prompt.Instructions())
	}
	t.tell(task.Str())
	for _, event := range []plugin.Event{plugin.SubagentStart, plugin.UserPromptSubmit} {
		answers, err := t.fire(ctx, sub.with(event, nil))
		if err != nil || answers.has(protocol.Refuse) {
			return failed("A hook kept the agent from starting."), err
		}
		t.tell(answers.texts(protocol.Context)...)
	}
	return succeeded(scenario.LastReply), t.converse(ctx, sub, c.steps)
}

func (t *turn) transcriptPath() string { return filepath.Join(t.box.Home, "transcript.jsonl") }

// lines returns the shapes of the transcript's lines, which are all empty for a client that keeps none.
func (t *turn) lines() protocol.Transcript {
	if t.protocol.Transcript == nil {
		return protocol.Transcript{}
	}
	return *t.protocol.Transcript
}

// note adds a line to the transcript.
func (t *turn) note(fields []protocol.Field, known facts) error {
	if fields == nil {
		return nil
	}
	line := write(fields, known, protocol.Succeeded)
	if clock := t.lines().Clock; clock != "" {
		// A real line is written just after the payload that follows here, and a reader may wait for that.
		line = protocol.Put(line, clock, text(timestamp(time.Now().Add(time.Hour))))
	}
	t.transcript += oneLine(line) + "\n"
	return os.WriteFile(t.transcriptPath(), []byte(t.transcript), 0o600)
}
