package host

import (
	"context"

	"github.com/plugfest/plugfest/host/clowder"
)

// Subscribe starts following a thread at its current head. A handle has one
// subscription, so asking again returns the same one and moves nothing.
// It and the other methods of a subscription need [clowder.CapSubscribe].
func (p *Plugin) Subscribe(ctx context.Context, request clowder.SubscribeRequest) (clowder.SubscribeResult, error) {
	return change(ctx, p.host.store, func(t *tx) (none clowder.SubscribeResult, err error) {
		if err := p.admit(t, clowder.CapSubscribe, request.Validate()); err != nil {
			return none, err
		}
		handle, err := p.resolveForReading(t, request.Handle)
		if err != nil {
			return none, err
		}
		head, err := t.head(handle.thread)
		if err != nil {
			return none, err
		}
		err = t.exec("INSERT INTO subscriptions (handle, acked) VALUES (?, ?) ON CONFLICT DO NOTHING", handle.id, head)
		return clowder.SubscribeResult{SubscriptionID: t.tokens.sign(subscriptionID, handle.id)}, err
	})
}

// Read returns the events after the last acknowledged one, so they come again
// until they are acknowledged. Large events make a page shorter than the limit.
// If retention has removed an unread event, the result is stale: take a [Plugin.Snapshot].
func (p *Plugin) Read(ctx context.Context, request clowder.ReadRequest) (clowder.ReadResult, error) {
	return view(ctx, p.host.store, func(t *tx) (none clowder.ReadResult, err error) {
		sub, err := p.subscription(t, request.SubscriptionID, request.Validate())
		if err != nil {
			return none, err
		}
		if sub.acked < sub.gone() {
			return clowder.ReadResult{Events: []clowder.Event{}, Stale: true}, nil
		}
		events, err := t.events(sub.thread, sub.Thread, sub.acked, request.Limit)
		result := clowder.ReadResult{Events: events}
		if len(events) > 0 {
			result.AckToken = clowder.Token(t.tokens.sign(ackToken, sub.id, events[len(events)-1].Sequence))
		}
		return result, err
	})
}

// Ack moves the cursor past what a read or a whole snapshot returned. The
// cursor never moves back, so an old or repeated token is harmless.
func (p *Plugin) Ack(ctx context.Context, request clowder.AckRequest) error {
	return p.host.store.update(ctx, func(t *tx) error {
		sub, err := p.subscription(t, request.SubscriptionID, request.Validate())
		if err != nil {
			return err
		}
		var owner, sequence int64
		if !t.tokens.verify(ackToken, string(request.AckToken), &owner, &sequence) || owner != sub.id {
			return refuse(clowder.ErrValidation, "the ack token is not one of this subscription")
		}
		head, err := t.head(sub.thread)
		if err != nil {
			return err
		}
		if sequence > head { // a genuine token can outlive a restored backup
			return refuse(clowder.ErrPermission, "the ack token is for sequence %d, and the thread ends at %d", sequence, head)
		}
		return t.exec("UPDATE subscriptions SET acked = ?1 WHERE handle = ?2 AND acked < ?1", sequence, sub.id)
	})
}

// Snapshot returns one page of the thread's messages, without whispers. All
// pages show the thread as it was when the first was taken. Acknowledging the
// last page's token moves the cursor to that moment. If retention passes it
// meanwhile, the next page is [clowder.ErrStale]: start again.
func (p *Plugin) Snapshot(ctx context.Context, request clowder.SnapshotRequest) (clowder.SnapshotPage, error) {
	return view(ctx, p.host.store, func(t *tx) (none clowder.SnapshotPage, err error) {
		sub, err := p.subscription(t, request.SubscriptionID, request.Validate())
		if err != nil {
			return none, err
		}
		var owner, head, after int64
		switch {
		case request.PageToken == "":
			if head, err = t.head(sub.thread); err != nil {
				return none, err
			}
		case !t.tokens.verify(pageToken, string(request.PageToken), &owner, &head, &after) || owner != sub.id:
			return none, refuse(clowder.ErrValidation, "the page token is not one of this subscription")
		case head < sub.gone():
			return none, refuse(clowder.ErrStale, "events that follow this snapshot are gone; start a new one")
		}
		return t.page(sub, head, after, request.MaxItems)
	})
}

// page returns the messages after a number, as they were at the sequence head.
func (t *tx) page(sub storedSubscription, head, after int64, limit int) (clowder.SnapshotPage, error) {
	page := clowder.SnapshotPage{Items: []clowder.Envelope{}}
	var row storedMessage
	var total int64
	const selectPublished = selectMessages + " WHERE key > ? AND key <= ? AND sequence > 0 ORDER BY key"
	err := t.query(selectPublished, sub.thread.key(after), sub.thread.key(lastNumber)).
		each(func() (bool, error) {
			m := row
			row = storedMessage{} // or the next row would be decoded into the slices of m
			if m.sequence > head {
				return false, nil
			}
			if err := t.applyAppends(&m, head); err != nil {
				return false, err
			}
			total += m.size
			if len(page.Items) == limit || total > pageBytes && len(page.Items) > 0 {
				page.NextPageToken = clowder.Token(t.tokens.sign(pageToken, sub.id, head, after))
				return false, nil
			}
			page.Items = append(page.Items, m.envelope)
			after = m.key.number()
			return true, nil
		}, row.columns()...)
	if page.NextPageToken == "" {
		page.AckToken = clowder.Token(t.tokens.sign(ackToken, sub.id, head))
	}
	return page, err
}

// DiscardEvents gives up the replay of a subscription's events through a
// sequence. If one was unread, the subscription is stale. Other subscribers
// and the messages themselves are not affected.
func (p *Plugin) DiscardEvents(ctx context.Context, subscriptionID string, through int64) error {
	var invalid error
	if through < 0 {
		invalid = refuse(clowder.ErrValidation, "the sequence %d is negative", through)
	}
	return p.host.store.update(ctx, func(t *tx) error {
		sub, err := p.subscription(t, subscriptionID, invalid)
		if err != nil {
			return err
		}
		head, err := t.head(sub.thread)
		if err != nil {
			return err
		}
		return t.exec("UPDATE subscriptions SET discarded = ?1 WHERE handle = ?2 AND discarded < ?1", min(through, head), sub.id)
	})
}

type storedSubscription struct {
	storedHandle
	acked, discarded int64
}

// gone is the last sequence that the subscription can no longer replay.
func (s storedSubscription) gone() int64 { return max(s.discarded, s.thread.trimmed) }

// subscription admits a request, and returns the subscription that it names, if the caller may use it.
func (p *Plugin) subscription(t *tx, id string, invalid error) (sub storedSubscription, err error) {
	if err := p.admit(t, clowder.CapSubscribe, invalid); err != nil {
		return sub, err
	}
	var handle int64
	found := t.tokens.verify(subscriptionID, id, &handle)
	if found {
		cursor := t.query("SELECT acked, discarded FROM subscriptions WHERE handle = ?", handle)
		if found, err = cursor.first(&sub.acked, &sub.discarded); err != nil {
			return sub, err
		}
	}
	if !found {
		return sub, refuse(clowder.ErrNotFound, "no such subscription")
	}
	if sub.storedHandle, err = t.handleByID(handle); err != nil {
		return sub, err
	}
	return sub, p.mayUse(sub.storedHandle, "subscription")
}
