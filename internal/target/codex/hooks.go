package codex

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/tree"
)

var hooks = readhook.Dialect{
	Protocol: hookProtocol,
	Tools: read.Tools{
		MCP: func(server, tool string) string { return read.ClaudeMCP(strings.ReplaceAll(server, "-", "_"), tool) },
	},
	Types:       []string{"command"},
	Skips:       []string{"prompt", "agent", "mcp_tool", "http"},
	PerSecond:   1,
	CommandKeys: []string{"command"},
	Reach: func(_ plugin.Event, fault readhook.Fault) readhook.Reach {
		if fault == readhook.Ungrouped {
			return readhook.ReachEntry
		}
		return readhook.ReachFile
	},
	NullIsAbsent: true,
	Shape: func(p *read.Pass, handler *syntax.Value) []*diag.Finding {
		if timeout := handler.Get("timeout"); timeout != nil && strings.ContainsAny(timeout.Text, "-.eE") {
			return []*diag.Finding{p.Report(rule.HookShape, timeout.Span, "timeout is not a whole number of seconds")}
		}
		return nil
	},
	Instead: workingMatcher,
	Check:   func(p *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) { readhook.IgnoresArgs(p, hook) },
}

// workingMatcher knows the names that the model sees for the shell, and that MCP tools carry no plugin's name.
func workingMatcher(matcher string) string {
	switch {
	case matcher == "exec_command" || matcher == "shell":
		return "Bash"
	case strings.HasPrefix(matcher, plugin.MCPPrefix+"plugin_"):
		return read.ClaudeMCP("SERVER", "TOOL")
	}
	return ""
}

func readDeclaredHooks(p *read.Pass, plug *plugin.Plugin, declared *syntax.Value) {
	for _, file := range locate.ConfigPaths(p, plug, plugin.HookKind, declared) {
		readHookFile(p, plug, file)
	}
	for _, inline := range declared.List() {
		if inline.Kind == syntax.Object {
			readhook.Wrapped(p, plug, &hooks, inline)
		}
	}
}

func readHookFile(p *read.Pass, plug *plugin.Plugin, file *tree.Node) {
	found, root := readhook.File(p, plug, &hooks, file, check.RejectsBOM)
	if root.Has("hooks") {
		read.Each(func(f *diag.Finding) { readhook.DropAll(found, f) }, check.Closed(p, root, "hooks", "description")...)
	}
	for _, hook := range found {
		dropIfLinked(p, plug, &hook.Component, file)
	}
}

var hookStyle = writehook.Style{
	Dialect: &hooks, Path: hooksPath, Keys: []string{"statusMessage"},
	StartMatchers: writehook.JoinSources,
}
