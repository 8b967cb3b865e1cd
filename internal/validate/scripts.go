package validate

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/script"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// maxProcesses is how many of a plugin's hooks, and of its servers, are read. Each is held against the others.
const maxProcesses = 500

// A process is a hook or a server, with what reading its command and scripts shows.
type process struct {
	*plugin.Component
	*script.Reading
	hook *plugin.Hook // nil for a server
}

func processesOf(plug *plugin.Plugin, cache *script.Cache) []process {
	var processes []process
	for _, hook := range plug.Hooks[:min(len(plug.Hooks), maxProcesses)] {
		if hook.Command == nil || hook.Status == plugin.Dropped || hook.IsPowerShell() {
			continue
		}
		processes = append(processes, process{&hook.Component, cache.OfHook(plug, hook), hook})
	}
	for _, server := range plug.Servers[:min(len(plug.Servers), maxProcesses)] {
		if server.Command == nil || server.Status == plugin.Dropped {
			continue
		}
		processes = append(processes, process{&server.Component, cache.OfServer(plug, server), nil})
	}
	return processes
}

// checkScripts reports what is certain from reading the commands and scripts of one target's reading.
func checkScripts(pass *read.Pass, unit *discover.Unit, t target.Target, plug *plugin.Plugin, cache *script.Cache) {
	processes := processesOf(plug, cache)
	if processes == nil {
		return
	}
	checkPackages(pass, t, plug, processes)
	for _, p := range processes {
		checkInterpreters(pass, p)
	}
	// A script speaks the protocol of the client that it was written for. Towards any other, build's bridge translates.
	runner, runsHooks := t.(target.HookRunner)
	if !runsHooks || len(plug.Hooks) == 0 || !t.Owns(unit.Dir) && t != unit.Source() {
		return
	}
	for _, p := range processes {
		if p.hook == nil || isBuilt(unit.Dir, t, p.hook.At) {
			continue
		}
		check := &hookCheck{Pass: pass, process: p, client: t, protocol: runner.HookProtocol()}
		check.event = check.protocol.Named(p.Name)
		if check.event != nil {
			check.run(processes)
		}
	}
}

// isBuilt reports whether the record of an output around a folder lists the file of a span.
func isBuilt(dir *tree.Node, t target.Target, at diag.Span) bool {
	for root := dir; root != nil; root = root.Parent {
		file := root.Find(output.RecordPath(t.Info().Name))
		if !file.IsFile() {
			continue
		}
		record, _ := file.Blob.JSON()
		if record.Get("files").Has(strings.TrimPrefix(at.Path(), root.Display()+"/")) {
			return true
		}
	}
	return false
}

// A hookCheck holds one hook against the protocol of its client.
type hookCheck struct {
	*read.Pass
	process
	client   target.Target
	protocol *protocol.Protocol
	event    *protocol.Event
	// listeners are all for whom one of the script's answers may be meant, this hook's event first.
	listeners []listener
}

// A listener is one event of one client.
type listener struct {
	protocol *protocol.Protocol
	event    *protocol.Event
}

func (c *hookCheck) run(processes []process) {
	c.checkInput()
	keys := c.protocol.Keys
	if c.hook.Handler.Get(keys.Background).True() || c.hook.Handler.Get(keys.Wakes).True() {
		return // the client does not obey it
	}
	c.checkPlainRefusals()
	if !slices.ContainsFunc(c.Stretches, mayMislead) {
		return
	}
	c.findListeners(processes)
	if !c.hook.Handler.Get(keys.FailClosed).True() {
		c.checkExits()
	}
	// Of a client that was never run, the table has only what its docs say, and it may take more.
	if isMeasured(c.client) {
		c.checkOutput()
	}
}

// mayMislead reports whether a stretch has anything to judge: words before a failure, or output that may be meant as JSON.
func mayMislead(s *script.Stretch) bool {
	fails := s.Exit != nil && s.Exit.Code != 0
	return slices.ContainsFunc(s.Prints, func(write script.Print) bool {
		return fails || write.Stream == syntax.Stdout && strings.ContainsAny(write.Text, "{[")
	})
}

func isMeasured(t target.Target) bool {
	_, ok := t.(target.Drivable)
	return ok
}

// findListeners adds the other events that run the same script, and those events and clients that the script names.
func (c *hookCheck) findListeners(processes []process) {
	c.listeners = []listener{{c.protocol, c.event}}
	code := c.Code()
	for i := range c.protocol.Events {
		event := &c.protocol.Events[i]
		runsIt := slices.ContainsFunc(processes, func(other process) bool { return other.Name == event.Name && c.sharesScript(other) })
		if event != c.event && (runsIt || c.dispatchesOn(code, event)) {
			c.listeners = append(c.listeners, listener{c.protocol, event})
		}
	}
	// The client's own variables name no other client, even if they start with CLAUDE.
	var removals []string
	for _, variable := range c.protocol.Variables {
		removals = append(removals, variable.Name, "")
	}
	code = strings.ToLower(strings.NewReplacer(removals...).Replace(code))
	for _, t := range all.Targets() {
		if t != c.client && mentions(code, t.Info().Name) {
			c.listeners = append(c.listeners, c.counterparts(t)...)
		}
	}
}

// mentions reports whether lower-case code names a client. A very short name is part of many words, so it must stand alone.
func mentions(code, client string) bool {
	const shortestDistinctive = 4
	if len(client) >= shortestDistinctive {
		return strings.Contains(code, client)
	}
	for word := range strings.FieldsFuncSeq(code, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if word == client {
			return true
		}
	}
	return false
}

func (c *hookCheck) sharesScript(other process) bool {
	isOwn := func(file *tree.Node) bool { return slices.Contains(c.hook.Files, file) }
	return other.hook != nil && slices.ContainsFunc(other.hook.Files, isOwn)
}

// dispatchesOn reports whether code asks which event it is run for, and names this one.
func (c *hookCheck) dispatchesOn(code string, event *protocol.Event) bool {
	field := event.Field(protocol.EventName)
	return field != nil && strings.Contains(code, field.Path) && strings.Contains(code, event.Name)
}

// counterparts returns another client's events for the same moment.
func (c *hookCheck) counterparts(t target.Target) []listener {
	runner, ok := t.(target.HookRunner)
	if !ok {
		return nil
	}
	var listeners []listener
	other := runner.HookProtocol()
	for i := range other.Events {
		if other.Events[i].Neutral == c.event.Neutral {
			listeners = append(listeners, listener{other, &other.Events[i]})
		}
	}
	return listeners
}

// report adds a finding about a place in the hook's command or script.
func (c *hookCheck) report(r *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	f := c.Report(r, at, format, args...)
	if at.Path() != c.At.Path() {
		f.See(c.At, "the %s hook that runs it", c.Name)
	}
	return f
}
