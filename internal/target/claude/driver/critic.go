package driver

import (
	"cmp"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Criticize finds each hook by its output, which the event of a rejection repeats or quotes.
func (Driver) Criticize(seen *client.Observation, fired []*client.HookOutput) {
	for e := range client.Events[event](seen.Stdout) {
		if e.Subtype != "hook_response" || e.Outcome != "error" {
			continue
		}
		complaint, quoted, _ := strings.Cut(e.Stderr, ". Full stdout: ")
		rejected := parseOutput(cmp.Or(e.Stdout, quoted))
		for _, hook := range fired {
			if rejected != nil && hook.Event == e.HookEvent && rejected.Equal(parseOutput(hook.Stdout)) {
				hook.Rejected = true
				hook.Reason, _, _ = strings.Cut(complaint, "\n")
			}
		}
	}
}

func parseOutput(text string) *syntax.Value {
	value, _ := syntax.ParseJSON(diag.NewFile("output", text)) // plain text is never rejected
	return value
}
