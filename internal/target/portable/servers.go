package portable

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/tree"
)

var variables = []string{"PLUGIN_ROOT", "PLUGIN_DATA"}

// Expands is §9.2: two variables, in three fields.
func Expands(field string, v plugin.Variable) bool {
	return v.Braced && slices.Contains(variables, v.Name) && (field == "args" || field == "env" || field == "cwd")
}

// HasServers reports whether a folder has an mcp.json that declares itself a package's.
func HasServers(dir *tree.Node) bool {
	file := dir.Child(ServersPath)
	return file.IsFile() && strings.Contains(file.Blob.Text(), schemaHost)
}

// ReadServers reads a package's mcp.json.
func ReadServers(p *read.Pass, plug *plugin.Plugin, d *readserver.Dialect) {
	file := locate.Default(p, plug.Dir, ServersPath)
	if file == nil {
		return
	}
	root, fault := check.JSON(p, file, check.RejectsBOM)
	if root == nil {
		readserver.AddPlaceholder(p, plug, plugin.MCP, ServersPath, fault)
		return
	}
	version, _, _ := strings.Cut(strings.TrimPrefix(plug.Manifest.Get("$schema").Str(), schemaHost), "/")
	schema := schemaID(cmp.Or(version, Version), "mcp")
	missing := check.Required(p, root, "$schema", syntax.String)
	if missing != nil {
		missing.Help(`add "$schema": %q`, schema)
	}
	faults := []*diag.Finding{fault, missing, check.OneOf(p, root, "$schema", schema)}
	if root.Has("mcpServers") {
		faults = append(faults, check.Closed(p, root, "$schema", "mcpServers")...)
	} else {
		faults = append(faults, check.Required(p, root, "mcpServers", syntax.Object))
	}
	readserver.Object(p, plug, d, readserver.Unwrap(root))
	read.Each(func(f *diag.Finding) { readserver.DropAll(plug.Servers, f) }, faults...)
}

// CheckKeys drops a server with a key outside its closed variant (§7.2.1).
func CheckKeys(p *read.Pass, _ *plugin.Plugin, s *plugin.Server) {
	known := []string{"type", "url", "headers"}
	if s.Transport == plugin.Stdio {
		known = []string{"type", "command", "args", "env", "cwd"}
	}
	for _, f := range check.Closed(p, s.Config, known...) {
		read.Drop(&s.Component, f)
		if f.Span == s.Config.KeyAt("extensions") {
			f.Help("a package's servers cannot have extensions; Codex's legacy layout loads them")
		}
	}
}

// CheckServer applies all of §7.2.1 and §9.2 to a server.
func CheckServer(p *read.Pass, plug *plugin.Plugin, s *plugin.Server) {
	CheckKeys(p, plug, s)
	drop := read.Dropping(&s.Component)
	if s.Transport != plugin.Stdio {
		checkRemote(p, s, drop)
		return
	}
	if command := s.Command.Text; !validCommand(command) {
		f := p.Report(rule.ServerCommand, s.Command.Span, "command must be one bare name, or a path that starts with ./").
			Help("variables are not expanded here; write ./FILE for a bundled program")
		drop(f)
	}
	if s.Cwd != nil && !validCwd(s.Cwd.Text) {
		drop(p.Report(rule.ServerCommand, s.Cwd.Span, "cwd must start with ./, ${PLUGIN_ROOT} or ${PLUGIN_DATA}, and stay inside"))
	}
	for _, name := range variables {
		if s.Env.Has(name) {
			drop(p.Report(rule.FieldValue, s.Env.KeyAt(name), "env cannot set %s", name).Help("remove it; the client sets it"))
		}
	}
}

func validCommand(command string) bool {
	if strings.HasPrefix(command, "./") {
		return !tree.Escapes(command) && !strings.Contains(command, "${")
	}
	return !strings.ContainsAny(command, `/\$ `)
}

func validCwd(cwd string) bool {
	for _, start := range [...]string{"./", "${PLUGIN_ROOT}/", "${PLUGIN_DATA}/"} {
		if rest, ok := strings.CutPrefix(cwd+"/", start); ok && cwd != "." {
			return !tree.Escapes(path.Join(".", rest))
		}
	}
	return false
}

// urlFault says what §7.2.1 has against an address, or "".
func urlFault(text string) string {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		return "url is not an absolute http or https address"
	case address.User != nil || strings.Contains(text, "#"):
		return "url cannot hold a user name or a fragment"
	case address.Scheme == "http" && !readserver.IsLoopback(address.Hostname()):
		return "url uses plain http for a remote host"
	}
	return ""
}

// isControl reports whether HTTP forbids a character in a header's value.
func isControl(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }

func checkRemote(p *read.Pass, s *plugin.Server, drop func(*diag.Finding)) {
	if fault := urlFault(s.URL.Text); fault != "" {
		drop(p.Report(rule.ServerURL, s.URL.Span, "%s", fault))
	}
	seen := map[string]diag.Span{}
	for _, m := range s.Headers.Fields() {
		name := strings.ToLower(m.Key)
		earlier, repeated := seen[name]
		switch {
		case repeated:
			drop(p.Report(rule.DuplicateKey, m.KeySpan, "the header %s occurs twice, in some letter case", read.Quoted(m.Key)).
				See(earlier, "the earlier header"))
		case !read.MadeOf(name, "!#$%&'*+-.^_`|~") || strings.ContainsFunc(m.Value.Text, isControl):
			drop(p.Report(rule.FieldValue, m.KeySpan, "the header %s is not valid in HTTP", read.Quoted(m.Key)))
		default:
			seen[name] = m.KeySpan
		}
	}
}
