package copilot

import (
	"cmp"
	"slices"
	"strings"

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

var (
	legacyVariables = []string{"PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT"}

	legacyServers = readserver.Dialect{
		Types:   []string{"stdio", "local", "http", "streamable-http", "sse"},
		Root:    "${PLUGIN_ROOT}",
		OnlyKey: "tools",
		Expands: func(_ string, v plugin.Variable) bool {
			return v.Meaning == plugin.Environment || slices.Contains(legacyVariables, v.Name)
		},
		// A relative cwd starts from the user's folder.
		Relative: func(s *plugin.Server) bool { return s.Cwd == nil || plugin.Uses(s.Cwd.Text, plugin.Root) },
	}

	packageServers = readserver.Dialect{
		Types: []string{"stdio", "streamable-http", "sse"}, TypeRequired: true, CommandFromRoot: true,
		Root: "${PLUGIN_ROOT}", Check: checkPackageServer,
		Expands: func(_ string, v plugin.Variable) bool {
			return v.Meaning == plugin.Environment || v.Meaning == plugin.Data || slices.Contains(legacyVariables, v.Name)
		},
	}
)

func checkPackageServer(p *read.Pass, plug *plugin.Plugin, s *plugin.Server) {
	portable.CheckKeys(p, plug, s)
	if rel, rooted := plugin.CutRoot(s.Cwd.Str()); rooted && rel != "" && !strings.HasPrefix(s.Cwd.Text, "${PLUGIN_ROOT}") {
		f := p.Report(rule.UnexpandedVariable, s.Cwd.Span, "only ${PLUGIN_ROOT} and ${PLUGIN_DATA} are expanded in a package's cwd").
			As(diag.Warning)
		read.Degrade(&s.Component, f.Help("write ./%s", rel), "the server starts in the plugin's root")
	}
}

func readLegacyServers(p *read.Pass, plug *plugin.Plugin) {
	declared := plug.Manifest.Get("mcpServers")
	file := cmp.Or(locate.Default(p, plug.Dir, legacyServersPath), plug.Dir.Find(".github/mcp.json"))
	var faults []*diag.Finding
	switch {
	case file != nil:
		faults = readserver.File(p, plug, &legacyServers, file, check.SkipsBOM)
		if declared != nil && (declared.Kind != syntax.String || plug.Dir.Find(declared.Text) != file) {
			f := p.Report(rule.Shadowed, plug.Manifest.KeyAt("mcpServers"), "%s hides mcpServers in the manifest", plug.Dir.Rel(file)).
				See(file.At(), "the file that wins")
			locate.MarkKeyUnread(p, plug, plug.Manifest, "mcpServers", f.So("the manifest's servers are dropped").Help("keep one of them"))
		}
	case declared.Is(syntax.Object):
		faults = readserver.Object(p, plug, &legacyServers, readserver.Unwrap(declared))
	case declared != nil:
		for _, file := range locate.ConfigPaths(p, plug, plugin.MCP, declared) {
			faults = append(faults, readserver.File(p, plug, &legacyServers, file, check.SkipsBOM)...)
		}
	default:
		locate.NotRead(p, plug, portable.ServersPath, legacyServersPath)
	}
	read.Each(func(f *diag.Finding) { readserver.DropAll(plug.Servers, f) }, faults...)
	for _, server := range plug.Servers {
		if server.Cwd.Str() == "." {
			server.Cwd, server.InProject = nil, true
		}
	}
}

func readLanguageServers(p *read.Pass, plug *plugin.Plugin, file *tree.Node) {
	if file == nil {
		return
	}
	root, fault := check.JSON(p, file, check.SkipsBOM)
	if fault == nil {
		fault = check.Required(p, root, "lspServers", syntax.Object)
	}
	if fault != nil {
		readserver.AddPlaceholder(p, plug, plugin.LSP, file.Name, fault)
		return
	}
	languageServers(p, plug, root.Get("lspServers"))
}

func languageServers(p *read.Pass, plug *plugin.Plugin, all *syntax.Value) {
	for _, m := range all.Members {
		server := readserver.Add(p, plug, plugin.LSP, m)
		read.Each(read.DroppingUntranslatable(&server.Component), readserver.LanguageServerShape(p, all, server, "fileExtensions")...)
	}
}
