package claude

import (
	"path"
	"slices"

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

var servers = readserver.Dialect{
	Types:        []string{"stdio", "http", "streamable-http", "sse", "ws"},
	URLNeedsType: true,
	InProject:    true,
	IgnoresCwd:   true,
	Root:         "${CLAUDE_PLUGIN_ROOT}",
	Expands: func(field string, v plugin.Variable) bool {
		// It never reads cwd, which has its own finding.
		return field == "cwd" ||
			v.Braced && (v.Meaning == plugin.Environment || v.Meaning == plugin.UserOption || slices.Contains(variables, v.Name))
	},
	Check: checkServer,
}

func checkServer(p *read.Pass, plug *plugin.Plugin, s *plugin.Server) {
	if s.Cwd != nil {
		f := p.Report(rule.FieldIgnored, s.Config.KeyAt("cwd"), "cwd has no effect").
			Help("give paths in args, starting with ${CLAUDE_PLUGIN_ROOT}")
		read.Degrade(&s.Component, f, "the server starts in the user's folder")
	}
	if s.Config.Get("disabled").True() {
		p.Report(rule.FieldIgnored, s.Config.KeyAt("disabled"), "disabled has no effect").
			So("the server starts all the same").Help("remove the server")
	}
	for _, other := range plug.Servers {
		if other != s && other.Status != plugin.Dropped &&
			s.Command != nil && other.Command.Equal(s.Command) && slices.EqualFunc(other.Args, s.Args, (*syntax.Value).Equal) {
			f := p.Report(rule.DuplicateServer, s.At, "the server %s has the same command and args as %s", read.Quoted(s.Name),
				read.Quoted(other.Name)).
				See(other.At, "the first server").Help("remove one, or tell them apart with an argument")
			read.Drop(&s.Component, f)
			return
		}
	}
}

// configFiles returns the default file and those that a key declares, each once.
func configFiles(p *read.Pass, plug *plugin.Plugin, kind plugin.Kind, standard, key string) []*tree.Node {
	files := locate.Present(locate.Default(p, plug.Dir, standard))
	for _, value := range declared(plug, key) {
		if isBundle(value) {
			continue
		}
		for _, file := range locate.ConfigPaths(p, plug, kind, followable(plug, value)) {
			if !slices.Contains(files, file) && (kind == plugin.LSP || !file.IsDir()) {
				files = append(files, file)
			}
		}
	}
	return files
}

// isBundle reports whether a path is an archive that Claude fetches or unpacks, which reading never does.
func isBundle(value *syntax.Value) bool {
	return read.IsURL(value.Str()) || path.Ext(value.Str()) == ".mcpb" || path.Ext(value.Str()) == ".dxt"
}

func readServers(p *read.Pass, plug *plugin.Plugin) {
	for _, file := range configFiles(p, plug, plugin.MCP, serversPath, "mcpServers") {
		readserver.File(p, plug, &servers, file, check.RejectsBOM)
	}
	for _, inline := range declared(plug, "mcpServers") {
		if isBundle(inline) {
			plug.Bundles = append(plug.Bundles, inline)
		}
		if inline.Kind == syntax.Object {
			read.Each(read.RejectingPlugin(plug), readserver.Object(p, plug, &servers, inline)...)
		}
	}
}

func readLanguageServers(p *read.Pass, plug *plugin.Plugin) {
	for _, file := range configFiles(p, plug, plugin.LSP, lspPath, "lspServers") {
		root, fault := check.JSON(p, file, check.RejectsBOM)
		if root.Has("lspServers") {
			fault = p.Report(rule.ServerShape, root.KeyAt("lspServers"), `the language servers are wrapped in "lspServers"`).
				Help("put them at the top level")
		}
		if fault != nil {
			readserver.AddPlaceholder(p, plug, plugin.LSP, file.Name, fault)
			continue
		}
		languageServers(p, plug, root)
	}
	for _, inline := range declared(plug, "lspServers") {
		read.Each(read.RejectingPlugin(plug), languageServers(p, plug, inline)...)
	}
}

func languageServers(p *read.Pass, plug *plugin.Plugin, all *syntax.Value) []*diag.Finding {
	var faults []*diag.Finding
	for _, m := range all.Fields() {
		s, config := readserver.Add(p, plug, plugin.LSP, m), m.Value
		found := append(readserver.LanguageServerShape(p, all, s, "extensionToLanguage"),
			check.Closed(p, config, tables.LanguageServer.Names()...)...)
		if !read.Each(func(f *diag.Finding) { faults = append(faults, read.DropUntranslatable(&s.Component, f)) }, found...) {
			readserver.CheckLaunch(p, plug, &servers, s)
		}
	}
	return faults
}
