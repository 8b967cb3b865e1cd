package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Words is a name cut at its word boundaries, in ASCII letters and digits.
// An identifier is made from its own name alone, never from its neighbours or
// its position, so that adding a field renames nothing.
type Words []string

// Split cuts a name in any convention into words. The first starts with a letter.
func Split(name string) Words {
	words := asciiWords(name)
	if len(words) == 0 {
		// Punctuation is all that tells such names apart.
		return Words{fmt.Sprintf("x%x", name)}
	}
	if isDigit(words[0][0]) {
		words[0] = "n" + words[0]
	}
	return words
}

// asciiWords cuts at punctuation and at changes of case. A character outside ASCII becomes a word for its code point.
func asciiWords(name string) Words {
	var ascii strings.Builder
	for _, r := range name {
		if r > '~' {
			fmt.Fprintf(&ascii, "_u%04x_", r)
		} else {
			ascii.WriteRune(r)
		}
	}
	var words Words
	separates := func(r rune) bool { return !isUpper(byte(r)) && !isLower(byte(r)) && !isDigit(byte(r)) }
	for run := range strings.FieldsFuncSeq(ascii.String(), separates) {
		start := 0
		for i := 1; i < len(run); i++ {
			if isUpper(run[i]) && (isLower(run[i-1]) || i+1 < len(run) && isLower(run[i+1])) {
				words = append(words, run[start:i])
				start = i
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

// valueName spells NOT_FOUND as NotFound.
func valueName(value string) string {
	if value == "" {
		return "Empty"
	}
	if value == strings.ToUpper(value) {
		value = strings.ToLower(value)
	}
	return Split(value).Pascal()
}

// digest is the last resort for telling two names apart. It depends on nothing but the text.
func digest(text string) string { return fmt.Sprintf("X%.3x", sha256.Sum256([]byte(text))) }
