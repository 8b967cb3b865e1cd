package codex

import (
	"path"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/tree"
)

var packageServers = readserver.Dialect{
	Types: []string{"stdio", "streamable-http"}, TypeRequired: true, CommandFromRoot: true,
	Root: "${PLUGIN_ROOT}", Expands: portable.Expands, Check: portable.CheckServer,
}

var legacyServers = readserver.Dialect{
	HeaderKey: "http_headers",
	OnlyKey:   "enabled_tools",
	ExceptKey: "disabled_tools",
	InProject: true,
	Expands:   func(string, plugin.Variable) bool { return false },
	Relative:  func(s *plugin.Server) bool { return s.Cwd != nil && !path.IsAbs(s.Cwd.Text) },
	Check:     checkLegacyServer,
}

func readPackageServers(p *read.Pass, plug *plugin.Plugin) {
	portable.ReadServers(p, plug, &packageServers)
	for _, server := range plug.Servers {
		dropIfLinked(p, plug, &server.Component, plug.Dir.Child(portable.ServersPath))
	}
}

func readLegacyServers(p *read.Pass, plug *plugin.Plugin, declared *syntax.Value) {
	switch {
	case declared.Is(syntax.Object):
		readserver.Object(p, plug, &legacyServers, readserver.Unwrap(declared))
	case declared != nil:
		for _, file := range locate.ConfigPaths(p, plug, plugin.MCP, declared) {
			readLegacyServerFile(p, plug, file)
		}
	case locate.Default(p, plug.Dir, legacyServersPath) != nil:
		readLegacyServerFile(p, plug, plug.Dir.Child(legacyServersPath))
	default:
		locate.NotRead(p, plug, portable.ServersPath, legacyServersPath)
	}
	for _, server := range plug.Servers {
		if !server.Untranslatable {
			neutralise(server)
		}
	}
}

func readLegacyServerFile(p *read.Pass, plug *plugin.Plugin, file *tree.Node) {
	first := len(plug.Servers)
	readserver.File(p, plug, &legacyServers, file, check.RejectsBOM)
	for _, server := range plug.Servers[first:] {
		dropIfLinked(p, plug, &server.Component, file)
	}
}

func checkLegacyServer(p *read.Pass, _ *plugin.Plugin, s *plugin.Server) {
	if s.Config.Has("headers") && s.Headers == nil && !s.Config.Has("bearer_token_env_var") && !s.Config.Has("env_http_headers") {
		f := p.Report(rule.FieldIgnored, s.Config.KeyAt("headers"), "headers has no effect").
			Help("use http_headers, env_http_headers or bearer_token_env_var")
		read.Degrade(&s.Component, f, "the headers are not sent")
	}
	if s.Transport == plugin.SSE {
		f := p.Report(rule.ServerType, s.Config.Get("type").Span, `the server type "sse" is not accepted`).As(diag.Warning)
		read.Degrade(&s.Component, f, "it is spoken to as streamable HTTP")
	}
}

// neutralise turns Codex's own ways of reading the environment into the ${VAR} that other clients use.
func neutralise(s *plugin.Server) {
	variable := func(name string) *syntax.Value {
		return &syntax.Value{Kind: syntax.String, Text: "${" + name + "}", Span: s.At}
	}
	headers, env := syntax.Merge(s.Config.Get("headers"), s.Headers).Clone(), s.Env.Clone()
	for _, m := range s.Config.Get("env_http_headers").Fields() {
		headers.Add(m.Key, variable(m.Value.Text))
	}
	if token := s.Config.Get("bearer_token_env_var"); token != nil {
		headers.Set("Authorization", &syntax.Value{Kind: syntax.String, Text: "Bearer ${" + token.Text + "}", Span: token.Span})
	}
	for _, name := range s.Config.Get("env_vars").Strings() {
		env.Add(name, variable(name))
	}
	s.Headers, s.Env = headers.Clone().OrNil(), env.Clone().OrNil() // of a repeated key, a clone keeps the last
	s.Extra.Delete("headers", "env_http_headers", "bearer_token_env_var", "env_vars")
}
