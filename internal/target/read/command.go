package read

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

const hookFails = "the hook fails"

// A Shell is the setting in which a client runs a hook's command.
type Shell struct {
	// Variables are the plugin variables that have a value. The first one of each meaning is the client's own.
	Variables []string
	InPlugin  bool // the command starts in the plugin's folder
	ExecForm  bool // a handler with args runs without a shell
	// SetsModes says that the client makes a script executable before it runs it.
	SetsModes bool
	// Unsure says that the vendor's docs and reports disagree about relative paths.
	Unsure bool
}

// Spelling returns the client's variable for a meaning, as ${NAME}, or "".
func Spelling(names []string, meaning plugin.Meaning) string {
	for _, name := range names {
		if plugin.MeaningOf(name) == meaning {
			return "${" + name + "}"
		}
	}
	return ""
}

// CheckCommand parses a hook's command as shell, and follows it to the scripts that it runs.
func (p *Pass) CheckCommand(plug *plugin.Plugin, shell *Shell, hook *plugin.Hook) {
	command := hook.Command
	if strings.TrimSpace(command.Text) == "" {
		Break(&hook.Component, p.Report(rule.HookCommand, command.Span, "the command is empty"), hookFails)
		return
	}
	w := &follower{Pass: p, Shell: shell, plug: plug, hook: hook, inPlugin: shell.InPlugin}
	if args := hook.Handler.Get("args"); args != nil && shell.ExecForm {
		var c call
		for _, value := range append([]*syntax.Value{command}, args.List()...) {
			c = append(c, argument{value.Text, value.Span})
			for v := range plugin.Variables(value.Text) {
				p.checkSpelling(shell, hook, v.Name, value.SubSpan(v.Start, v.End))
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
		Break(&hook.Component, p.Report(rule.HookCommand, command.Span, "the command is not valid shell: %v", err), hookFails)
		return
	}
	p.checkUses(shell, hook, script)
	p.checkRootSpelling(hook, script)
	if !hook.Handler.Has("cwd") || !shell.InPlugin {
		w.followScript(script, command.SubSpan)
	}
}

func (p *Pass) checkUses(shell *Shell, hook *plugin.Hook, script *syntax.Script) {
	var unquoted *diag.Finding
	for _, use := range script.Uses {
		at := hook.Command.SubSpan(use.Start, use.End)
		if use.Guarded || strings.Contains(hook.Command.Text, use.Name+"=") || !p.checkSpelling(shell, hook, use.Name, at) {
			continue
		}
		if placeholder := use.Name == "extensionPath" || use.Name == "workspacePath"; placeholder && hook.Command.Text[use.Start+1] != '{' {
			Break(&hook.Component, p.Report(rule.UnexpandedVariable, at, "$%s is replaced only with its braces", use.Name).Help("write ${%s}", use.Name), "it is empty, so "+hookFails)
			continue
		}
		if meaning := plugin.MeaningOf(use.Name); !use.Splits || meaning == plugin.Environment {
			continue
		}
		if unquoted == nil {
			unquoted = p.Report(rule.UnquotedVariable, at, "${%s} is not quoted", use.Name).Help("quote the path, in double quotes").Fixed(&diag.Fix{})
			Degrade(&hook.Component, unquoted, "the hook breaks when the path has a space")
		}
		start, end := QuoteRange(hook.Command.Text, use)
		at = hook.Command.SubSpan(start, end)
		unquoted.Fix.Edits = append(unquoted.Fix.Edits, diag.Edit{Span: at, Text: `\"` + at.Text() + `\"`})
	}
}

// checkRootSpelling reports two ways of writing a bundled path that look right, and reach no file.
func (p *Pass) checkRootSpelling(hook *plugin.Hook, script *syntax.Script) {
	for _, word := range slices.Concat(script.Calls...) {
		raw, at := hook.Command.Text[word.Start:word.End], hook.Command.SubSpan(word.Start, word.End)
		for v := range plugin.Variables(raw) {
			switch rest := raw[v.End:]; {
			case v.Meaning != plugin.Root:
			case !v.Braced && strings.HasPrefix(raw, "'$") && !strings.Contains(raw, " "):
				Break(&hook.Component, p.Report(rule.UnexpandedVariable, at, "$%s is not expanded in single quotes", v.Name).Help("use double quotes"), hookFails)
			case len(rest) > 1 && rest[0] == '\\' && Made(rest[1:2], "."):
				f := p.Report(rule.HookCommand, at, "the path has backslashes").As(diag.Warning).Help("use forward slashes, which Windows takes too")
				Degrade(&hook.Component, f, hookFails+" on macOS and Linux")
			}
		}
	}
}

// QuoteRange returns what to put in quotes for an unquoted variable: it, and the plain path after it.
func QuoteRange(command string, use syntax.VariableUse) (start, end int) {
	for end = use.End; end < len(command) && Made(command[end:end+1], "/._-"); {
		end++
	}
	return use.Start, end
}

// checkSpelling reports another client's variable, and returns whether the name is fine.
func (p *Pass) checkSpelling(shell *Shell, hook *plugin.Hook, name string, at diag.Span) bool {
	meaning := plugin.MeaningOf(name)
	if meaning == plugin.Environment || meaning == plugin.Separator || slices.Contains(shell.Variables, name) {
		return true
	}
	f := p.Report(rule.UnexpandedVariable, at, "${%s} is not set in a hook", name)
	if own := Spelling(shell.Variables, meaning); own != "" {
		f.Help("use %s, or let plugfest build write each client its own file", own)
	}
	Break(&hook.Component, f, "it is empty, so "+hookFails)
	return false
}

// A follower follows the calls of one hook to the files that they run.
type follower struct {
	*Pass
	*Shell
	plug *plugin.Plugin
	hook *plugin.Hook
	// Where relative paths start: at dir in the plugin, or else in the user's folder.
	inPlugin bool
	dir      string
}

// followScript follows a parsed command line, whose words lie where locate says.
func (w *follower) followScript(script *syntax.Script, locate func(start, end int) diag.Span) {
	for _, words := range script.Calls {
		c := make(call, len(words))
		for i, word := range words {
			if c[i].at = locate(word.Start, word.End); !word.Computed {
				c[i].text = word.Text
			}
		}
		if c[0].text != "cd" && c[0].text != "pushd" {
			w.followCall(c)
			continue
		}
		to := c[len(c)-1]
		if w.dir, w.inPlugin = plugin.CutRoot(to.text); strings.Contains(w.dir, "$") || !w.inPlugin && !plugin.Uses(to.text, plugin.Project) {
			return // from here on, relative paths cannot be followed
		}
		if w.inPlugin {
			if _, f := w.resolve(w.plug.Dir, w.dir, to.at, rule.ScriptMissing); w.fails(f) {
				return
			}
		}
	}
}

func (w *follower) fails(f *diag.Finding) bool {
	if f != nil {
		Break(&w.hook.Component, f, hookFails)
	}
	return f != nil
}

func (w *follower) followCall(c call) {
	c = c.unwrapped()
	if line, ok := c.inline(); ok {
		if script, err := syntax.ParseShell(line.text); err == nil {
			inner := *w
			inner.followScript(script, func(int, int) diag.Span { return line.at })
		}
		return
	}
	script := c.script()
	for i, arg := range c {
		rel, rooted := plugin.CutRoot(arg.text)
		if below, ok := strings.CutPrefix(arg.text, "${PWD}/"); ok && w.InPlugin && w.Variables == nil {
			rel, rooted = below, true // the only name that such a client has for the plugin's folder
		}
		runs := i == script || i == 0
		relative := runs && !rooted && !strings.ContainsAny(arg.text, "$~") && !path.IsAbs(arg.text) && (i > 0 && isScriptName(arg.text) || strings.Contains(arg.text, "/"))
		if relative && w.inPlugin {
			rel, rooted = path.Join(w.dir, arg.text), true
		}
		switch {
		case strings.Contains(rel, "$"):
		case rooted && (runs || c.needs(rel)):
			file, f := w.bundled(w.plug, c, i, rel, rule.ScriptMissing)
			w.hook.Files = append(w.hook.Files, Present(file)...)
			if f != nil && f.Rule == rule.ScriptNotExecutable && w.SetsModes {
				f.As(diag.Note).So("it runs all the same, but fails in other clients")
			} else {
				w.fails(f)
			}
		case relative || runs && i > 0 && !w.inPlugin && ShipsFile(w.plug, arg.text):
			w.checkRelative(arg)
		case runs:
			w.fails(w.inAuthorsHome(arg))
		}
	}
}

// checkRelative reports a path from the user's folder that was evidently meant to start in the plugin.
func (w *follower) checkRelative(arg argument) {
	rel := arg.text
	if beside := path.Join("hooks", rel); !w.plug.Dir.Find(rel).IsFile() && ShipsFile(w.plug, beside) {
		rel = beside // written as if from the hooks file
	}
	switch {
	case !w.plug.Dir.Find(rel).IsFile():
	case tree.Escapes(rel):
		_, f := w.resolve(w.plug.Dir, rel, arg.at, rule.ScriptMissing)
		w.fails(f)
	default:
		f := w.RelativePath(arg.text, arg.at)
		if root := Spelling(w.Variables, plugin.Root); root != "" {
			f.Help("write %s/%s", root, path.Clean(rel))
		}
		if w.Unsure {
			Degrade(&w.hook.Component, f.As(diag.Warning), "the docs show this form, but it is reported to fail")
		} else {
			w.fails(f)
		}
	}
}
