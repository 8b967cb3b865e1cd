package typescript

import (
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

type kind uint8

const (
	punctuation kind = iota
	word             // a name, a keyword or a number
	literal          // a string, a regular expression, or the text of a template
)

type token struct {
	kind       kind
	text       string
	start, end int
	startsLine bool
	closer     int // for an opening bracket, the index of its partner
}

func (t token) opens() bool { return t.closer > 0 }

// endsValue reports whether an operator, and not an operand, would come next.
func (t token) endsValue() bool {
	switch t.text {
	case ")", "]", "}":
		return true
	case "return", "typeof", "case", "in", "of", "new", "delete", "void", "throw", "else", "do", "await", "yield", "default", "const", "let", "var", "instanceof":
		return false
	}
	return t.kind != punctuation
}

type scanner struct {
	source string
	at     int
	tokens []token
	open   []int
}

// scan splits source into tokens and pairs the brackets. The first token is a
// stand-in, so that every real one has a token before it.
func scan(source string) ([]token, error) {
	s := &scanner{source: source, tokens: []token{{text: ";"}}}
	for s.skipBlanks(); s.at < len(source); s.skipBlanks() {
		if s.next(); len(s.open) > syntax.MaxDepth {
			return nil, fmt.Errorf("brackets nest deeper than the limit of %d levels", syntax.MaxDepth)
		}
	}
	return s.tokens, nil
}

func (s *scanner) skipBlanks() {
	for {
		rest := strings.TrimLeft(s.source[s.at:], " \t\r\n\uFEFF\u00a0")
		switch {
		case strings.HasPrefix(rest, "//"), s.at == 0 && strings.HasPrefix(rest, "#!"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
		default:
			s.at = len(s.source) - len(rest)
			return
		}
		s.at = len(s.source) - len(rest)
	}
}

func (s *scanner) emit(k kind, length int) {
	end := min(s.at+length, len(s.source))
	gap := s.source[s.tokens[len(s.tokens)-1].end:s.at]
	s.tokens = append(s.tokens, token{kind: k, text: s.source[s.at:end], start: s.at, end: end, startsLine: strings.Contains(gap, "\n")})
	s.at = end
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func (s *scanner) next() {
	rest := s.source[s.at:]
	switch c := rest[0]; {
	case isWordByte(c):
		n := 1
		for n < len(rest) && isWordByte(rest[n]) {
			n++
		}
		s.emit(word, n)
	case c == '"' || c == '\'' || c == '/' && s.expectsOperand():
		s.emit(literal, quotedLength(rest))
	case c == '`':
		s.template(1)
	case c == '(' || c == '[' || c == '{':
		s.open = append(s.open, len(s.tokens))
		s.emit(punctuation, 1)
	case (c == ')' || c == ']' || c == '}') && len(s.open) > 0:
		opener := s.open[len(s.open)-1]
		s.tokens[opener].closer, s.open = len(s.tokens), s.open[:len(s.open)-1]
		if s.emit(punctuation, 1); s.tokens[opener].text == "${" {
			s.template(0)
		}
	default:
		s.emit(punctuation, operatorLength(rest))
	}
}

func (s *scanner) expectsOperand() bool {
	last := s.tokens[len(s.tokens)-1]
	if last.text == "!" && len(s.tokens) > 2 { // it may assert that a value is not null
		last = s.tokens[len(s.tokens)-2]
	}
	return !last.endsValue() && last.text != "++" && last.text != "--"
}

// operatorLength keeps ">" single, since several may close type arguments.
func operatorLength(rest string) int {
	for _, op := range []string{"...", "===", "!==", "=>", "==", "!=", "<=", "<<", "&&", "||", "??", "?.", "++", "--"} {
		if strings.HasPrefix(rest, op) {
			return len(op)
		}
	}
	return 1
}

func quotedLength(rest string) int {
	inClass := false
	for i := 1; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == '\n', c == rest[0] && !inClass:
			return i + 1
		case rest[0] == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		}
	}
	return len(rest)
}

// template scans a template's text up to its end or its next substitution.
func (s *scanner) template(skip int) {
	rest := s.source[s.at:]
	for i := skip; i < len(rest); i++ {
		switch {
		case rest[i] == '\\':
			i++
		case rest[i] == '`':
			s.emit(literal, i+1)
			return
		case strings.HasPrefix(rest[i:], "${"):
			s.emit(literal, i)
			s.open = append(s.open, len(s.tokens))
			s.emit(punctuation, 2)
			return
		}
	}
	s.emit(literal, len(rest))
}
