package writehook

import (
	"reflect"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/tree"
)

// reportDifferences reports what the two protocols say will still differ, if it can affect the hook.
func (w *writer) reportDifferences(t *translation) {
	w.reportTiming(t)
	w.reportTools(t)
	w.reportEnvFile(t)
	switch {
	case t.bridged:
		w.reportPayload(t)
		w.reportAnswers(t)
		w.reportUniqueKeys(t)
		w.reportChain(t)
	case t.hook.Command != nil:
		w.reportUnbridged(t)
	}
}

func (w *writer) differs(t *translation, at diag.Span, format string, args ...any) *diag.Finding {
	return w.Degrade(&t.hook.Component, rule.HookDiffers, at, format, args...)
}

// reportTiming reports the moments at which only one of the two clients runs the hook.
func (w *writer) reportTiming(t *translation) {
	hook, to := t.hook, t.routes[0].event
	if to.Caveat != "" {
		w.differs(t, hook.At, "the %s hook fires at other times", hook.Name).So(to.Caveat)
	}
	// A shell command fails by its exit code, and a hook for every outcome is not about failures.
	onlyShell := !t.tools.all && len(t.tools.tools) == 1 && t.tools.has(plugin.Bash)
	if slices.Contains(t.missed, protocol.Failed) && !onlyShell && !slices.Contains(t.from.Outcomes, protocol.Succeeded) {
		w.differs(t, hook.At, "the %s hook misses some failures", hook.Name).So("it fires only for a shell command that exits with an error")
	}
	if slices.Contains(t.missed, protocol.Exited) {
		w.differs(t, hook.At, "the %s hook misses some failures", hook.Name).So("it does not fire for a shell command that exits with an error")
	}
	if key := t.source.Keys.Wakes; t.bridged && hook.Handler.Get(key).True() {
		w.differs(t, hook.Handler.KeyAt(key), "%s has no counterpart", key).So("the session waits for the hook")
	}
}

// reportTools reports the tools of a matcher that the target lacks, or cannot tell apart.
func (w *writer) reportTools(t *translation) {
	at, to := t.hook.Group.Get("matcher").At(), t.routes[0].event
	var absent []plugin.Tool
	namesServer := false
	for _, tool := range t.tools.tools {
		if w.patterns(t, to, tool) == nil {
			absent = append(absent, tool)
		} else if tool.Server != "" && tool.Server != plugin.Any {
			namesServer = true
		}
	}
	if absent != nil {
		w.differs(t, at, "some tools of the matcher have no counterpart").So("the hook does not fire for " + plugin.JoinTools(absent))
	}
	if namesServer && !strings.Contains(to.Tools.MCP.Format, "{server}") {
		w.differs(t, at, "a hook is not told which server a tool belongs to").So("the hook fires for the tools of other servers too")
	}
}

// reportEnvFile reports a script that sets variables for the model's shell. The bridge could do that only by
// rewriting every shell call, which would override other hooks' rewrites and slip past the user's permission rules.
func (w *writer) reportEnvFile(t *translation) {
	variable := t.source.Variable(protocol.EnvFile)
	if variable == nil || t.hook.Event != plugin.SessionStart || w.target.Variable(protocol.EnvFile) != nil {
		return
	}
	if at, found := t.scripts.find(variable.Name); found {
		w.differs(t, at, "%s has no counterpart", variable.Name).
			So("what the script exports does not reach the model's shell").Help("give the model the values as context")
	}
}

// toolCallMarks are what a script looks for to find the calls in a transcript.
var toolCallMarks = []string{`tool_use"`, `tool_use'`, `tool_use\"`, `tool_result"`, `tool_result'`, `tool_result\"`, "toolUseResult"}

