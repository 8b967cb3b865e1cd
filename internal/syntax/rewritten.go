package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
)

// parseLossy parses YAML as JavaScript clients see it, with U+FFFD for each bad byte.
func parseLossy(block diag.Span) (*Value, *Error) {
	if utf8.ValidString(block.Text()) {
		return parseYAML(block)
	}
	return parseRewritten(block, func(line string) string { return line })
}

// parseRewritten parses a block after rewriting each line, and points the
// result back at the original lines.
func parseRewritten(block diag.Span, rewrite func(line string) string) (*Value, *Error) {
	var text strings.Builder
	var originals []diag.Span
	for line := range lines(block) {
		originals = append(originals, line)
		text.WriteString(rewrite(string([]rune(line.Text()))) + "\n")
	}
	copied := diag.NewFile(block.Path(), text.String())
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
func ValidYAML(text string) bool {
	_, err := parseLossy(diag.NewFile("", text).Span(0, len(text)))
	return err == nil
}
