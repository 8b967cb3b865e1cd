package host

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/jsjson"
)

// latest is a sequence that every revision precedes.
const latest int64 = math.MaxInt64

// Post is a message from the host's own side: a user, an agent, a device or the system.
type Post struct {
	Thread   string            `json:"threadId"`
	Actor    clowder.Actor     `json:"actor"`
	Audience *clowder.Audience `json:"audience,omitzero"` // nil is public
	ReplyTo  string            `json:"replyTo,omitzero"`
	// Payload's origin defaults to the host.
	Payload clowder.Payload `json:"payload"`
}

// Post stores a message and publishes it to the thread's subscribers. It
// needs no grant. [Plugin.Deliver] then hands it to a plugin that listens.
func (h *Host) Post(ctx context.Context, post Post) (clowder.Envelope, error) {
	if post.Payload.Provenance.Origin == nil {
		post.Payload.Provenance.Origin = &clowder.Origin{Kind: clowder.OriginHost}
	}
	return change(ctx, h.store, func(t *tx) (none clowder.Envelope, err error) {
		th, err := t.ensureThread(post.Thread)
		if err != nil {
			return none, err
		}
		m, err := t.compose(th, post)
		if err != nil {
			return none, err
		}
		if err := m.envelope.Validate(); err != nil {
			return none, err
		}
		if err := checkElementIDs(post.Payload.Elements); err != nil {
			return none, err
		}
		if err := t.checkReply(th, post.ReplyTo, func(storedMessage) bool { return true }); err != nil {
			return none, err
		}
		err = t.publish(th, &m)
		return m.envelope, err
	})
}

// Message returns a message at its latest revision.
func (h *Host) Message(ctx context.Context, id string) (clowder.Envelope, error) {
	return view(ctx, h.store, func(t *tx) (clowder.Envelope, error) {
		m, err := t.messageByToken(messageID, id)
		if err == nil {
			err = t.applyAppends(&m, latest)
		}
		return m.envelope, err
	})
}

// Messages returns up to limit messages of a thread, whispers included, oldest
// first. They are the last ones before the message with the id before, or the
// thread's last ones if that is empty.
func (h *Host) Messages(ctx context.Context, thread, before string, limit int) ([]clowder.Envelope, error) {
	return view(ctx, h.store, func(t *tx) ([]clowder.Envelope, error) {
		th, _, err := t.threadByName(thread)
		if err != nil {
			return nil, err
		}
		last := th.key(lastNumber)
		if before != "" {
			var end int64
			if !t.tokens.verify(messageID, before, &end) || key(end).thread() != th.id {
				return nil, refuse(clowder.ErrNotFound, "the thread has no such message")
			}
			last = key(end - 1)
		}
		envelopes, err := t.envelopes(t.query(selectMessages+" WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT ?",
			th.key(0), last, int64(max(limit, 0))))
		slices.Reverse(envelopes)
		return envelopes, err
	})
}

// storedMessage is a message at revision 1, until applyAppends advances it.
type storedMessage struct {
	key           key
	sequence      int64 // of its publish event; 0 for a whisper
	handle        int64 // what it was sent through; 0 for a post
	handleRevoked bool
	size          int64 // of its JSON
	envelope      clowder.Envelope
}

const selectMessages = "SELECT key, sequence, handle, handle_revoked, octet_length(envelope), envelope FROM messages"

func (m *storedMessage) columns() []any {
	return []any{&m.key, &m.sequence, &m.handle, &m.handleRevoked, &m.size, asJSON{&m.envelope}}
}

func (m *storedMessage) isWhisper() bool { return m.envelope.Audience.Kind == clowder.AudienceWhisper }

// visibleTo reports whether an instance may know of the message: a whisper is
// only for its sender and its targets.
func (m *storedMessage) visibleTo(instance string) bool {
	return !m.isWhisper() || m.envelope.Actor == clowder.Actor{Kind: clowder.ActorPlugin, ID: instance} ||
		slices.Contains(m.envelope.Audience.Targets, instance)
}