// reportPayload reports what a script reads, and the bridge has no way to give it.
func (w *writer) reportPayload(t *translation) {
	to := t.routes[0].event
	for _, field := range t.from.Fields {
		// A script has to name the key, and a plain word could stand there for any reason.
		key := protocol.Key(field.Path)
		at, reads := t.scripts.find(key)
		if !reads || !strings.Contains(key, "_") && key == strings.ToLower(key) {
			continue
		}
		switch field.Fact {
		case protocol.TranscriptPath:
			if !w.getsTranscript(t, at) {
				w.differs(t, at, "the transcript is translated only at the end of a turn or session, and before a compaction").
					So("the " + t.hook.Name + " hook gets the client's own, or none")
			} else if calls, seeks := t.scripts.find(toolCallMarks...); seeks {
				w.differs(t, calls, "the translated transcript has no tool calls").So("the script finds only prompts and replies in it")
			}
		case protocol.PermissionMode, protocol.MessageKind:
			if to.Field(field.Fact) == nil {
				w.differs(t, at, "a hook is not told the %s", key).So("the script always gets the default")
			}
		}
	}
	if t.from.Outcomes == nil || len(t.from.Tools.Result) == 0 || len(w.target.After(protocol.Succeeded).Tools.Result) > 0 {
		return
	}
	key, _, _ := strings.Cut(t.from.Tools.Result[0].Path, ".")
	if at, reads := t.scripts.find(key); reads {
		w.differs(t, at, "a hook is not told a tool's result").So("the script gets no output in " + key)
	}
}

// getsTranscript reports whether the script at a place serves an event at which the bridge translates the transcript.
// A script for several events is taken to read it there.
func (w *writer) getsTranscript(t *translation, at diag.Span) bool {
	ends := []plugin.Event{plugin.Stop, plugin.SubagentStop, plugin.PreCompact, plugin.SessionEnd}
	if slices.Contains(ends, t.hook.Event) {
		return true
	}
	return slices.ContainsFunc(w.Source.Hooks, func(other *plugin.Hook) bool {
		isThere := func(file *tree.Node) bool { return file.Display() == at.Path() }
		return slices.Contains(ends, other.Event) && slices.ContainsFunc(other.Files, isThere)
	})
}

// A lostEffect says what becomes of an effect in a target that lacks it.
type lostEffect struct {
	effect       protocol.Effect
	what, result string
	minor        bool // the model and the calls are not affected
}

func lostEffects() []lostEffect {
	return []lostEffect{
		{effect: protocol.Refuse, what: "refuse", result: "the session goes on"},
		{effect: protocol.Ask, what: "ask the user", result: "the call is refused instead"},
		{effect: protocol.Rewrite, what: "change the input", result: "the call is refused, and the model is told the new input"},
		{effect: protocol.Context, what: "tell the model anything", result: "its context or feedback is lost"},
		{effect: protocol.Replace, what: "replace the result", result: "the model gets the result as it was"},
		{effect: protocol.EndTurn, what: "end the turn", result: "the model is only asked to stop"},
		{effect: protocol.Approve, what: "approve", result: "the user's own rules decide", minor: true},
		{effect: protocol.Notify, what: "show the user a message", result: "the message is lost", minor: true},
	}
}

// reportAnswers reports what a script asks for, and the target cannot do.
func (w *writer) reportAnswers(t *translation) {
	for _, lost := range lostEffects() {
		if !t.from.Can(lost.effect) || w.achieves(t, lost.effect) {
			continue
		}
		at, asks := t.asksFor(lost.effect)
		switch {
		case !asks:
		case lost.minor:
			w.Report(rule.HookDiffers, at, "a %s hook cannot %s", t.hook.Name, lost.what).As(diag.Note).So(lost.result)
		default:
			w.differs(t, at, "a %s hook cannot %s", t.hook.Name, lost.what).So(lost.result)
		}
	}
}

// achieves reports whether the bridge can bring an effect about at each of a hook's events.
func (w *writer) achieves(t *translation, effect protocol.Effect) bool {
	switch {
	case effect == protocol.Context && w.postponesContext(t):
		return true
	case effect == protocol.EndTurn && t.from.Tools == nil && t.hook.Event != plugin.SessionStart:
		return true // the turn ends anyway, unless a hook refuses that
	}
	return !slices.ContainsFunc(t.routes, func(to route) bool {
		return !to.forExit1 && to.event.Form(effect) == nil && to.event.Exit(effect) == nil
	})
}

