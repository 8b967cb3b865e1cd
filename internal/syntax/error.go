package syntax

import (
	"fmt"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
)

// The limits on input that is parsed.
const (
	MaxFileSize   = 16 << 20
	MaxDepth      = 128
	MaxYAMLNodes  = 100_000
	MaxAliasBytes = 1 << 20 // how much longer than the text its scalars may be, with aliases expanded
	MaxJSONValues = 2_000_000
)

// An Error says where and why a text cannot be parsed.
type Error struct {
	Span    diag.Span
	Message string
	Hint    string    // how to mend it, where the cause is known
	Fix     *diag.Fix // the same as an edit, where that is safe
	Limit   bool      // the text is past a limit, and may well be valid
}

func (e *Error) Error() string { return e.Span.Location() + ": " + e.Message }

// Finding reports the error under a rule.
func (e *Error) Finding(rule *diag.Rule) *diag.Finding {
	return diag.New(rule, e.Span, "%s", e.Message).Help("%s", e.Hint).Fixed(e.Fix)
}

func tooDeep(at diag.Span) *Error {
	return pastLimit(at, "nesting is deeper than the limit of %d levels", MaxDepth)
}

func pastLimit(at diag.Span, format string, limit int) *Error {
	return &Error{Span: at, Message: fmt.Sprintf(format, limit), Limit: true}
}

// pointAt returns a span of the character at offset, kept inside the file.
func pointAt(f *diag.File, offset int) diag.Span {
	offset = min(max(offset, 0), len(f.Text))
	end := offset + 1
	for end < len(f.Text) && !utf8.RuneStart(f.Text[end]) {
		end++
	}
	return f.Span(offset, min(end, len(f.Text)))
}
