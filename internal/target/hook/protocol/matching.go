package protocol

import "strings"

// Matching is how a client applies a matcher to a name.
type Matching int

// The ways to match.
const (
	WordsOrSearch Matching = iota // plain words must be the whole name; a regular expression is searched for
	WholeName
	Search
	SearchOrAlias // as Search, but a word that starts with a capital is one of a tool's Aliases, and must be all of it
)

// Searches reports whether a plain word selects every name that holds it.
func (m Matching) Searches(word string) bool {
	return m == Search || m == SearchOrAlias && (word == "" || word[0] < 'A' || word[0] > 'Z')
}

// Pattern returns a regular expression that is found in just the names that a matcher selects.
func (m Matching) Pattern(matcher string) string {
	isSeparator := func(r rune) bool { return strings.ContainsRune("|, ", r) }
	isSpecial := func(r rune) bool { return !isWordCharacter(r) && r != '-' && !isSeparator(r) }
	switch {
	case m == WholeName:
		return "^(?:" + matcher + ")$"
	case m == WordsOrSearch && !strings.ContainsFunc(matcher, isSpecial):
		return "^(?:" + strings.Join(strings.FieldsFunc(matcher, isSeparator), "|") + ")$"
	case m == SearchOrAlias && !strings.ContainsAny(matcher, `([\`):
		parts := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' })
		for i, part := range parts {
			parts[i] = strings.TrimSpace(part)
			if !m.Searches(parts[i]) && !strings.ContainsFunc(part, isSpecial) {
				parts[i] = "^" + parts[i] + "$"
			}
		}
		return strings.Join(parts, "|")
	}
	return matcher
}

// MatchesArgument reports whether an event's matcher is tested against an argument of the call, and not against a name.
func (e *Event) MatchesArgument() bool {
	return e != nil && strings.HasPrefix(string(e.Subject), string(Argument("")))
}

// MatchingAt returns how the client applies a matcher at one of its events. An argument is always searched.
func (p *Protocol) MatchingAt(event string) Matching {
	if p.Named(event).MatchesArgument() {
		return Search
	}
	return p.Matching
}
