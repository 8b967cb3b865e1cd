package inplace

// This file compares hooks and servers, as compare.go does prompts.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// without returns the hooks that run, and of which others has no equal.
func without(hooks, others []*plugin.Hook) []*plugin.Hook {
	return slices.DeleteFunc(slices.Clone(hooks), func(hook *plugin.Hook) bool {
		return hook.Status == plugin.Dropped || slices.ContainsFunc(others, func(other *plugin.Hook) bool {
			sameHandler := other.Command.Str() == hook.Command.Str() && other.Seconds == hook.Seconds
			return other.Status != plugin.Dropped && other.Name == hook.Name && other.Matcher == hook.Matcher && sameHandler
		})
	})
}

func (f *fitting) compareHooks(got *plugin.Plugin) []loss {
	var losses []loss
	checksForUpdates := func(hook *plugin.Hook) bool {
		return f.StartScript != "" && strings.Contains(hook.Command.Str(), f.StartScript)
	}
	missing, surplus := without(f.Loaded.Hooks, got.Hooks), without(got.Hooks, f.Loaded.Hooks)
	getsNone := len(missing) == len(without(f.Loaded.Hooks, nil))
	if slices.ContainsFunc(missing, checksForUpdates) {
		losses = append(losses, loss{
			fate: write.Degraded, rule: rule.FeatureLost, at: f.Files[f.StartScript].Origin,
			cause: "in place, there is no room for the update check", effect: "its users are not told of a release",
		})
		missing = slices.DeleteFunc(missing, checksForUpdates)
	}
	for _, hook := range f.writtenHooks() {
		isSameEvent := func(other *plugin.Hook) bool { return other.Event == hook.Event }
		if len(missing) == 0 || !getsNone && !slices.ContainsFunc(missing, isSameEvent) {
			continue
		}
		l := lossOf(&hook.Component, write.Dropped, rule.ComponentDropped, "the hook is left out")
		isOriginal := func(other *plugin.Hook) bool { return other.Handler == hook.Handler }
		if slices.ContainsFunc(surplus, isOriginal) {
			l.fate, l.rule = write.Degraded, rule.HookDiffers
			l.effect = "it runs as it stands, with this client's variables and payload"
			surplus = slices.DeleteFunc(surplus, isOriginal)
		}
		if hook.Event.Guards() {
			l.rule = rule.RestrictionLost
			l.effect += ", so it does not guard as it should"
		}
		// A free path is of no use for an event that the source's client knows by the same name.
		if !slices.ContainsFunc(missing, func(other *plugin.Hook) bool { return other.Name == hook.Name }) {
			l.wantedPath = f.contested(f.pathOf(missing[0].At))
		}
		losses = append(losses, l)
	}
	for _, hook := range surplus {
		losses = append(losses, loss{
			fate: write.Degraded, rule: rule.HookDiffers, at: hook.At,
			cause: "in place, the " + hook.Name + " hook cannot be hidden", effect: "it runs, though it is not built for this client",
		})
	}
	return losses
}

// writtenHooks returns the hooks of the source that the ordinary output has.
func (f *fitting) writtenHooks() []*plugin.Hook {
	hooks := slices.Clone(f.Source.Hooks)
	if f.Own != nil && f.Own != f.Source.Plugin {
		hooks = append(hooks, f.Own.Hooks...)
	}
	return slices.DeleteFunc(hooks, func(hook *plugin.Hook) bool {
		return !slices.ContainsFunc(f.Outcomes, func(o *write.Outcome) bool {
			return o.Component == &hook.Component && o.Fate != write.Dropped
		})
	})
}

// pathOf returns which file of the ordinary output a span is in, or "".
func (f *fitting) pathOf(at diag.Span) string {
	for rel, blob := range f.Files {
		if blob.Display == at.Path() {
			return rel
		}
	}
	return ""
}

func serverLike(servers []*plugin.Server, c *plugin.Component) *plugin.Server {
	for _, server := range servers {
		if server.Kind == c.Kind && server.Name == c.Name {
			return server
		}
	}
	return nil
}

func (f *fitting) compareServers(got *plugin.Plugin) []loss {
	var losses []loss
	for _, outcome := range f.Outcomes {
		c := outcome.Component
		wanted, seen := serverLike(f.Loaded.Servers, c), serverLike(got.Servers, c)
		var l loss
		switch {
		case wanted == nil || wanted.Status == plugin.Dropped:
			continue
		case seen == nil:
			l = lossOf(c, write.Dropped, rule.ComponentDropped, leftOut(c.Kind, nil))
		case seen.Status == plugin.Dropped:
			l = lossOf(c, write.Dropped, rule.ComponentDropped, leftOut(c.Kind, &seen.Component))
		case unlikeServer(wanted, seen) != "":
			l = lossOf(c, write.Degraded, rule.ServerDiffers, "it loads as it stands, so "+unlikeServer(wanted, seen))
		default:
			continue
		}
		l.wantedPath = f.contested(f.pathOf(wanted.At))
		losses = append(losses, l)
	}
	for _, seen := range got.Servers {
		if seen.Status != plugin.Dropped && serverLike(f.Loaded.Servers, &seen.Component) == nil {
			losses = append(losses, loss{
				fate: write.Degraded, rule: rule.ServerDiffers, at: seen.At,
				cause:  fmt.Sprintf("in place, the %s %s cannot be hidden", seen.Kind.Noun(), read.Quoted(seen.Name)),
				effect: "it starts, though it is not built for this client",
			})
		}
	}
	return losses
}

// unlikeServer is unlike for a server.
func unlikeServer(wanted, seen *plugin.Server) string {
	switch {
	case seen.Status > wanted.Status:
		return seen.Reason
	case !slices.Equal(wanted.Tools.Allow, seen.Tools.Allow) || !slices.Equal(wanted.Tools.Deny, seen.Tools.Deny):
		return "the limit on its tools is not translated"
	case meaningOf(wanted.Command, wanted.URL) != meaningOf(seen.Command, seen.URL),
		meaningOf(wanted.Args...) != meaningOf(seen.Args...):
		return "its command or address is not translated"
	case meaningOf(wanted.Env, wanted.Headers) != meaningOf(seen.Env, seen.Headers):
		return "its environment or headers are not translated"
	case wanted.Transport != plugin.Stdio:
		return ""
	case wanted.InProject && !seen.InProject:
		return "it starts in the plugin's folder, and not in the user's project"
	case wanted.InProject != seen.InProject || meaningOf(wanted.Cwd) != meaningOf(seen.Cwd):
		return "it starts in another folder"
	}
	return ""
}

// meaningOf returns some values as one text, in which the plugin's folder has one spelling.
// The reader has said already if the client does not expand the spelling that it found.
func meaningOf(values ...*syntax.Value) string {
	var text strings.Builder
	for _, value := range values {
		text.WriteString(cmp.Or(value, syntax.NewObject()).JSON())
	}
	return plugin.Expand(text.String(), func(v plugin.Variable) (string, bool) {
		return plugin.RootVariable, v.Meaning == plugin.Root
	})
}
