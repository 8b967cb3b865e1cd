package read

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// An Event pairs a client's name for an event with Claude Code's, which may be empty.
type Event struct{ Native, Neutral string }

// SameEvents returns events that have Claude Code's names.
func SameEvents(names ...string) []Event {
	events := make([]Event, len(names))
	for i, name := range names {
		events[i] = Event{name, name}
	}
	return events
}

// IsToolEvent reports whether a neutral event's matcher selects tools.
func IsToolEvent(event string) bool {
	switch event {
	case "PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied":
		return true
	}
	return false
}

// A HookFault is a way in which an entry can be malformed.
type HookFault int

// The faults.
const (
	Ungrouped  HookFault = iota // a handler that is not inside a group's hooks list
	Untyped                     // a handler without a type
	NotAList                    // an event that holds no list of groups
	BadMatcher                  // a matcher that is no string
	Malformed                   // anything else
)

// Reach is how far a fault reaches.
type Reach int

// The reaches.
const (
	ReachEntry Reach = iota
	ReachNothing
	ReachEvent
	ReachFile
	ReachPlugin
)

// A HookDialect is how a client reads and runs hooks.
type HookDialect struct {
	Events []Event
	Tools  Tools
	// ToolsFor, if set, replaces Tools in reading the matchers of an event.
	ToolsFor func(event string) Tools
	Matching Matching
	// Instead, if set, returns the matcher that works in place of one which looks right for this client, or "".
	Instead   func(matcher string) string
	Types     []string // the handler types that it runs
	Skips     []string // those that it knows and passes over; any other makes a handler malformed
	PerSecond float64  // the unit of timeouts
	// CommandKeys are where a handler may hold its command line.
	CommandKeys  []string
	Shell        Shell
	NullIsAbsent bool // a matcher of null is the same as none
	// Reach may be nil, if every fault loses just its entry.
	Reach func(event string, fault HookFault) Reach
	// Shape, if set, returns the further faults for which the client takes a handler to be malformed.
	Shape func(p *Pass, handler *syntax.Value) []*diag.Finding
	// Check, if set, applies the client's own rules to a well-formed hook.
	Check func(p *Pass, plug *plugin.Plugin, hook *plugin.Hook)
}

// Native returns the client's name for a neutral event, or "".
func (d *HookDialect) Native(neutral string) string {
	for _, event := range d.Events {
		if event.Neutral == neutral && neutral != "" {
			return event.Native
		}
	}
	return ""
}

// HookFile reads a file of the shape {"hooks": {EVENT: [...]}}. It returns the
// hooks that it added to the plugin, and the whole file.
func (p *Pass) HookFile(plug *plugin.Plugin, d *HookDialect, file *tree.Node, bom BOM) ([]*plugin.Hook, *syntax.Value) {
	root, fault := p.JSON(file, bom)
	if root == nil {
		p.LostHooks(plug, file.Name, fault)
		return nil, nil
	}
	hooks := p.WrappedHooks(plug, d, root)
	if fault != nil {
		DropHooks(hooks, fault)
	}
	return hooks, root
}

// WrappedHooks is HookFile for an object that is already parsed.
func (p *Pass) WrappedHooks(plug *plugin.Plugin, d *HookDialect, root *syntax.Value) []*plugin.Hook {
	if root.Has("hooks") {
		if f := p.Type(root, "hooks", syntax.Object); f != nil {
			f.Rule = rule.HookShape
			p.LostHooks(plug, "hooks", f.Help(`it must be an object of events, such as {"SessionStart": [...]}`))
			return nil
		}
		return p.Hooks(plug, d, root, root.Get("hooks"))
	}
	events := root.Clone().Delete("description", "version", "$schema")
	if len(events.Members) == 0 {
		return nil
	}
	first := events.Members[0]
	f := p.Report(rule.HookShape, first.KeySpan, `the events are not inside a top-level "hooks" object`).Help(`wrap them in {"hooks": {...}}`)
	if diag.Nearest(first.Key, []string{"hooks"}) != "" && first.Value.Is(syntax.Object) {
		f.Help("rename %s to hooks", first.Key)
		events = first.Value
	}
	return p.UnreadHooks(plug, d, root, events, f)
}

// UnreadHooks adds hooks that the client never sees, for the finding's reason.
func (p *Pass) UnreadHooks(plug *plugin.Plugin, d *HookDialect, root, events *syntax.Value, f *diag.Finding) []*plugin.Hook {
	hooks := (&Pass{Target: p.Target}).Hooks(plug, d, root, events)
	for _, hook := range hooks {
		hook.Status = plugin.Loaded // the finding is the reason to give
	}
	DropHooks(hooks, f)
	return hooks
}

// DropHooks says that the client runs none of a file's hooks.
func DropHooks(hooks []*plugin.Hook, f *diag.Finding) {
	for _, hook := range hooks {
		hook.Lower(plugin.Dropped, f.Message)
	}
	f.So("none of the file's hooks runs")
}

