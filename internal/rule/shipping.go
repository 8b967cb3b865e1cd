package rule

import "github.com/plugfest/plugfest/internal/diag"

// What keeps a build from shipping the files that the author meant, and no others.
var (
	GitCheckout    = &diag.Rule{ID: "git-checkout", Severity: diag.Warning, Summary: "Git cannot be asked, or the checkout differs from what git holds"}
	CredentialFile = &diag.Rule{ID: "credential-file", Severity: diag.Warning, Summary: "A file that holds credentials is left out of the build"}
	UnusedFiles    = &diag.Rule{ID: "unused-files", Severity: diag.Warning, Summary: "Most of what a build copies is tests, docs or tooling"}
)

func shipping() []*diag.Rule { return []*diag.Rule{GitCheckout, CredentialFile, UnusedFiles} }
