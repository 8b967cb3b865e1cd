package readhook

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
)

func (r *hookReader) readHandler(hook *plugin.Hook, handler *syntax.Value) {
	hook.Handler, hook.At = handler, read.Opening(handler)
	if !r.readShape(hook) {
		return
	}
	r.checkKeys(hook)
	r.readTimeout(hook)
	r.readMatcher(hook)
	hook.Selects = selector(r.Protocol().MatchingAt(hook.Name), hook.Matcher)
	if r.Check != nil {
		r.Check(r.Pass, r.plug, hook)
	}
	if hook.Command != nil && hook.Status != plugin.Dropped {
		CheckCommand(r.Pass, r.plug, r.Dialect, hook)
	}
}

// readShape reads a handler's type and command, and reports whether the client takes it for well formed.
func (r *hookReader) readShape(hook *plugin.Hook) bool {
	handler := hook.Handler
	if handler.Kind != syntax.Object {
		r.malformed(hook, r.Report(rule.HookShape, hook.At, "the handler is %s, not an object", handler.Kind))
		return false
	}
	if r.isLostToMatcher(hook) {
		return false
	}
	if r.malformed(hook, check.Type(r.Pass, handler, "type", syntax.String), check.Type(r.Pass, handler, "timeout", syntax.Number)) {
		return false
	}
	if !r.readType(hook) {
		return false
	}
	if r.Shape != nil && r.malformed(hook, r.Shape(r.Pass, handler)...) {
		return false
	}
	if hook.Type == "command" {
		return r.readCommand(hook)
	}
	key := requiredKey(hook.Type)
	return key == "" || !r.malformed(hook, check.Required(r.Pass, handler, key, syntax.String))
}

// isLostToMatcher reports whether the client drops a hook because its matcher is no string.
func (r *hookReader) isLostToMatcher(hook *plugin.Hook) bool {
	matcher := hook.Group.Get("matcher")
	if matcher.Is(syntax.Missing, syntax.String) || matcher.Is(syntax.Null) && r.NullIsAbsent {
		return false
	}
	return r.fault(hook, BadMatcher, func() *diag.Finding { return check.Type(r.Pass, hook.Group, "matcher", syntax.String) })
}

// readType reads a handler's type, and reports whether the client runs such a handler.
func (r *hookReader) readType(hook *plugin.Hook) bool {
	hook.Type = hook.Handler.Get("type").Str()
	if hook.Type == "" {
		hook.Type = "command"
		isLost := r.fault(hook, Untyped, func() *diag.Finding {
			return r.Report(rule.HookShape, hook.At, "the handler has no type").Help(`add "type": "command"`)
		})
		if isLost {
			return false
		}
	}
	if !slices.Contains(r.Types, hook.Type) {
		r.unknownType(hook)
		return false
	}
	return true
}

// unknownType drops a handler that the client does not run.
func (r *hookReader) unknownType(hook *plugin.Hook) {
	f := r.Report(rule.HookType, hook.Handler.Get("type").Span, "handlers of type %s are not run", read.Quoted(hook.Type))
	read.DropUntranslatable(&hook.Component, f)
	if reach := r.reach(hook, Malformed); reach != ReachEntry && !slices.Contains(r.Skips, hook.Type) {
		r.spread(f.As(diag.Error), reach)
	}
}

// requiredKey returns the key without which a handler of a type other than command has nothing to do.
func requiredKey(handlerType string) string {
	switch handlerType {
	case "prompt", "agent":
		return "prompt"
	case "http":
		return "url"
	case "mcp_tool":
		return "tool"
	}
	return ""
}

// checkKeys reports a matcher that is misspelt or misplaced, with which a hook runs for everything.
func (r *hookReader) checkKeys(hook *plugin.Hook) {
	check.Misspelt(r.Pass, hook.Group, "matcher")
	if hook.Handler != hook.Group && !hook.Group.Has("matcher") && !MatchesAll(hook.Handler.Get("matcher").Str()) {
		f := r.Report(rule.FieldIgnored, hook.Handler.KeyAt("matcher"), "matcher has no effect inside a handler").
			Help(`move it beside the group's "hooks"`)
		read.Degrade(&hook.Component, f, "the hook runs every time")
	}
}

func (r *hookReader) readCommand(hook *plugin.Hook) bool {
	key := r.CommandKeys[max(slices.IndexFunc(r.CommandKeys, hook.Handler.Has), 0)]
	if !hook.Handler.Has(key) {
		return !r.malformed(hook, check.Required(r.Pass, hook.Handler, key, syntax.String))
	}
	if r.malformed(hook, check.Type(r.Pass, hook.Handler, key, syntax.String)) {
		return false
	}
	hook.Command = hook.Handler.Get(key)
	hook.At = hook.Command.Span
	// An event that the protocol leaves out is run as the others are.
	hook.InPlugin = cmp.Or(r.Protocol().Named(hook.Name), &r.Protocol().Events[0]).InPlugin
	return true
}

func (r *hookReader) readTimeout(hook *plugin.Hook) {
	value := hook.Handler.Get("timeout")
	timeout, _ := value.Float()
	hook.Seconds = timeout / r.PerSecond
	switch {
	case r.MillisecondsFrom > 0 && timeout >= r.MillisecondsFrom:
		hook.Seconds = timeout / 1000
	case r.PerSecond > 1 && timeout > 0 && hook.Seconds < 0.7:
		f := r.Report(rule.HookTimeout, value.Span, "the timeout is in milliseconds, so %s is very short", value.Text).
			Help("write %.0f for %s seconds", timeout*1000, value.Text)
		read.Degrade(&hook.Component, f, "the hook is killed before it can finish")
	case r.PerSecond == 1 && timeout >= 3000:
		r.Report(rule.HookTimeout, value.Span, "the timeout is in seconds, so %s is %.0f minutes", value.Text, timeout/60).
			So("a hook that hangs holds up the session that long").
			Help("write %s if you meant milliseconds", syntax.NewNumber(timeout/1000).Text)
	}
}

// IgnoresArgs reports a handler's args, for a client that runs the command without them.
func IgnoresArgs(p *read.Pass, hook *plugin.Hook) {
	if hook.Handler.Has("args") {
		f := p.Report(rule.FieldIgnored, hook.Handler.KeyAt("args"), "args has no effect").Help("put the arguments into command")
		read.Degrade(&hook.Component, f, "the command runs without its arguments")
	}
}
