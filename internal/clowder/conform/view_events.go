package conform

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

// brief shortens a result's events and envelopes to what a fixture can foresee.
func brief(result any) any {
	object, ok := result.(fixture.Object)
	if !ok {
		return result
	}
	object = maps.Clone(object)
	for _, key := range []string{"events", "items"} {
		if list, ok := object[key].([]any); ok {
			object[key] = briefAll(list)
		}
	}
	if envelope, ok := object["envelope"]; ok {
		object["envelope"] = briefOne(envelope)
	}
	return object
}

func briefAll(list []any) []any {
	short := make([]any, len(list))
	for i, item := range list {
		short[i] = briefOne(item)
	}
	return short
}

func briefOne(item any) any {
	short := fixture.Object{}
	for _, key := range []string{"type", "sequence", "messageId", "revision"} {
		for _, value := range []any{member[any](item, key), member[any](item, "envelope", key)} {
			if value != nil {
				short[key] = value
			}
		}
	}
	return short
}

type place struct {
	thread   string
	sequence int64
}

func places(state host.State) map[place]bool {
	retained := map[place]bool{}
	for _, event := range state.Events {
		retained[place{threadOf(event), event.Sequence}] = true
	}
	return retained
}

// newEvents returns the events that the operation caused.
func (m moment) newEvents() []clowder.Event {
	old := places(m.before)
	return slices.DeleteFunc(slices.Clone(m.now.Events), func(e clowder.Event) bool { return old[place{threadOf(e), e.Sequence}] })
}

func (m moment) outputEvents() view {
	added := member[[]any](m.named(m.newEvents()))
	told := append([]any{}, m.given("outputEvents")...) // an empty list must not be nil
	return view{stored: append(m.given("outputEvents"), added...), told: append(told, briefAll(added)...)}
}

// replayEvents is what each subscription could still be shown.
func (m moment) replayEvents() view {
	record := func(s host.Subscription, sequence int64) any {
		return fixture.Object{"subscriptionId": m.names.inFixture(kindSubscription, s.ID), "sequence": float64(sequence)}
	}
	stored, told, replayable := []any{}, []any{}, map[seededEvent]bool{}
	for _, s := range m.now.Subscriptions {
		for _, event := range m.now.Events {
			if threadOf(event) == s.Thread && event.Sequence > s.Gone {
				stored = append(stored, record(s, event.Sequence))
				replayable[seededEvent{s.ID, event.Sequence}] = true
			}
		}
	}
	for i, literal := range m.given("replayEvents") {
		if replayable[m.replay[i]] {
			told = append(told, literal)
		}
	}
	for _, event := range m.newEvents() {
		for _, s := range m.now.Subscriptions {
			if replayable[seededEvent{s.ID, event.Sequence}] && threadOf(event) == s.Thread {
				told = append(told, record(s, event.Sequence))
			}
		}
	}
	return view{stored, told}
}

// atStake returns the subscription that the operation named or made.
func (m moment) atStake(state host.State) host.Subscription {
	named := cmp.Or(member[string](m.result, "subscriptionId"), member[string](m.When.Input, "subscriptionId"))
	id := m.names.inHost(kindSubscription, named)
	i := slices.IndexFunc(state.Subscriptions, func(s host.Subscription) bool { return s.ID == id })
	if i < 0 {
		m.fail("inspect does not list the subscription that the host just accepted")
		return host.Subscription{}
	}
	return state.Subscriptions[i]
}

func (m moment) subscription() view {
	record := func(s host.Subscription) any {
		return m.named(fixture.Object{"subscriptionId": s.ID, "cursorSequence": s.Acked, "ackedSequence": s.Acked})
	}
	records := func(state host.State) []any {
		all := []any{}
		for _, s := range state.Subscriptions {
			all = append(all, record(s))
		}
		return all
	}
	now := records(m.now)
	switch {
	case m.done == fixture.Read:
		return view{m.result, brief(m.result)}
	case m.done == fixture.Subscribe || m.done == fixture.Ack:
		return view{now, record(m.atStake(m.now))}
	case !reflect.DeepEqual(records(m.before), now):
		return plain(now)
	case m.state.Subscription != nil:
		return view{now, m.Given.State["subscription"]}
	}
	return view{now, m.Given.State["subscriptions"]}
}

// snapshot makes the round trip for real: it takes every page, acknowledges
// the last, publishes one more message, and sees where the next read starts.
func (m moment) snapshot() view {
	if m.done != fixture.Snapshot && (m.done != fixture.Read || !member[bool](m.result, "stale")) {
		return plain(m.Given.State["snapshot"])
	}
	sub := m.atStake(m.now)
	var want, got []string
	for _, message := range m.now.Messages {
		if message.ThreadID == sub.Thread && message.Audience.Kind != clowder.AudienceWhisper {
			want = append(want, message.MessageID)
		}
	}
	page := clowder.SnapshotPage{}
	for pages := 0; page.AckToken == "" && pages <= len(want) && m.err == nil; pages++ {
		page = ask[clowder.SnapshotPage](m.world, clowder.MethodSnapshot, m.caller,
			clowder.SnapshotRequest{SubscriptionID: sub.ID, MaxItems: clowder.MaxSnapshotItems, PageToken: page.NextPageToken})
		for _, item := range page.Items {
			got = append(got, item.MessageID)
		}
	}
	if !slices.Equal(got, want) {
		return plain(fixture.Object{
			"operation": "snapshot", "messagesInThread": float64(len(want)), "messagesInSnapshot": float64(len(got)),
		})
	}
	tell(m.world, clowder.MethodAck, m.caller, clowder.AckRequest{SubscriptionID: sub.ID, AckToken: page.AckToken})
	trip := fixture.Object{"operation": "snapshot", "resumeSequence": m.atStake(m.inspect()).Acked, "nextReadStartsAfter": nil}
	m.post(sub.Thread, nil)
	next := ask[clowder.ReadResult](m.world, clowder.MethodRead, m.caller, clowder.ReadRequest{SubscriptionID: sub.ID, Limit: 1})
	if len(next.Events) > 0 {
		trip["nextReadStartsAfter"] = next.Events[0].Sequence - 1
	}
	return plain(m.named(trip))
}
