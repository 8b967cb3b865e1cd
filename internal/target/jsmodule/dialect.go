package jsmodule

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
)

// Spellings are the variables that the runtime gives hooks, servers and the texts that it reads.
var Spellings = []plugin.Spelling{
	{Name: "PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "PLUGIN_DATA", Meaning: plugin.Data, Exported: true},
	{Name: "CLAUDE_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
}

// Variables are the names of the Spellings.
var Variables = []string{"PLUGIN_ROOT", "PLUGIN_DATA", "CLAUDE_PROJECT_DIR"}

// The keys that do not depend on the client.
var (
	// ManifestKeys are npm's own.
	ManifestKeys = keys.Table{
		keys.Name, keys.Version, keys.Description, keys.Author, keys.Homepage, keys.Repository, keys.License, keys.Keywords,
	}
	HookKeys   = keys.Table{keys.Matcher, keys.Handlers, keys.HandlerType, keys.Handler, keys.Timeout}
	ServerKeys = keys.Table{keys.Transport, keys.Launch, keys.Args, keys.Env, keys.Cwd, keys.URL, keys.Headers}
)

// HookDialect returns how the runtime reads the hooks of a data file.
func HookDialect(hookProtocol func() *protocol.Protocol, tools read.Tools) readhook.Dialect {
	return readhook.Dialect{
		Protocol: hookProtocol, Neutral: true, Tools: tools,
		Types: []string{"command"}, CommandKeys: []string{"command"}, PerSecond: 1, NullIsAbsent: true,
		Reach: hookReach,
		Check: func(p *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) { readhook.IgnoresArgs(p, hook) },
	}
}

func hookReach(_ plugin.Event, fault readhook.Fault) readhook.Reach {
	if fault == readhook.Untyped {
		return readhook.ReachNothing
	}
	return readhook.ReachEntry
}

// ServerDialect returns how the runtime reads the servers of a data file. The client's own check may be nil.
func ServerDialect(check func(p *read.Pass, plug *plugin.Plugin, s *plugin.Server)) readserver.Dialect {
	return readserver.Dialect{InProject: true, Root: plugin.RootVariable, Expands: expands, Relative: startsInPlugin, Check: check}
}

func expands(_ string, v plugin.Variable) bool {
	return v.Braced && (v.Meaning == plugin.Environment || slices.Contains(Variables, v.Name))
}

func startsInPlugin(s *plugin.Server) bool {
	_, rooted := plugin.CutRoot(s.Cwd.Str())
	return rooted
}
