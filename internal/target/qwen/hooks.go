package qwen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/qwen/driver"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
	"github.com/plugfest/plugfest/internal/tree"
)

var hooks = readhook.Dialect{
	Protocol: hookProtocol,
	OtherEvents: []string{
		"PostToolBatch", "UserPromptExpansion", "MessageDisplay", "PermissionDenied", "StopFailure", "InstructionsLoaded",
		"SessionDelete", "TodoCreated", "TodoCompleted",
	},
	Neutral:          true,
	Tools:            tools,
	Types:            []string{"command", "prompt", "http"},
	PerSecond:        1,
	MillisecondsFrom: 1000,
	CommandKeys:      []string{"command"},
	NullIsAbsent:     true,
	Instead:          withoutPlugin,
	Check:            checkHook,
}

// manifestOnly pairs each variable that is replaced only in the manifest with one that works in a file of hooks too.
var manifestOnly = []string{extension.RootVariable, rootVariable, "${workspacePath}", "${QWEN_PROJECT_DIR}"}

func (r *reader) readHooks() {
	declared := r.plug.Manifest.Get("hooks")
	if declared.Is(syntax.Object) {
		readhook.Events(r.Pass, r.plug, &hooks, declared, declared)
		locate.Replaced(r.Pass, r.plug, "hooks", hooksPath)
		return
	}
	var file *tree.Node
	if declared.Is(syntax.String) {
		file = cmp.Or(locate.ConfigPaths(r.Pass, r.plug, plugin.HookKind, declared)...)
	}
	if file == nil {
		file = locate.Default(r.Pass, r.plug.Dir, hooksPath)
	}
	if file != nil {
		r.readHookFile(file)
		locate.Replaced(r.Pass, r.plug, "hooks", hooksPath)
	} else if r.isOwn() {
		readhook.Stray(r.Pass, r.plug, &hooks, "hooks.json", hooksPath)
	}
}

// readHookFile reads a file whose events may stand at its top, or inside "hooks".
func (r *reader) readHookFile(file *tree.Node) {
	if file.IsFile() {
		if root, _ := file.Blob.JSON(); root.Is(syntax.Object) && !root.Has("hooks") && syntax.BOMError(root.Span.File) == nil {
			readhook.Events(r.Pass, r.plug, &hooks, root, root.Clone().Delete("description", "version", "$schema"))
			return
		}
	}
	readhook.File(r.Pass, r.plug, &hooks, file, check.RejectsBOM)
}

// withoutPlugin returns the matcher for a server's tools that works in place of Claude Code's, which has the plugin's name in it.
func withoutPlugin(matcher string) string {
	rest, isClaudes := strings.CutPrefix(matcher, plugin.MCPPrefix+"plugin_")
	_, rest, _ = strings.Cut(rest, "_")
	if !isClaudes || rest == "" {
		return ""
	}
	return plugin.MCPPrefix + rest
}

func checkHook(p *read.Pass, plug *plugin.Plugin, hook *plugin.Hook) {
	readhook.IgnoresArgs(p, hook)
	if hook.Handler.Has("if") {
		f := p.Report(rule.FieldIgnored, hook.Handler.KeyAt("if"), "if has no effect").Help("test the call in the script")
		read.Degrade(&hook.Component, f, "the hook runs for every call that its matcher selects")
	}
	checkAliases(p, hook)
	if hook.Command == nil || hook.Root == plug.Manifest.Get("hooks") {
		return
	}
	for pair := range slices.Chunk(manifestOnly, 2) {
		if strings.Contains(hook.Command.Text, pair[0]) {
			f := p.Report(rule.UnexpandedVariable, hook.Command.Span.Find(pair[0]), "%s is not set in a hook", pair[0]).
				Help("use %s, or let plugfest build write each client its own file", pair[1])
			read.DropWithEffect(&hook.Component, f, "it is empty, so the hook fails")
		}
	}
}

// checkAliases reports an alias such as Bash inside a regular expression, which is tested against the tool's own name alone.
func checkAliases(p *read.Pass, hook *plugin.Hook) {
	if !hook.Event.IsAboutTool() || hook.Status == plugin.Dropped || strings.IndexAny(hook.Matcher, "^(") != 0 {
		return
	}
	parts := readhook.Alternatives(hook.Matcher)
	var dead, instead []string
	for _, tool := range hookProtocol().For(plugin.PreToolUse).Tools.Tools {
		i := slices.IndexFunc(parts, tool.IsCalled)
		if i >= 0 && !slices.Contains(parts, tool.Name) {
			dead, instead = append(dead, parts[i]), append(instead, tool.Name)
		}
	}
	if dead == nil {
		return
	}
	f := p.Report(rule.HookMatcher, hook.Group.Get("matcher").Span, "%s in the matcher never matches", read.Quoted(strings.Join(dead, "|"))).
		Help("write %s", strings.Join(instead, "|"))
	if len(dead) == len(parts) {
		read.DropWithEffect(&hook.Component, f, "the hook never runs")
	} else {
		read.Degrade(&hook.Component, f, "the hook misses those calls")
	}
}

var hookStyle = writehook.Style{
	Dialect: &hooks, Path: hooksPath, StartMatchers: writehook.JoinSources, Keys: []string{keys.StatusMessage.Name},
	File: func(_ *write.Output, events *syntax.Value) *syntax.Value {
		respell := strings.NewReplacer(manifestOnly...) // hooks of the author's own may come from the manifest
		return syntax.NewObject().Set("hooks", writeserver.MapStrings(events, func(v *syntax.Value) string { return respell.Replace(v.Text) }))
	},
}

func writeHooks(o *write.Output, manifest *syntax.Value) {
	if !writehook.Write(o, &hookStyle) {
		return
	}
	manifest.Delete("hooks")
	for _, hook := range o.Source.Hooks {
		if i := slices.IndexFunc(hook.Tools, isHashed); i >= 0 && hook.Target != o.Target && !hook.Untranslatable {
			o.Degrade(&hook.Component, rule.HookDiffers, hook.Group.Get("matcher").At(), "the tool %s goes by another name", hook.Tools[i]).
				So("the hook may not fire for it").
				Help("keep mcp__SERVER__TOOL to 63 letters, digits, hyphens and underscores, or Qwen Code adds a hash")
		}
	}
}

// isHashed reports whether Qwen Code's name for a server's tool ends in a hash, which no protocol can describe.
func isHashed(tool plugin.Tool) bool {
	isPlain := tool.Server != "" && read.MadeOf(tool.Server+string(tool.Name), "-_. ")
	return isPlain && driver.ServerTool(tool.Server, string(tool.Name)) != tool.String()
}
