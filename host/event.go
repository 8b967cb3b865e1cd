package host

import (
	"context"
	"fmt"

	"github.com/plugfest/plugfest/host/clowder"
)

// pageBytes keeps a page of events or messages inside the wire's 1 MiB frame,
// with room for the ids around each item. No single item is as large.
const pageBytes = 768 << 10

// Events returns a page of the retained events of a thread that follow a
// sequence. It is for the host's own side, and moves no cursor.
func (h *Host) Events(ctx context.Context, thread string, after int64) ([]clowder.Event, error) {
	return view(ctx, h.store, func(t *tx) ([]clowder.Event, error) {
		th, _, err := t.threadByName(thread)
		if err != nil {
			return nil, err
		}
		return t.events(th, thread, after, clowder.MaxReadEvents)
	})
}

// events returns up to limit events after a sequence; fewer if they are large.
func (t *tx) events(th thread, name string, after int64, limit int) ([]clowder.Event, error) {
	events := []clowder.Event{}
	var k, message key
	var revision, total int64
	const selectEvents = "SELECT key, message, revision FROM events WHERE key > ? AND key <= ? ORDER BY key"
	err := t.query(selectEvents, th.key(after), th.key(lastNumber)).
		each(func() (bool, error) {
			event, size, err := t.event(name, message, revision)
			if err != nil {
				return false, err
			}
			total += size
			if total > pageBytes && len(events) > 0 {
				return false, nil
			}
			event.Sequence = k.number()
			events = append(events, event)
			return len(events) < limit, nil
		}, &k, &message, &revision)
	return events, err
}

// event rebuilds the event that took a message to a revision, and tells its size.
func (t *tx) event(thread string, message key, revision int64) (clowder.Event, int64, error) {
	if revision == 1 {
		m, err := t.messageByKey(message)
		id := "ev_pub_" + m.envelope.MessageID + "_1"
		return clowder.Event{ID: id, Type: clowder.EventPublish, Envelope: &m.envelope}, m.size, err
	}
	var a storedAppend
	err := t.query(selectAppends+" WHERE message = ? AND revision = ?", message, revision).must(a.columns()...)
	id := t.tokens.sign(messageID, int64(message))
	return clowder.Event{
		ID:           fmt.Sprintf("ev_app_%s_%d", id, revision),
		Type:         clowder.EventAppend,
		MessageID:    id,
		ThreadID:     thread,
		OperationID:  a.operation,
		BaseRevision: a.baseRevision,
		Revision:     revision,
		Elements:     a.elements,
	}, a.size, err
}
