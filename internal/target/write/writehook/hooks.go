// Package writehook translates hooks into a target's style.
package writehook

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/bridge"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write"
)

// A Style is the shape of a target's hooks file. What a script gets there is in the target's protocol.
type Style struct {
	Dialect *readhook.Dialect
	Path    string // of the file
	// Flat reports whether an event's handlers stand in its list without a group. It may be nil.
	Flat func(event plugin.Event) bool
	// StartMatchers returns a matcher for each entry that a SessionStart hook needs. By default there is no matcher.
	StartMatchers func(sources []string) []string
	// Keys are the keys of Claude Code's handlers that the target takes over.
	Keys []string
	// File wraps the object of events. By default it goes under "hooks".
	File func(o *write.Output, events *syntax.Value) *syntax.Value
}

// A writer makes one hooks file.
type writer struct {
	*write.Output
	style  *Style
	target *protocol.Protocol

	events *syntax.Value
	// groups holds, for each event, the source's group that the last of its groups stands for.
	groups map[string]*syntax.Value
	// plan is nil until a hook needs the bridge.
	plan *bridge.Plan
	// shared holds the one entry that runs all of an event's hooks, where only the last hook would count.
	shared map[string]*bridgedEntry
}

// Write writes the hooks. It returns false if the author's own files for this
// target stand as they are, and with them the manifest's key.
func Write(o *write.Output, style *Style) (written bool) {
	hooks := chooseHooks(o)
	if ownFilesStand(o, hooks) {
		o.KeepOwn(write.Components(hooks))
		return false
	}
	o.Remove(style.Path)
	w := &writer{
		Output: o, style: style, target: o.HookProtocol(o.Target),
		events: syntax.NewObject(), groups: map[string]*syntax.Value{}, shared: map[string]*bridgedEntry{},
	}
	origin := o.Source.At()
	for _, hook := range hooks {
		if w.addHook(hook) {
			origin = hook.At
		}
	}
	if o.StartScript != "" {
		w.addStartHook()
	}
	if len(w.events.Members) == 0 {
		return true
	}
	if w.plan != nil {
		for rel, text := range w.plan.Files() {
			o.Put(rel, text, origin)
		}
	}
	file := syntax.NewObject().Set("hooks", w.events)
	if style.File != nil {
		file = style.File(o, w.events)
	}
	o.PutJSON(style.Path, file, origin)
	return true
}

// chooseHooks returns the hooks that the author wrote for this target, or else the source's.
func chooseHooks(o *write.Output) []*plugin.Hook {
	if o.Own == nil || !o.OwnReplaces("hooks", write.Components(o.Source.Hooks), write.Components(o.Own.Hooks)) {
		return o.Source.Hooks
	}
	if len(o.Own.Hooks) == 0 {
		for _, hook := range o.Source.Hooks {
			dropHook(o, hook, "the plugin's manifest for this client turns its hooks off")
		}
	}
	o.Supersede(plugin.HookKind)
	return o.Own.Hooks
}

// ownFilesStand reports whether the hooks are the author's own for this target, and need no change.
func ownFilesStand(o *write.Output, hooks []*plugin.Hook) bool {
	if o.StartScript != "" || o.Own == nil || len(hooks) == 0 && !o.Own.Manifest.Has("hooks") {
		return false
	}
	return !slices.ContainsFunc(hooks, func(hook *plugin.Hook) bool { return needsRewriting(o, hook) })
}

// needsRewriting reports whether a hook is another client's, or fails here for a reason that translation mends.
func needsRewriting(o *write.Output, hook *plugin.Hook) bool {
	if hook.Target != o.Target || hook.LeftOut {
		return true
	}
	fails := hook.Status == plugin.Dropped || o.Source.EntryFields().Has("hooks")
	return fails && o.Own == o.Source.Plugin && !hook.Untranslatable
}

// LeaveAllOut reports every hook, for a target that has none.
func LeaveAllOut(o *write.Output) {
	for _, hook := range o.Source.Hooks {
		dropHook(o, hook, "there are no hooks in this format")
	}
}

func dropHook(o *write.Output, hook *plugin.Hook, why string) {
	r := rule.ComponentDropped
	if hook.Event.Guards() {
		r, why = rule.RestrictionLost, why+", so it cannot block anything"
	}
	o.LeaveOut(&hook.Component, r, hook.At, "the %s hook has no counterpart", hook.Name).So(why)
}

