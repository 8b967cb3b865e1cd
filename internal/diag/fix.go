package diag

import (
	"cmp"
	"slices"
	"strings"
)

// A Fix mends a finding without changing what the author meant.
type Fix struct {
	Title          string // what it does, as an editor would offer it: "Quote the value"
	Edits          []Edit // all in one file, against its original bytes
	MakeExecutable bool   // set the executable bit of the finding's file
}

// An Edit replaces a span.
type Edit struct {
	Span Span
	Text string
}

// Replace returns a fix of one edit.
func Replace(at Span, text string) *Fix { return &Fix{Edits: []Edit{{at, text}}} }

// Titled says what the fix does. A nil fix stays nil.
func (f *Fix) Titled(title string) *Fix {
	if f != nil {
		f.Title = title
	}
	return f
}

// Apply returns text with the edits made. An edit that overlaps an earlier one is left out.
func Apply(text string, edits []Edit) string {
	if len(edits) == 0 {
		return text
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for i, edit := range edits {
		if edit.Span.Start < done || i > 0 && edit == edits[i-1] {
			continue
		}
		out.WriteString(text[done:edit.Span.Start])
		out.WriteString(edit.Text)
		done = edit.Span.End
	}
	out.WriteString(text[done:])
	return out.String()
}