// LostHooks stands one dropped hook in for a file that cannot be read.
func (p *Pass) LostHooks(plug *plugin.Plugin, name string, f *diag.Finding) {
	hook := &plugin.Hook{Component: plugin.Component{Kind: plugin.HookKind, Target: p.Target, Name: name, At: f.Span, Lost: true}}
	plug.Hooks = append(plug.Hooks, hook)
	DropHooks([]*plugin.Hook{hook}, f)
}

type hookReader struct {
	*Pass
	*HookDialect
	plug       *plugin.Plugin
	hooks      []*plugin.Hook
	fileFault  *diag.Finding
	eventFault *diag.Finding // in the event that is being read
}

// Hooks adds the hooks of an object of events to a plugin, and returns them.
func (p *Pass) Hooks(plug *plugin.Plugin, d *HookDialect, root, events *syntax.Value) []*plugin.Hook {
	r := &hookReader{Pass: p, HookDialect: d, plug: plug}
	for _, m := range events.Clone().Members {
		template := plugin.Hook{Component: plugin.Component{Kind: plugin.HookKind, Target: p.Target, Name: m.Key, At: m.KeySpan}, Root: root}
		if i := slices.IndexFunc(d.Events, func(e Event) bool { return e.Native == m.Key }); i >= 0 {
			template.Event = d.Events[i].Neutral
			first := len(r.hooks)
			if r.readEvent(template, m.Value); r.eventFault != nil {
				DropHooks(r.hooks[first:], r.eventFault)
				r.eventFault.So("none of the event's hooks runs")
				r.eventFault = nil
			}
		} else {
			r.unknownEvent(r.add(template))
		}
	}
	if r.fileFault != nil {
		DropHooks(r.hooks, r.fileFault)
	}
	plug.Hooks = append(plug.Hooks, r.hooks...)
	return r.hooks
}

func (r *hookReader) add(hook plugin.Hook) *plugin.Hook {
	r.hooks = append(r.hooks, &hook)
	return &hook
}

func (r *hookReader) unknownEvent(hook *plugin.Hook) {
	f := r.Report(rule.HookEvent, hook.At, "there is no event %s", Quoted(hook.Name))
	names := make([]string, len(r.Events))
	for i, event := range r.Events {
		names[i] = event.Native
	}
	if near := r.Native(hook.Name); near != "" {
		f.Help("its nearest event is %s; plugfest build writes each client its own file", near)
	} else if near := diag.Nearest(hook.Name, names); near != "" {
		f.Help("did you mean %s?", near)
	}
	hook.Lost = true
	Break(&hook.Component, f, "its hooks are skipped")
}

// fault applies a fault as far as it reaches, and reports whether the entry is lost.
func (r *hookReader) fault(hook *plugin.Hook, fault HookFault, report func() *diag.Finding) bool {
	reach := r.reach(hook, fault)
	if reach == ReachNothing {
		return false
	}
	f := report()
	f.Rule = rule.HookShape
	r.spread(Lose(&hook.Component, f), reach)
	return true
}

func (r *hookReader) reach(hook *plugin.Hook, fault HookFault) Reach {
	if r.Reach == nil {
		return ReachEntry
	}
	return r.Reach(hook.Event, fault)
}

func (r *hookReader) spread(f *diag.Finding, reach Reach) {
	switch reach {
	case ReachEvent:
		r.eventFault = f
	case ReachFile:
		r.fileFault = f
	case ReachPlugin:
		Reject(r.plug, f)
	}
}

func (r *hookReader) malformed(hook *plugin.Hook, findings ...*diag.Finding) bool {
	return Each(func(f *diag.Finding) { r.fault(hook, Malformed, func() *diag.Finding { return f }) }, findings...)
}

func (r *hookReader) readEvent(template plugin.Hook, groups *syntax.Value) {
	if groups.Kind != syntax.Array {
		r.fault(r.add(template), NotAList, func() *diag.Finding {
			return r.Report(rule.HookShape, Opening(groups), "%s holds %s, not a list", template.Name, groups.Kind).Help("put it in [ ]")
		})
		return
	}
	for _, group := range groups.Items {
		template.Group, template.At = group, Opening(group)
		if !group.Has("hooks") {
			hook := r.add(template)
			if !r.fault(hook, Ungrouped, func() *diag.Finding {
				return r.Report(rule.HookShape, hook.At, `the handler is not inside a group's "hooks" list`).Help(`wrap it in {"hooks": [...]}`)
			}) {
				r.readHandler(hook, group)
			}
		} else if f := r.Type(group, "hooks", syntax.Array); f != nil {
			r.malformed(r.add(template), f)
		} else {
			for _, handler := range group.Get("hooks").Items {
				r.readHandler(r.add(template), handler)
			}
		}
	}
}

// Stray reports a hooks file that lies where the client does not look, and adds its hooks as lost.
func (p *Pass) Stray(plug *plugin.Plugin, d *HookDialect, rel, belongs string) {
	if file := plug.Dir.Find(rel); file.IsFile() {
		root, _ := file.Blob.JSON()
		f := p.notRead(file, rel, belongs)
		for _, hook := range p.UnreadHooks(plug, d, root, root.Get("hooks"), f) {
			hook.Lost = true
		}
	}
}
