package conform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

// scaffold starts the name of everything that the runner makes only to reach
// a fixture's state. A view in the fixture's terms leaves those things out.
const scaffold = "plugfest-scaffold"

func isScaffold(name string) bool { return strings.HasPrefix(name, scaffold) }

// state is what the runner understands of given.state.
type state struct {
	Messages      []givenMessage `json:"messages"`
	Ledger        []givenReceipt `json:"idempotencyLedger"`
	Subscription  *givenCursor   `json:"subscription"`
	Subscriptions []givenCursor  `json:"subscriptions"`
	ReplayEvents  []givenEvent   `json:"replayEvents"`
	Window        struct {
		Oldest int64 `json:"oldestSequence"`
		Head   int64 `json:"headSequence"`
	} `json:"eventWindow"`
	WhisperTargets []string           `json:"whisperGrantTargets"`
	History        []fixture.PastStep `json:"history"`
}

// seed builds the given state through the host's ordinary operations.
func (w *world) seed() {
	tell(w, adapter.Reset, "", adapter.Args{Protocol: adapter.Version})
	w.state = convert[state](w, "given.state", w.Given.State)
	revoked := w.seedGrants()
	w.seedAddresses()
	subscriptions := w.subscribeAll()
	w.seedMessages()
	w.seedCursors(subscriptions)
	for _, capability := range append(revoked, slices.Sorted(maps.Keys(w.lent))...) {
		tell(w, adapter.Revoke, w.caller, adapter.Args{Capability: capability})
	}
	for i, step := range w.state.History {
		if err := step.Validate(); err != nil {
			w.fail("state.history[%d]: %w", i, err)
		}
		caller := cmp.Or(step.Caller, w.caller)
		if caller != w.caller {
			w.lend(caller, clowder.CapSend, clowder.CapAppend, clowder.CapSubscribe)
		}
		got := w.perform(caller, w.prepare(step.Step), "")
		if got.code() != step.ErrorCode {
			w.fail("state.history[%d]: expected %s, and got %s", i, verdict(step.ErrorCode), got)
		}
	}
}

// givenGrants returns the entries of state.grantState that are shaped like a grant.
func (w *world) givenGrants() map[clowder.Capability]bool {
	grants := map[clowder.Capability]bool{}
	for capability, entry := range member[fixture.Object](w.Given.State, "grantState") {
		granted, ok := member[any](entry, "granted").(bool)
		if _, shaped := member[any](entry, "visible").(bool); ok && shaped {
			grants[clowder.Capability(capability)] = granted
		}
	}
	return grants
}

// seedGrants returns the grants that are to be revoked once the state is built.
func (w *world) seedGrants() (revoked []clowder.Capability) {
	for _, capability := range w.statedGrants() {
		tell(w, adapter.Grant, w.caller, adapter.Args{Capabilities: []clowder.Capability{capability}})
		if !w.givenGrants()[capability] && !slices.Contains(w.Given.Grants, capability) {
			revoked = append(revoked, capability)
		}
	}
	return revoked
}

func (w *world) statedGrants() []clowder.Capability {
	return slices.Concat(w.Given.Grants, slices.Sorted(maps.Keys(w.givenGrants())))
}

// lend grants what building the state needs. The caller keeps only what the fixture gives it.
func (w *world) lend(instance string, capabilities ...clowder.Capability) {
	tell(w, adapter.Grant, instance, adapter.Args{Capabilities: capabilities})
	for _, capability := range capabilities {
		if instance == w.caller && !slices.Contains(w.statedGrants(), capability) {
			w.lent[capability] = true
		}
	}
}

// handles returns the given handles of some kinds, in order of their labels.
func (w *world) handles(kinds ...string) (handles []fixture.Handle) {
	for _, label := range slices.Sorted(maps.Keys(w.Given.Handles)) {
		if h := w.Given.Handles[label]; slices.Contains(kinds, h.Kind) {
			handles = append(handles, h)
		}
	}
	return handles
}

// defaultThread is where things are that the fixture puts in no thread.
func (w *world) defaultThread() string {
	for _, h := range w.handles(fixture.SubscriptionHandle) {
		if h.ThreadID != "" {
			return h.ThreadID
		}
	}
	return scaffold
}

func (w *world) seedAddresses() {
	for _, h := range w.handles(fixture.ThreadHandle, fixture.BindingHandle) {
		if h.ThreadID == "" && h.Owner == w.caller || (clowder.SubscribeRequest{Handle: h.Token}).Validate() != nil {
			continue // no host issues a handle that leads nowhere, or one that is too long
		}
		scope := host.Scope{Instance: h.Owner, Thread: cmp.Or(h.ThreadID, scaffold), Send: !h.NoSend, Subscribe: !h.NoSubscribe}
		if h.Owner == w.caller {
			scope.WhisperTargets = slices.DeleteFunc(slices.Clone(w.state.WhisperTargets), func(target string) bool {
				return clowder.Audience{Kind: clowder.AudienceWhisper, Targets: []string{target}}.Validate() != nil
			})
		}
		if h.Kind == fixture.BindingHandle {
			// Upstream's handles have no chat, so there the binding is for the one that the draft names.
			named := member[string](w.When.Input, "payload", "provenance", "origin", "sourceAddress", "chatId")
			scope.Connector, scope.Chat = cmp.Or(h.ConnectorID, scaffold), cmp.Or(h.ChatID, named, scaffold)
		}
		w.names.bind(kindHandle, h.Token, ask[clowder.Address](w, adapter.IssueHandle, "", scope).Handle)
	}
}

// scaffoldHandle issues a handle that the fixture does not know of.
func (w *world) scaffoldHandle(instance, thread string, whisperTargets []string) clowder.Address {
	return ask[clowder.Address](w, adapter.IssueHandle, "",
		host.Scope{Instance: instance, Thread: thread, Send: true, Subscribe: true, WhisperTargets: whisperTargets})
}
