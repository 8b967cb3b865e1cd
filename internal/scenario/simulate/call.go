package simulate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/answer"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// A call is one use of a tool.
type call struct {
	tool      plugin.Tool
	arguments *syntax.Value // by Claude Code's names
	patch     string        // if set, the call is this patch

	prompt *plugin.Prompt   // the skill, or the plugin's agent
	steps  []*scenario.Step // of an agent
	server *server
}

func newCall(tool plugin.ToolName, arguments ...string) *call {
	c := &call{tool: plugin.Tool{Name: tool}, arguments: syntax.NewObject()}
	for pair := range slices.Chunk(arguments, 2) {
		c.arguments.Set(pair[0], text(pair[1]))
	}
	return c
}

// addFacts adds what a payload can tell of the call, for one of the client's tools.
func (c *call) addFacts(known facts, tool protocol.Tool) {
	input := syntax.NewObject()
	for _, m := range c.arguments.Fields() {
		known[protocol.Argument(m.Key)] = m.Value
		if path, renamed := tool.Arguments[m.Key]; renamed {
			input = protocol.Put(input, path, m.Value)
		} else {
			input.Set(m.Key, m.Value)
		}
	}
	if c.patch != "" {
		input = protocol.Put(nil, tool.Patch, text(c.patch))
	}
	known[protocol.ToolName], known[protocol.Input] = text(tool.Name), input
	if c.tool.Server != "" {
		known[protocol.Server], known[protocol.ServerTool] = text(c.tool.Server), text(string(c.tool.Name))
	}
}

// rewrite gives the call the input that a hook asked for, which is in the client's names.
func (c *call) rewrite(tool protocol.Tool, request answer.Request) {
	if c.patch != "" {
		c.patch = cmp.Or(protocol.Get(request.Value, tool.Patch).Str(), c.patch)
		return
	}
	c.arguments = syntax.NewObject()
	for _, m := range request.Value.Fields() {
		name := m.Key
		for neutral, path := range tool.Arguments {
			if path == m.Key {
				name = neutral
			}
		}
		c.arguments = c.arguments.Clone().Set(name, m.Value)
	}
}

// take plays one step.
func (t *turn) take(ctx context.Context, s *speaker, step *scenario.Step) error {
	outcome := &scenario.Outcome{FirstHook: len(t.record.Hooks)}
	t.record.Steps[step] = outcome
	t.open = append(t.open, outcome)
	err := t.act(ctx, s, step, outcome)
	t.open = t.open[:len(t.open)-1]
	outcome.Files, outcome.EndHook = step.Expect.ReadFiles(t.box.Work), len(t.record.Hooks)
	return err
}

// act makes the calls that a step takes in this client. It may have to read a file first, or follow a write with an edit.
func (t *turn) act(ctx context.Context, s *speaker, step *scenario.Step, outcome *scenario.Outcome) error {
	c, withheld, err := t.callFor(ctx, step)
	if err != nil {
		return err
	}
	if withheld == "" && s.agent != nil && !s.agent.Tools.Permits(c.tool) {
		withheld = "the agent's list of tools leaves out " + c.tool.String()
	}
	if withheld != "" {
		outcome.Fate, outcome.Result = client.Unoffered, withheld
		return nil
	}
	action := t.subject.Action(step, t.box.Work)
	_, existed := action.Current()
	isChange := action.Kind == client.WriteAction || action.Kind == client.EditAction
	if isChange && existed && t.protocol.Files.ReadsFirst {
		if err := t.use(ctx, s, t.readCall(t.pathOf(action), action.Path), outcome); err != nil {
			return err
		}
	}
	if err := t.use(ctx, s, c, outcome); err != nil {
		return err
	}
	if action.Kind == client.WriteAction && existed && !t.canOverwrite() && outcome.Fate == client.Ran && !s.ended {
		return t.use(ctx, s, t.changeCall(action.AsEdit()), outcome)
	}
	return nil
}

// use asks the hooks about a call, makes it, and tells them how it ended.
func (t *turn) use(ctx context.Context, s *speaker, c *call, outcome *scenario.Outcome) error {
	outcome.Fate = client.Ran
	if fault := t.faultBeforeHooks(c); fault != "" {
		outcome.Result = fault
		t.tell(fault)
		return nil
	}
	t.calls++
	known := facts{protocol.CallID: text(fmt.Sprint("call-", t.calls))}
	if c.tool == (plugin.Tool{Name: plugin.Read}) {
		content, _ := os.ReadFile(t.fileOf(c)) // the call itself reports a failure
		known[protocol.FileContent] = text(string(content))
	}
	before := s.with(plugin.PreToolUse, known)
	before.call = c
	asked, err := t.fire(ctx, before)
	if err != nil {
		return err
	}
	s.ended = asked.has(protocol.EndTurn)
	told := asked.texts(protocol.Context)
	switch patch := t.patchInShell(c); {
	case asked.has(protocol.Refuse, protocol.Ask): // there is no user to ask
		outcome.Fate, outcome.Result = client.Refused, strings.Join(asked.texts(protocol.Refuse, protocol.Ask), "\n")
	case patch != nil:
		t.tell(told...)
		return t.use(ctx, s, patch, outcome)
	default:
		ended, err := t.perform(ctx, s, c)
		if err != nil {
			return err
		}
		if asked, err = t.report(ctx, before, ended); err != nil {
			return err
		}
		s.ended = s.ended || asked.has(protocol.EndTurn)
		outcome.Result = ended.forModel()
		told = append(told, asked.texts(protocol.Context)...)
		if asked.has(protocol.Replace) {
			outcome.Result = strings.Join(asked.texts(protocol.Replace), "\n")
		}
	}
	if !s.ended {
		t.tell(outcome.Result)
		t.tell(told...)
	}
	return nil
}

// report fires the events that follow a call.
func (t *turn) report(ctx context.Context, m moment, ended result) (requests, error) {
	m.event, m.outcome = "", ended.outcome
	m.facts[protocol.Output] = text(ended.output)
	if ended.outcome == protocol.Failed {
		m.facts[protocol.Error] = text(ended.output)
	}
	if m.call.tool.Name == plugin.Bash {
		m.facts[protocol.ExitCode] = syntax.NewNumber(float64(ended.exitCode))
		if err := t.note(t.lines().Exit, m.facts); err != nil {
			return nil, err
		}
	}
	return t.fire(ctx, m)
}
