package live

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
	"github.com/plugfest/plugfest/internal/scenario"
)

// A model takes a scenario's steps, one to a message, and records what comes back.
type model struct {
	stage   *Stage
	project string
	record  *scenario.Record
	giveUp  func() // ends a turn that a hook keeps going for ever

	conversations []*conversation // the main one, and then those of the agents that were called
	calls         []*call
}

// A conversation is the main one, or a subagent's.
type conversation struct {
	task    string // what tells a subagent's requests from the others
	steps   []*scenario.Step
	caller  *call // that started the subagent
	pending *call
	heard   map[stubmodel.Message]int // how often each message was in the last request
	endings int
}

// A call is a step that the model has begun.
type call struct {
	client.Exchange
	id         string // of its first tool call
	step       *scenario.Step
	outcome    *scenario.Outcome
	parent     *call
	followedUp bool
	answered   bool     // by the subagent that it was to start
	newFolders []string // made for it, the deepest first
}

func newModel(stage *Stage, played *scenario.Scenario, record *scenario.Record, giveUp func()) *model {
	main := &conversation{steps: played.Steps}
	return &model{stage: stage, project: stage.session.Box.Work, record: record, giveUp: giveUp, conversations: []*conversation{main}}
}

// reply is the stub model's script.
func (m *model) reply(request stubmodel.Request) stubmodel.Reply {
	c := m.conversationOf(request)
	if c.caller == nil && len(request.Tools) == 0 {
		return stubmodel.Reply{} // the client's side work, such as a title
	}
	m.record.Whole.Fate = client.Ran
	if c.caller != nil {
		c.caller.answered = true
	}
	m.listen(c, request)
	if c.pending != nil {
		if next, ok := m.followUp(c.pending, request); ok {
			return m.send(c.pending, next)
		}
		m.end(c.pending)
		c.pending = nil
	}
	if len(c.steps) == 0 {
		return m.conclude(c, request)
	}
	c.pending = m.begin(c.steps[0], c.caller)
	c.steps = c.steps[1:]
	return m.send(c.pending, m.stage.player.Call(c.pending.Action, request))
}

func (m *model) conversationOf(request stubmodel.Request) *conversation {
	for _, c := range slices.Backward(m.conversations[1:]) {
		// A hook may repeat the task to the caller, whose requests hold the result of its call.
		_, isCallers := request.Result(c.caller.id)
		if !isCallers && strings.Contains(request.Text(), c.task) {
			return c
		}
	}
	return m.conversations[0]
}

// listen records what a request tells the model for the first time.
func (m *model) listen(c *conversation, request stubmodel.Request) {
	var news []string
	listener := c.caller
	if c.pending != nil {
		listener = c.pending
		result, _ := request.Result(c.pending.CallID)
		c.pending.Result = m.stage.tracer.Unwrap(result)
		news = append(news, m.stage.tracer.WithoutCommands(result))
	}
	heard := map[stubmodel.Message]int{}
	for _, message := range request.Messages {
		heard[message]++
		if isOwn := message.Role == "assistant" || message.Role == "model"; !isOwn && heard[message] > c.heard[message] {
			news = append(news, m.stage.tracer.WithoutCommands(message.Text))
		}
	}
	c.heard = heard
	text := strings.Join(news, "\n") + "\n"
	for ; listener != nil; listener = listener.parent {
		listener.outcome.Told += text
	}
	m.record.Whole.Told += text
}

func (m *model) begin(step *scenario.Step, parent *call) *call {
	begun := &call{step: step, parent: parent, outcome: &scenario.Outcome{FirstHook: m.stage.tracer.Count()}}
	begun.id = fmt.Sprintf("step_%d", len(m.calls))
	begun.Action = m.stage.subject.Action(step, m.project)
	m.calls = append(m.calls, begun)
	m.record.Steps[step] = begun.outcome
	switch begun.Action.Kind {
	case client.AgentAction:
		begun.Action.Task = fmt.Sprintf("Do task %d of the scenario.", len(m.conversations))
		m.conversations = append(m.conversations, &conversation{task: begun.Action.Task, steps: step.Nested(), caller: begun})
	case client.WriteAction:
		begun.newFolders = makeFolders(m.project, filepath.Dir(begun.Action.Path))
	}
	return begun
}

// makeFolders makes a folder of the project, since not every client's write does, and returns those that are new.
func makeFolders(project, folder string) []string {
	var missing []string
	for ; filepath.IsLocal(folder) && folder != "."; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(project, folder)); err != nil {
			missing = append(missing, filepath.Join(project, folder))
		}
	}
	if missing != nil {
		_ = os.MkdirAll(missing[0], 0o750) // if this fails, the write does too and says why
	}
	return missing
}

func (m *model) send(pending *call, next stubmodel.Call) stubmodel.Reply {
	pending.Tool, pending.CallID = next.Name, pending.id
	if pending.followedUp {
		pending.CallID += "_again"
	}
	next.ID = pending.CallID
	if next.Name == client.PatchTool || strings.Contains(string(next.Arguments), client.PatchTool) { // it may be typed in the shell
		m.record.Patched = true
	}
	return stubmodel.Reply{Calls: []stubmodel.Call{next}}
}

func (m *model) followUp(pending *call, request stubmodel.Request) (stubmodel.Call, bool) {
	player, ok := m.stage.player.(client.FollowingPlayer)
	if !ok || pending.followedUp {
		return stubmodel.Call{}, false
	}
	pending.followedUp = true
	return player.FollowUp(pending.Exchange, request)
}

// end notes the state in which a step left the project.
func (m *model) end(ended *call) {
	for _, folder := range ended.newFolders {
		_ = os.Remove(folder) // this fails if the write put its file there
	}
	ended.outcome.Result = ended.Result
	ended.outcome.Files = ended.step.Expect.ReadFiles(m.project)
	ended.outcome.EndHook = m.stage.tracer.Count()
}

// conclude is the model's last word, after which a hook may send it on.
func (m *model) conclude(c *conversation, request stubmodel.Request) stubmodel.Reply {
	c.endings++
	if c.endings > scenario.MaxEndings {
		m.giveUp()
		return stubmodel.Reply{Hang: true}
	}
	if player, ok := m.stage.player.(client.EndingPlayer); ok && c.caller != nil {
		return player.EndAgent(request)
	}
	return stubmodel.Reply{Text: scenario.LastReply}
}

// finish settles each call's fate, which some clients tell only when the turn is over.
func (m *model) finish(seen *client.Observation) {
	for _, c := range m.conversations {
		if c.pending != nil {
			m.end(c.pending)
		}
	}
	for _, made := range m.calls {
		made.outcome.Fate = m.stage.player.Fate(made.Exchange, seen)
		if made.outcome.Fate == client.Ran && made.Action.Kind == client.AgentAction && !made.answered {
			made.outcome.Fate = client.Unoffered
		}
	}
}
