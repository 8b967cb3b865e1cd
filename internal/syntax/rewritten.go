package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
)

// A Repair rewrites lines of YAML in place. Each keeps its carriage return, if it has one.
type Repair func(lines []string)

// EachLine returns the Repair that rewrites each line on its own, less its carriage return.
func EachLine(rewrite func(line string) string) Repair {
	return func(lines []string) {
		for i, line := range lines {
			lines[i] = rewrite(strings.TrimSuffix(line, "\r"))
		}
	}
}

// then returns the Repair that applies r, which may be nil, and next.
func (r Repair) then(next Repair) Repair {
	return func(lines []string) {
		if r != nil {
			r(lines)
		}
		next(lines)
	}
}

// parseRewritten parses a block with U+FFFD for its bad bytes, after any rewriting
// of its lines, and points the result back at the original lines.
func parseRewritten(block diag.Span, rewrite Repair) (*Value, *Error) {
	if rewrite == nil && utf8.ValidString(block.Text()) {
		return parseYAML(block)
	}
	originals := slices.Collect(lines(block))
	texts := strings.Split(Lossy(block.Text()), "\n")
	if rewrite != nil {
		rewrite(texts[:len(originals)])
	}
	copied := diag.NewFile(block.Path(), strings.Join(texts, "\n"))
	restore := func(s diag.Span) diag.Span {
		if s.File != copied || len(originals) == 0 {
			return s // an alias shares values, so some are met twice
		}
		offset := func(at int, isEnd bool) int {
			line := copied.Line(at)
			original := originals[min(copied.Position(line.Start).Line, len(originals))-1]
			if isEnd && at >= line.End {
				return original.End
			}
			return min(original.Start+max(at-line.Start, 0), original.End)
		}
		return block.File.Span(offset(s.Start, false), max(offset(s.Start, false), offset(s.End, true)))
	}
	value, err := parseYAML(copied.Span(0, len(copied.Text)))
	if err != nil {
		err.Span = restore(err.Span)
		return nil, err
	}
	value.Walk(func(v *Value) {
		v.Span = restore(v.Span)
		for i := range v.Members {
			v.Members[i].KeySpan = restore(v.Members[i].KeySpan)
		}
	})
	return value, nil
}

// ValidYAML reports whether a text parses.
func ValidYAML(text string) bool { return YAMLValue(text) != nil }

// Lossy decodes text as the clients do: one U+FFFD for each bad byte, or for each character that is cut short.
func Lossy(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		for r == utf8.RuneError && size < len(text) && !utf8.FullRuneInString(text[:size+1]) && !utf8.FullRuneInString(text[:size]) {
			size++
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}

// YAMLValue parses a text, and returns nil if it is not valid.
func YAMLValue(text string) *Value {
	value, _ := parseRewritten(diag.NewFile("", text).Span(0, len(text)), nil)
	return value
}
