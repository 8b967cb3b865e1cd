package host

import (
	"context"
	"maps"

	"github.com/plugfest/plugfest/host/clowder"
)

// State is everything that a host holds, at one moment.
type State struct {
	Capabilities  clowder.Table      `json:"capabilities"`
	Grants        []Grant            `json:"grants"`
	Handles       []Handle           `json:"handles"`
	Messages      []clowder.Envelope `json:"messages"` // by thread, oldest first
	Events        []clowder.Event    `json:"events"`   // the retained ones, by thread
	Receipts      []Receipt          `json:"receipts"` // the ones that a retry would get
	Subscriptions []Subscription     `json:"subscriptions"`
}

// Receipt is the record of a finished send or append. One of its two keys is set.
type Receipt struct {
	Instance       string `json:"instance"`
	MessageID      string `json:"messageId"`
	IdempotencyKey string `json:"idempotencyKey,omitzero"`
	OperationID    string `json:"operationId,omitzero"`
}

// Subscription is where one subscriber stands in a thread.
type Subscription struct {
	ID     string `json:"subscriptionId"`
	Thread string `json:"threadId"`
	Acked  int64  `json:"ackedSequence"`
	// Gone is the last sequence that can no longer be replayed to it.
	Gone int64 `json:"goneSequence"`
}

// Inspect reads the whole store into memory, live handles included. It is for
// tests and debugging; [Host.Messages] and [Host.Events] read in pages.
func (h *Host) Inspect(ctx context.Context) (State, error) {
	return view(ctx, h.store, func(t *tx) (s State, err error) {
		s.Capabilities = maps.Clone(h.options.Capabilities)
		if s.Grants, err = collect(t.query(selectGrants+" ORDER BY instance, capability"), (*Grant).columns); err != nil {
			return s, err
		}
		if s.Handles, err = listHandles(t.query(selectHandles + " ORDER BY h.id")); err != nil {
			return s, err
		}
		if s.Messages, err = t.envelopes(t.query(selectMessages + " ORDER BY key")); err != nil {
			return s, err
		}
		if s.Events, err = t.allEvents(); err != nil {
			return s, err
		}
		if s.Receipts, err = t.allReceipts(); err != nil {
			return s, err
		}
		s.Subscriptions, err = t.allSubscriptions()
		return s, err
	})
}

func (t *tx) allEvents() ([]clowder.Event, error) {
	events := []clowder.Event{}
	var k, message key
	var revision int64
	var thread string
	err := t.query("SELECT key, message, revision, name FROM events JOIN threads ON id = key >> 32 ORDER BY key").
		each(func() (bool, error) {
			event, _, err := t.event(thread, message, revision)
			event.Sequence = k.number()
			events = append(events, event)
			return true, err
		}, &k, &message, &revision, &thread)
	return events, err
}

func (t *tx) allReceipts() ([]Receipt, error) {
	receipts := []Receipt{}
	var r Receipt
	var message, revision int64
	err := t.query(`SELECT message, 1 AS revision, instance, key, '' FROM receipts WHERE at > ?1
		UNION ALL SELECT message, revision, instance, '', operation
			FROM appends JOIN messages ON key = message JOIN handles ON id = handle WHERE at > ?1
		ORDER BY message, revision`, t.receiptsSince()).
		each(func() (bool, error) {
			r.MessageID = t.tokens.sign(messageID, message)
			receipts = append(receipts, r)
			return true, nil
		}, &message, &revision, &r.Instance, &r.IdempotencyKey, &r.OperationID)
	return receipts, err
}

func (t *tx) allSubscriptions() ([]Subscription, error) {
	subscriptions := []Subscription{}
	var s Subscription
	var handle int64
	err := t.query(`SELECT handle, name, acked, max(discarded, trimmed)
		FROM subscriptions JOIN handles h ON h.id = handle JOIN threads t ON t.id = thread WHERE NOT revoked ORDER BY handle`).
		each(func() (bool, error) {
			s.ID = t.tokens.sign(subscriptionID, handle)
			subscriptions = append(subscriptions, s)
			return true, nil
		}, &handle, &s.Thread, &s.Acked, &s.Gone)
	return subscriptions, err
}
