package hooktrace

import (
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
)

// wrapping returns the words that put a hook's command in a subshell, so that its exit, exec or
// comment ends only itself. A run's files are named by the shell's process id.
func (t *Tracer) wrapping(hook *plugin.Hook) (opening, closing string) {
	dir := syntax.QuoteShell(t.Dir)
	run := dir + "/$$"
	keepInput, redirections := "cat >"+run+".in", " <"+run+".in"
	if opensByName(hook, "/dev/stdin") {
		keepInput, redirections = "echo not recorded, since the hook opens /dev/stdin >"+run+".in", ""
	}
	redirections += " >" + run + ".out"
	passOn := "cat " + run + ".out"
	if !opensByName(hook, "/dev/stderr") {
		redirections += " 2>" + run + ".err"
		passOn += "; cat " + run + ".err >&2"
	}
	opening = fmt.Sprintf("%s; echo %d $$ >>%s/runs; (export %s=%s.scripts; ", keepInput, t.number(hook), dir, ScriptsVariable, run)
	closing = fmt.Sprintf("\n)%s; set -- $?; echo \"$@\" >%s.exit; %s; exit \"$@\"", redirections, run, passOn)
	return opening, closing
}

// opensByName reports whether a hook's code names a stream's file. Such a hook keeps the client's own stream:
// on Linux it cannot open a socket in that way, and a file in the socket's place would hide the fault.
func opensByName(hook *plugin.Hook, device string) bool {
	for _, file := range hook.Files {
		if file.IsFile() && strings.Contains(file.Blob.Text(), device) {
			return true
		}
	}
	return strings.Contains(hook.Command.Text, device)
}

// Unwrap takes the wrapping off the commands that a client quotes in text.
func (t *Tracer) Unwrap(text string) string {
	for _, hook := range t.hooks {
		opening, closing := t.wrapping(hook)
		text = strings.ReplaceAll(text, opening, "")
		text = strings.ReplaceAll(text, closing, "")
	}
	return text
}

// WithoutCommands takes the commands that a client quotes out of text, since a hook did not print what they hold.
func (t *Tracer) WithoutCommands(text string) string {
	for _, hook := range t.hooks {
		opening, closing := t.wrapping(hook)
		text = strings.ReplaceAll(text, opening+hook.Command.Text+closing, "")
	}
	return t.Unwrap(text)
}
