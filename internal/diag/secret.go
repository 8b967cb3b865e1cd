package diag

import (
	"regexp"
	"strings"
	"sync"
)

// Each pattern's first group is the secret.
var secretPatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`\b((?:sk-|sk_live_|sk_test_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza|eyJ)[\w.-]{12,})`),
		regexp.MustCompile(`(?i)\b(?:bearer|basic) +([\w.~+/=-]{8,})`),
		regexp.MustCompile(`(?i)(?:token|secret|password|passwd|[_-]key|apikey|credentials?|authorization)"?\s*[:=,]\s*"?(?:bearer +|basic +|token +)?([^\s"$&{\[][^\s"&]{5,})`),
		regexp.MustCompile(`://[^/\s:@"]+:([^/\s@"$]+)@`),
	}
})

// MaskSecrets stars out whatever looks like a credential, byte for byte. Every
// quoted source line passes through it, since a secret may share its line with
// an unrelated finding.
func MaskSecrets(text string) string {
	for _, pattern := range secretPatterns() {
		var edits []Edit
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if secret := text[m[2]:m[3]]; !strings.EqualFold(secret, "bearer") {
				edits = append(edits, Edit{Span{Start: m[2], End: m[3]}, strings.Repeat("*", len(secret))})
			}
		}
		if edits != nil {
			text = Apply(text, edits)
		}
	}
	return text
}
