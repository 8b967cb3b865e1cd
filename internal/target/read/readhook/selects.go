package readhook

import (
	"regexp"
	"slices"

	"github.com/plugfest/plugfest/internal/target/read"
)

// selector returns the test that a client makes of a matcher. It fails for an expression that only JavaScript can read.
func (m Matching) selector(matcher string) func(subject string) (bool, error) {
	return func(subject string) (bool, error) {
		switch {
		case MatchesAll(matcher):
			return true, nil
		case m == WordsOrSearch && read.MadeOf(matcher, "_-|,"):
			return slices.Contains(Alternatives(matcher), subject), nil
		case m == WholeName:
			return regexp.MatchString("^(?:"+matcher+")$", subject)
		}
		return regexp.MatchString(matcher, subject)
	}
}
