package antigravity

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
)

var hooks = readhook.Dialect{
	Events:      append(readhook.SameEvents("SessionStart", "PreToolUse", "PostToolUse", "Stop"), readhook.Event{Native: "PreInvocation"}, readhook.Event{Native: "PostInvocation"}),
	Tools:       tools,
	Types:       []string{"command"},
	PerSecond:   1,
	CommandKeys: []string{"command"},
	Shell:       readhook.Shell{InPlugin: true},
	Reach: func(event plugin.Event, fault readhook.Fault) readhook.Reach {
		if fault == readhook.Untyped || fault == readhook.Ungrouped && !event.IsAboutTool() {
			return readhook.ReachNothing
		}
		return readhook.ReachEntry
	},
}

// readHooks reads a file in which every top-level key names a set of hooks.
func readHooks(p *read.Pass, plug *plugin.Plugin) {
	file := locate.Default(p, plug.Dir, hooksPath)
	if file == nil {
		if plug.Manifest != nil {
			locate.NotRead(p, plug, "hooks/hooks.json", hooksPath+", in Antigravity's shape")
		}
		return
	}
	root, fault := check.JSON(p, file, check.RejectsBOM)
	if root == nil {
		readhook.AddPlaceholder(p, plug, hooksPath, fault)
		return
	}
	for _, m := range root.Members {
		if m.Value.Kind != syntax.Object || m.Key == "hooks" {
			f := p.Report(rule.HookShape, m.KeySpan, "every top-level key must name a set of hooks, which %s does not", read.Quoted(m.Key)).
				Help(`write {"my-hooks": {"PreToolUse": [...]}}, as plugfest build does`)
			readhook.AddPlaceholder(p, plug, hooksPath, f)
			return
		}
	}
	for _, m := range root.Members {
		if !m.Value.Get("enabled").False() {
			readhook.Events(p, plug, &hooks, root, m.Value.Clone().Delete("enabled"))
		}
	}
	if fault != nil {
		readhook.DropAll(plug.Hooks, fault)
	}
}

// guardInput adds Claude Code's keys for a shell call and for a file's path, beside Antigravity's own.
const guardInput = `/"name": ?"run_command"/s/^\{(.*"CommandLine": ?` + jsonString + `)/{"tool_name":"Bash","tool_input":{"command":\2},\1/
/"name": ?"write_to_file"/s/^\{(.*"TargetFile": ?` + jsonString + `)/{"tool_name":"Write","tool_input":{"file_path":\2},\1/
/"name": ?"(multi_)?replace_file_content"/s/^\{(.*"TargetFile": ?` + jsonString + `)/{"tool_name":"Edit","tool_input":{"file_path":\2},\1/`

const jsonString = `("([^"\\]|\\.)*")`

var hookStyle = writehook.Style{
	Dialect: &hooks, Path: hooksPath,
	// Antigravity ignores exit codes, and blocks only on a decision.
	Guard: &writehook.Guard{
		Input:    guardInput,
		Refusals: "deny|ask",
		Deny:     `printf '{"decision":"deny","reason":"%s"}\n' "$reason"`,
		// A decision is required, and this one leaves the call to the user's own policy.
		Allow: `printf '{"decision":"allow"}\n'`,
	},
	Flat: func(event plugin.Event) bool { return !event.IsAboutTool() },
	File: func(o *write.Output, events *syntax.Value) *syntax.Value {
		return syntax.NewObject().Set(o.Name+"-hooks", events)
	},
	Differs: func(hook *plugin.Hook) string {
		if hook.Event == plugin.PreToolUse {
			return "by its docs, tool_input holds only a shell call's command or an edit's file_path, and the script starts in the plugin's folder"
		}
		if hook.Event.IsAboutTool() {
			return "by its docs, the payload has toolCall.name and toolCall.args, not tool_name and tool_input, and the script starts in the plugin's folder"
		}
		return "by its docs, payload and output have other keys, exit 2 is ignored, and the script starts in the plugin's folder"
	},
}
