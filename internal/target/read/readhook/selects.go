package readhook

import (
	"regexp"

	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// selector returns the test that a client makes of a matcher. It fails for an expression that only JavaScript can read.
func selector(m protocol.Matching, matcher string) func(subject string) (bool, error) {
	return func(subject string) (bool, error) {
		if MatchesAll(matcher) {
			return true, nil
		}
		return regexp.MatchString(m.Pattern(matcher), subject)
	}
}
