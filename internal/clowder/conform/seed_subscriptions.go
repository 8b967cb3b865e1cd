package conform

import (
	"cmp"
	"maps"
	"slices"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

// maxSequence bounds a seeded thread, because each sequence takes a real message.
const maxSequence = 20_000

// givenCursor is state.subscription, or an entry of state.subscriptions.
type givenCursor struct {
	ID     string `json:"subscriptionId"`
	Cursor *int64 `json:"cursorSequence"`
	Acked  *int64 `json:"ackedSequence"`
}

// givenEvent is an entry of state.replayEvents.
type givenEvent struct {
	Subscription string `json:"subscriptionId"`
	Sequence     int64  `json:"sequence"`
}

// A seededEvent is where in the host an entry of state.replayEvents is.
type seededEvent struct {
	subscription string // the host's id
	sequence     int64
}

// A seededSubscription is on its way to the place that the fixture gives it.
type seededSubscription struct {
	givenCursor
	owner, thread string
	inHost        string
	tokens        []string      // the fixture's names for its ack token
	ackToken      clowder.Token // for the furthest place it has been shown
}

// subscribeAll makes every subscription while the threads are still empty.
func (w *world) subscribeAll() []*seededSubscription {
	var all []*seededSubscription
	find := func(id, owner, thread string) *seededSubscription {
		if i := slices.IndexFunc(all, func(s *seededSubscription) bool { return s.ID == id }); i >= 0 {
			return all[i]
		}
		thread = cmp.Or(thread, w.defaultThread())
		handle := w.givenThreadHandle(owner, thread)
		// A handle has only one subscription.
		taken := slices.ContainsFunc(all, func(s *seededSubscription) bool { return s.owner == owner && s.thread == thread })
		if handle == "" || taken {
			handle = w.scaffoldHandle(owner, thread, nil).Handle
		}
		all = append(all, w.subscribe(id, owner, thread, handle))
		return all[len(all)-1]
	}
	handles := w.handles(fixture.SubscriptionHandle)
	// A lone state.subscription, or an event without one, belongs to the subscription at stake.
	lone := scaffold
	for i, h := range handles {
		s := find(cmp.Or(h.SubscriptionID, h.Token), h.Owner, h.ThreadID)
		s.tokens = append(s.tokens, h.Token)
		if i == 0 || s.ID == member[string](w.When.Input, "subscriptionId") {
			lone = s.ID
		}
	}
	cursors := w.state.Subscriptions
	if w.state.Subscription != nil {
		cursors = append(cursors, *w.state.Subscription)
	}
	for _, cursor := range cursors {
		s := find(cmp.Or(cursor.ID, lone), w.caller, "")
		s.Cursor, s.Acked = cursor.Cursor, cursor.Acked
	}
	for _, event := range w.state.ReplayEvents {
		s := find(cmp.Or(event.Subscription, lone), scaffold, "")
		w.replay = append(w.replay, seededEvent{s.inHost, event.Sequence})
	}
	return all
}

// givenThreadHandle returns the host's token for a handle of the fixture's that can subscribe, or "".
func (w *world) givenThreadHandle(owner, thread string) string {
	for _, h := range w.handles(fixture.ThreadHandle) {
		if h.Owner == owner && h.ThreadID == thread && !h.NoSubscribe {
			return w.names.inHost(kindHandle, h.Token)
		}
	}
	return ""
}

func (w *world) subscribe(id, owner, thread, handle string) *seededSubscription {
	w.lend(owner, clowder.CapSubscribe)
	request := clowder.SubscribeRequest{Handle: handle}
	s := &seededSubscription{givenCursor: givenCursor{ID: id}, owner: owner, thread: thread}
	s.inHost = ask[clowder.SubscribeResult](w, clowder.MethodSubscribe, owner, request).SubscriptionID
	w.names.bind(kindSubscription, id, s.inHost)
	// A snapshot of the empty thread is the only source of a token for sequence 0.
	snapshot := clowder.SnapshotRequest{SubscriptionID: s.inHost, MaxItems: 1}
	s.ackToken = ask[clowder.SnapshotPage](w, clowder.MethodSnapshot, owner, snapshot).AckToken
	return s
}

// neededHeads returns the sequence that each thread must reach. The event
// window is that of the subscribed threads, or with none that of the handles' threads.
func (w *world) neededHeads(subscriptions []*seededSubscription) map[string]int64 {
	needed := map[string]int64{}
	windowEnd := max(w.state.Window.Head, w.state.Window.Oldest-1)
	zero := new(int64)
	if len(subscriptions) == 0 && windowEnd > 0 {
		for _, h := range w.handles(fixture.ThreadHandle, fixture.BindingHandle, fixture.MessageHandle) {
			needed[cmp.Or(h.ThreadID, scaffold)] = windowEnd
		}
	}
	for _, s := range subscriptions {
		needed[s.thread] = max(needed[s.thread], windowEnd, *cmp.Or(s.Cursor, zero), *cmp.Or(s.Acked, zero))
		for _, event := range w.replay {
			if event.subscription == s.inHost {
				needed[s.thread] = max(needed[s.thread], event.sequence)
			}
		}
	}
	return needed
}

// seedCursors fills each thread to its head, moves the cursors, and trims the log.
func (w *world) seedCursors(subscriptions []*seededSubscription) {
	needed := w.neededHeads(subscriptions)
	if len(needed) == 0 {
		return
	}
	window := w.state.Window
	heads := map[string]int64{}
	for _, event := range w.inspect().Events {
		heads[threadOf(event)] = max(heads[threadOf(event)], event.Sequence)
	}
	threads := slices.Sorted(maps.Keys(needed))
	for _, thread := range threads {
		if needed[thread] > maxSequence {
			w.fail("the state reaches sequence %d, and the runner's limit is %d", needed[thread], maxSequence)
		} else if window.Head > 0 && heads[thread] > window.Head {
			w.fail("the messages of %s take %d sequences, and eventWindow ends at %d", thread, heads[thread], window.Head)
		}
		for ; heads[thread] < needed[thread] && w.err == nil; heads[thread]++ {
			w.post(thread, nil)
		}
	}
	for _, s := range subscriptions {
		w.moveCursor(s, heads[s.thread])
	}
	if window.Oldest > 1 {
		for _, thread := range threads {
			tell(w, adapter.Trim, "", adapter.Args{ThreadID: thread, Through: new(window.Oldest - 1)})
		}
	}
}

// moveCursor acknowledges up to ackedSequence, and reads on to cursorSequence.
// With neither, the subscription has caught up.
func (w *world) moveCursor(s *seededSubscription, head int64) {
	acked := *cmp.Or(s.Acked, s.Cursor, &head)
	shown := *cmp.Or(s.Cursor, s.Acked, &head)
	if s.Cursor != nil && *s.Cursor < w.state.Window.Oldest {
		// To a fixture, a cursor is stale once its own event is gone. To a host, once the next one is.
		acked = max(min(acked, w.state.Window.Oldest-2), 0)
	}
	read := func(count int64) (last int64) {
		request := clowder.ReadRequest{SubscriptionID: s.inHost, Limit: int(min(count, clowder.MaxReadEvents))}
		result := ask[clowder.ReadResult](w, clowder.MethodRead, s.owner, request)
		if len(result.Events) == 0 {
			w.fail("a read of %s returned none of the events that the runner published", s.ID)
			return 0
		}
		s.ackToken = result.AckToken
		return result.Events[len(result.Events)-1].Sequence
	}
	for at := int64(0); at < acked && w.err == nil; {
		last := read(acked - at)
		if last <= at {
			w.fail("a read of %s did not move past an acknowledged event", s.ID)
		}
		at = last
		tell(w, clowder.MethodAck, s.owner, clowder.AckRequest{SubscriptionID: s.inHost, AckToken: s.ackToken})
	}
	if shown > acked {
		read(shown - acked)
	}
	for _, token := range s.tokens {
		w.names.bind(kindAck, token, string(s.ackToken))
	}
}

func threadOf(event clowder.Event) string {
	if event.Envelope != nil {
		return event.Envelope.ThreadID
	}
	return event.ThreadID
}
