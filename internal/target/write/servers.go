package write

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

const rootVariable = "${PLUGIN_ROOT}"

// AddedLater is the effect of a server's program that is missing. It may yet be compiled, so the build goes on.
const AddedLater = "the file must be added to the output before it is installed"

// A Launch is an MCP server on its way into a target's dialect.
type Launch struct {
	*plugin.Server
	// Fields holds command, args, env, cwd, url and headers, for the target to
	// change. Every path to a bundled file starts with a root variable.
	Fields *syntax.Value
}

// Servers translates the MCP servers into an object, which is nil if there are
// none. translate returns nil for a server that it has dropped. If own is true,
// the author's own servers for this target stand, with the manifest's key.
func (o *Output) Servers(translate func(*Launch) *syntax.Value) (servers *syntax.Value, own bool) {
	source := serversOfKind(o.Source.Plugin, plugin.MCP)
	if theirs := serversOfKind(o.Own, plugin.MCP); o.ownReplaces("mcpServers", components(source), components(theirs)) {
		o.keepOwn(components(theirs))
		return nil, true
	}
	servers = syntax.NewObject()
	for _, server := range source {
		if server.Lost {
			o.Record(&server.Component, Dropped) // reading the source has said why
			continue
		}
		config := translate(o.launch(server))
		servers.Set(server.Name, config)
		o.recordConfig(server, config)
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
func (o *Output) LanguageServers() []*plugin.Server {
	return slices.DeleteFunc(serversOfKind(o.Source.Plugin, plugin.LSP), func(s *plugin.Server) bool { return s.Lost })
}

// DropLanguageServers reports each one, for a target that has none.
func (o *Output) DropLanguageServers() {
	for _, server := range o.LanguageServers() {
		o.Unsupported(&server.Component)
	}
}

// PutServers writes a file of MCP servers, or makes sure that there is none.
// The head's keys come before mcpServers.
func (o *Output) PutServers(rel string, head, servers *syntax.Value) {
	if o.Remove(rel); servers != nil {
		o.PutJSON(rel, head.Clone().Set("mcpServers", servers), o.Source.Servers[0].At)
	}
}

func (o *Output) launch(s *plugin.Server) *Launch {
	l := &Launch{Server: s, Fields: syntax.NewObject()}
	if s.Transport != plugin.Stdio {
		l.Fields.Set("url", s.URL).Set("headers", s.Headers)
	} else {
		l.Fields.Set("command", o.rooted(s, s.Command, 0))
		if s.Config.Has("args") {
			args := syntax.NewArray()
			for i, arg := range s.Args {
				args.Append(o.rooted(s, arg, i+1))
			}
			l.Fields.Set("args", args)
		}
		l.Fields.Set("env", s.Env).Set("cwd", rootedCwd(s.Cwd))
		if rel, ok := plugin.CutRoot(l.Fields.Get("command").Text); ok && !strings.Contains(rel, "$") && o.Source.Dir.FindIgnored(rel) == nil {
			o.Report(rule.ServerFileMissing, s.Command.Span, "%s does not exist", path.Clean(rel)).As(diag.Warning).So(AddedLater)
		}
	}
	l.Respell(func(_ string, v plugin.Variable, at diag.Span) (string, bool) {
		if v.Meaning == plugin.UserOption && s.Target != o.Target {
			return o.optionAsEnvironment(&s.Component, v, at), true
		}
		return "/", v.Meaning == plugin.Separator && s.Target != o.Target
	})
	return l
}

func rootedCwd(cwd *syntax.Value) *syntax.Value {
	if cwd == nil || strings.HasPrefix(cwd.Text, "$") || path.IsAbs(cwd.Text) {
		return cwd
	}
	return withText(cwd, path.Join(rootVariable, cwd.Text))
}

// rooted starts the nth word of a server's call with the root variable, if it is a path to a bundled file.
func (o *Output) rooted(s *plugin.Server, word *syntax.Value, n int) *syntax.Value {
	inPlugin := !s.InProject && strings.HasPrefix(word.Text, "./")
	if n == 0 && strings.HasPrefix(word.Text, "./") || s.Cwd == nil && (inPlugin || o.isBundledPath(word.Text, n)) {
		return withText(word, rootVariable+"/"+path.Clean(word.Text))
	}
	return word
}

func withText(v *syntax.Value, text string) *syntax.Value {
	return &syntax.Value{Kind: syntax.String, Text: text, Span: v.Span}
}

// Respell replaces each variable for which replace returns true.
func (l *Launch) Respell(replace func(field string, v plugin.Variable, at diag.Span) (string, bool)) {
	for i, m := range l.Fields.Members {
		l.Fields.Members[i].Value = MapStrings(m.Value, func(value *syntax.Value) string {
			return plugin.Expand(value.Text, func(v plugin.Variable) (string, bool) {
				return replace(m.Key, v, value.Span.Find(value.Text[v.Start:v.End]))
			})
		})
	}
}

// UseVariables gives the plugin variables the target's spellings. missing
// decides about one that the target lacks, and returns what is to stand for it.
func (l *Launch) UseVariables(names []string, missing func(v plugin.Variable, at diag.Span) string) {
	l.Respell(func(_ string, v plugin.Variable, at diag.Span) (string, bool) {
		switch own := read.Spelling(names, v.Meaning); {
		case v.Meaning == plugin.Environment, v.Meaning == plugin.UserOption, v.Meaning == plugin.Separator, v.Braced && slices.Contains(names, v.Name):
			return "", false
		case own != "":
			return own, true
		}
		return missing(v, at), true
	})
}

// MapStrings returns a copy of a value with each string changed.
func MapStrings(v *syntax.Value, change func(*syntax.Value) string) *syntax.Value {
	if v.Kind == syntax.String {
		return withText(v, change(v))
	}
	mapped := *v
	mapped.Members, mapped.Items = slices.Clone(v.Members), slices.Clone(v.Items)
	for i, m := range mapped.Members {
		mapped.Members[i].Value = MapStrings(m.Value, change)
	}
	for i, item := range mapped.Items {
		mapped.Items[i] = MapStrings(item, change)
	}
	return &mapped
}

// Uses reports whether any of a server's strings has a variable with that meaning.
func Uses(s *plugin.Server, meaning plugin.Meaning) bool {
	return slices.ContainsFunc(read.ServerValues(s), func(v read.ServerValue) bool { return plugin.Uses(v.Text, meaning) })
}

// ExportRoot passes the plugin's folder to a bundled server whose code asks
// for it by Claude Code's name, for a target that does not set that.
func (o *Output) ExportRoot(l *Launch) {
	const name = "CLAUDE_PLUGIN_ROOT"
	if env := l.Fields.Get("env"); l.Transport == plugin.Stdio && l.Target != o.Target && !env.Has(name) && Uses(l.Server, plugin.Root) && slices.Contains(o.Source.scriptVariables(), name) {
		l.Fields.Set("env", env.Clone().SetString(name, rootVariable))
	}
}

// Label returns the type that a target gives the server, from its names for HTTP and stdio.
func (l *Launch) Label(http, stdio string) string {
	return [...]string{plugin.Stdio: stdio, plugin.HTTP: http, plugin.SSE: "sse"}[l.Transport]
}

// Config finishes a server for a target that passes over keys which it does not know.
func (o *Output) Config(l *Launch, label string) *syntax.Value {
	for _, m := range l.Extra.Fields() {
		switch key := strings.ToLower(m.Key); {
		case l.Target == o.Target:
		case strings.HasSuffix(key, "tools") && !slices.Equal(m.Value.Strings(), []string{"*"}):
			o.Weaken(&l.Component, rule.RestrictionLost, m.KeySpan, "%s has no counterpart", m.Key).So("the server offers all its tools")
		case strings.Contains(key, "auth"), key == "headershelper":
			o.Weaken(&l.Component, rule.ServerDiffers, m.KeySpan, "the sign-in settings in %s are the source client's own", m.Key).So("they are copied, and may have no effect")
		}
	}
	return syntax.Merge(syntax.Merge(syntax.NewObject().SetString("type", label), l.Fields), l.Extra)
}

// Refuse fails the build of a server that needs what the target cannot do.
func (o *Output) Refuse(l *Launch, at diag.Span, format string, args ...any) *diag.Finding {
	return o.Drop(&l.Component, rule.ServerUnsupported, at, format, args...).So("the server would not work as written")
}

// ProjectAsDot stands "." in for the project's variable, where a server starts in the project anyway.
func (o *Output) ProjectAsDot(l *Launch, at diag.Span) string {
	if l.Fields.Has("cwd") && !plugin.Uses(l.Cwd.Str(), plugin.Project) {
		o.Weaken(&l.Component, rule.VariableLost, at, "there is no variable for the user's project").So(`the server gets ".", which is its own working folder`)
	}
	return "."
}

// LanguageConfig returns a language server with its file endings under endingsKey, and the target's variables.
func (o *Output) LanguageConfig(s *plugin.Server, endingsKey string, variables []string) *syntax.Value {
	l := o.launch(s)
	l.UseVariables(variables, func(v plugin.Variable, at diag.Span) string {
		o.Weaken(&s.Component, rule.VariableLost, at, "${%s} has no counterpart for a language server", v.Name).So("the server gets it as written")
		return "${" + v.Name + "}"
	})
	config := l.Fields.Set(endingsKey, cmp.Or(s.Config.Get("extensionToLanguage"), s.Config.Get("fileExtensions"))).
		Set("initializationOptions", s.Config.Get("initializationOptions"))
	if s.Target == o.Target {
		config = syntax.Merge(s.Config, config)
	}
	o.recordConfig(s, config)
	return config
}

func (o *Output) recordConfig(s *plugin.Server, config *syntax.Value) {
	if o.Record(&s.Component, Kept); !config.Equal(s.Config) {
		o.Record(&s.Component, Translated)
	}
}
