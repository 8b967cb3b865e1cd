package diag

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A secretPattern has the secret as its first group.
type secretPattern struct {
	compiled func() *regexp.Regexp
	// Every match has one of the clues, in lower case. Looking for those is far cheaper than matching.
	clues []string
}

var secretPatterns = sync.OnceValue(func() []secretPattern {
	return []secretPattern{
		{
			lazily(`\b((?:sk-|sk_live_|sk_test_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|AIza|eyJ)[\w.-]{12,})`),
			[]string{"sk-", "sk_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "akia", "aiza", "eyj"},
		},
		{lazily(`(?i)\b(?:bearer|basic) +([\w.~+/=-]{8,})`), []string{"bearer ", "basic "}},
		{
			lazily(`(?i)(?:token|secret|password|passwd|[_-]key|apikey|credentials?|authorization)` + // a telling key
				`"?\s*[:=,]\s*"?(?:bearer +|basic +|token +)?` + // what leads to its value
				`([^\s"$&{\[][^\s"&]{5,})`),
			[]string{"token", "secret", "passw", "_key", "-key", "apikey", "credential", "authorization"},
		},
		{lazily(`://[^/\s:@"]+:([^/\s@"$]+)@`), []string{"@"}},
	}
})

// lazily puts off compiling a pattern, which most runs never need.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// MaskSecrets stars out whatever looks like a credential, byte for byte. Every
// quoted source line passes through it, since a secret may share its line with
// an unrelated finding.
func MaskSecrets(text string) string {
	lower := strings.ToLower(text)
	for _, pattern := range secretPatterns() {
		if !slices.ContainsFunc(pattern.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
			continue
		}
		var edits []Edit
		for _, m := range pattern.compiled().FindAllStringSubmatchIndex(text, -1) {
			if secret := text[m[2]:m[3]]; !strings.EqualFold(secret, "bearer") && !isProse(text[m[0]:m[2]], secret) {
				edits = append(edits, Edit{Span{Start: m[2], End: m[3]}, strings.Repeat("*", len(secret))})
			}
		}
		if edits != nil {
			text = Apply(text, edits)
		}
	}
	return text
}

// isProse tells "a basic understanding" from the header of that name.
func isProse(before, word string) bool {
	return strings.EqualFold(strings.TrimSpace(before), "basic") && strings.Trim(word[1:], "abcdefghijklmnopqrstuvwxyz.-") == ""
}

// MaskPatch is MaskSecrets for the lines that a patch quotes. Its headers and markers stay whole.
func MaskPatch(patch string) string {
	var masked strings.Builder
	inHunk := false
	for line := range strings.Lines(patch) {
		if inHunk {
			line = line[:1] + MaskSecrets(line[1:])
		}
		inHunk = inHunk || strings.HasPrefix(line, "@@ ")
		masked.WriteString(line)
	}
	return masked.String()
}
