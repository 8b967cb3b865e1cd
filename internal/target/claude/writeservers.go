package claude

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

func writeServers(o *write.Output, manifest *syntax.Value) {
	all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value { return server(o, l) })
	if !own {
		writeserver.PutFile(o, serversPath, nil, all)
		// Bundles are passed on unread.
		manifest.Delete("mcpServers").Set("mcpServers", syntax.NewArray(o.Source.Bundles...).OrNil())
	}
	manifest.Delete("lspServers")
	if languages, origin := writeserver.Languages(o, variables); languages != nil {
		o.PutJSON(lspPath, languages, origin)
	}
}

func server(o *write.Output, l *writeserver.Launch) *syntax.Value {
	if l.Cwd != nil {
		writeserver.FailBuild(o, l, l.Config.KeyAt("cwd"), "cwd has no effect in Claude Code").
			Help("give paths in args, starting with ${CLAUDE_PLUGIN_ROOT}, or give claude its own .mcp.json with overrides in plugfest.yaml")
		return nil
	}
	l.UseVariables(variables, func(plugin.Variable, diag.Span) string { return "${CLAUDE_PLUGIN_ROOT}" })
	if o.Own == nil {
		l.Respell(func(_ string, v plugin.Variable, _ diag.Span) (string, bool) {
			option := o.Source.Option(v.Name)
			return "${user_config." + v.Name + "}", option != nil && option.Variable && isOptionKey(option.Key)
		})
	}
	stdio := ""
	if l.Config.Has("type") {
		stdio = "stdio"
	}
	if l.Config.Get("type").Str() == "ws" {
		return writeserver.Config(o, l, &servers, "ws")
	}
	return writeserver.Config(o, l, &servers, l.Label("http", stdio))
}
