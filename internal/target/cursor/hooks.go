package cursor

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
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
	Protocol:     hookProtocol,
	OtherEvents:  []string{"afterAgentResponse", "afterAgentThought", "beforeTabFileRead", "afterTabFileEdit", "workspaceOpen"},
	ClosedEvents: true,
	Tools:        read.Tools{MCP: func(_, tool string) string { return "MCP:" + tool }},
	Types:        []string{"command"},
	Skips:        []string{"prompt"},
	PerSecond:    1,
	CommandKeys:  []string{"command"},
	Shell:        readhook.Shell{Unsure: true},
	Reach: func(_ plugin.Event, fault readhook.Fault) readhook.Reach {
		if fault == readhook.Ungrouped || fault == readhook.Untyped {
			return readhook.ReachNothing
		}
		return readhook.ReachEntry
	},
	Check: selectImpliedTools,
}

// selectImpliedTools gives the events that are about one tool that tool, for other targets' matchers.
func selectImpliedTools(_ *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) {
	switch hook.Name {
	case "beforeShellExecution", "afterShellExecution":
		hook.Tools = plugin.BuiltIn(plugin.Bash)
	case "beforeMCPExecution", "afterMCPExecution":
		hook.Tools = []plugin.Tool{plugin.MCPTool(plugin.Any, plugin.Any)}
	case "beforeReadFile":
		hook.Tools = plugin.BuiltIn(plugin.Read)
	case "afterFileEdit":
		hook.Tools = plugin.BuiltIn(plugin.Write, plugin.Edit)
	}
}

func readHooks(p *read.Pass, plug *plugin.Plugin, declared *syntax.Value) {
	files := locate.Paths(p, plug.Dir, declared)
	switch {
	case declared == nil:
		files = locate.Present(locate.Default(p, plug.Dir, hooksPath))
	case declared.Has("hooks"):
		readHookRoot(p, plug, declared)
	case declared.Kind == syntax.Object:
		readhook.Events(p, plug, &hooks, declared, declared)
	}
	for _, file := range files {
		if file.IsDir() {
			p.Report(rule.PathInvalid, declared.Span, "hooks names a folder").As(diag.Warning).So("the docs ask for a file").
				Help("name its hooks.json")
			file = file.Child("hooks.json")
			if file == nil {
				continue
			}
		}
		if root, fault := check.JSON(p, file, check.SkipsBOM); fault != nil {
			readhook.AddPlaceholder(p, plug, file.Name, fault)
		} else {
			readHookRoot(p, plug, root)
		}
	}
}

func readHookRoot(p *read.Pass, plug *plugin.Plugin, root *syntax.Value) {
	events := root.Get("hooks")
	hasClaudeName := func(m syntax.Member) bool { return hooks.Native(plugin.Event(m.Key)) != "" }
	if i := slices.IndexFunc(events.Fields(), hasClaudeName); i >= 0 {
		f := p.Report(rule.HookShape, events.Members[i].KeySpan,
			"the file has Claude Code's shape, but Cursor expects version 1, camelCase events and flat entries").
			As(diag.Warning).Help("give Cursor its own file, as plugfest build does")
		readClaudeShaped(plug, root, f)
		return
	}
	found := readhook.Wrapped(p, plug, &hooks, root)
	readhook.NoteSettings(plug, root, found)
	if found != nil && !root.Has("version") {
		check.Required(p, root, "version", syntax.Number).As(diag.Warning).So("the docs require it").Help(`add "version": 1`)
	}
}

// readClaudeShaped adds the hooks of a file that the SDK's loader converts, and that the docs do not allow in a plugin.
// Their matchers and scripts were written for another client, so the finding is all that is said of them.
func readClaudeShaped(plug *plugin.Plugin, root *syntax.Value, f *diag.Finding) {
	const effect = "the loader in its SDK converts them, but the editor may run none of them"
	f.So(effect)
	for _, event := range root.Get("hooks").Fields() {
		groups := syntax.NewArray()
		for _, group := range event.Value.List() {
			if group.Has("matcher") {
				group = group.Clone().Delete("matcher")
			}
			groups.Append(group)
		}
		converted := syntax.NewObject()
		native := cmp.Or(hooks.Native(plugin.Event(event.Key)), event.Key)
		converted.Members = []syntax.Member{{Key: native, KeySpan: event.KeySpan, Value: groups}}
		for _, hook := range readhook.Events(&read.Pass{Target: plug.Target}, plug, &hooks, root, converted) {
			hook.Name, hook.Untranslatable = event.Key, true
			read.Degrade(&hook.Component, f, effect)
		}
	}
}

var hookStyle = writehook.Style{
	Dialect: &hooks, Path: hooksPath,
	Flat: func(plugin.Event) bool { return true },
	File: func(_ *write.Output, events *syntax.Value) *syntax.Value {
		return syntax.NewObject().Set("version", syntax.NewNumber(1)).Set("hooks", events)
	},
}
