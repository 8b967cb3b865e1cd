package discover

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/tree"
)

// GitFindings reports where git could not say what it ignores, among the folders read so far.
func GitFindings(root *tree.Node) []*diag.Finding {
	var findings []*diag.Finding
	for _, failure := range root.GitFailures() {
		f := diag.New(rule.GitCheckout, diag.At(failure.Display), "only the .gitignore files say what is ignored here, since %v", failure.Err)
		findings = append(findings, f.Help("get git status to work in this folder"))
	}
	return findings
}
