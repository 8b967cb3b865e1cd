package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
)

// Past this many keys the full parser takes over, and applies the limits.
const maxSimpleKeys = 64

// parseSimpleYAML is the fast path for most frontmatter: lines of `key: value`
// with plain or simply quoted values. It returns nil for anything else.
// FuzzSimpleYAML holds it equal to the full parser.
func parseSimpleYAML(block diag.Span) *Value {
	text, file := block.File.Text[:block.End], block.File
	lines := strings.Count(block.Text(), "\n") + 1
	if lines > maxSimpleKeys {
		return nil
	}
	values := make([]Value, 1, lines+1)
	root := &values[0]
	*root = Value{Kind: Object, Members: make([]Member, 0, lines)}
	for start := block.Start; start < len(text); {
		line, _, _ := strings.Cut(text[start:], "\n")
		lineStart := start
		start += len(line) + 1
		if line = strings.TrimRight(strings.TrimSuffix(line, "\r"), " "); line == "" {
			continue
		}
		key, rest, found := strings.Cut(line, ": ")
		raw := strings.TrimLeft(rest, " ")
		if !found || !isSimpleKey(key) {
			return nil
		}
		value, ok := simpleScalar(raw)
		if !ok {
			return nil
		}
		value.Span = file.Span(lineStart+len(line)-len(raw), lineStart+len(line))
		values = append(values, value)
		root.Members = append(root.Members, Member{key, file.Span(lineStart, lineStart+len(key)), &values[len(values)-1]})
	}
	if len(root.Members) == 0 {
		return nil
	}
	root.Span = file.Span(root.Members[0].KeySpan.Start, values[len(values)-1].Span.End)
	return root
}

func isSimpleKey(key string) bool {
	if key == "" || len(key) > 100 || !isLetter(key[0]) {
		return false
	}
	for i := range len(key) {
		if c := key[i]; !isLetter(c) && !isDigit(c) && c != '-' && c != '_' {
			return false
		}
	}
	kind, _ := resolvePlain(key)
	return kind == String
}

func simpleScalar(raw string) (Value, bool) {
	if raw == "" || !isPrintable(raw) {
		return Value{}, false
	}
	if quote := raw[0]; quote == '"' || quote == '\'' {
		inner, closed := strings.CutSuffix(raw[1:], raw[:1])
		ok := closed && strings.IndexByte(inner, quote) < 0 && (quote == '\'' || strings.IndexByte(inner, '\\') < 0)
		return Value{Kind: String, Text: inner}, ok
	}
	if !isSafePlain(raw) {
		return Value{}, false
	}
	kind, text := resolvePlain(raw)
	return Value{Kind: kind, Text: text, Plain: true}, true
}

// isSafePlain reports whether one printable line reads as itself without quotes.
func isSafePlain(text string) bool {
	return strings.IndexByte(" -?:,[]{}#&*!|>'\"%@`", text[0]) < 0 &&
		!strings.HasSuffix(text, ":") && !strings.HasSuffix(text, " ") &&
		!strings.Contains(text, ": ") && (strings.IndexByte(text, '#') < 0 || !strings.Contains(text, " #"))
}

// isPrintable reports whether text is one line with nothing that YAML must escape.
func isPrintable(text string) bool {
	for i := 0; i < len(text); {
		if c := text[i]; c >= ' ' && c < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < 0xa0 || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r >= utf8.RuneError && r <= 0xffff {
			return false
		}
		i += size
	}
	return true
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
