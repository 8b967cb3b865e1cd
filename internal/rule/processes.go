package rule

import "github.com/plugfest/plugfest/internal/diag"

// Hooks and servers, and the programs that they start.
var (
	HookShape           = &diag.Rule{ID: "hook-shape", Severity: diag.Error, Summary: "A hooks file or entry has the wrong shape"}
	HookEvent           = &diag.Rule{ID: "hook-event", Severity: diag.Warning, Summary: "A hook names an event that the client does not have"}
	HookType            = &diag.Rule{ID: "hook-type", Severity: diag.Warning, Summary: "The client cannot run a handler of this type here"}
	HookMatcher         = &diag.Rule{ID: "hook-matcher", Severity: diag.Warning, Summary: "A hook's matcher is invalid or can never match"}
	HookTimeout         = &diag.Rule{ID: "hook-timeout", Severity: diag.Warning, Summary: "A hook's timeout looks to be in the wrong unit"}
	HookCommand         = &diag.Rule{ID: "hook-command", Severity: diag.Error, Summary: "A hook's command is empty, or the shell or client refuses it"}
	ScriptMissing       = &diag.Rule{ID: "script-missing", Severity: diag.Error, Summary: "A hook's script does not exist"}
	ScriptNotExecutable = &diag.Rule{ID: "script-not-executable", Severity: diag.Error, Summary: "A script is run directly but is not executable"}
	ScriptCRLF          = &diag.Rule{ID: "script-crlf", Severity: diag.Error, Summary: "A script has Windows line endings"}
	UnquotedVariable    = &diag.Rule{ID: "unquoted-variable", Severity: diag.Warning, Summary: "A path variable is unquoted in a shell command"}
	UnexpandedVariable  = &diag.Rule{ID: "unexpanded-variable", Severity: diag.Error, Summary: "The client does not expand this variable here"}
	UnsetVariable       = &diag.Rule{ID: "unset-variable", Severity: diag.Note, Summary: "A server or hook reads a variable that may not be set"}
	RelativePath        = &diag.Rule{ID: "relative-path", Severity: diag.Error, Summary: "A relative path is resolved against the user's folder, not the plugin"}
	ServerShape         = &diag.Rule{ID: "server-shape", Severity: diag.Error, Summary: "A server file or entry has the wrong shape"}
	ServerType          = &diag.Rule{ID: "server-type", Severity: diag.Error, Summary: "A server's transport is missing or unknown to the client"}
	ServerCommand       = &diag.Rule{ID: "server-command", Severity: diag.Error, Summary: "A server's command or working folder has a form that the client cannot start"}
	ServerURL           = &diag.Rule{ID: "server-url", Severity: diag.Error, Summary: "A server's URL is invalid or not encrypted"}
	ServerFileMissing   = &diag.Rule{ID: "server-file-missing", Severity: diag.Error, Summary: "A file that a server starts does not exist"}
	DuplicateServer     = &diag.Rule{ID: "duplicate-server", Severity: diag.Warning, Summary: "Two servers have the same command line"}
	LiteralSecret       = &diag.Rule{ID: "literal-secret", Severity: diag.Warning, Summary: "A credential is written into the plugin"}
)

func processes() []*diag.Rule {
	return []*diag.Rule{
		HookShape, HookEvent, HookType, HookMatcher, HookTimeout, HookCommand,
		ScriptMissing, ScriptNotExecutable, ScriptCRLF, UnquotedVariable, UnexpandedVariable, UnsetVariable,
		RelativePath, ServerShape, ServerType, ServerCommand, ServerURL, ServerFileMissing,
		DuplicateServer, LiteralSecret,
	}
}
