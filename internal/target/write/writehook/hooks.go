// Package writehook translates hooks into a target's style.
package writehook

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write"
)

// A Style is what a target needs of hooks.
type Style struct {
	Dialect *readhook.Dialect
	Path    string // of the file
	Guard   *Guard // nil if a pre-tool hook blocks there just as in Claude Code
	// Flat reports whether an event's handlers stand in its list without a group. It may be nil.
	Flat func(event plugin.Event) bool
	// StartMatchers returns a matcher for each entry that a SessionStart hook needs. By default there is no matcher.
	StartMatchers func(sources []string) []string
	// Keys are the keys of Claude Code's handlers that the target takes over.
	Keys []string
	// Differs says how a translated hook's script is treated differently, or "".
	Differs func(hook *plugin.Hook) string
	// File wraps the object of events. By default it goes under "hooks".
	File func(o *write.Output, events *syntax.Value) *syntax.Value
}

// Write writes the hooks. It returns false if the author's own files for this
// target stand as they are, and with them the manifest's key.
func Write(o *write.Output, style *Style) (written bool) {
	hooks := o.Source.Hooks
	if o.OwnReplaces("hooks", write.Components(hooks), write.Components(ownHooks(o))) {
		for _, hook := range hooks {
			if len(o.Own.Hooks) == 0 {
				dropHook(o, hook, "the plugin's manifest for this client turns its hooks off")
			}
		}
		o.Supersede(plugin.HookKind)
		hooks = o.Own.Hooks
	}
	if o.StartScript == "" && o.Own != nil && (len(hooks) > 0 || o.Own.Manifest.Has("hooks")) && !slices.ContainsFunc(hooks, func(hook *plugin.Hook) bool { return needsRewriting(o, hook) }) {
		o.KeepOwn(write.Components(hooks))
		return false
	}
	o.Remove(style.Path)
	events := syntax.NewObject()
	var previous *plugin.Hook
	origin := o.Source.At()
	for _, hook := range hooks {
		if addHook(o, style, events, hook, previous) {
			previous, origin = hook, hook.At
		}
	}
	if o.StartScript != "" {
		addStartHook(o, style, events)
	}
	if len(events.Members) == 0 {
		return true
	}
	file := syntax.NewObject().Set("hooks", events)
	if style.File != nil {
		file = style.File(o, events)
	}
	o.PutJSON(style.Path, file, origin)
	return true
}

func ownHooks(o *write.Output) []*plugin.Hook {
	if o.Own == nil {
		return nil
	}
	return o.Own.Hooks
}

