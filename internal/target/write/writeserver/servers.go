// Package writeserver translates MCP and language servers into a target's style.
package writeserver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/write"
)

// AddedLater is the effect of a server's program that is missing. It may yet be compiled, so the build goes on.
const AddedLater = "the file must be added to the output before it is installed"

// Translate translates the MCP servers into an object, which is nil if there are
// none. translate returns nil for a server that it has dropped. If own is true,
// the author's own servers for this target stand, with the manifest's key.
func Translate(o *write.Output, translate func(*Launch) *syntax.Value) (servers *syntax.Value, own bool) {
	source := serversOfKind(o.Source.Plugin, plugin.MCP)
	if theirs := serversOfKind(o.Own, plugin.MCP); o.OwnReplaces("mcpServers", write.Components(source), write.Components(theirs)) {
		o.KeepOwn(write.Components(theirs))
		return nil, true
	}
	servers = syntax.NewObject()
	for _, server := range source {
		if server.Untranslatable {
			o.Record(&server.Component, write.Dropped) // reading the source has said why
			continue
		}
		config := translate(newLaunch(o, server))
		servers.Set(server.Name, config)
		recordConfig(o, server, config)
	}
	return servers.OrNil(), false
}

func serversOfKind(plug *plugin.Plugin, kind plugin.Kind) []*plugin.Server {
	if plug == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(plug.Servers), func(s *plugin.Server) bool { return s.Kind != kind })
}

// LanguageServers returns the source's language servers that can be carried over.
func LanguageServers(o *write.Output) []*plugin.Server {
	return slices.DeleteFunc(serversOfKind(o.Source.Plugin, plugin.LSP), func(s *plugin.Server) bool { return s.Untranslatable })
}

// DropLanguageServers reports each one, for a target that has none.
func DropLanguageServers(o *write.Output) {
	for _, server := range LanguageServers(o) {
		o.Unsupported(&server.Component)
	}
}

// PutFile writes a file of MCP servers, or makes sure that there is none.
// The head's keys come before mcpServers.
func PutFile(o *write.Output, rel string, head, servers *syntax.Value) {
	if o.Remove(rel); servers != nil {
		o.PutJSON(rel, head.Clone().Set("mcpServers", servers), o.Source.Servers[0].At)
	}
}

// Config finishes a server for a target that passes over keys which it does not know.
func Config(o *write.Output, l *Launch, label string) *syntax.Value {
	for _, m := range l.Extra.Fields() {
		switch key := strings.ToLower(m.Key); {
		case l.Target == o.Target:
		case strings.HasSuffix(key, "tools") && !slices.Equal(m.Value.Strings(), []string{"*"}):
			o.Degrade(&l.Component, rule.RestrictionLost, m.KeySpan, "%s has no counterpart", m.Key).So("the server offers all its tools")
		case strings.Contains(key, "auth"), key == "headershelper":
			o.Degrade(&l.Component, rule.ServerDiffers, m.KeySpan, "the sign-in settings in %s are the source client's own", m.Key).So("they are copied, and may have no effect")
		}
	}
	return syntax.Merge(syntax.Merge(syntax.NewObject().SetString("type", label), l.Fields), l.Extra)
}

// FailBuild fails the build of a server that needs what the target cannot do.
func FailBuild(o *write.Output, l *Launch, at diag.Span, format string, args ...any) *diag.Finding {
	return o.LeaveOut(&l.Component, rule.ServerUnsupported, at, format, args...).So("the server would not work as written")
}

// LanguageConfig returns a language server with its file endings under endingsKey, and the target's variables.
func LanguageConfig(o *write.Output, s *plugin.Server, endingsKey string, variables []string) *syntax.Value {
	l := newLaunch(o, s)
	l.UseVariables(variables, func(v plugin.Variable, at diag.Span) string {
		o.Degrade(&s.Component, rule.VariableLost, at, "${%s} has no counterpart for a language server", v.Name).So("the server gets it as written")
		return "${" + v.Name + "}"
	})
	config := l.Fields.Set(endingsKey, cmp.Or(s.Config.Get("extensionToLanguage"), s.Config.Get("fileExtensions"))).
		Set("initializationOptions", s.Config.Get("initializationOptions"))
	if s.Target == o.Target {
		config = syntax.Merge(s.Config, config)
	}
	recordConfig(o, s, config)
	return config
}

func recordConfig(o *write.Output, s *plugin.Server, config *syntax.Value) {
	if o.Record(&s.Component, write.Kept); !config.Equal(s.Config) {
		o.Record(&s.Component, write.Translated)
	}
}
