package probe

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/hooktrace"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/hook/answer"
)

const notRun = "not run without --run"

// module judges a hand-written module, of which a client tells only that it failed.
func (j *judge) module(plug *plugin.Plugin, predicted inspect.Component) Component {
	row := Component{Component: predicted, Predicted: predicted.Status, Tools: []string{}}
	switch refusal := j.refusal(plug); {
	case !j.options.RunCode:
		row.Status, row.Reason = Unverified, notRun
	case refusal != "":
		row.Status, row.Reason = Dropped, refusal
	default:
		row.Status, row.Reason = Unverified, "the client did not complain of it"
	}
	return row
}

func (j *judge) hook(plug *plugin.Plugin, hook *plugin.Hook) Component {
	row := predict(plug, &hook.Component)
	if !j.options.RunCode {
		return row.unverified(notRun)
	}
	var runs []hooktrace.Run
	if hooktrace.Traceable(hook) {
		runs = j.tracer.RunsOf(hook)
	} else if hook.Status != plugin.Dropped || hook.Command != nil {
		return j.untracedHook(row, plug, hook)
	}
	switch {
	case len(runs) > 0:
		return j.firedHook(row, hook, authorsProcess(runs[len(runs)-1]))
	case hook.Status == plugin.Dropped || isDue(hook) || j.refusal(plug) != "":
		return row.dropped(j.refusal(plug), "its event came, and it did not fire")
	}
	return row.unverified("nothing in the turn sets it off")
}

// authorsProcess returns the script that ended worst behind the bridge, whose own exit code is only for the client.
func authorsProcess(run hooktrace.Run) hooktrace.Process {
	if len(run.Scripts) == 0 {
		return run.Process
	}
	failed := slices.IndexFunc(run.Scripts, func(script hooktrace.Process) bool { return script.ExitCode == nil || *script.ExitCode != 0 })
	return run.Scripts[max(failed, 0)]
}

func (j *judge) firedHook(row Component, hook *plugin.Hook, run hooktrace.Process) Component {
	row.Fired, row.ExitCode = true, run.ExitCode
	output := j.seen.Relative(cmp.Or(strings.TrimSpace(run.Stderr), "no error output"))
	switch {
	case run.ExitCode == nil && hook.Handler.Get("async").True():
		return row.loaded()
	case run.ExitCode == nil:
		return row.degraded("it was ended before it finished: " + output)
	case *run.ExitCode != 0:
		// Exit 2 is no better: it blocks a harmless turn, and is also what sh and python give for a missing script.
		return row.dropped(fmt.Sprintf("it exited with %d: %s", *run.ExitCode, output), "")
	case j.outputs[hook].Rejected:
		return row.dropped(j.rejection(hook), "")
	}
	return row.loaded()
}

// hearCriticism finds out whose output the client rejected, if it tells.
func (j *judge) hearCriticism() {
	j.outputs = map[*plugin.Hook]*client.HookOutput{}
	var fired []*client.HookOutput
	for _, plug := range j.round {
		for _, hook := range plug.Hooks {
			if !hooktrace.Traceable(hook) {
				continue
			}
			if runs := j.tracer.RunsOf(hook); runs != nil {
				j.outputs[hook] = &client.HookOutput{Plugin: installName(plug), Event: hook.Name, Stdout: runs[0].Stdout}
				fired = append(fired, j.outputs[hook])
			}
		}
	}
	if critic, ok := j.target.(target.Drivable).Driver().(client.HookCritic); ok {
		critic.Criticize(j.seen, fired)
	}
}

// rejection gives the client's reason for rejecting a hook's output, or else the one that its protocol suggests.
func (j *judge) rejection(hook *plugin.Hook) string {
	const longest = 200
	output := j.outputs[hook]
	reason := output.Reason
	if runner, ok := j.target.(target.HookRunner); ok && reason == "" {
		if event := runner.HookProtocol().Named(hook.Name); event != nil {
			reason = answer.Read(runner.HookProtocol(), event, output.Stdout, "", 0).Fault
		}
	}
	rejected := "the client rejected its output, " + diag.Clip(strings.TrimSpace(output.Stdout), longest)
	if reason == "" {
		return rejected
	}
	return rejected + ": " + reason
}

// untracedHook falls back on the client's report, which names only the event.
func (j *judge) untracedHook(row Component, plug *plugin.Plugin, hook *plugin.Hook) Component {
	var runs []client.HookRun
	for _, run := range j.seen.Hooks {
		if strings.EqualFold(run.Event, hook.Name) {
			runs = append(runs, run)
		}
	}
	shared := slices.ContainsFunc(j.round, func(p *plugin.Plugin) bool {
		return slices.ContainsFunc(p.Hooks, func(other *plugin.Hook) bool { return other != hook && other.Name == hook.Name })
	})
	switch {
	case len(runs) == 0 && (hook.Status == plugin.Dropped || isDue(hook)):
		return row.dropped(j.refusal(plug), "its event came, and it did not fire")
	case len(runs) == 0:
		return row.unverified("nothing in the turn sets it off")
	case shared:
		return row.unverified("the client does not say which of the event's hooks ran")
	}
	row.Fired = true
	if runs[0].Failed {
		return row.dropped("it failed: "+j.seen.Relative(runs[0].Output), "")
	}
	return row.loaded()
}

// isDue reports whether a prompt and one shell call must set a hook off.
func isDue(hook *plugin.Hook) bool {
	if hook.Handler.Has("if") {
		return false
	}
	switch hook.Event {
	case plugin.SessionStart:
		return hook.Matcher == "" || hook.Matcher == "*" || strings.Contains(hook.Matcher, "startup")
	case plugin.PreToolUse:
		return hook.Tools == nil || slices.Contains(hook.Tools, plugin.Tool{Name: plugin.Bash})
	}
	return hook.Event == plugin.UserPromptSubmit || hook.Event == plugin.Stop
}

func (j *judge) server(plug *plugin.Plugin, server *plugin.Server) Component {
	row := predict(plug, &server.Component)
	if !j.options.RunCode {
		return row.unverified(notRun)
	}
	if server.Kind == plugin.LSP {
		return row.unverified("a language server starts only when a file needs it")
	}
	seen, found := j.seen.Server(plug.Name, server.Name)
	switch {
	case !found:
		return row.dropped(j.refusal(plug), "the client did not start it")
	case seen.Status == client.Connected:
		row.Listed, row.Tools = len(seen.Tools) > 0, append(row.Tools, seen.Tools...)
		return row.loaded()
	case seen.Status == client.Pending:
		return row.unverified("it was not seen to answer or to fail")
	case !j.options.NoIsolation && server.Status != plugin.Dropped && needsNetwork(server):
		return row.unverified("it needs the network, which --no-isolation allows: " + seen.Error)
	}
	return row.dropped(cmp.Or(seen.Error, "it failed to start"), "")
}

// needsNetwork reports whether a server is remote, or is downloaded when it starts.
func needsNetwork(server *plugin.Server) bool {
	switch path.Base(server.Command.Str()) {
	case "npx", "pnpx", "bunx", "uvx", "uv", "pipx", "docker":
		return true
	}
	return server.Transport != plugin.Stdio
}
