package read

import (
	"cmp"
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
	if args := hook.Handler.Get("args"); args != nil && shell.ExecForm {
		var call []argument
		for _, value := range append([]*syntax.Value{command}, args.List()...) {
			call = append(call, argument{value.Text, value.Span})
			for v := range plugin.Variables(value.Text) {
				p.checkSpelling(shell, hook, v.Name, value.SubSpan(v.Start, v.End))
			}
		}
		p.checkCall(plug, shell, hook, call)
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
	for _, words := range script.Calls {
		call := make([]argument, len(words))
		for i, word := range words {
			if call[i].at = command.SubSpan(word.Start, word.End); !word.Computed {
				call[i].text = word.Text
			}
		}
		if call[0].text == "cd" && !slices.ContainsFunc(call, func(a argument) bool { return plugin.Uses(a.text, plugin.Project) }) {
			return // from here on, relative paths cannot be followed
		}
		p.checkCall(plug, shell, hook, call)
	}
}

func (p *Pass) checkUses(shell *Shell, hook *plugin.Hook, script *syntax.Script) {
	var unquoted *diag.Finding
	for _, use := range script.Uses {
		at := hook.Command.SubSpan(use.Start, use.End)
		if use.Guarded || strings.Contains(hook.Command.Text, use.Name+"=") || !p.checkSpelling(shell, hook, use.Name, at) {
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

// An argument is one word of a call; its text is empty if only running it would tell.
type argument struct {
	text string
	at   diag.Span
}

// scriptIndex returns which argument an interpreter runs: 0 if the call is no interpreter's, -1 for inline code.
func scriptIndex(call []argument) (index int, byShell bool) {
	switch path.Base(call[0].text) {
	case "sh", "bash", "zsh", "dash", "source", ".":
		byShell = true
	case "python", "python3", "node", "bun", "deno", "ruby", "perl", "php", "tsx", "uv", "pwsh", "cat":
	default:
		return 0, false
	}
	for i, arg := range call[1:] {
		switch {
		case arg.text == "-c" || arg.text == "-m" || arg.text == "--cwd" || arg.text == "-e" && !byShell:
			return -1, false
		case arg.text != "run" && !strings.HasPrefix(arg.text, "-"):
			return i + 1, byShell
		}
	}
	return -1, false
}

func (p *Pass) checkCall(plug *plugin.Plugin, shell *Shell, hook *plugin.Hook, call []argument) {
	for len(call) > 1 && (call[0].text == "exec" || call[0].text == "env" || strings.Contains(call[0].text, "=")) {
		call = call[1:]
	}
	script, byShell := scriptIndex(call)
	for i, arg := range call {
		rel, rooted := plugin.CutRoot(arg.text)
		if below, ok := strings.CutPrefix(arg.text, "${PWD}/"); ok && shell.InPlugin && shell.Variables == nil {
			rel, rooted = below, true // the only name that such a client has for the plugin's folder
		}
		runs := i == script || i == 0
		switch {
		case strings.Contains(rel, "$"), rooted && !runs && !tree.Escapes(rel):
		case rooted, runs && shell.InPlugin && strings.HasPrefix(arg.text, "./"):
			file, f := p.resolve(plug.Dir, cmp.Or(rel, strings.TrimPrefix(arg.text, "./")), arg.at, rule.ScriptMissing)
			if f == nil && file.IsFile() {
				f = p.CheckScript(file, i == 0, byShell)
			}
			if f != nil {
				Break(&hook.Component, f, hookFails)
			}
		case runs && !shell.InPlugin && (i > 0 || strings.Contains(arg.text, "/")) && ShipsFile(plug, arg.text):
			f := p.RelativePath(arg.text, arg.at, Spelling(shell.Variables, plugin.Root))
			if shell.Unsure {
				Degrade(&hook.Component, f.As(diag.Warning), "the docs show this form, but it is reported to fail")
			} else {
				Break(&hook.Component, f, hookFails)
			}
		}
	}
}

// ShipsFile reports whether a relative path names a file of the plugin.
func ShipsFile(plug *plugin.Plugin, rel string) bool {
	return !tree.Escapes(rel) && plug.Dir.Find(rel).IsFile()
}

// RelativePath reports a path to a bundled file that the client resolves against the user's folder.
func (p *Pass) RelativePath(rel string, at diag.Span, root string) *diag.Finding {
	f := p.Report(rule.RelativePath, at, "%s is looked for in the user's folder, not in the plugin", Quoted(rel))
	if root != "" {
		f.Help("write %s/%s", root, path.Clean(rel))
	}
	return f
}

// CheckScript reports a bundled script that cannot start, directly or under a shell.
func (p *Pass) CheckScript(file *tree.Node, direct, byShell bool) *diag.Finding {
	var fault *diag.Finding
	if direct && !file.Blob.Executable() && tree.HasModes {
		fault = p.Report(rule.ScriptNotExecutable, file.At(), "the script is run directly but is not executable").So("it fails to start").
			Help("chmod +x, and commit the mode").Fixed(&diag.Fix{MakeExecutable: true})
	}
	content, err := file.Blob.Read()
	if err != nil {
		return fault // a large binary is no fault
	}
	first, _, _ := strings.Cut(content.Text, "\n")
	if !strings.HasSuffix(first, "\r") || !byShell && (!direct || !strings.HasPrefix(first, "#!")) {
		return fault
	}
	return p.Report(rule.ScriptCRLF, content.Span(len(first)-1, len(first)), "the script has CRLF line endings, which a shell takes as part of each line").
		Help("save it with LF line endings").Fixed(diag.Replace(content.Span(0, len(content.Text)), strings.ReplaceAll(content.Text, "\r\n", "\n")))
}