// asksFor returns where a hook's code shows that it may ask for an effect.
func (t *translation) asksFor(effect protocol.Effect) (diag.Span, bool) {
	for _, form := range t.from.Forms {
		if form.Effect != effect {
			continue
		}
		if at, found := t.scripts.find(protocol.Key(form.Text)); found && (form.When == nil || effect == protocol.EndTurn) {
			return at, true
		}
		if form.When == nil || !t.scripts.mention(protocol.Key(form.When[0].Path)) {
			continue
		}
		if word, isText := strings.CutPrefix(string(form.When[0].Value), `"`); isText {
			word = strings.TrimSuffix(word, `"`)
			if at, found := t.scripts.find(`"`+word+`"`, `'`+word+`'`, `"`+word+`\"`); found {
				return at, true
			}
		}
	}
	exit2, exits := t.scripts.find("exit 2", "exit(2)", "exitCode = 2")
	if t.from.Exit(effect) != nil && exits {
		return exit2, true
	}
	// A script that can refuse prints for that.
	if effect == protocol.Context && t.from.Plain == effect && !exits {
		return t.scripts.find("echo ", "printf ", "print(", "console.log(")
	}
	return diag.Span{}, false
}

// reportUniqueKeys reports a key that only the script's own client sends or obeys.
func (w *writer) reportUniqueKeys(t *translation) {
	if at, uses := t.scripts.find(t.from.Unique...); uses {
		key := strings.Trim(at.Text(), `"'.; )`)
		w.differs(t, at, "%s has no counterpart at %s", key, t.hook.Name).So("it is neither sent nor obeyed")
	}
}

// reportChain reports a hook whose new input the later hooks of its event would see in their own client.
func (w *writer) reportChain(t *translation) {
	if !t.from.Chains {
		return
	}
	later := w.Source.Hooks[slices.Index(w.Source.Hooks, t.hook)+1:]
	isFollowed := slices.ContainsFunc(later, func(other *plugin.Hook) bool { return other.Event == t.hook.Event })
	if at, rewrites := t.asksFor(protocol.Rewrite); rewrites && isFollowed {
		w.differs(t, at, "the later %s hooks get the input that this one has changed", t.hook.Name).So("they get the call as the model made it")
	}
}

// reportUnbridged reports how the target treats a script that runs without the bridge.
func (w *writer) reportUnbridged(t *translation) {
	from, to := t.from, t.routes[0].event
	var others []string
	if from.Name != to.Name || !reflect.DeepEqual(from.Tools, to.Tools) && !t.selectsSameTools(to) {
		others = append(others, "gets the client's own payload")
	}
	for _, form := range from.Forms {
		if !slices.ContainsFunc(to.Forms, form.Equal) {
			others = append(others, "must answer in the client's own way")
			break
		}
	}
	if others == nil {
		return
	}
	const message = "the %s hook runs without the bridge"
	effect := "its script " + strings.Join(others, ", and ")
	if t.hook.Event.Guards() {
		w.differs(t, t.hook.At, message, t.hook.Name).So(effect)
	} else {
		w.Report(rule.HookDiffers, t.hook.At, message, t.hook.Name).As(diag.Note).So(effect)
	}
}

// selectsSameTools reports whether each tool that a hook selects has the same name and arguments in the target.
func (t *translation) selectsSameTools(to *protocol.Event) bool {
	for _, theirs := range to.Tools.Tools {
		same := func(ours protocol.Tool) bool {
			return ours.Name == theirs.Name && ours.Patch == theirs.Patch && reflect.DeepEqual(ours.Arguments, theirs.Arguments)
		}
		if t.tools.has(theirs.Neutral) && !slices.ContainsFunc(t.from.Tools.Tools, same) {
			return false
		}
	}
	return true
}
