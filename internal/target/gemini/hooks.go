package gemini

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
)

var hooks = readhook.Dialect{
	Events: []readhook.Event{
		{Native: "SessionStart", Neutral: plugin.SessionStart},
		{Native: "SessionEnd", Neutral: plugin.SessionEnd},
		{Native: "BeforeAgent", Neutral: plugin.UserPromptSubmit},
		{Native: "AfterAgent", Neutral: plugin.Stop},
		{Native: "BeforeTool", Neutral: plugin.PreToolUse},
		{Native: "AfterTool", Neutral: plugin.PostToolUse},
		{Native: "PreCompress", Neutral: plugin.PreCompact},
		{Native: "Notification", Neutral: plugin.Notification},
		{Native: "BeforeModel"},
		{Native: "AfterModel"},
		{Native: "BeforeToolSelection"},
	},
	Tools:       tools,
	Matching:    readhook.Search,
	Types:       []string{"command"},
	PerSecond:   1000,
	CommandKeys: []string{"command"},
	Shell: readhook.Shell{
		Variables:    []string{"extensionPath", "GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "workspacePath"},
		Placeholders: variables,
	},
	NullIsAbsent: true,
	Reach: func(_ plugin.Event, fault readhook.Fault) readhook.Reach {
		if fault == readhook.BadMatcher {
			return readhook.ReachEvent
		}
		return readhook.ReachEntry
	},
	Check: checkHook,
}

var startSources = []string{"startup", "resume", "clear"}

func checkHook(p *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) {
	readhook.IgnoresArgs(p, hook)
	if hook.Event == plugin.SessionStart && hook.Matcher != "" && hook.Matcher != "*" && !slices.Contains(startSources, hook.Matcher) && hook.Status != plugin.Dropped {
		f := p.Report(rule.HookMatcher, hook.Group.Get("matcher").Span, "a SessionStart matcher is compared as exact text, so %s never matches", read.Quoted(hook.Matcher)).
			Help("give each of %s a group of its own", strings.Join(startSources, ", "))
		read.DropWithEffect(&hook.Component, f, "the hook never runs")
	}
}

func hookStyle() *writehook.Style {
	// The guard sees Claude Code's names for the event and the tool.
	input := []string{`s/"hook_event_name": ?"BeforeTool"/"hook_event_name":"PreToolUse"/`}
	for _, tool := range tools.Table {
		input = append(input, fmt.Sprintf(`s/"tool_name": ?"%s"/"tool_name":"%s"/`, tool.Native[0], tool.Neutral))
	}
	return &writehook.Style{
		Dialect: &hooks, Path: hooksPath,
		Guard: &writehook.Guard{Input: strings.Join(input, "\n"), Refusals: "deny|ask", Deny: writehook.DenyByExitCode, Allow: writehook.PassOutput},
		StartMatchers: func(sources []string) []string {
			if known := slices.DeleteFunc(sources, func(source string) bool { return !slices.Contains(startSources, source) }); len(known) > 0 {
				return known
			}
			return nil
		},
		Differs: func(hook *plugin.Hook) string {
			switch hook.Event {
			case plugin.SessionStart:
				return "plain output is shown to the user; only hookSpecificOutput.additionalContext reaches the model"
			case plugin.PreToolUse, plugin.SessionEnd, plugin.Notification:
				return ""
			}
			return "the payload has Gemini's names for the event and for tools, such as run_shell_command"
		},
	}
}
