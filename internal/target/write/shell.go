package write

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read/program"
)

// IsBundledPath reports whether the nth word of a call is a relative path to a
// script of the plugin that the call runs, and not to a file that the user's project may have too.
func (o *Output) IsBundledPath(call program.Call, n int) bool {
	word := call[n].Text
	if !program.ShipsFile(o.Source.Plugin, word) || program.MayBeUsersOwn(word) {
		return false
	}
	if n == 0 {
		return strings.Contains(word, "/")
	}
	return call.Runs(n) && (program.IsScriptName(word) || strings.HasPrefix(word, "./"))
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
		quoted[i] = syntax.QuoteShell(word)
		if done > 0 {
			quoted[i] = `"` + out.String() + escape.Replace(word[done:]) + `"`
		}
	}
	return strings.Join(quoted, " ")
}
