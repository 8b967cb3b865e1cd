package writehook

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write"
)

// translateCommand translates another client's hook into one shell command line.
func translateCommand(o *write.Output, style *Style, hook *plugin.Hook) string {
	shell, command := &style.Dialect.Shell, hook.Command.Text
	if args := hook.Handler.Get("args"); args != nil {
		command = write.ShellLine(append([]string{command}, args.Strings()...))
	}
	usesData := plugin.Uses(command, plugin.Data)
	command = respellCommand(o, style, hook, command)
	if hook.Event == plugin.PreToolUse && style.Guard != nil {
		command = guarded(o, style, hook, command)
	}
	for _, name := range o.Source.ScriptVariables() {
		if meaning := plugin.MeaningOf(name); !slices.Contains(shell.Variables, name) {
			command = "export " + name + `="` + shellVariable(o, shell, meaning) + `"; ` + command
			usesData = usesData || meaning == plugin.Data
		}
	}
	if usesData && read.Spelling(shell.Variables, plugin.Data) == "" {
		o.Degrade(&hook.Component, rule.VariableLost, hook.At, "hooks have no data folder").So("the hook makes and uses ~/.plugin-data/NAME, which no uninstall removes")
		command = `mkdir -p "` + shellVariable(o, shell, plugin.Data) + `"; ` + command
	}
	if project := read.Spelling(shell.Variables, plugin.Project); shell.InPlugin && !hook.InPlugin && project != "" {
		command = `cd "` + project + `"; ` + command
	}
	return command
}

// shellVariable returns the target's variable for a meaning, or the nearest thing that a shell can work out.
func shellVariable(o *write.Output, shell *readhook.Shell, meaning plugin.Meaning) string {
	if own := read.Spelling(shell.Variables, meaning); own != "" {
		return own
	}
	if meaning == plugin.Data {
		return "${HOME}/.plugin-data/" + o.Name
	}
	return "${PWD}"
}

// respellCommand gives a command the target's variables, quoted, and roots the relative paths of bundled scripts.
func respellCommand(o *write.Output, style *Style, hook *plugin.Hook, command string) string {
	shell := &style.Dialect.Shell
	if script, err := syntax.ParseShell(command); err == nil {
		command = diag.Apply(command, pathEdits(o, command, script))
	}
	return plugin.Expand(command, func(v plugin.Variable) (string, bool) {
		switch {
		case v.Meaning == plugin.Separator:
			return "/", true
		case v.Meaning == plugin.UserOption && hook.Target != o.Target:
			return o.OptionAsEnvironment(&hook.Component, v, hook.At), true
		case v.Meaning == plugin.Environment, v.Meaning == plugin.UserOption, hook.Target == o.Target && slices.Contains(shell.Variables, v.Name):
			return "", false
		}
		return shellVariable(o, shell, v.Meaning), true
	})
}

func pathEdits(o *write.Output, command string, script *syntax.Script) []diag.Edit {
	var edits []diag.Edit
	for _, use := range script.Uses {
		if use.Splits && plugin.MeaningOf(use.Name) != plugin.Environment {
			start, end := read.QuoteRange(command, use)
			edits = append(edits, diag.Edit{Span: diag.Span{Start: start, End: end}, Text: `"` + command[start:end] + `"`})
		}
	}
	for _, call := range script.Calls {
		if call[0].Text == "cd" {
			break
		}
		for i, word := range call {
			if !word.Computed && o.IsBundledPath(word.Text, i) {
				edits = append(edits, diag.Edit{Span: diag.Span{Start: word.Start, End: word.End}, Text: write.ShellLine([]string{plugin.RootVariable + "/" + path.Clean(word.Text)})})
			}
		}
	}
	return edits
}
