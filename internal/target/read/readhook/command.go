package readhook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/program"
)

const hookFails = "the hook fails"

// CheckCommand parses a hook's command as shell, and follows it to the scripts that it runs.
func CheckCommand(p *read.Pass, plug *plugin.Plugin, d *Dialect, hook *plugin.Hook) {
	command := hook.Command
	if strings.TrimSpace(command.Text) == "" {
		read.DropWithEffect(&hook.Component, p.Report(rule.HookCommand, command.Span, "the command is empty"), hookFails)
		return
	}
	w := &follower{Pass: p, Dialect: d, plug: plug, hook: hook, inPlugin: hook.InPlugin && !d.Shell.Unsure}
	if args := hook.Handler.Get("args"); args != nil && d.Shell.ExecForm {
		var c program.Call
		for _, value := range append([]*syntax.Value{command}, args.List()...) {
			c = append(c, program.Argument{Text: value.Text, At: value.Span})
			for v := range plugin.Variables(value.Text) {
				checkSpelling(p, d, hook, v.Name, value.SubSpan(v.Start, v.End))
			}
		}
		w.followCall(c)
		return
	}
	if hook.Handler.Get("shell").Str() == "powershell" || hook.Handler.Get("powershell") == command || strings.HasPrefix(command.Text, "& ") {
		return
	}
	script, err := syntax.ParseShell(command.Text)
	if err != nil {
		read.DropWithEffect(&hook.Component, p.Report(rule.HookCommand, command.Span, "the command is not valid shell: %v", err), hookFails)
		return
	}
	checkUses(p, d, hook, script)
	checkRootSpelling(p, hook, script)
	// A folder of the handler's own can be followed if it is plainly in the plugin.
	w.dir = hook.Handler.Get(d.Protocol().Keys.Folder).Str()
	if w.dir == "" || w.inPlugin && filepath.IsLocal(w.dir) && !strings.ContainsAny(w.dir, "$~") {
		w.followScript(script, command.SubSpan)
	}
}

func checkUses(p *read.Pass, d *Dialect, hook *plugin.Hook, script *syntax.Script) {
	var unquoted *diag.Finding
	for _, use := range script.Uses {
		at := hook.Command.SubSpan(use.Start, use.End)
		if use.Guarded || strings.Contains(hook.Command.Text, use.Name+"=") || !checkSpelling(p, d, hook, use.Name, at) {
			continue
		}
		if d.isPlaceholder(use.Name) && hook.Command.Text[use.Start+1] != '{' {
			f := p.Report(rule.UnexpandedVariable, at, "$%s is replaced only with its braces", use.Name).Help("write ${%s}", use.Name)
			read.DropWithEffect(&hook.Component, f, "it is empty, so "+hookFails)
			continue
		}
		if meaning := plugin.MeaningOf(use.Name); !use.Splits || meaning == plugin.Environment {
			continue
		}
		if unquoted == nil {
			unquoted = p.Report(rule.UnquotedVariable, at, "${%s} is not quoted", use.Name).
				Help("quote the path, in double quotes").Fixed(&diag.Fix{Title: "Quote the path"})
			read.Degrade(&hook.Component, unquoted, "the hook breaks when the path has a space")
		}
		start, end := read.QuoteRange(hook.Command.Text, use)
		at = hook.Command.SubSpan(start, end)
		unquoted.Fix.Edits = append(unquoted.Fix.Edits, diag.Edit{Span: at, Text: `\"` + at.Text() + `\"`})
	}
}

// checkRootSpelling reports two ways of writing a bundled path that look right, and reach no file.
func checkRootSpelling(p *read.Pass, hook *plugin.Hook, script *syntax.Script) {
	for _, word := range slices.Concat(script.Calls...) {
		raw, at := hook.Command.Text[word.Start:word.End], hook.Command.SubSpan(word.Start, word.End)
		for v := range plugin.Variables(raw) {
			switch rest := raw[v.End:]; {
			case v.Meaning != plugin.Root:
			case !v.Braced && strings.HasPrefix(raw, "'$") && !strings.Contains(raw, " "):
				f := p.Report(rule.UnexpandedVariable, at, "$%s is not expanded in single quotes", v.Name).Help("use double quotes")
				read.DropWithEffect(&hook.Component, f, hookFails)
			case len(rest) > 1 && rest[0] == '\\' && read.MadeOf(rest[1:2], "."):
				f := p.Report(rule.HookCommand, at, "the path has backslashes").As(diag.Warning).
					Help("use forward slashes, which Windows takes too")
				read.Degrade(&hook.Component, f, hookFails+" on macOS and Linux")
			}
		}
	}
}

// checkSpelling reports another client's variable, and returns whether the name is fine.
func checkSpelling(p *read.Pass, d *Dialect, hook *plugin.Hook, name string, at diag.Span) bool {
	meaning := plugin.MeaningOf(name)
	if meaning == plugin.Environment || meaning == plugin.Separator || slices.Contains(d.Variables(), name) {
		return true
	}
	f := p.Report(rule.UnexpandedVariable, at, "${%s} is not set in a hook", name)
	if own := read.Spelling(d.Variables(), meaning); own != "" {
		f.Help("use %s, or let plugfest build write each client its own file", own)
	}
	read.DropWithEffect(&hook.Component, f, "it is empty, so "+hookFails)
	return false
}
