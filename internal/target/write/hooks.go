package write

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// A HookStyle is what a target needs of hooks.
type HookStyle struct {
	Dialect *read.HookDialect
	Path    string // of the file
	Guard   *Guard // nil if a pre-tool hook blocks there just as in Claude Code
	// Flat reports whether an event's handlers stand in its list without a group. It may be nil.
	Flat func(event string) bool
	// StartMatchers returns a matcher for each entry that a SessionStart hook needs. By default there is no matcher.
	StartMatchers func(sources []string) []string
	// Keys are the keys of Claude Code's handlers that the target takes over.
	Keys []string
	// Differs says how a translated hook's script is treated differently, or "".
	Differs func(hook *plugin.Hook) string
	// File wraps the object of events. By default it goes under "hooks".
	File func(o *Output, events *syntax.Value) *syntax.Value
}

// Hooks writes the hooks. It returns false if the author's own files for this
// target stand as they are, and with them the manifest's key.
func (o *Output) Hooks(style *HookStyle) (written bool) {
	hooks := o.Source.Hooks
	if o.ownReplaces("hooks", components(hooks), components(o.ownHooks())) {
		for _, hook := range hooks {
			if len(o.Own.Hooks) == 0 {
				o.dropHook(hook, "the plugin's manifest for this client turns its hooks off")
			}
		}
		hooks = o.Own.Hooks
	}
	if o.StartScript == "" && o.Own != nil && (len(hooks) > 0 || o.Own.Manifest.Has("hooks")) && !slices.ContainsFunc(hooks, o.needsRewriting) {
		o.keepOwn(components(hooks))
		return false
	}
	o.Remove(style.Path)
	events := syntax.NewObject()
	var previous *plugin.Hook
	origin := o.Source.At()
	for _, hook := range hooks {
		if o.addHook(style, events, hook, previous) {
			previous, origin = hook, hook.At
		}
	}
	if o.StartScript != "" {
		o.addStartHook(style, events)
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

func (o *Output) ownHooks() []*plugin.Hook {
	if o.Own == nil {
		return nil
	}
	return o.Own.Hooks
}

// needsRewriting reports whether a hook is another client's, or fails here for a reason that translation mends.
func (o *Output) needsRewriting(hook *plugin.Hook) bool {
	return hook.Target != o.Target || o.Own == o.Source.Plugin && !hook.Lost && (hook.Status == plugin.Dropped || o.Source.EntryFields().Has("hooks"))
}

func components[C interface{ Base() *plugin.Component }](parts []C) []*plugin.Component {
	all := make([]*plugin.Component, len(parts))
	for i, part := range parts {
		all[i] = part.Base()
	}
	return all
}

// ownReplaces reports whether the author gave this target hooks or servers of
// its own, and not merely a manifest that leads to the source's file.
func (o *Output) ownReplaces(key string, source, own []*plugin.Component) bool {
	if o.Own == nil || o.Own == o.Source.Plugin {
		return false
	}
	if len(own) == 0 {
		return o.Own.Manifest.Get(key).Is(syntax.Object, syntax.Array)
	}
	// In a file that both read, an entry that only this target understands was written for it.
	return slices.ContainsFunc(own, func(theirs *plugin.Component) bool {
		return !theirs.Lost && !slices.ContainsFunc(source, func(c *plugin.Component) bool {
			return !c.Lost && c.At.Path() == theirs.At.Path() && c.Name == theirs.Name
		})
	})
}

// keepOwn puts back the files of components that the author wrote for this target.
func (o *Output) keepOwn(own []*plugin.Component) {
	for _, c := range own {
		o.Record(c, Kept)
		if rel := o.pathOf(c.At); rel != "" && (o.Own.ManifestFile == nil || c.At.Path() != o.Own.ManifestFile.Display()) {
			o.Files[rel] = o.Source.Files[rel]
		}
	}
}

// DropHooks reports every hook, for a target that has none.
func (o *Output) DropHooks() {
	for _, hook := range o.Source.Hooks {
		o.dropHook(hook, "there are no hooks in this format")
	}
}

func (o *Output) dropHook(hook *plugin.Hook, why string) {
	switch hook.Event {
	case "PreToolUse", "PermissionRequest", "UserPromptSubmit":
		o.Drop(&hook.Component, rule.RestrictionLost, hook.At, "the %s hook has no counterpart", hook.Name).So(why + ", so it cannot block anything")
	default:
		o.Drop(&hook.Component, rule.ComponentDropped, hook.At, "the %s hook has no counterpart", hook.Name).So(why)
	}
}

// addHook adds a hook's entries to events, or reports why it cannot.
func (o *Output) addHook(style *HookStyle, events *syntax.Value, hook, previous *plugin.Hook) bool {
	native := hook.Target == o.Target
	event, matchers := hook.Name, []string{hook.Matcher}
	if !native {
		event, matchers = style.Dialect.Native(hook.Event), o.matchers(style, hook)
	}
	switch {
	case hook.Lost:
		o.Record(&hook.Component, Dropped) // reading the source has said why
		return false
	case event == "":
		o.dropHook(hook, "there is no such event")
		return false
	case hook.Command == nil && !native && (hook.Type != "prompt" || !slices.Contains(style.Dialect.Types, hook.Type)):
		o.dropHook(hook, "handlers of type "+hook.Type+" are not run")
		return false
	case matchers == nil:
		o.dropHook(hook, "nothing that its matcher selects exists")
		return false
	}
	handler := o.handler(style, hook)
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

// matchers translates a hook's matcher. It returns nil if the hook could never fire.
func (o *Output) matchers(style *HookStyle, hook *plugin.Hook) []string {
	switch {
	case read.MatchesAll(hook.Matcher) && hook.Tools == nil:
		return []string{""}
	case hook.Event == "SessionStart" && style.StartMatchers != nil:
		return style.StartMatchers(read.Alternatives(hook.Matcher))
	case hook.Event == "SessionStart" && !slices.Contains(read.Alternatives(hook.Matcher), "startup"):
		return nil
	case hook.Event == "SessionStart":
		return []string{""}
	case !read.IsToolEvent(hook.Event):
		return []string{hook.Matcher}
	}
	var names, absent []string
	for _, tool := range hook.Tools {
		native := style.Dialect.Tools.Native(o.ownServer(tool))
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
		o.Weaken(&hook.Component, rule.HookDiffers, hook.Group.Get("matcher").At(), "some tools of the matcher have no counterpart").So("the hook does not fire for " + strings.Join(absent, ", "))
	}
	matcher := strings.Join(names, "|")
	// Searched for, a single word such as "replace" would also match the tools of MCP servers.
	if style.Dialect.Matching == read.Search && slices.ContainsFunc(names, func(name string) bool { return read.Made(name, "") }) {
		matcher = "^(" + matcher + ")$"
	}
	return []string{matcher}
}

func (o *Output) handler(style *HookStyle, hook *plugin.Hook) *syntax.Value {
	if hook.Target == o.Target {
		handler := hook.Handler.Clone()
		if hook.Command != nil && !handler.Has("args") && handler.Has("command") {
			handler.SetString("command", o.respellCommand(style, hook, hook.Command.Text))
		}
		if o.Record(&hook.Component, Kept); !handler.Equal(hook.Handler) {
			o.Record(&hook.Component, Translated)
		}
		return handler
	}
	o.Record(&hook.Component, Translated)
	handler := syntax.NewObject().SetString("type", hook.Type).Set("prompt", hook.Handler.Get("prompt"))
	if hook.Command != nil {
		handler.SetString("command", o.command(style, hook))
	}
	if hook.Seconds > 0 {
		handler.Set("timeout", syntax.NewNumber(float64(int(hook.Seconds*style.Dialect.PerSecond+0.999))))
	}
	o.reportDifferences(style, hook)
	return syntax.Merge(handler, hook.Handler.Pick(style.Keys...))
}

func (o *Output) reportDifferences(style *HookStyle, hook *plugin.Hook) {
	differs := func(at diag.Span, what, effect string) {
		o.Weaken(&hook.Component, rule.HookDiffers, at, "%s", what).So(effect)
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
func Selects(hook *plugin.Hook, tools ...string) bool {
	return read.IsToolEvent(hook.Event) &&
		(hook.Tools == nil || slices.ContainsFunc(hook.Tools, func(tool string) bool { return slices.Contains(tools, read.Canonical(tool)) }))
}

// JoinSources is StartMatchers for a client that takes Claude Code's matcher.
func JoinSources(sources []string) []string { return []string{strings.Join(sources, "|")} }
