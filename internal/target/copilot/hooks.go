package copilot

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
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/tree"
)

// Copilot reads two dialects from one file: Claude Code's event names, and its own in camelCase.
var hooks = readhook.Dialect{
	Events: append(readhook.SameEvents("SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure",
		"Stop", "SessionEnd", "SubagentStop", "PreCompact"),
		readhook.Event{Native: "sessionStart", Neutral: plugin.SessionStart}, readhook.Event{Native: "userPromptSubmitted", Neutral: plugin.UserPromptSubmit},
		readhook.Event{Native: "preToolUse", Neutral: plugin.PreToolUse}, readhook.Event{Native: "permissionRequest", Neutral: plugin.PermissionRequest},
		readhook.Event{Native: "postToolUse", Neutral: plugin.PostToolUse}, readhook.Event{Native: "postToolUseFailure", Neutral: plugin.PostToolUseFailure},
		readhook.Event{Native: "agentStop", Neutral: plugin.Stop}, readhook.Event{Native: "sessionEnd", Neutral: plugin.SessionEnd},
		readhook.Event{Native: "subagentStart", Neutral: plugin.SubagentStart}, readhook.Event{Native: "subagentStop", Neutral: plugin.SubagentStop},
		readhook.Event{Native: "preCompact", Neutral: plugin.PreCompact}, readhook.Event{Native: "notification", Neutral: plugin.Notification},
		readhook.Event{Native: "errorOccurred"}, readhook.Event{Native: "userPromptTransformed"}),
	Tools:       read.Tools{Table: agentTools.Table, MCP: tools.MCP},
	Matching:    readhook.WholeName,
	Types:       []string{"command", "http"},
	Skips:       []string{"prompt"},
	PerSecond:   1,
	CommandKeys: []string{"command", "bash", "powershell", "exec"},
	Shell: readhook.Shell{InPlugin: true, SetsModes: true, Variables: []string{
		"PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "COPILOT_PLUGIN_DATA", "CLAUDE_PROJECT_DIR", "COPILOT_PROJECT_DIR",
	}},
	// Under Claude Code's event names either spelling of a tool matches; under its own, only its own.
	ToolsFor: func(event string) read.Tools {
		if event[0] >= 'a' {
			return tools
		}
		return read.Tools{Table: slices.Concat(agentTools.Table, tools.Table), MCP: tools.MCP}
	},
	Reach: func(_ plugin.Event, fault readhook.Fault) readhook.Reach {
		switch fault {
		case readhook.Ungrouped, readhook.Untyped:
			return readhook.ReachNothing
		case readhook.Malformed:
			return readhook.ReachFile
		}
		return readhook.ReachEntry
	},
	Check: func(p *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) {
		if seconds, ok := hook.Handler.Get("timeoutSec").Float(); ok {
			hook.Seconds = seconds
		}
		if !hook.Handler.Has("exec") {
			readhook.IgnoresArgs(p, hook)
		}
	},
}

func readLegacyHooks(p *read.Pass, plug *plugin.Plugin) {
	declared := plug.Manifest.Get("hooks")
	switch root, standard := plug.Dir.Child("hooks.json"), plug.Dir.Find(hooksPath); {
	case declared.Has("hooks"):
		f := p.Report(rule.HookShape, declared.KeyAt("hooks"), `hooks in a manifest are wrapped in a second "hooks"`).Help("give the events directly")
		readhook.AddUnread(p, plug, &hooks, declared, declared.Get("hooks"), f)
	case declared.Is(syntax.Object):
		checkEmptyMatchers(p, readhook.Events(p, plug, &hooks, declared, declared))
	case declared != nil:
		for _, file := range locate.ConfigPaths(p, plug, plugin.HookKind, declared) {
			readHookFile(p, plug, file)
		}
	case root != nil:
		if readHookFile(p, plug, root); standard != nil {
			f := p.Report(rule.Shadowed, standard.At(), "hooks.json at the root hides %s", hooksPath).So("none of the file's hooks runs").
				See(root.At(), "the file that wins").Help("keep one of them")
			if locate.SharesFolder(plug) {
				f.As(diag.Note) // each client has its own
			} else {
				locate.MarkUnread(p, plug, hooksPath, f)
			}
		}
	case locate.Default(p, plug.Dir, hooksPath) != nil:
		readHookFile(p, plug, standard)
	}
}

func readHookFile(p *read.Pass, plug *plugin.Plugin, file *tree.Node) {
	found, _ := readhook.File(p, plug, &hooks, file, check.SkipsBOM)
	checkEmptyMatchers(p, found)
}

func checkEmptyMatchers(p *read.Pass, found []*plugin.Hook) {
	for _, hook := range found {
		if matcher := hook.Group.Get("matcher"); matcher.Is(syntax.String) && matcher.Text == "" && hook.Event.IsAboutTool() {
			readhook.DropAll(found, p.Report(rule.HookMatcher, matcher.Span, "the matcher of a tool event is empty").As(diag.Error).
				Help(`write "*"`).Fixed(diag.Replace(matcher.Span, `"*"`).Titled("Match every tool")))
		}
	}
}

var hookStyle = writehook.Style{
	Dialect: &hooks,
	// Unwrapped, any failure of a guard would block the call, the reason would be
	// lost, and a file's path would be under another key.
	Guard: &writehook.Guard{
		Input:    `/"tool_name": ?"(Write|Edit|Read)"/{s/([{,])"path":/\1"file_path":/;s/([{,])"file_text":/\1"content":/;s/([{,])"(old|new)_str":/\1"\2_string":/g;}`,
		Refusals: "deny",
		Deny:     `printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"%s"}}\n' "$reason"`,
		Allow:    writehook.PassOutput,
	},
	Differs: func(hook *plugin.Hook) string {
		switch {
		case hook.Event == plugin.SessionStart:
			return "only a top-level additionalContext reaches the model, not plain output or hookSpecificOutput"
		case hook.Event != plugin.PreToolUse && writehook.Selects(hook, plugin.Write, plugin.Edit, plugin.Read):
			return "a file tool's input has path, file_text, old_str and new_str, not file_path, content, old_string and new_string"
		case hook.Event == plugin.Stop || hook.Event == plugin.UserPromptSubmit || hook.Event == plugin.SubagentStop:
			return "the payload has no transcript_path, and exit 2 is not known to block"
		}
		return ""
	},
}
