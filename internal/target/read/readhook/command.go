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
	if hook.IsPowerShell() || strings.HasPrefix(command.Text, "& ") { // which is PowerShell's way to call a program
		return
	}
	script, err := syntax.ParseShell(command.Text)
	if err != nil {
		w.fails(p.Report(rule.HookCommand, command.Span, "the command is not valid shell: %v", err))
		return
	}
	checkUses(p, d, hook, script)
	checkRootSpelling(p, hook, script)
	if w.startIn(hook.Handler.Get(d.Protocol().Keys.Folder).Str()) {
		w.followScript(script, command.SubSpan)
	}
}

// startIn follows a handler's own folder, and reports whether that is plainly in the plugin or in the user's project.
func (w *follower) startIn(folder string) bool {
	if folder == "" {
		return true
	}
	w.dir, w.inPlugin = plugin.CutRoot(folder)
	if !w.inPlugin {
		w.dir = folder
	}
	return w.dir == "" || filepath.IsLocal(w.dir) && !strings.ContainsAny(w.dir, "$~")
}

// checkUses reports the variables in a command that stay empty, and those that need quotes.
func checkUses(p *read.Pass, d *Dialect, hook *plugin.Hook, script *syntax.Script) {
	var unquoted *diag.Finding
	var edits []diag.Edit
	for _, use := range script.Uses {
		at := hook.Command.SubSpan(use.Start, use.End)
		if use.Guarded || strings.Contains(hook.Command.Text, use.Name+"=") || !checkSpelling(p, d, hook, use.Name, at) {
			continue
		}
		variable := d.Protocol().VariableNamed(use.Name)
		if variable != nil && variable.Placeholder && hook.Command.Text[use.Start+1] != '{' {
			f := p.Report(rule.UnexpandedVariable, at, "$%s is replaced only with its braces", use.Name).Help("write ${%s}", use.Name)
			read.DropWithEffect(&hook.Component, f, "it is empty, so "+hookFails)
			continue
		}
		if !use.Splits || plugin.MeaningOf(use.Name) == plugin.Environment {
			continue
		}
		if unquoted == nil {
			unquoted = p.Report(rule.UnquotedVariable, at, "${%s} is not quoted", use.Name).Help("quote the path, in double quotes")
			read.Degrade(&hook.Component, unquoted, "the hook breaks when the path has a space")
		}
		// Where the path's own place in the file is not known, an edit would put the quotes around the JSON string.
		if path := hook.Command.SubSpan(read.QuoteRange(hook.Command.Text, use)); path != hook.Command.Span {
			edits = append(edits, diag.Edit{Span: path, Text: `\"` + path.Text() + `\"`})
		}
	}
	if edits != nil {
		unquoted.Fixed(&diag.Fix{Title: "Quote the path", Edits: edits})
	}
}

// checkRootSpelling reports two ways of writing a bundled path that look right, and reach no file.
func checkRootSpelling(p *read.Pass, hook *plugin.Hook, script *syntax.Script) {
	for _, word := range slices.Concat(script.Calls...) {
		raw := hook.Command.Text[word.Start:word.End]
		for v := range plugin.Variables(raw) {
			if v.Meaning != plugin.Root {
				continue
			}
			at := hook.Command.SubSpan(word.Start, word.End)
			switch rest := raw[v.End:]; {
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
	if meaning == plugin.Environment || meaning == plugin.Separator || d.Protocol().VariableNamed(name) != nil {
		return true
	}
	f := p.Report(rule.UnexpandedVariable, at, "${%s} is not set in a hook", name)
	if own := read.Spelling(d.Variables(), meaning); own != "" {
		f.Help("use %s, or let plugfest build write each client its own file", own)
	}
	read.DropWithEffect(&hook.Component, f, "it is empty, so "+hookFails)
	return false
}
