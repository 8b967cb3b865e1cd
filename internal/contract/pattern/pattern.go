// Package pattern gives a schema's regular expression one meaning in every
// language. JSON Schema writes patterns in ECMA-262, where `$`, `.`, `\d` and
// `\s` each mean something slightly different from Go's or Python's.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf16"
)

// ErrUnsupported marks a pattern that is sound ECMA-262 but needs a backtracking engine.
var ErrUnsupported = errors.New("look-around, back-references, flags and counts over 1000 are not supported")

// Pattern is a compiled regular expression, matched anywhere in a string.
type Pattern struct {
	tree    *syntax.Regexp
	matcher *regexp.Regexp
}

// Compile reads an ECMA-262 pattern.
func Compile(source string) (*Pattern, error) {
	translated, err := toRE2(source)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(translated, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		switch bad.Code {
		case syntax.ErrInvalidRepeatSize, syntax.ErrLarge, syntax.ErrInvalidEscape:
			return nil, fmt.Errorf("%w: %s", ErrUnsupported, bad.Expr)
		default:
			return nil, errors.New(bad.Code.String())
		}
	}
	matcher, err := regexp.Compile(translated)
	if err != nil {
		return nil, err
	}
	return &Pattern{tree, matcher}, nil
}

// Match reports whether the pattern occurs in text.
func (p *Pattern) Match(text string) bool { return p.matcher.MatchString(text) }

// Program returns the pattern as an automaton, for a language with no regular expressions of its own.
func (p *Pattern) Program() (*syntax.Prog, error) { return syntax.Compile(p.tree.Simplify()) }

// The insides of character classes.
const (
	space    = `\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	notSpace = `\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}` +
		`\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	lineBreak = `\n\r\x{2028}\x{2029}`
	anyRune   = `\x00-\x{10ffff}`
)

func toRE2(source string) (string, error) {
	var out strings.Builder
	inClass := false
	for rest := source; rest != ""; {
		text, size := rest[:1], 1
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			text, size = escape(rest, inClass)
		case inClass && rest[0] == '[':
			text = `\[` // never the start of a POSIX class
		case inClass:
			inClass = rest[0] != ']'
		case strings.HasPrefix(rest, "[^]"):
			text, size = "["+anyRune+"]", 3
		case strings.HasPrefix(rest, "[]"):
			text, size = "[^"+anyRune+"]", 2
		case rest[0] == '[':
			inClass = true
		case rest[0] == '.':
			text = "[^" + lineBreak + "]"
		case strings.HasPrefix(rest, "(?") && !isPlainGroup(rest[2:]):
			return "", fmt.Errorf("%w: %.4s", ErrUnsupported, rest)
		}
		out.WriteString(text)
		rest = rest[size:]
	}
	return out.String(), nil
}

// isPlainGroup reports whether what follows "(?" only groups or names, and so is neither a flag nor a look-around.
func isPlainGroup(rest string) bool {
	named := strings.HasPrefix(rest, "<") || strings.HasPrefix(rest, "P<")
	return strings.HasPrefix(rest, ":") || named && !strings.HasPrefix(rest, "<=") && !strings.HasPrefix(rest, "<!")
}

// escape translates the backslash sequence at the start of rest, and returns its length.
func escape(rest string, inClass bool) (string, int) {
	switch letter := rest[1]; {
	case letter == 's' || letter == 'S':
		class := space
		if letter == 'S' {
			class = notSpace
		}
		if !inClass {
			class = "[" + class + "]"
		}
		return class, 2
	case letter == 'b' && inClass:
		return `\x08`, 2
	case letter == 'c' && len(rest) > 2:
		return fmt.Sprintf(`\x%02x`, rest[2]%32), 3
	case strings.HasPrefix(rest, `\u{`):
		return `\x{`, 3
	case strings.HasPrefix(rest, `\p{Script=`) || strings.HasPrefix(rest, `\P{Script=`):
		return rest[:3], len(`\p{Script=`)
	}
	unit, ok := codeUnit(rest)
	if !ok {
		return rest[:2], 2
	}
	if low, ok := codeUnit(rest[6:]); ok && utf16.DecodeRune(unit, low) > 0xffff {
		return fmt.Sprintf(`\x{%x}`, utf16.DecodeRune(unit, low)), 12
	}
	return fmt.Sprintf(`\x{%x}`, unit), 6
}

func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}

// ForFormat returns the pattern that enforces a `format`, or "" for a format that is only an annotation.
func ForFormat(format string) string {
	const (
		leapYear = `(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)`
		monthDay = `(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)`
		date     = `(?:[0-9]{4}-` + monthDay + `|` + leapYear + `-02-29)`
		hourMin  = `(?:[01][0-9]|2[0-3]):[0-5][0-9]`
		time     = hourMin + `:(?:[0-5][0-9]|60)(?:\.[0-9]+)?(?:[Zz]|[+-]` + hourMin + `)`
	)
	switch format {
	case "date":
		return "^" + date + "$"
	case "time":
		return "^" + time + "$"
	case "date-time":
		return "^" + date + "[Tt]" + time + "$"
	case "uuid":
		return `^[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$`
	default:
		return ""
	}
}