func (t *tx) messageByKey(k key) (m storedMessage, err error) {
	err = t.query(selectMessages+" WHERE key = ?", k).must(m.columns()...)
	return m, err
}

// messageByToken finds a message by its id or its handle.
func (t *tx) messageByToken(kind tokenKind, token string) (m storedMessage, err error) {
	var k int64
	found := t.tokens.verify(kind, token, &k)
	if found {
		found, err = t.query(selectMessages+" WHERE key = ?", k).first(m.columns()...)
	}
	if err == nil && !found {
		err = refuse(clowder.ErrNotFound, "no such message")
	}
	return m, err
}

// envelopes returns the selected messages at their latest revisions.
func (t *tx) envelopes(r rows) ([]clowder.Envelope, error) {
	messages, err := collect(r, (*storedMessage).columns)
	if err != nil {
		return nil, err
	}
	envelopes := make([]clowder.Envelope, len(messages))
	for i, m := range messages {
		if err := t.applyAppends(&m, latest); err != nil {
			return nil, err
		}
		envelopes[i] = m.envelope
	}
	return envelopes, nil
}

// compose returns the thread's next message, not yet stored.
func (t *tx) compose(th thread, post Post) (storedMessage, error) {
	k, err := t.nextMessage(th)
	audience := clowder.Audience{Kind: clowder.AudiencePublic}
	if post.Audience != nil {
		audience = *post.Audience
	}
	return storedMessage{key: k, envelope: clowder.Envelope{
		MessageID:  t.tokens.sign(messageID, int64(k)),
		Revision:   1,
		ThreadID:   post.Thread,
		ReplyTo:    post.ReplyTo,
		Actor:      post.Actor,
		Audience:   audience,
		OccurredAt: t.at.UTC().Format("2006-01-02T15:04:05.000Z"),
		Payload:    post.Payload,
	}}, err
}

// publish stores a composed message and, unless it is a whisper, its event.
func (t *tx) publish(th thread, m *storedMessage) (err error) {
	if m.envelope.Payload.Elements, err = canonical(m.envelope.Payload.Elements); err != nil {
		return err
	}
	if !m.isWhisper() {
		if m.sequence, err = t.logEvent(th, m.key, 1); err != nil {
			return err
		}
	}
	return t.exec("INSERT INTO messages (key, sequence, handle, envelope) VALUES (?, ?, ?, ?)",
		m.key, m.sequence, m.handle, asJSON{&m.envelope})
}

// canonical copies elements with their payloads as the wire prints them, so
// that a stored payload's length is its size under the contract.
func canonical(elements []clowder.Element) (_ []clowder.Element, err error) {
	elements = slices.Clone(elements)
	for i := range elements {
		if elements[i].Payload, err = jsjson.Canonical(elements[i].Payload); err != nil {
			return nil, err
		}
	}
	return elements, nil
}

func indexOf(elements []clowder.Element, id string) int {
	return slices.IndexFunc(elements, func(e clowder.Element) bool { return e.ID == id })
}

// checkElementIDs checks the elements of a new message against each other.
func checkElementIDs(elements []clowder.Element) error {
	for i, e := range elements {
		if indexOf(elements[:i], e.ID) >= 0 {
			return refuse(clowder.ErrValidation, "two elements have the id %q", e.ID)
		}
		if e.DerivedFrom != "" && indexOf(elements[:i], e.DerivedFrom) < 0 {
			return refuse(clowder.ErrValidation, "element %q derives from %q, which is not an earlier element", e.ID, e.DerivedFrom)
		}
	}
	return nil
}

// checkReply gives one answer for a message that is unknown, elsewhere or
// hidden, so that a refusal does not show which.
func (t *tx) checkReply(th thread, replyTo string, visible func(storedMessage) bool) error {
	if replyTo == "" {
		return nil
	}
	parent, err := t.messageByToken(messageID, replyTo)
	if errors.Is(err, clowder.ErrNotFound) || err == nil && (parent.key.thread() != th.id || !visible(parent)) {
		return refuse(clowder.ErrValidation, "replyTo is not a message that can be seen in this thread")
	}
	return err
}
