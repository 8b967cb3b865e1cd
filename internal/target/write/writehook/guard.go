package writehook

import (
	_ "embed"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/write"
)

const guardPath = "hooks/plugfest-guard.sh"

//go:embed guard.sh
var guardScript string

// A Guard is how a pre-tool hook that follows Claude Code's rules is made to
// block in another client. Its fields are parts of guard.sh.
type Guard struct {
	Input    string // a sed -E script that gives the payload Claude Code's names
	Refusals string // the values of permissionDecision that are to block, as a pattern
	Deny     string // shell that blocks the call, with $reason as the inside of a JSON string
	Allow    string // shell that lets it through, with the hook's $output
}

// The ways to end a guard that several clients share.
const (
	DenyByExitCode = `printf '%s\n' "$reason" >&2; exit 2`
	PassOutput     = `printf '%s' "$output"`
)

// guarded runs a command under the guard script, and ships that script.
func guarded(o *write.Output, style *Style, hook *plugin.Hook, command string) string {
	guard := style.Guard
	o.Put(guardPath, strings.NewReplacer("@INPUT@", guard.Input, "@REFUSALS@", guard.Refusals, "@DENY@", guard.Deny, "@ALLOW@", guard.Allow).Replace(guardScript), hook.At)
	if !isOneCall(command) {
		command = "bash -c " + syntax.QuoteShell(command)
	}
	return `sh "` + shellVariable(o, &style.Dialect.Shell, plugin.Root) + "/" + guardPath + `" ` + command
}

// isOneCall reports whether a command line is a program with arguments and no more.
func isOneCall(command string) bool {
	script, err := syntax.ParseShell(command)
	if err != nil || len(script.Calls) != 1 {
		return false
	}
	call := script.Calls[0]
	for i := 1; i < len(call); i++ {
		if strings.TrimSpace(command[call[i-1].End:call[i].Start]) != "" {
			return false
		}
	}
	return call[0].Start == 0 && call[len(call)-1].End == len(command) && call[0].Text != "source"
}
