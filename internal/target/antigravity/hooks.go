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
	Protocol:    hookProtocol,
	OtherEvents: []string{"PreInvocation", "PostInvocation"},
	Types:       []string{"command"},
	PerSecond:   1,
	CommandKeys: []string{"command"},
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

var hookStyle = writehook.Style{
	Dialect: &hooks, Path: hooksPath,
	Flat: func(event plugin.Event) bool { return !event.IsAboutTool() },
	File: func(o *write.Output, events *syntax.Value) *syntax.Value {
		return syntax.NewObject().Set(o.Name+"-hooks", events)
	},
}
