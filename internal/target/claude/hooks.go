package claude

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

var variables = []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"}

var hooks = read.HookDialect{
	Events: read.SameEvents(
		"SessionStart", "SessionEnd", "Setup", "UserPromptSubmit", "UserPromptExpansion", "PreToolUse", "PostToolUse", "PostToolUseFailure",
		"PostToolBatch", "PermissionRequest", "PermissionDenied", "Notification", "MessageDisplay", "Stop", "StopFailure", "SubagentStart",
		"SubagentStop", "PreCompact", "PostCompact", "TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation", "ElicitationResult",
		"ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded", "CwdChanged", "FileChanged", "DirectoryAdded",
		"PreModelSwitch", "PostModelSwitch"),
	Tools:       tools,
	Types:       []string{"command", "prompt", "agent", "http", "mcp_tool"},
	PerSecond:   1,
	CommandKeys: []string{"command"},
	Shell:       read.Shell{Variables: variables, ExecForm: true},
	Reach: func(event string, _ read.HookFault) read.Reach {
		if event == "PreToolUse" || event == "PermissionRequest" { // it will not run a plugin without its guard
			return read.ReachPlugin
		}
		return read.ReachEntry
	},
	Shape: handlerShape,
	Check: checkHandler,
}

func handlerShape(p *read.Pass, handler *syntax.Value) []*diag.Finding {
	faults := []*diag.Finding{p.Type(handler, "async", syntax.Bool)}
	if timeout, ok := handler.Get("timeout").Float(); ok && timeout <= 0 {
		faults = append(faults, p.Report(rule.HookShape, handler.Get("timeout").Span, "timeout must be more than 0").Help("leave it out, for the default"))
	}
	return faults
}

func checkHandler(p *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) {
	if hook.Event == "SessionStart" && (hook.Type == "prompt" || hook.Type == "agent" || hook.Type == "http") {
		f := p.Report(rule.HookType, hook.Handler.Get("type").Span, "a handler of type %q cannot run on SessionStart", hook.Type).As(diag.Error)
		read.Lose(&hook.Component, f.Help("use a command"))
	}
}

func readHooks(p *read.Pass, plug *plugin.Plugin) {
	files := read.Present(p.Default(plug.Dir, hooksPath))
	for _, file := range p.ConfigPaths(plug, plugin.HookKind, followable(plug, plug.Manifest.Get("hooks").List()...)) {
		if !slices.Contains(files, file) && !file.IsDir() {
			files = append(files, file)
		}
	}
	for _, file := range files {
		p.HookFile(plug, &hooks, file, read.RejectsBOM)
	}
	for _, inline := range declared(plug, "hooks") {
		switch {
		case inline.Has("hooks"):
			f := p.Report(rule.HookShape, inline.KeyAt("hooks"), `hooks in a manifest are wrapped in a second "hooks"`).Help("give the events directly")
			p.UnreadHooks(plug, &hooks, inline, inline.Get("hooks"), f)
		case inline.Kind == syntax.Object:
			p.Hooks(plug, &hooks, inline, inline)
		}
	}
	if value := plug.EntryFields().Get("hooks"); value.Strings() != nil {
		f := p.Report(rule.HookShape, read.Opening(value), "a marketplace entry cannot name a hooks file").Help("name it in the plugin's manifest")
		p.PassOverKey(plug, plug.EntryFields(), "hooks", f.So("none of the file's hooks runs"))
	}
}
