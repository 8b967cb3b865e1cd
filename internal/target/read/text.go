package read

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Spelling returns the client's variable for a meaning, as ${NAME}, or "".
func Spelling(names []string, meaning plugin.Meaning) string {
	for _, name := range names {
		if plugin.MeaningOf(name) == meaning {
			return "${" + name + "}"
		}
	}
	return ""
}

// QuoteRange returns what to put in quotes for an unquoted variable: it, and the plain path after it.
func QuoteRange(command string, use syntax.VariableUse) (start, end int) {
	return use.Start, PathEnd(command, use.End)
}

// PathEnd returns the end of the plain path that starts at an offset of a text.
func PathEnd(text string, at int) int {
	for at < len(text) && MadeOf(text[at:at+1], "/._-") {
		at++
	}
	return at
}

// Opening returns the first line of a value, for a finding about all of it.
func Opening(v *syntax.Value) diag.Span {
	at := v.At()
	if at.End > 0 {
		at.End = max(min(at.End, at.File.Line(at.Start).End), at.Start)
	}
	return at
}

// Quoted returns users' text for a message: short, and in quotes.
func Quoted(text string) string { return strconv.Quote(diag.Clip(text, 80)) }

// Shown returns a scalar as Quoted does, and names the kind of anything else.
func Shown(v *syntax.Value) string {
	if v.Is(syntax.String, syntax.Number, syntax.Bool) {
		return Quoted(v.Text)
	}
	return v.Type().String()
}

// IsURL reports whether a source string is an address and not a path.
func IsURL(source string) bool {
	return strings.Contains(source, "://") || strings.HasPrefix(source, "git@")
}

// UTF16Length counts text as JavaScript does.
func UTF16Length(text string) int {
	n := 0
	for _, r := range text {
		n++
		if r > 0xffff {
			n++
		}
	}
	return n
}

// OneLine turns each run of white space into one space.
func OneLine(text string) string {
	afterSpace := true
	for _, r := range text {
		if r == ' ' && afterSpace || (r < ' ' || r > '~') && unicode.IsSpace(r) {
			return strings.Join(strings.Fields(text), " ")
		}
		afterSpace = r == ' '
	}
	return strings.TrimSuffix(text, " ")
}

// MadeOf reports whether text is not empty and has only ASCII letters, digits and the further characters.
func MadeOf(text, further string) bool {
	for i := range len(text) {
		c := text[i]
		if (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && strings.IndexByte(further, c) < 0 {
			return false
		}
	}
	return text != ""
}

// Kebab reports whether a name is lower-case words joined by single hyphens,
// or by any of the further separators.
func Kebab(name, further string) bool {
	separators := "-" + further
	return MadeOf(name, separators) && name == strings.ToLower(name) && name == strings.Trim(name, separators) &&
		!strings.Contains(name, "--") && !strings.Contains(name, "..")
}

// Truthy reads a switch as Claude Code does, the most lenient of the clients.
func Truthy(v *syntax.Value) bool {
	switch strings.ToLower(strings.TrimSpace(v.Scalar())) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

// SplitOutside splits text at the separators that are not inside brackets, and trims the parts.
func SplitOutside(text, openers, closers, separators string) []string {
	depth := 0
	parts := strings.FieldsFunc(text, func(r rune) bool {
		if strings.ContainsRune(openers, r) {
			depth++
		} else if strings.ContainsRune(closers, r) {
			depth--
		}
		return depth <= 0 && strings.ContainsRune(separators, r)
	})
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}
