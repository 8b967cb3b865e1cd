package cursor

import (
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
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

// dottedServersPath is where Claude Code keeps servers. The SDK's loader looks there too.
const dottedServersPath = ".mcp.json"

var variables = []string{"CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "workspaceFolder"}

// editorVariables are filled in by the editor, and have no counterpart in other clients.
var editorVariables = []string{"userHome", "workspaceFolderBasename", "pathSeparator"}

var servers = readserver.Dialect{
	InProject: true,
	Root:      "${CURSOR_PLUGIN_ROOT}",
	Expands: func(_ string, v plugin.Variable) bool {
		return v.Braced && (v.Meaning == plugin.Environment || v.Meaning == plugin.Separator || slices.Contains(variables, v.Name))
	},
	Relative: func(s *plugin.Server) bool { return plugin.Uses(s.Cwd.Str(), plugin.Root) },
	Check:    checkBareVariables,
}

var packageServers = readserver.Dialect{
	Types: []string{"stdio", "streamable-http", "sse"}, TypeRequired: true, Root: "${PLUGIN_ROOT}", Expands: portable.Expands,
	Check: portable.CheckServer,
}

func readServers(p *read.Pass, plug *plugin.Plugin, declared *syntax.Value) {
	files := locate.Paths(p, plug.Dir, declared)
	if declared == nil {
		files = locate.Present(locate.Default(p, plug.Dir, serversPath))
		if files == nil && plug.Manifest != nil {
			readDottedServers(p, plug)
		}
	}
	for _, file := range files {
		readserver.File(p, plug, &servers, file, check.SkipsBOM)
	}
	for _, inline := range declared.List() {
		if inline.Kind == syntax.Object {
			readserver.Object(p, plug, &servers, readserver.Unwrap(inline))
		}
	}
}

// readDottedServers reads a file that only the SDK is known to load, so nothing in it is an error.
func readDottedServers(p *read.Pass, plug *plugin.Plugin) {
	file := plug.Dir.Child(dottedServersPath)
	if !file.IsFile() {
		return
	}
	first := len(p.Findings)
	readserver.File(p, plug, &servers, file, check.SkipsBOM)
	for _, f := range p.Findings[first:] {
		f.As(min(f.Severity, diag.Warning))
	}
	f := locate.Misplaced(p, file, dottedServersPath, serversPath+", or name it under mcpServers in the manifest")
	f.Message = dottedServersPath + " is not a documented place for servers"
	for _, s := range plug.Servers {
		read.Degrade(&s.Component, f, "the loader in Cursor's SDK reads it, but the editor may not")
	}
}

// checkBareVariables reports a ${NAME} that the manifest does not declare. Only users say that it fails, so this is a note.
func checkBareVariables(p *read.Pass, plug *plugin.Plugin, s *plugin.Server) {
	for value := range readserver.Values(s) {
		for v := range plugin.Variables(value.Text) {
			isBare := isFromEnvironment(v) && !v.HasDefault && !strings.HasPrefix(value.Text[v.Start:], "${env:")
			if isBare && plug.Option(v.Name) == nil {
				f := p.Report(rule.UnexpandedVariable, value.SubSpan(v.Start, v.End), "the manifest does not declare the variable %s", v.Name).
					As(diag.Note).Help("write ${env:%s}, or declare it under variables", v.Name)
				read.Degrade(&s.Component, f, "users report that it is not expanded")
			}
		}
	}
}

func isFromEnvironment(v plugin.Variable) bool {
	return v.Braced && v.Meaning == plugin.Environment && !slices.Contains(editorVariables, v.Name)
}

// server translates a server for a manifest that declares these variables.
func server(o *write.Output, l *writeserver.Launch, declared *syntax.Value) *syntax.Value {
	if l.Target == o.Target && l.Status == plugin.Loaded {
		return l.Config
	}
	writeserver.ExportRoot(o, l)
	usable := true
	l.UseVariables(variables, func(_ plugin.Variable, at diag.Span) string {
		if usable {
			writeserver.FailBuild(o, l, at, "Cursor has no variable for a plugin's data folder").
				Help("let the server choose a folder when it is given none, or give cursor its own .mcp.json with overrides in plugfest.yaml")
		}
		usable = false
		return ""
	})
	if !usable {
		return nil
	}
	l.Respell(func(_ string, v plugin.Variable, _ diag.Span) (string, bool) {
		switch {
		case !isFromEnvironment(v):
			return "", false
		case declared.Has(v.Name): // its default is in the manifest
			return "${" + v.Name + "}", true
		case v.Default != "":
			return "${" + v.Name + ":-" + v.Default + "}", true
		}
		return "${env:" + v.Name + "}", true
	})
	return writeserver.Config(o, l, &servers, l.Label("", ""))
}
