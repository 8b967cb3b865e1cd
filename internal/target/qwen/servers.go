package qwen

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

// variables are those that are replaced anywhere in the manifest.
var variables = []string{"extensionPath", rootName, "workspacePath"}

var servers = readserver.Dialect{
	URLKeys:   []string{"httpUrl"},
	OnlyKey:   "includeTools",
	ExceptKey: "excludeTools",
	InProject: true,
	Root:      extension.RootVariable,
	Relative:  extension.StartsInExtension,
	Check:     checkServer,
	Expands: func(_ string, v plugin.Variable) bool {
		isOwn := v.Meaning == plugin.Separator || v.Braced && slices.Contains(variables, v.Name)
		return !v.HasDefault && (isOwn || v.Meaning == plugin.Environment)
	},
}

func (r *reader) readServers() {
	if r.fromClaude {
		r.readConvertedServers()
		return
	}
	extension.ReadServers(r.Pass, r.plug, &servers, manifestPath)
}

// checkServer knows that the key of an address says how a server is reached, and its type does not.
func checkServer(p *read.Pass, plug *plugin.Plugin, s *plugin.Server) {
	extension.CheckTrust(p, plug, s)
	switch label := s.Config.Get("type"); {
	case s.Transport == plugin.Stdio:
	case s.Config.Has("httpUrl"):
		s.Transport = plugin.HTTP
	case strings.Contains(label.Str(), "http"):
		f := p.Report(rule.ServerType, label.Span, "a server with url is reached by SSE, whatever its type").Help("rename url to httpUrl")
		read.DropWithEffect(&s.Component, f, "a streamable HTTP server cannot be reached")
	default:
		s.Transport = plugin.SSE
	}
}

func writeServer(o *write.Output, l *writeserver.Launch) *syntax.Value {
	if l.Target == o.Target && l.Status == plugin.Loaded {
		return l.Config
	}
	extension.PrepareServer(o, l, variables)
	leaveToEnvironment(l)
	l.Respell(func(_ string, v plugin.Variable, at diag.Span) (string, bool) {
		if !v.HasDefault {
			return "", false
		}
		return withoutDefault(o, l, v, at), true
	})
	if l.Transport == plugin.HTTP {
		l.Fields = syntax.Merge(syntax.NewObject().Set("httpUrl", l.Fields.Get("url")), l.Fields.Clone().Delete("url"))
	}
	return writeserver.Config(o, l, &servers, "").Clone().Delete("trust")
}

// leaveToEnvironment takes out each variable that only passes on the user's own. A server
// inherits those anyway, and would get the text "${NAME}" for one that is not set.
func leaveToEnvironment(l *writeserver.Launch) {
	env := l.Fields.Get("env").Clone()
	env.Members = slices.DeleteFunc(env.Members, func(m syntax.Member) bool {
		return m.Value.Text == "${"+m.Key+"}" || m.Value.Text == "${"+m.Key+":-}"
	})
	l.Fields.Delete("env").Set("env", env.OrNil())
}

// withoutDefault returns what stands for ${NAME:-default}, which Qwen Code would leave as written.
func withoutDefault(o *write.Output, l *writeserver.Launch, v plugin.Variable, at diag.Span) string {
	if v.Meaning != plugin.Environment {
		return "${" + v.Name + "}" // it always has a value
	}
	f := o.Degrade(&l.Component, rule.VariableLost, at, "a variable cannot have a default")
	if v.Default == "" {
		f.So("the user must set " + v.Name)
		return "${" + v.Name + "}"
	}
	f.So("the server gets the default, whatever " + v.Name + " is")
	return v.Default
}
