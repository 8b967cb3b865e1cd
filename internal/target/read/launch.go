package read

import (
	"net"
	"net/url"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

const serverFails = "the server cannot start"

// A ServerValue is one string of a server, with the field that holds it.
type ServerValue struct {
	Field string
	*syntax.Value
}

// ServerValues returns the strings of a well-formed server.
func ServerValues(s *plugin.Server) []ServerValue {
	var values []ServerValue
	add := func(field string, from ...*syntax.Value) {
		for _, holder := range from {
			holder.Walk(func(v *syntax.Value) {
				if v.Kind == syntax.String {
					values = append(values, ServerValue{field, v})
				}
			})
		}
	}
	add("command", s.Command)
	add("args", s.Args...)
	add("env", s.Env)
	add("cwd", s.Cwd)
	add("url", s.URL)
	add("headers", s.Headers)
	return values
}

// CheckLaunch reports what stops a server that the client accepts from starting.
func (p *Pass) CheckLaunch(plug *plugin.Plugin, d *ServerDialect, s *plugin.Server) {
	for _, value := range ServerValues(s) {
		p.checkExpansion(d, s, value)
	}
	if s.Transport != plugin.Stdio {
		p.checkURL(s)
		return
	}
	command := s.Command.Text
	rel, rooted := plugin.CutRoot(command)
	if words := strings.Fields(command); len(words) > 1 && !ShipsFile(plug, rel) && !ShipsFile(plug, command) && !strings.HasPrefix(command, "/") && !strings.Contains(command, `:\`) {
		f := p.Report(rule.ServerCommand, s.Command.Span, "command holds arguments too, but is run as one file name").Help("keep %s in command, and move the rest to args", Quoted(words[0]))
		Break(&s.Component, f, serverFails)
		return
	}
	call := []argument{{command, s.Command.Span}}
	for _, arg := range s.Args {
		call = append(call, argument{arg.Text, arg.Span})
	}
	script, byShell := scriptIndex(call)
	for i, arg := range call {
		rel, rooted = plugin.CutRoot(arg.text)
		runs := i == script || i == 0
		if runs && !rooted && (strings.HasPrefix(arg.text, "./") || (i > 0 || strings.Contains(arg.text, "/")) && ShipsFile(plug, arg.text)) {
			rel, rooted = p.relativeTo(plug, d, s, arg, i == 0)
		}
		if !rooted || strings.Contains(rel, "$") || !runs && !tree.Escapes(rel) {
			continue
		}
		file, f := p.resolve(plug.Dir, rel, arg.at, rule.ServerFileMissing)
		if f == nil && file.IsFile() {
			f = p.CheckScript(file, i == 0, byShell)
		}
		if f != nil {
			Break(&s.Component, f, serverFails)
		}
	}
}

// relativeTo returns where in the plugin a relative path leads, or reports that it leads elsewhere.
func (p *Pass) relativeTo(plug *plugin.Plugin, d *ServerDialect, s *plugin.Server, arg argument, isCommand bool) (rel string, inPlugin bool) {
	cwd, rootedCwd := plugin.CutRoot(s.Cwd.Str())
	if inPlugin = !d.InProject; d.Relative != nil {
		inPlugin = d.Relative(s)
	}
	switch {
	case inPlugin && !rootedCwd:
		return path.Join(s.Cwd.Str(), arg.text), true
	case inPlugin:
		return path.Join(cwd, arg.text), true
	case isCommand || ShipsFile(plug, arg.text):
		Break(&s.Component, p.RelativePath(arg.text, arg.at, d.Root), serverFails)
	}
	return "", false
}

func (p *Pass) checkExpansion(d *ServerDialect, s *plugin.Server, value ServerValue) {
	for v := range plugin.Variables(value.Text) {
		at := value.SubSpan(v.Start, v.End)
		switch expands := d.Expands(value.Field, v); {
		case expands && v.Meaning == plugin.Environment && !v.HasDefault:
			p.Report(rule.UnsetVariable, at, "the server needs %s in the user's environment", v.Name).So("if it is unset, the server gets no value for it")
		case expands, s.Command != nil && strings.HasSuffix(s.Command.Text, "sh") && value.Field == "args" && v.Meaning == plugin.Environment:
			// In the second case the shell that is started expands it.
		case v.Meaning != plugin.Environment:
			f := p.Report(rule.UnexpandedVariable, at, "%s is not expanded in an MCP server's %s", value.Text[v.Start:v.End], value.Field)
			if f.Help("plugfest build writes each client its own file"); v.Meaning == plugin.Root && d.Root != "" && d.Root != "${"+v.Name+"}" {
				f.Help("use %s, or let plugfest build write each client its own file", d.Root)
			}
			Break(&s.Component, f, serverFails)
		case v.Braced || v.End-v.Start == len(value.Text):
			f := p.Report(rule.UnexpandedVariable, at, "the variable %s is not expanded in an MCP server's %s", v.Name, value.Field).As(diag.Warning)
			Degrade(&s.Component, f, "the server gets the text as written")
		}
	}
}

func (p *Pass) checkURL(s *plugin.Server) {
	if strings.Contains(s.URL.Text, "$") {
		return
	}
	address, err := url.Parse(s.URL.Text)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" && !strings.HasPrefix(address.Scheme, "ws"):
		s.Lost = true
		Break(&s.Component, p.Report(rule.ServerURL, s.URL.Span, "url is not an absolute http or https address"), "the server cannot be reached")
	case address.Scheme == "http" && !IsLoopback(address.Hostname()):
		p.Report(rule.ServerURL, s.URL.Span, "url uses plain http for a remote host").As(diag.Warning).So("its traffic is not encrypted").Help("use https")
	}
}

// IsLoopback reports whether a host is this machine.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
