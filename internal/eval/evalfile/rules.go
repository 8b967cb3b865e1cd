package evalfile

import "github.com/plugfest/plugfest/internal/diag"

// The mistakes that an eval file can have.
var (
	RuleFile       = &diag.Rule{ID: "eval-file", Severity: diag.Error, Summary: "An eval file is not a JSON list of cases"}
	RuleCase       = &diag.Rule{ID: "eval-case", Severity: diag.Error, Summary: "An eval case lacks a prompt, or has not exactly one of expect and chain"}
	RuleExpect     = &diag.Rule{ID: "eval-expect", Severity: diag.Error, Summary: "An eval case expects another skill than its own"}
	RuleChain      = &diag.Rule{ID: "eval-chain", Severity: diag.Error, Summary: "A chain is not two or more distinct, model-invoked skills that end in its own"}
	RuleCoverage   = &diag.Rule{ID: "eval-coverage", Severity: diag.Warning, Summary: "An eval file has fewer than five distinct positive prompts, or no negative"}
	RuleManualOnly = &diag.Rule{ID: "eval-manual-only", Severity: diag.Warning, Summary: "A manual-only skill has eval cases, which can never fire it"}
	RuleMissing    = &diag.Rule{ID: "eval-missing", Severity: diag.Error, Summary: "A model-invoked skill has no eval file"}
)

// Rules returns every rule about eval files.
func Rules() []*diag.Rule {
	return []*diag.Rule{RuleFile, RuleCase, RuleExpect, RuleChain, RuleCoverage, RuleManualOnly, RuleMissing}
}
