package rule

import "github.com/plugfest/plugfest/internal/diag"

// What reading a script shows, and what fails on another system.
var (
	GuardExitCode       = &diag.Rule{ID: "guard-exit-code", Severity: diag.Warning, Summary: "A guard prints a refusal, but its exit refuses nothing"}
	HookOutput          = &diag.Rule{ID: "hook-output", Severity: diag.Warning, Summary: "A hook prints an answer that the client rejects or ignores"}
	PackageNotInstalled = &diag.Rule{ID: "package-not-installed", Severity: diag.Warning, Summary: "A script imports a package that nothing installs"}
	UnportableName      = &diag.Rule{ID: "unportable-name", Severity: diag.Warning, Summary: "Windows or macOS cannot hold a file's name"}
	WindowsInterpreter  = &diag.Rule{ID: "windows-interpreter", Severity: diag.Note, Summary: "Windows usually lacks a hook's or server's interpreter"}
)

func scripts() []*diag.Rule {
	return []*diag.Rule{GuardExitCode, HookOutput, PackageNotInstalled, UnportableName, WindowsInterpreter}
}
