package protocol

import "strings"

// Matching is how a client applies a matcher to a name.
type Matching int

// The ways to match.
const (
	WordsOrSearch Matching = iota // plain words must be the whole name; a regular expression is searched for
	WholeName
	Search
)

// MatchingAt returns how the client applies a matcher at one of its events. An argument, such as a command, is always searched.
func (p *Protocol) MatchingAt(name string) Matching {
	if event := p.Named(name); event != nil && strings.HasPrefix(string(event.Subject), string(Argument(""))) {
		return Search
	}
	return p.Matching
}

// Pattern returns a regular expression that is found in just the names that a matcher selects.
func (m Matching) Pattern(matcher string) string {
	switch {
	case m == WholeName:
		return "^(?:" + matcher + ")$"
	case m == WordsOrSearch && Respell(matcher, "-|, ") == matcher:
		words := strings.FieldsFunc(matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) })
		return "^(?:" + strings.Join(words, "|") + ")$"
	}
	return matcher
}
