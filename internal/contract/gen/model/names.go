package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// Words is a name cut at its word boundaries, in ASCII letters and digits.
// An identifier is made from its own name alone, never from its neighbours or
// its position, so that adding a field renames nothing.
type Words []string

// Split cuts a name in any convention into words. The first starts with a letter.
func Split(name string) Words {
	words := split(name)
	if len(words) == 0 {
		// Punctuation is all that tells such names apart.
		return Words{fmt.Sprintf("x%x", name)}
	}
	if isDigit(words[0][0]) {
		words[0] = "n" + words[0]
	}
	return words
}

func split(name string) Words {
	var ascii strings.Builder
	for _, r := range name {
		if r > '~' {
			fmt.Fprintf(&ascii, "_u%04x_", r)
		} else {
			ascii.WriteRune(r)
		}
	}
	var words Words
	for run := range strings.FieldsFuncSeq(ascii.String(), func(r rune) bool { return !isUpper(byte(r)) && !isLower(byte(r)) && !isDigit(byte(r)) }) {
		start := 0
		for i := 1; i < len(run); i++ {
			if isUpper(run[i]) && (isLower(run[i-1]) || i+1 < len(run) && isLower(run[i+1])) {
				words, start = append(words, run[start:i]), i
			}
		}
		words = append(words, run[start:])
	}
	return words
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Pascal joins the words as InPascalCase, keeping their capitals.
func (w Words) Pascal() string {
	var name strings.Builder
	for _, word := range w {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}

// Snake joins the words as in_snake_case.
func (w Words) Snake() string { return strings.ToLower(strings.Join(w, "_")) }

// Avoid appends suffix to a name that is one of the reserved words, which spaces separate.
func Avoid(name, reserved, suffix string) string {
	if slices.Contains(strings.Fields(reserved), name) {
		return name + suffix
	}
	return name
}

// Scope is a namespace of the generated code. Two things that want one name
// are an error: numbering them would let a new field rename an old one.
type Scope struct {
	owners map[string]schema.Place
	errs   *schema.Errors
}

// NewScope returns an empty namespace that adds its clashes to errs.
func NewScope(errs *schema.Errors) Scope { return Scope{map[string]schema.Place{}, errs} }

// Claim takes name for what is declared at place, and returns it.
func (s Scope) Claim(name string, place schema.Place) string {
	if owner, taken := s.owners[name]; taken {
		s.errs.Add(place, "would be named %s, as %s is; give one of them %q", name, owner.Path, schema.NameKeyword)
	}
	s.owners[name] = place
	return name
}

// Taken reports whether name has been claimed.
func (s Scope) Taken(name string) bool {
	_, taken := s.owners[name]
	return taken
}
