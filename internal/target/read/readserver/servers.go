// Package readserver reads MCP and language servers by a client's dialect, and checks that they can start.
package readserver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/tree"
)

// A Dialect is how a client reads and starts MCP servers.
type Dialect struct {
	Types        []string // the labels that it accepts; nil accepts any
	TypeRequired bool
	URLNeedsType bool
	URLKeys      []string // besides "url"
	HeaderKey    string   // if not "headers"
	// OnlyKey and ExceptKey list the only tools of a server that are offered, and those that are not. Either may be "".
	OnlyKey, ExceptKey string
	InProject          bool // a server starts in the user's folder
	CommandFromRoot    bool // a relative command starts from the plugin's folder, whatever cwd is
	IgnoresCwd         bool
	// Opaque says that args, env, url and headers are only text to the client, so that what they hold is never an error.
	Opaque bool
	Root   string // its spelling of the plugin's folder, for hints
	// Expands reports whether the client replaces a variable in a field:
	// command, args, env, cwd, url or headers.
	Expands func(field string, v plugin.Variable) bool
	// Relative reports whether a server's relative paths lead into the plugin. It may be nil, for !InProject.
	Relative func(s *plugin.Server) bool
	// Check, if set, applies the client's own rules to a well-formed server.
	Check func(p *read.Pass, plug *plugin.Plugin, s *plugin.Server)
}

// File reads a file of servers, with or without the mcpServers wrapper.
// It returns the faults that made the client drop a malformed server.
func File(p *read.Pass, plug *plugin.Plugin, d *Dialect, file *tree.Node, bom check.BOM) []*diag.Finding {
	root, fault := check.JSON(p, file, bom)
	if root == nil {
		AddPlaceholder(p, plug, plugin.MCP, file.Name, fault)
		return nil
	}
	servers := Unwrap(root)
	for _, wrong := range [...]string{"servers", "mcp_servers", "mcpservers"} {
		inner := root.Get(wrong)
		isServer := inner.Has("command") || inner.Has("url")
		if servers == root && inner.Is(syntax.Object) && !isServer {
			servers = inner
			fault = p.Report(rule.ServerShape, root.KeyAt(wrong), "the servers are under %q", wrong).
				Help(`the key must be "mcpServers"`)
		}
	}
	before := len(plug.Servers)
	faults := Object(p, plug, d, servers)
	if fault != nil {
		DropAll(plug.Servers[before:], fault)
	}
	return faults
}

// Unwrap returns the object of servers in a file's root.
func Unwrap(root *syntax.Value) *syntax.Value {
	if inner := root.Get("mcpServers"); inner != nil {
		return inner
	}
	return root
}

// DropAll says that the client starts none of a file's servers.
func DropAll(servers []*plugin.Server, f *diag.Finding) {
	for _, server := range servers {
		server.Lower(plugin.Dropped, f.Message)
	}
	f.So("every server in the file is dropped")
}

// AddPlaceholder stands one dropped server in for a file that cannot be read.
func AddPlaceholder(p *read.Pass, plug *plugin.Plugin, kind plugin.Kind, name string, f *diag.Finding) {
	server := &plugin.Server{
		Component: plugin.Component{Kind: kind, Target: p.Target, Name: name, At: f.Span, Untranslatable: true},
	}
	plug.Servers = append(plug.Servers, server)
	DropAll([]*plugin.Server{server}, f)
}

// Add adds a server of either kind to a plugin.
func Add(p *read.Pass, plug *plugin.Plugin, kind plugin.Kind, m syntax.Member) *plugin.Server {
	config := m.Value
	s := &plugin.Server{
		Component: plugin.Component{Kind: kind, Target: p.Target, Name: m.Key, At: m.KeySpan}, Config: config,
		Command: config.Get("command"), Cwd: config.Get("cwd"), Args: config.Get("args").List(), Env: config.Get("env"),
	}
	plug.Servers = append(plug.Servers, s)
	return s
}

// Object adds an object of servers to a plugin. It returns the faults that made the client drop a malformed one.
func Object(p *read.Pass, plug *plugin.Plugin, d *Dialect, servers *syntax.Value) []*diag.Finding {
	if servers != nil && servers.Kind != syntax.Object {
		f := p.Report(rule.ServerShape, read.Opening(servers), "mcpServers is %s", servers.Kind).
			Help("it must be an object, with a key for each server")
		AddPlaceholder(p, plug, plugin.MCP, "mcpServers", f)
		return []*diag.Finding{f}
	}
	var faults []*diag.Finding
	for _, m := range servers.Clone().Delete("$schema").Members {
		s := Add(p, plug, plugin.MCP, m)
		note := func(f *diag.Finding) { faults = append(faults, read.DropUntranslatable(&s.Component, f)) }
		if read.Each(note, serverShape(p, d, s)...) {
			continue
		}
		if f := serverType(p, d, s); f != nil {
			faults = append(faults, read.Drop(&s.Component, f))
		}
		if d.Check != nil {
			d.Check(p, plug, s)
		}
		if s.Status != plugin.Dropped {
			check.Misspelt(p, s.Config, "command", "args", "env", "headers")
			CheckLaunch(p, plug, d, s)
		}
		s.Listed = s.Status != plugin.Dropped
	}
	return faults
}

