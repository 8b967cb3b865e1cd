package ignore

import "strings"

// segment is the part of a glob between two slashes. As in git, it matches
// bytes and not characters.
type segment struct {
	tokens   []token
	anyDepth bool // the segment is "**"
}

type tokenKind uint8

const (
	literal tokenKind = iota
	anyByte
	anyRun
	class
)

type token struct {
	set  *byteSet
	kind tokenKind
	char byte
}

type byteSet [256]bool

func parseSegments(glob string) ([]segment, bool) {
	segments := make([]segment, 1)
	start := 0
	for i := 0; i < len(glob); i++ {
		current := &segments[len(segments)-1]
		t := token{char: glob[i]}
		switch t.char {
		case '*':
			t.kind = anyRun
		case '?':
			t.kind = anyByte
		case '[':
			set, length := parseClass(glob[i+1:])
			if set == nil {
				return nil, false
			}
			t.kind, t.set = class, set
			i += length
		case '\\':
			if i++; i == len(glob) {
				return nil, false
			}
			t.char = glob[i]
		}
		if t.kind == literal && t.char == '/' {
			segments, start = append(segments, segment{}), i+1
			continue
		}
		current.anyDepth = t.kind == anyRun && (current.anyDepth || i == start+1 && glob[start] == '*')
		current.tokens = append(current.tokens, t)
	}
	return segments, true
}

// parseClass reads what follows a "[" and returns the set with the number of
// bytes that it took, or nil if the class is malformed.
func parseClass(glob string) (*byteSet, int) {
	var set byteSet
	negated := strings.HasPrefix(glob, "!") || strings.HasPrefix(glob, "^")
	first := 0
	if negated {
		first = 1
	}
	low := -1 // the byte that a following "-" would start a range from
	for i := first; i < len(glob); i++ {
		if glob[i] == ']' && i > first {
			for c := range set {
				set[c] = set[c] != negated
			}
			return &set, i + 1
		}
		if name, ok := namedClassAt(glob[i:]); ok {
			if !set.addNamed(name) {
				return nil, 0
			}
			i, low = i+len(name)+len("[::]")-1, -1
			continue
		}
		isRange := glob[i] == '-' && low >= 0 && i+1 < len(glob) && glob[i+1] != ']'
		if isRange {
			i++
		}
		if glob[i] == '\\' {
			if i++; i == len(glob) {
				break
			}
		}
		if isRange {
			set.addRange(low, int(glob[i]))
			low = -1
		} else {
			set[glob[i]], low = true, int(glob[i])
		}
	}
	return nil, 0
}

// namedClassAt recognises a leading "[:name:]".
func namedClassAt(glob string) (string, bool) {
	// The bound keeps a long run of "[:" from being scanned again and again.
	rest, ok := strings.CutPrefix(glob[:min(len(glob), 64)], "[:")
	if !ok {
		return "", false
	}
	inner, _, closed := strings.Cut(rest, "]")
	name, ok := strings.CutSuffix(inner, ":")
	return name, ok && closed
}

func (s *byteSet) addRange(low, high int) {
	for c := low; c <= high; c++ {
		s[c] = true
	}
}

func (s *byteSet) addNamed(name string) bool {
	bounds := namedBounds(name)
	for i := 0; i < len(bounds); i += 2 {
		s.addRange(int(bounds[i]), int(bounds[i+1]))
	}
	return bounds != ""
}

// namedBounds gives a POSIX class as pairs of first and last byte.
func namedBounds(name string) string {
	switch name {
	case "alnum":
		return "09AZaz"
	case "alpha":
		return "AZaz"
	case "blank":
		return "  \t\t"
	case "cntrl":
		return "\x00\x1f\x7f\x7f"
	case "digit":
		return "09"
	case "graph":
		return "!~"
	case "lower":
		return "az"
	case "print":
		return " ~"
	case "punct":
		return "!/:@[`{~"
	case "space":
		return "  \t\n\r\r"
	case "upper":
		return "AZ"
	case "xdigit":
		return "09AFaf"
	}
	return ""
}

func (t *token) accepts(c byte) bool {
	if t.kind == literal {
		return t.char == c
	}
	return t.kind != class || t.set[c]
}

func (s *segment) matches(name string) bool {
	tokens := s.tokens
	// Most patterns end in literal text, and most names fail on the last byte.
	for len(tokens) > 0 && tokens[len(tokens)-1].kind != anyRun {
		if name == "" || !tokens[len(tokens)-1].accepts(name[len(name)-1]) {
			return false
		}
		tokens, name = tokens[:len(tokens)-1], name[:len(name)-1]
	}
	next, retry, retryAt := 0, -1, 0
	for at := 0; at < len(name); {
		switch {
		case next < len(tokens) && tokens[next].kind == anyRun:
			next++
			retry, retryAt = next, at
		case next < len(tokens) && tokens[next].accepts(name[at]):
			next, at = next+1, at+1
		case retry >= 0:
			retryAt++
			next, at = retry, retryAt
		default:
			return false
		}
	}
	for next < len(tokens) && tokens[next].kind == anyRun {
		next++
	}
	return next == len(tokens)
}
