package discover

import (
	"os"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/tree"
)

// IsRepository reports whether a folder is the top of a git work tree.
func IsRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// GitFindings reports where git could not say what it ignores, among the folders read so far.
func GitFindings(root *tree.Node) []*diag.Finding {
	var findings []*diag.Finding
	for _, failure := range root.GitFailures() {
		const message = "only the .gitignore files say what is ignored here, since %v"
		f := diag.New(rule.GitCheckout, diag.At(failure.Display), message, failure.Err)
		findings = append(findings, f.Help("get git status to work in this folder"))
	}
	return findings
}