// needsRewriting reports whether a hook is another client's, or fails here for a reason that translation mends.
func needsRewriting(o *write.Output, hook *plugin.Hook) bool {
	return hook.Target != o.Target || o.Own == o.Source.Plugin && !hook.Untranslatable && (hook.Status == plugin.Dropped || o.Source.EntryFields().Has("hooks"))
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

// addHook adds a hook's entries to events, or reports why it cannot.
func addHook(o *write.Output, style *Style, events *syntax.Value, hook, previous *plugin.Hook) bool {
	native := hook.Target == o.Target
	event, matchers := hook.Name, []string{hook.Matcher}
	if !native {
		event, matchers = style.Dialect.Native(hook.Event), translateMatcher(o, style, hook)
	}
	switch {
	case hook.Untranslatable:
		o.Record(&hook.Component, write.Dropped) // reading the source has said why
		return false
	case event == "":
		dropHook(o, hook, "there is no such event")
		return false
	case hook.Command == nil && !native && (hook.Type != "prompt" || !slices.Contains(style.Dialect.Types, hook.Type)):
		dropHook(o, hook, "handlers of type "+hook.Type+" are not run")
		return false
	case matchers == nil:
		dropHook(o, hook, "nothing that its matcher selects exists")
		return false
	}
	handler := translateHandler(o, style, hook)
	o.Record(&hook.Component, write.Kept).Written = handler
	o.Carry(&hook.Component, keys.Handler)
	if !events.Has(event) {
		events.Set(event, syntax.NewArray())
	}
	list := events.Get(event)
	for _, matcher := range matchers {
		switch {
		case style.Flat != nil && style.Flat(hook.Event), native && hook.Group == hook.Handler:
			list.Append(handler.Clone().SetString("matcher", matcher))
		case previous != nil && previous.Group == hook.Group && hook.Group != nil && len(matchers) == 1:
			list.Items[len(list.Items)-1].Get("hooks").Append(handler)
		default:
			list.Append(syntax.NewObject().SetString("matcher", matcher).Set("hooks", syntax.NewArray(handler)))
		}
	}
	return true
}

// translateMatcher translates a hook's matcher. It returns nil if the hook could never fire.
func translateMatcher(o *write.Output, style *Style, hook *plugin.Hook) []string {
	switch {
	case readhook.MatchesAll(hook.Matcher) && hook.Tools == nil:
		return []string{""}
	case hook.Event == plugin.SessionStart && style.StartMatchers != nil:
		return style.StartMatchers(readhook.Alternatives(hook.Matcher))
	case hook.Event == plugin.SessionStart && !slices.Contains(readhook.Alternatives(hook.Matcher), "startup"):
		return nil
	case hook.Event == plugin.SessionStart:
		return []string{""}
	case !hook.Event.IsAboutTool():
		return []string{hook.Matcher}
	}
	var names []string
	var absent []plugin.Tool
	for _, tool := range hook.Tools {
		native := style.Dialect.Tools.Patterns(o.Qualified(&style.Dialect.Tools, tool))
		if native == nil {
			absent = append(absent, tool)
		}
		for _, name := range native {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return nil
	}
	if absent != nil {
		o.Degrade(&hook.Component, rule.HookDiffers, hook.Group.Get("matcher").At(), "some tools of the matcher have no counterpart").So("the hook does not fire for " + plugin.JoinTools(absent))
	}
	matcher := strings.Join(names, "|")
	// Searched for, a single word such as "replace" would also match the tools of MCP servers.
	if style.Dialect.Matching == readhook.Search && slices.ContainsFunc(names, func(name string) bool { return read.MadeOf(name, "") }) {
		matcher = "^(" + matcher + ")$"
	}
	return []string{matcher}
}

func translateHandler(o *write.Output, style *Style, hook *plugin.Hook) *syntax.Value {
	if hook.Target == o.Target {
		handler := hook.Handler.Clone()
		if hook.Command != nil && !handler.Has("args") && handler.Has("command") {
			handler.SetString("command", respellCommand(o, style, hook, hook.Command.Text))
		}
		if o.Record(&hook.Component, write.Kept); !handler.Equal(hook.Handler) {
			o.Record(&hook.Component, write.Translated)
		}
		return handler
	}
	o.Record(&hook.Component, write.Translated)
	handler := syntax.NewObject().SetString("type", hook.Type).Set("prompt", hook.Handler.Get("prompt"))
	if hook.Command != nil {
		handler.SetString("command", translateCommand(o, style, hook))
	}
	if hook.Seconds > 0 {
		handler.Set("timeout", syntax.NewNumber(float64(int(hook.Seconds*style.Dialect.PerSecond+0.999))))
	}
	reportDifferences(o, style, hook)
	return syntax.Merge(handler, hook.Handler.Pick(style.Keys...))
}

func reportDifferences(o *write.Output, style *Style, hook *plugin.Hook) {
	o.Carry(&hook.Component, keys.Key{Name: "if"}, keys.Key{Name: "async"}, keys.Key{Name: "asyncRewake"})
	differs := func(at diag.Span, what, effect string) {
		o.Degrade(&hook.Component, rule.HookDiffers, at, "%s", what).So(effect)
	}
	for _, m := range hook.Handler.Fields() {
		switch {
		case slices.Contains(style.Keys, m.Key):
		case m.Key == "if":
			differs(m.KeySpan, "if has no counterpart", "the hook runs for every call that its matcher selects")
		case (m.Key == "async" || m.Key == "asyncRewake") && m.Value.True():
			differs(m.KeySpan, m.Key+" has no counterpart", "the session waits for the hook")
		}
	}
	if hook.Command == nil {
		return
	}
	if how := style.Differs(hook); how != "" {
		differs(hook.At, "the "+hook.Name+" hook's script is not treated as in the source's client", how)
	}
}

// Selects reports whether a tool hook fires for any of the tools.
func Selects(hook *plugin.Hook, tools ...plugin.ToolName) bool {
	selected := func(tool plugin.Tool) bool { return tool.Server == "" && slices.Contains(tools, tool.Name.Family()) }
	return hook.Event.IsAboutTool() && (hook.Tools == nil || slices.ContainsFunc(hook.Tools, selected))
}

// JoinSources is StartMatchers for a client that takes Claude Code's matcher.
func JoinSources(sources []string) []string { return []string{strings.Join(sources, "|")} }

// addStartHook adds the hook that runs StartScript. It is none of the author's
// components, and its script speaks the client's dialect, so nothing is reported of it.
func addStartHook(o *write.Output, style *Style, events *syntax.Value) {
	hook := &plugin.Hook{
		Event: plugin.SessionStart, Matcher: "startup|resume", Type: "command", Seconds: 15,
		Command: syntax.NewString(`sh "` + plugin.RootVariable + "/" + o.StartScript + `"`),
	}
	o.Trial(func(trial *write.Output) { addHook(trial, style, events, hook, nil) })
}
