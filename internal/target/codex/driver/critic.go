package driver

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
)

// Criticize finds each hook by its place. Codex says only whether a hook failed,
// and does so in the order of the plugins' ids and then of their declarations.
func (Driver) Criticize(seen *client.Observation, fired []*client.HookOutput) {
	byEvent := map[string][]*client.HookOutput{}
	for _, hook := range fired {
		byEvent[hook.Event] = append(byEvent[hook.Event], hook)
	}
	for event, hooks := range byEvent {
		reports := slices.DeleteFunc(slices.Clone(seen.Hooks), func(run client.HookRun) bool { return run.Event != event })
		if len(reports) == 0 || len(reports)%len(hooks) != 0 {
			continue // it ran some that left no trace, so the places are not known
		}
		slices.SortStableFunc(hooks, func(a, b *client.HookOutput) int { return strings.Compare(a.Plugin+"@", b.Plugin+"@") })
		for i, hook := range hooks {
			hook.Rejected = reports[i].Failed && strings.TrimSpace(hook.Stdout) != ""
		}
	}
}
