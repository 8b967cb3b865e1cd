package writehook

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/program"
	"github.com/plugfest/plugfest/internal/target/write"
)

// quoteEdits quotes the paths that start with one of the plugin's variables.
func quoteEdits(command string, script *syntax.Script) []diag.Edit {
	var edits []diag.Edit
	for _, use := range script.Uses {
		if use.Splits && plugin.MeaningOf(use.Name) != plugin.Environment {
			start, end := read.QuoteRange(command, use)
			edits = append(edits, diag.Edit{Span: diag.Span{Start: start, End: end}, Text: `"` + command[start:end] + `"`})
		}
	}
	return edits
}

// rootEdits starts the relative paths of bundled files at the plugin's root, and reports those that it cannot.
func (w *writer) rootEdits(hook *plugin.Hook, script *syntax.Script) []diag.Edit {
	var edits []diag.Edit
	var left []plugin.StrayPath
	if !hook.Handler.Has(w.HookProtocol(hook.Target).Keys.Folder) { // or else that folder is moved into the plugin
		left = slices.Clone(hook.Astray)
	}
	for _, call := range script.Calls {
		if call[0].Text == "cd" {
			break
		}
		arguments := make(program.Call, len(call))
		for i, word := range call {
			arguments[i].Text = word.Text
		}
		for i, word := range call {
			rel := w.bundledFile(hook, arguments, i)
			if rel == "" || word.Computed {
				continue
			}
			rooted := write.ShellLine([]string{plugin.RootVariable + "/" + rel})
			edits = append(edits, diag.Edit{Span: diag.Span{Start: word.Start, End: word.End}, Text: rooted})
			left = slices.DeleteFunc(left, func(stray plugin.StrayPath) bool { return stray.Written == word.Text })
		}
	}
	for _, stray := range left {
		const cause = "%s is looked for in the user's folder, not in the plugin"
		w.Degrade(&hook.Component, rule.RelativePath, stray.At, cause, read.Quoted(stray.Written)).As(diag.Warning).
			So("it is built as it is written").Help("if the plugin's own file is meant, start the path with the plugin's root variable")
	}
	return edits
}

// bundledFile returns the file of the plugin that the nth word of a call is surely meant for, or "".
func (w *writer) bundledFile(hook *plugin.Hook, call program.Call, n int) string {
	word := call[n].Text
	if w.IsBundledPath(call, n) {
		return path.Clean(word)
	}
	for _, stray := range hook.Astray {
		if stray.Written == word {
			return stray.File
		}
	}
	return ""
}
