package write

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// command translates another client's hook into one shell command line.
func (o *Output) command(style *HookStyle, hook *plugin.Hook) string {
	shell, command := &style.Dialect.Shell, hook.Command.Text
	if args := hook.Handler.Get("args"); args != nil {
		command = ShellLine(append([]string{command}, args.Strings()...))
	}
	usesData := plugin.Uses(command, plugin.Data)
	command = o.respellCommand(style, hook, command)
	if hook.Event == "PreToolUse" && style.Guard != nil {
		command = o.guarded(style, hook, command)
	}
	for _, name := range o.Source.scriptVariables() {
		if meaning := plugin.MeaningOf(name); !slices.Contains(shell.Variables, name) {
			command = "export " + name + `="` + o.shellVariable(shell, meaning) + `"; ` + command
			usesData = usesData || meaning == plugin.Data
		}
	}
	if usesData && read.Spelling(shell.Variables, plugin.Data) == "" {
		o.Weaken(&hook.Component, rule.VariableLost, hook.At, "hooks have no data folder").So("the hook makes and uses ~/.plugin-data/NAME, which no uninstall removes")
		command = `mkdir -p "` + o.shellVariable(shell, plugin.Data) + `"; ` + command
	}
	if project := read.Spelling(shell.Variables, plugin.Project); shell.InPlugin && !hook.InPlugin && project != "" {
		command = `cd "` + project + `"; ` + command
	}
	return command
}

// shellVariable returns the target's variable for a meaning, or the nearest thing that a shell can work out.
func (o *Output) shellVariable(shell *read.Shell, meaning plugin.Meaning) string {
	if own := read.Spelling(shell.Variables, meaning); own != "" {
		return own
	}
	if meaning == plugin.Data {
		return "${HOME}/.plugin-data/" + o.Name
	}
	return "${PWD}"
}

// respellCommand gives a command the target's variables, quoted, and roots the relative paths of bundled scripts.
func (o *Output) respellCommand(style *HookStyle, hook *plugin.Hook, command string) string {
	shell := &style.Dialect.Shell
	if script, err := syntax.ParseShell(command); err == nil {
		command = diag.Apply(command, o.pathEdits(command, script))
	}
	return plugin.Expand(command, func(v plugin.Variable) (string, bool) {
		switch {
		case v.Meaning == plugin.Separator:
			return "/", true
		case v.Meaning == plugin.UserOption && hook.Target != o.Target:
			return o.optionAsEnvironment(&hook.Component, v, hook.At), true
		case v.Meaning == plugin.Environment, v.Meaning == plugin.UserOption, hook.Target == o.Target && slices.Contains(shell.Variables, v.Name):
			return "", false
		}
		return o.shellVariable(shell, v.Meaning), true
	})
}

func (o *Output) pathEdits(command string, script *syntax.Script) []diag.Edit {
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
			if !word.Computed && o.isBundledPath(word.Text, i) {
				edits = append(edits, diag.Edit{Span: diag.Span{Start: word.Start, End: word.End}, Text: ShellLine([]string{rootVariable + "/" + path.Clean(word.Text)})})
			}
		}
	}
	return edits
}

// isBundledPath reports whether the nth word of a call is a relative path to a
// script of the plugin, and not to a file that the user's project may have too.
func (o *Output) isBundledPath(word string, n int) bool {
	if !read.ShipsFile(o.Source.Plugin, word) {
		return false
	}
	switch path.Ext(word) {
	case ".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".ps1", ".jar":
		return n > 0 || strings.Contains(word, "/")
	}
	return n == 0 && strings.Contains(word, "/") || n == 1 && strings.HasPrefix(word, "./")
}

// ShellLine joins words into a command line in which only their ${VARIABLES} expand.
func ShellLine(words []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$", `\$`)
	quoted := make([]string, len(words))
	for i, word := range words {
		var out strings.Builder
		done := 0
		for v := range plugin.Variables(word) {
			if v.Braced && !strings.ContainsAny(v.Default, "$`\"\\") {
				out.WriteString(escape.Replace(word[done:v.Start]) + word[v.Start:v.End])
				done = v.End
			}
		}
		if quoted[i] = syntax.QuoteShell(word); done > 0 {
			quoted[i] = `"` + out.String() + escape.Replace(word[done:]) + `"`
		}
	}
	return strings.Join(quoted, " ")
}

// OptionVariable returns the environment variable that stands for a user option outside Claude Code.
func OptionVariable(key string) string { return strings.ToUpper(key) }

func (o *Output) optionAsEnvironment(c *plugin.Component, v plugin.Variable, at diag.Span) string {
	name := OptionVariable(v.Name)
	o.Weaken(c, rule.VariableLost, at, "the user option %s has no counterpart", v.Name).So("it is read from the variable " + name)
	if option := o.Source.Option(v.Name); option != nil && option.Default.Scalar() != "" && !strings.ContainsAny(option.Default.Text, "$`\"\\{}") {
		return "${" + name + ":-" + option.Default.Text + "}"
	}
	return "${" + name + "}"
}
