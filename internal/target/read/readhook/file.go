package readhook

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// File reads a file of the shape {"hooks": {EVENT: [...]}}. It returns the
// hooks that it added to the plugin, and the whole file.
func File(p *read.Pass, plug *plugin.Plugin, d *Dialect, file *tree.Node, bom check.BOM) ([]*plugin.Hook, *syntax.Value) {
	root, fault := check.JSON(p, file, bom)
	if root == nil {
		AddPlaceholder(p, plug, file.Name, fault)
		return nil, nil
	}
	hooks := Wrapped(p, plug, d, root)
	if fault != nil {
		DropAll(hooks, fault)
	}
	NoteSettings(plug, root, hooks)
	return hooks, root
}

// descriptiveKeys may stand at the top of a hooks file, and ask for nothing.
var descriptiveKeys = []string{"description", "version", "$schema"}

// NoteSettings notes the further keys at the top of a hooks file, which no other client gets.
func NoteSettings(plug *plugin.Plugin, root *syntax.Value, hooks []*plugin.Hook) {
	if len(hooks) == 0 || !root.Has("hooks") {
		return
	}
	for _, m := range root.Members {
		if m.Key != "hooks" && !slices.Contains(descriptiveKeys, m.Key) && !m.Value.False() {
			plug.Unsaid = append(plug.Unsaid, plugin.Unsaid{Of: &hooks[0].Component, Name: read.Quoted(m.Key), At: m.KeySpan})
		}
	}
}

// Wrapped is File for an object that is already parsed.
func Wrapped(p *read.Pass, plug *plugin.Plugin, d *Dialect, root *syntax.Value) []*plugin.Hook {
	if root.Has("hooks") {
		if f := check.Type(p, root, "hooks", syntax.Object); f != nil {
			f.Rule = rule.HookShape
			AddPlaceholder(p, plug, "hooks", f.Help(`it must be an object of events, such as {"SessionStart": [...]}`))
			return nil
		}
		return Events(p, plug, d, root, root.Get("hooks"))
	}
	events := root.Clone().Delete(descriptiveKeys...)
	if len(events.Members) == 0 {
		return nil
	}
	first := events.Members[0]
	f := p.Report(rule.HookShape, first.KeySpan, `the events are not inside a top-level "hooks" object`).
		Help(`wrap them in {"hooks": {...}}`)
	if diag.Nearest(first.Key, []string{"hooks"}) != "" && first.Value.Is(syntax.Object) {
		f.Help("rename %s to hooks", first.Key)
		events = first.Value
	}
	return AddUnread(p, plug, d, root, events, f)
}

// AddUnread adds hooks that the client never sees, for the finding's reason.
func AddUnread(p *read.Pass, plug *plugin.Plugin, d *Dialect, root, events *syntax.Value, f *diag.Finding) []*plugin.Hook {
	hooks := Events(&read.Pass{Target: p.Target}, plug, d, root, events)
	for _, hook := range hooks {
		hook.Status = plugin.Loaded // so that the finding becomes its reason, whatever else is wrong with it
	}
	DropAll(hooks, f)
	return hooks
}

// DropAll says that the client runs none of a file's hooks.
func DropAll(hooks []*plugin.Hook, f *diag.Finding) {
	for _, hook := range hooks {
		hook.Lower(plugin.Dropped, f.Message)
	}
	f.So("none of the file's hooks runs")
}

// AddPlaceholder stands one dropped hook in for a file that cannot be read.
func AddPlaceholder(p *read.Pass, plug *plugin.Plugin, name string, f *diag.Finding) {
	hook := &plugin.Hook{
		Component: plugin.Component{Kind: plugin.HookKind, Target: p.Target, Name: name, At: f.Span, Untranslatable: true},
	}
	plug.Hooks = append(plug.Hooks, hook)
	DropAll([]*plugin.Hook{hook}, f)
}

// Stray reports a hooks file that lies where the client does not look, and adds its hooks as lost.
func Stray(p *read.Pass, plug *plugin.Plugin, d *Dialect, rel, belongs string) {
	if file := plug.Dir.Find(rel); file.IsFile() {
		root, _ := file.Blob.JSON()
		f := locate.Misplaced(p, file, rel, belongs)
		for _, hook := range AddUnread(p, plug, d, root, root.Get("hooks"), f) {
			hook.Untranslatable = true
		}
	}
}
