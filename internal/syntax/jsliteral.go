package syntax

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/plugfest/plugfest/internal/diag"
)

// maxLiteralDepth is far more than any real literal needs.
const maxLiteralDepth = 100

// ExportedLiteral reads `export const NAME = LITERAL`, if that is the first statement of a JavaScript module.
// It returns nil if it is not, or if the value holds anything that only running it would tell.
func ExportedLiteral(file *diag.File, name string) *Value {
	s := &literalScanner{file: file, at: afterBOM(file)}
	for _, word := range [...]string{"export", "const", name} {
		if s.word() != word {
			return nil
		}
	}
	if !s.take('=') {
		return nil
	}
	return s.value(0)
}

type literalScanner struct {
	file *diag.File
	at   int
}

func (s *literalScanner) rest() string { return s.file.Text[s.at:] }

// skip passes over white space and comments.
func (s *literalScanner) skip() {
	for {
		rest := strings.TrimLeftFunc(s.rest(), unicode.IsSpace)
		s.at = len(s.file.Text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest, "*/")
		default:
			return
		}
		s.at = len(s.file.Text) - len(rest)
	}
}

func (s *literalScanner) take(c byte) bool {
	s.skip()
	found := s.rest() != "" && s.rest()[0] == c
	if found {
		s.at++
	}
	return found
}

// word takes a name, a keyword or a number.
func (s *literalScanner) word() string {
	s.skip()
	start := s.at
	rest := strings.TrimLeftFunc(s.rest(), func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$.-", r)
	})
	s.at = len(s.file.Text) - len(rest)
	return s.file.Text[start:s.at]
}

func (s *literalScanner) value(depth int) *Value {
	s.skip()
	start := s.at
	var v *Value
	switch {
	case depth > maxLiteralDepth || s.rest() == "":
	case s.take('{'):
		v = s.object(depth)
	case s.take('['):
		v = s.array(depth)
	case strings.ContainsAny(s.rest()[:1], "'\"`"):
		v = s.text()
	default:
		v = literalWord(s.word())
	}
	if v != nil {
		v.Span = s.file.Span(start, s.at)
	}
	return v
}

func literalWord(word string) *Value {
	if _, err := strconv.ParseFloat(word, 64); err == nil {
		return &Value{Kind: Number, Text: word}
	}
	switch word {
	case "true", "false":
		return &Value{Kind: Bool, Text: word}
	case "null":
		return &Value{Kind: Null}
	}
	return nil
}

// items calls item for each of a list that is separated by commas, and reports whether the list is well formed.
func (s *literalScanner) items(closer byte, item func() bool) bool {
	for !s.take(closer) {
		if !item() {
			return false
		}
		if !s.take(',') {
			return s.take(closer)
		}
	}
	return true
}

func (s *literalScanner) array(depth int) *Value {
	array := NewArray()
	complete := s.items(']', func() bool {
		item := s.value(depth + 1)
		array.Items = append(array.Items, item)
		return item != nil
	})
	if !complete {
		return nil
	}
	return array
}

func (s *literalScanner) object(depth int) *Value {
	object := NewObject()
	complete := s.items('}', func() bool {
		start := s.at
		key := s.word()
		if key == "" {
			key = s.value(depth + 1).Str()
		}
		keySpan := s.file.Span(start, s.at)
		if !s.take(':') {
			return false
		}
		value := s.value(depth + 1)
		object.Members = append(object.Members, Member{Key: key, KeySpan: keySpan, Value: value})
		return value != nil
	})
	if !complete {
		return nil
	}
	return object
}

// text takes a string in any of the three quotes.
func (s *literalScanner) text() *Value {
	quote, rest := s.rest()[0], s.rest()[1:]
	var out strings.Builder
	for rest != "" && rest[0] != quote {
		switch {
		case quote == '`' && strings.HasPrefix(rest, "${"):
			return nil
		case rest[0] == '\\' && len(rest) > 1:
			rest = unescape(&out, rest)
		default:
			out.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	if rest == "" {
		return nil
	}
	s.at = len(s.file.Text) - len(rest) + 1
	return &Value{Kind: String, Text: out.String()}
}

// unescape writes what the escape at the start of text stands for, and returns the text after it.
func unescape(out *strings.Builder, text string) string {
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
		out.WriteRune(r)
		return rest
	}
	if text[1] != '\n' { // a line's continuation stands for nothing, and any other character for itself
		out.WriteByte(text[1])
	}
	return text[2:]
}
