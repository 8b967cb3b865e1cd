package readhook

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
)

type hookReader struct {
	*read.Pass
	*Dialect
	plug       *plugin.Plugin
	hooks      []*plugin.Hook
	fileFault  *diag.Finding
	eventFault *diag.Finding // in the event that is being read
}

// Events adds the hooks of an object of events to a plugin, and returns them.
func Events(p *read.Pass, plug *plugin.Plugin, d *Dialect, root, events *syntax.Value) []*plugin.Hook {
	r := &hookReader{Pass: p, Dialect: d, plug: plug}
	for _, m := range events.Clone().Members {
		component := plugin.Component{Kind: plugin.HookKind, Target: p.Target, Name: m.Key, At: m.KeySpan}
		event, known := d.neutral(m.Key)
		template := plugin.Hook{Component: component, Root: root, Event: event}
		if !known {
			r.unknownEvent(r.add(template))
			continue
		}
		first := len(r.hooks)
		r.readEvent(template, m.Value)
		if r.eventFault != nil {
			DropAll(r.hooks[first:], r.eventFault)
			r.eventFault.So("none of the event's hooks runs")
			r.eventFault = nil
		}
	}
	if r.fileFault != nil {
		DropAll(r.hooks, r.fileFault)
	}
	plug.Hooks = append(plug.Hooks, r.hooks...)
	return r.hooks
}

func (r *hookReader) add(hook plugin.Hook) *plugin.Hook {
	r.hooks = append(r.hooks, &hook)
	return &hook
}

func (r *hookReader) unknownEvent(hook *plugin.Hook) {
	f := r.Report(rule.HookEvent, hook.At, "there is no event %s", read.Quoted(hook.Name))
	if near := r.Native(plugin.Event(hook.Name)); near != "" {
		f.Help("its nearest event is %s; plugfest build writes each client its own file", near)
	} else if near := diag.Nearest(hook.Name, r.Events()); near != "" {
		f.Help("did you mean %s?", near)
	}
	hook.Untranslatable = true
	read.DropWithEffect(&hook.Component, f, "its hooks are skipped")
	if r.ClosedEvents {
		r.spread(f, ReachFile)
	}
}

// fault applies a fault as far as it reaches, and reports whether the entry is lost. It calls report only then.
func (r *hookReader) fault(hook *plugin.Hook, fault Fault, report func() *diag.Finding) bool {
	reach := r.reach(hook, fault)
	if reach == ReachNothing {
		return false
	}
	f := report()
	f.Rule = rule.HookShape
	r.spread(read.DropUntranslatable(&hook.Component, f), reach)
	return true
}

func (r *hookReader) reach(hook *plugin.Hook, fault Fault) Reach {
	if r.Reach == nil {
		return ReachEntry
	}
	return r.Reach(hook.Event, fault)
}

// spread notes what is lost beyond the faulty entry itself.
func (r *hookReader) spread(f *diag.Finding, reach Reach) {
	switch reach {
	case ReachEvent:
		r.eventFault = f
	case ReachFile:
		r.fileFault = f
	case ReachPlugin:
		read.RejectPlugin(r.plug, f)
	}
}

// malformed applies each finding that is not nil as a fault of the kind Malformed, and reports whether there was any.
func (r *hookReader) malformed(hook *plugin.Hook, findings ...*diag.Finding) bool {
	return read.Each(func(f *diag.Finding) { r.fault(hook, Malformed, func() *diag.Finding { return f }) }, findings...)
}

func (r *hookReader) readEvent(template plugin.Hook, groups *syntax.Value) {
	if groups.Kind != syntax.Array {
		r.fault(r.add(template), NotAList, func() *diag.Finding {
			return r.Report(rule.HookShape, read.Opening(groups), "%s holds %s, not a list", template.Name, groups.Kind).
				Help("put it in [ ]")
		})
		return
	}
	for _, group := range groups.Items {
		template.Group, template.At = group, read.Opening(group)
		if !group.Has("hooks") {
			r.readUngrouped(r.add(template))
		} else if f := check.Type(r.Pass, group, "hooks", syntax.Array); f != nil {
			r.malformed(r.add(template), f)
		} else {
			for _, handler := range group.Get("hooks").Items {
				r.readHandler(r.add(template), handler)
			}
		}
	}
}

// readUngrouped reads a handler that stands where its group should, if the client accepts that.
func (r *hookReader) readUngrouped(hook *plugin.Hook) {
	isLost := r.fault(hook, Ungrouped, func() *diag.Finding {
		return r.Report(rule.HookShape, hook.At, `the handler is not inside a group's "hooks" list`).
			Help(`wrap it in {"hooks": [...]}`)
	})
	if !isLost {
		r.readHandler(hook, hook.Group)
	}
}