// addHook adds a hook's entries to the file, or reports why it cannot.
func (w *writer) addHook(hook *plugin.Hook) bool {
	switch {
	case hook.Untranslatable:
		w.Record(&hook.Component, write.Dropped) // reading the source has said why
		return false
	case hook.Target == w.Target:
		w.addOwn(hook)
		return true
	}
	t, obstacle := w.translate(hook)
	if obstacle != "" {
		dropHook(w.Output, hook, obstacle)
		return false
	}
	w.Record(&hook.Component, write.Translated)
	w.Carry(&hook.Component, keys.Handler)
	w.setModes(t)
	if t.bridged {
		w.addBridged(t)
	} else {
		w.addDirect(t)
	}
	w.reportDifferences(t)
	return true
}

// addOwn adds a hook that was written for this target, with its command mended.
func (w *writer) addOwn(hook *plugin.Hook) {
	handler := hook.Handler.Clone()
	if hook.Command != nil && !handler.Has("args") && handler.Has("command") {
		handler.SetString("command", w.respell(hook, hook.Command.Text, w.variable))
	}
	if key := w.target.Keys.Folder; handler.Has(key) && hook.Astray != nil {
		handler.SetString(key, w.variable(plugin.Root)+"/"+handler.Get(key).Str())
	}
	fate := write.Kept
	if !handler.Equal(hook.Handler) {
		fate = write.Translated
	}
	w.Record(&hook.Component, fate).Written = handler
	w.Carry(&hook.Component, keys.Handler)
	if hook.Group == hook.Handler {
		w.list(hook.Name).Append(handler.Clone().SetString("matcher", hook.Matcher))
		return
	}
	w.place(hook, hook.Name, []string{hook.Matcher}, handler)
}

// addDirect adds a hook whose command the client runs by itself.
func (w *writer) addDirect(t *translation) {
	// Where an event has a limit of its own, its default is shorter still.
	handler := w.handler(t.hook, cmp.Or(t.hook.Seconds, t.routes[0].event.MaxSeconds))
	if t.hook.Command != nil {
		handler.SetString("command", w.directCommand(t))
	}
	w.place(t.hook, t.routes[0].event.Name, t.routes[0].matchers, handler)
}

// handler returns a hook's handler for the target. Its command is yet to be filled in.
func (w *writer) handler(hook *plugin.Hook, seconds float64) *syntax.Value {
	handler := syntax.NewObject().SetString("type", hook.Type).Set("prompt", hook.Handler.Get("prompt")).Set("command", hook.Command)
	if seconds > 0 {
		handler.Set("timeout", w.timeout(seconds))
	}
	handler = syntax.Merge(handler, hook.Handler.Pick(w.style.Keys...))
	w.Record(&hook.Component, write.Translated).Written = handler
	return handler
}

// timeout returns a time in the target's unit, rounded up.
func (w *writer) timeout(seconds float64) *syntax.Value {
	dialect := w.style.Dialect
	timeout := float64(int(seconds*dialect.PerSecond + 0.999)) // math.Ceil would also round up the error of the product
	if dialect.MillisecondsFrom > 0 && timeout >= dialect.MillisecondsFrom {
		timeout *= 1000
	}
	return syntax.NewNumber(timeout)
}

// list returns an event's list in the file.
func (w *writer) list(event string) *syntax.Value {
	if !w.events.Has(event) {
		w.events.Set(event, syntax.NewArray())
	}
	return w.events.Get(event)
}

// place puts a handler under each of some matchers. Handlers of one group in the source stay in one group,
// unless their matchers differ here, as those of a bridged and a direct handler may.
func (w *writer) place(hook *plugin.Hook, event string, matchers []string, handler *syntax.Value) {
	list := w.list(event)
	for _, matcher := range matchers {
		last := len(list.Items) - 1
		followsOwnGroup := hook.Group != nil && w.groups[event] == hook.Group && len(matchers) == 1
		switch {
		case w.style.Flat != nil && w.style.Flat(hook.Event):
			list.Append(handler.Clone().SetString("matcher", matcher))
		case followsOwnGroup && list.Items[last].Get("matcher").Str() == matcher:
			list.Items[last].Get("hooks").Append(handler)
		default:
			list.Append(syntax.NewObject().SetString("matcher", matcher).Set("hooks", syntax.NewArray(handler)))
		}
	}
	w.groups[event] = hook.Group
}

// addStartHook adds the hook that runs StartScript. It is none of the author's
// components, and its script speaks the client's dialect, so it needs no bridge.
func (w *writer) addStartHook() {
	event := w.target.For(plugin.SessionStart)
	command := `sh "` + w.variable(plugin.Root) + "/" + w.StartScript + `"`
	handler := syntax.NewObject().SetString("type", "command").SetString("command", w.inProject(event, command))
	handler.Set("timeout", w.timeout(15))
	w.place(&plugin.Hook{Event: plugin.SessionStart}, event.Name, w.startMatchers([]string{"startup", "resume"}, false), handler)
}
