package claude

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
)

var variables = []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"}

var hooks = readhook.Dialect{
	Protocol: hookProtocol,
	OtherEvents: []string{
		"Setup", "UserPromptExpansion", "PostToolBatch", "PermissionDenied", "MessageDisplay", "StopFailure", "TeammateIdle", "TaskCreated",
		"TaskCompleted", "Elicitation", "ElicitationResult", "ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded",
		"CwdChanged", "FileChanged", "DirectoryAdded", "PreModelSwitch", "PostModelSwitch",
	},
	Neutral:     true,
	Tools:       tools,
	Types:       []string{"command", "prompt", "agent", "http", "mcp_tool"},
	PerSecond:   1,
	CommandKeys: []string{"command"},
	Shell:       readhook.Shell{ExecForm: true},
	Reach: func(event plugin.Event, _ readhook.Fault) readhook.Reach {
		if event == plugin.PreToolUse || event == plugin.PermissionRequest { // it will not run a plugin without its guard
			return readhook.ReachPlugin
		}
		return readhook.ReachEntry
	},
	Shape: handlerShape,
	Check: checkHandler,
}

func handlerShape(p *read.Pass, handler *syntax.Value) []*diag.Finding {
	faults := []*diag.Finding{check.Type(p, handler, "async", syntax.Bool)}
	if timeout, ok := handler.Get("timeout").Float(); ok && timeout <= 0 {
		faults = append(faults, p.Report(rule.HookShape, handler.Get("timeout").Span, "timeout must be more than 0").
			Help("leave it out, for the default"))
	}
	return faults
}

func checkHandler(p *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) {
	if hook.Event == plugin.SessionStart && (hook.Type == "prompt" || hook.Type == "agent" || hook.Type == "http") {
		f := p.Report(rule.HookType, hook.Handler.Get("type").Span, "a handler of type %q cannot run on SessionStart", hook.Type).As(diag.Error)
		read.DropUntranslatable(&hook.Component, f.Help("use a command"))
	}
}

func readHooks(p *read.Pass, plug *plugin.Plugin) {
	files := locate.Present(locate.Default(p, plug.Dir, hooksPath))
	for _, file := range locate.ConfigPaths(p, plug, plugin.HookKind, followable(plug, plug.Manifest.Get("hooks").List()...)) {
		if !slices.Contains(files, file) && !file.IsDir() {
			files = append(files, file)
		}
	}
	for _, file := range files {
		readhook.File(p, plug, &hooks, file, check.RejectsBOM)
	}
	for _, inline := range declared(plug, "hooks") {
		switch {
		case inline.Has("hooks"):
			f := p.Report(rule.HookShape, inline.KeyAt("hooks"), `hooks in a manifest are wrapped in a second "hooks"`).
				Help("give the events directly")
			readhook.AddUnread(p, plug, &hooks, inline, inline.Get("hooks"), f)
		case inline.Kind == syntax.Object:
			readhook.Events(p, plug, &hooks, inline, inline)
		}
	}
	if value := plug.EntryFields().Get("hooks"); value.Strings() != nil {
		f := p.Report(rule.HookShape, read.Opening(value), "a marketplace entry cannot name a hooks file").
			Help("name it in the plugin's manifest")
		locate.MarkKeyUnread(p, plug, plug.EntryFields(), "hooks", f.So("none of the file's hooks runs"))
	}
}
