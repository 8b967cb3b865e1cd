package copilot

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// Copilot reads two dialects from one file: Claude Code's event names, and its own in camelCase.
var hooks = read.HookDialect{
	Events: append(read.SameEvents("SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure",
		"Stop", "SessionEnd", "SubagentStop", "PreCompact"),
		read.Event{Native: "sessionStart", Neutral: "SessionStart"}, read.Event{Native: "userPromptSubmitted", Neutral: "UserPromptSubmit"},
		read.Event{Native: "preToolUse", Neutral: "PreToolUse"}, read.Event{Native: "permissionRequest", Neutral: "PermissionRequest"},
		read.Event{Native: "postToolUse", Neutral: "PostToolUse"}, read.Event{Native: "postToolUseFailure", Neutral: "PostToolUseFailure"},
		read.Event{Native: "agentStop", Neutral: "Stop"}, read.Event{Native: "sessionEnd", Neutral: "SessionEnd"},
		read.Event{Native: "subagentStart", Neutral: "SubagentStart"}, read.Event{Native: "subagentStop", Neutral: "SubagentStop"},
		read.Event{Native: "preCompact", Neutral: "PreCompact"}, read.Event{Native: "notification", Neutral: "Notification"},
		read.Event{Native: "errorOccurred"}, read.Event{Native: "userPromptTransformed"}),
	Tools:       read.Tools{Table: agentTools.Table, MCP: tools.MCP},
	Matching:    read.WholeName,
	Types:       []string{"command", "http"},
	Skips:       []string{"prompt"},
	PerSecond:   1,
	CommandKeys: []string{"command", "bash", "powershell", "exec"},
	Shell: read.Shell{InPlugin: true, SetsModes: true, Variables: []string{
		"PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "COPILOT_PLUGIN_DATA", "CLAUDE_PROJECT_DIR", "COPILOT_PROJECT_DIR",
	}},
	// Under Claude Code's event names either spelling of a tool matches; under its own, only its own.
	ToolsFor: func(event string) read.Tools {
		if event[0] >= 'a' {
			return tools
		}
		return read.Tools{Table: slices.Concat(agentTools.Table, tools.Table), MCP: tools.MCP}
	},
	Reach: func(_ string, fault read.HookFault) read.Reach {
		switch fault {
		case read.Ungrouped, read.Untyped:
			return read.ReachNothing
		case read.Malformed:
			return read.ReachFile
		}
		return read.ReachEntry
	},
	Check: func(p *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) {
		if seconds, ok := hook.Handler.Get("timeoutSec").Float(); ok {
			hook.Seconds = seconds
		}
		if !hook.Handler.Has("exec") {
			p.IgnoresArgs(hook)
		}
	},
}

func readLegacyHooks(p *read.Pass, plug *plugin.Plugin) {
	declared := plug.Manifest.Get("hooks")
	switch root, standard := plug.Dir.Child("hooks.json"), plug.Dir.Find(hooksPath); {
	case declared.Has("hooks"):
		f := p.Report(rule.HookShape, declared.KeyAt("hooks"), `hooks in a manifest are wrapped in a second "hooks"`).Help("give the events directly")
		p.UnreadHooks(plug, &hooks, declared, declared.Get("hooks"), f)
	case declared.Is(syntax.Object):
		checkEmptyMatchers(p, p.Hooks(plug, &hooks, declared, declared))
	case declared != nil:
		for _, file := range p.ConfigPaths(plug, plugin.HookKind, declared) {
			readHookFile(p, plug, file)
		}
	case root != nil:
		if readHookFile(p, plug, root); standard != nil {
			f := p.Report(rule.Shadowed, standard.At(), "hooks.json at the root hides %s", hooksPath).So("none of the file's hooks runs").Help("keep one of them")
			if read.SharesFolder(plug) {
				f.As(diag.Note) // each client has its own
			} else {
				p.PassOver(plug, hooksPath, f)
			}
		}
	case p.Default(plug.Dir, hooksPath) != nil:
		readHookFile(p, plug, standard)
	}
}

func readHookFile(p *read.Pass, plug *plugin.Plugin, file *tree.Node) {
	found, _ := p.HookFile(plug, &hooks, file, read.SkipsBOM)
	checkEmptyMatchers(p, found)
}

func checkEmptyMatchers(p *read.Pass, found []*plugin.Hook) {
	for _, hook := range found {
		if matcher := hook.Group.Get("matcher"); matcher.Is(syntax.String) && matcher.Text == "" && read.IsToolEvent(hook.Event) {
			read.DropHooks(found, p.Report(rule.HookMatcher, matcher.Span, "the matcher of a tool event is empty").As(diag.Error).
				Help(`write "*"`).Fixed(diag.Replace(matcher.Span, `"*"`)))
		}
	}
}

var hookStyle = write.HookStyle{
	Dialect: &hooks,
	// Unwrapped, any failure of a guard would block the call, the reason would be
	// lost, and a file's path would be under another key.
	Guard: &write.Guard{
		Input:    `/"tool_name": ?"(Write|Edit|Read)"/{s/([{,])"path":/\1"file_path":/;s/([{,])"file_text":/\1"content":/;s/([{,])"(old|new)_str":/\1"\2_string":/g;}`,
		Refusals: "deny",
		Deny:     `printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"%s"}}\n' "$reason"`,
		Allow:    write.PassOutput,
	},
	Differs: func(hook *plugin.Hook) string {
		switch {
		case hook.Event == "SessionStart":
			return "only a top-level additionalContext reaches the model, not plain output or hookSpecificOutput"
		case hook.Event != "PreToolUse" && write.Selects(hook, "Write", "Edit", "Read"):
			return "a file tool's input has path, file_text, old_str and new_str, not file_path, content, old_string and new_string"
		case hook.Event == "Stop" || hook.Event == "UserPromptSubmit" || hook.Event == "SubagentStop":
			return "the payload has no transcript_path, and exit 2 is not known to block"
		}
		return ""
	},
}