// serverShape reads a server's address, transport and tools, and returns the checks of its fields, most of which are nil.
func serverShape(p *read.Pass, d *Dialect, s *plugin.Server) []*diag.Finding {
	config := s.Config
	if config.Kind != syntax.Object {
		return []*diag.Finding{p.Report(rule.ServerShape, s.At, "the server %s is %s, not an object", read.Quoted(s.Name), config.Kind)}
	}
	urlKey, headerKey := "url", cmp.Or(d.HeaderKey, "headers")
	if i := slices.IndexFunc(d.URLKeys, config.Has); i >= 0 {
		urlKey = d.URLKeys[i]
	}
	s.URL, s.Headers, s.InProject = config.Get(urlKey), config.Get(headerKey), d.InProject
	s.Extra = config.Clone().Delete("type", "command", "args", "env", "cwd", "url", urlKey, headerKey, d.OnlyKey, d.ExceptKey)
	s.Tools = d.toolPolicy(s)
	s.ExpandsUnbraced = d.Expands("env", plugin.Variable{Name: "NAME", Meaning: plugin.Environment})
	switch label := config.Get("type").Str(); {
	case label == "sse" && s.URL != nil:
		s.Transport = plugin.SSE
	case s.URL != nil && (s.Command == nil || strings.Contains(label, "http")):
		s.Transport = plugin.HTTP
	case s.Command.Scalar() == "" && !s.Command.Is(syntax.Array, syntax.Object):
		return []*diag.Finding{p.Report(rule.ServerShape, s.At, "the server %s has neither a command nor a url", read.Quoted(s.Name))}
	}
	return []*diag.Finding{
		check.Type(p, config, "command", syntax.String),
		check.Strings(p, config, "args", syntax.Array),
		check.Strings(p, config, "env", syntax.Object),
		check.Type(p, config, "cwd", syntax.String),
		check.Type(p, config, urlKey, syntax.String),
		check.Strings(p, config, headerKey, syntax.Object),
	}
}

// serverType reports a type that is missing, that the client does not accept, or that does not fit the transport.
func serverType(p *read.Pass, d *Dialect, s *plugin.Server) *diag.Finding {
	label := s.Config.Get("type")
	needsLabel := d.TypeRequired || d.URLNeedsType && s.Transport != plugin.Stdio
	if d.Types == nil || label == nil && !needsLabel {
		return nil
	}
	want := "stdio"
	if s.Transport != plugin.Stdio {
		want = d.Types[max(slices.IndexFunc(d.Types, func(t string) bool { return strings.Contains(t, "http") }), 0)]
	}
	switch {
	case label == nil:
		return p.Report(rule.ServerType, s.At, "the server %s has no type", read.Quoted(s.Name)).Help(`add "type": %q`, want)
	case !slices.Contains(d.Types, label.Str()):
		return p.Report(rule.ServerType, label.Span, "the server type %s is not accepted", read.Shown(label)).Help("write %q", want)
	case (label.Text == "stdio" || label.Text == "local") != (s.Transport == plugin.Stdio):
		return p.Report(rule.ServerType, label.Span, "the server type %s does not fit the server's other keys", read.Shown(label)).
			Help("write %q", want)
	}
	return nil
}

// LanguageServerShape checks a language server, one of all, whose file endings are under endingsKey.
func LanguageServerShape(p *read.Pass, all *syntax.Value, s *plugin.Server, endingsKey string) []*diag.Finding {
	if f := check.Type(p, all, s.Name, syntax.Object); f != nil {
		return []*diag.Finding{f}
	}
	return []*diag.Finding{
		check.Required(p, s.Config, "command", syntax.String),
		check.Required(p, s.Config, endingsKey, syntax.Object),
		check.Strings(p, s.Config, "args", syntax.Array),
		check.Strings(p, s.Config, "env", syntax.Object),
	}
}

// toolPolicy reads which of a server's tools are offered.
func (d *Dialect) toolPolicy(s *plugin.Server) plugin.ToolPolicy {
	listed := func(key string) []plugin.Tool {
		if key == "" || !s.Config.Get(key).Is(syntax.Array) {
			return nil
		}
		tools := []plugin.Tool{}
		for _, name := range s.Config.Get(key).Strings() {
			tools = append(tools, plugin.MCPTool(s.Name, name))
		}
		return tools
	}
	policy := plugin.ToolPolicy{Allow: listed(d.OnlyKey), Deny: listed(d.ExceptKey)}
	if slices.Contains(policy.Allow, plugin.MCPTool(s.Name, plugin.Any)) {
		policy.Allow = nil
	}
	return policy
}

// OfAgent returns the well-formed servers that an agent declares for itself.
func OfAgent(p *read.Pass, plug *plugin.Plugin, d *Dialect, servers *syntax.Value) []*plugin.Server {
	if !servers.Is(syntax.Object) {
		return nil
	}
	// They are no servers of the plugin's, and the clients' verdicts on them have not been measured.
	holder := &plugin.Plugin{Dir: plug.Dir}
	Object(&read.Pass{Target: p.Target}, holder, d, servers)
	return slices.DeleteFunc(holder.Servers, func(s *plugin.Server) bool { return s.Untranslatable })
}
