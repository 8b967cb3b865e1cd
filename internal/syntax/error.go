package syntax

import (
	"fmt"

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

func (e *Error) Error() string {
	at := e.Span.Position()
	return fmt.Sprintf("%s:%d:%d: %s", e.Span.Path(), at.Line, at.Column, e.Message)
}

// Finding reports the error under a rule.
func (e *Error) Finding(rule *diag.Rule) *diag.Finding {
	return diag.New(rule, e.Span, "%s", e.Message).Help("%s", e.Hint).Fixed(e.Fix)
}

func tooDeep(at diag.Span) *Error {
	return &Error{Span: at, Message: fmt.Sprintf("nesting is deeper than the limit of %d levels", MaxDepth), Limit: true}
}

// pointAt returns a span of the character at offset, kept inside the file.
func pointAt(f *diag.File, offset int) diag.Span {
	offset = min(max(offset, 0), len(f.Text))
	end := offset + 1
	for end < len(f.Text) && f.Text[end]&0xc0 == 0x80 {
		end++
	}
	return f.Span(offset, min(end, len(f.Text)))
}
