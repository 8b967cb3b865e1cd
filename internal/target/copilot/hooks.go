package copilot

import (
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
	Protocol:    hookProtocol,
	OtherEvents: []string{"errorOccurred", "userPromptTransformed"},
	Tools:       tools,
	Types:       []string{"command", "http"},
	Skips:       []string{"prompt"},
	PerSecond:   1,
	CommandKeys: []string{"command", "bash", "powershell", "exec"},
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
	root, standard := plug.Dir.Child("hooks.json"), plug.Dir.Find(hooksPath)
	switch {
	case declared.Has("hooks"):
		f := p.Report(rule.HookShape, declared.KeyAt("hooks"), `hooks in a manifest are wrapped in a second "hooks"`).
			Help("give the events directly")
		readhook.AddUnread(p, plug, &hooks, declared, declared.Get("hooks"), f)
	case declared.Is(syntax.Object):
		checkEmptyMatchers(p, readhook.Events(p, plug, &hooks, declared, declared))
	case declared != nil:
		for _, file := range locate.ConfigPaths(p, plug, plugin.HookKind, declared) {
			readHookFile(p, plug, file)
		}
	case root != nil:
		readHookFile(p, plug, root)
		if standard != nil {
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
	found, root := readhook.File(p, plug, &hooks, file, check.SkipsBOM)
	if off := root.Member("disableAllHooks"); off != nil && off.Value.True() && found != nil {
		readhook.DropAll(found, p.Report(rule.Shadowed, off.KeySpan, "disableAllHooks switches the file off").As(diag.Warning))
		for _, hook := range found {
			hook.Untranslatable = true // or else the other clients would run it
		}
	}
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

var hookStyle = writehook.Style{Dialect: &hooks}
