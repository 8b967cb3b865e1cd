package host

import (
	"cmp"
	"context"
	"slices"

	"github.com/plugfest/plugfest/host/clowder"
)

// AppendElements adds elements to a message that the plugin sent, as its next
// revision. It needs [clowder.CapAppend].
//
// An appended element is an inference, unless it derives from a stored element
// that has the very status it claims. A retry with the same operation id gets
// the first receipt; after seven days, only if it has the same element ids.
func (p *Plugin) AppendElements(ctx context.Context, request clowder.AppendRequest) (none clowder.AppendReceipt, err error) {
	release, err := p.host.claims.claim(operation{p.instance, request.Handle.Token, request.OperationID}, p.host.options.Now())
	if err != nil {
		return none, err
	}
	defer release()
	invalid := request.Validate()
	return change(ctx, p.host.store, func(t *tx) (clowder.AppendReceipt, error) {
		if err := p.admit(t, clowder.CapAppend, invalid); err != nil {
			return none, err
		}
		m, th, err := p.ownMessage(t, request.Handle.Token)
		if err != nil {
			return none, err
		}
		var a storedAppend
		earlier := t.query(selectAppends+" WHERE message = ? AND operation = ?", m.key, request.OperationID)
		retried, err := earlier.first(a.columns()...)
		switch {
		case err != nil:
			return none, err
		case !retried:
			a, err = t.append(th, &m, request)
		case a.at <= t.receiptsSince() && !slices.Equal(elementIDs(a.elements), elementIDs(request.Elements)):
			err = refuse(clowder.ErrValidation, "the operation %q was already applied, with other elements", request.OperationID)
		}
		return clowder.AppendReceipt{
			MessageID:  m.envelope.MessageID,
			Revision:   a.revision,
			ElementIDs: elementIDs(a.elements),
			Sequence:   a.sequence,
		}, err
	})
}

// ownMessage resolves a message handle, which lives only as long as the handle it was made through.
func (p *Plugin) ownMessage(t *tx, token string) (storedMessage, thread, error) {
	m, err := t.messageByToken(messageHandle, token)
	if err != nil {
		return m, thread{}, err
	}
	parent, err := t.handleByID(m.handle)
	if err != nil {
		return m, thread{}, err
	}
	parent.revoked = parent.revoked || m.handleRevoked
	err = p.mayUse(parent, "message handle")
	if err == nil && !parent.Subscribe {
		err = refuse(clowder.ErrPermission, "the message was sent through a handle whose scope does not allow appending")
	}
	return m, parent.thread, err
}

type storedAppend struct {
	revision, baseRevision int64
	sequence               int64 // 0 on a whisper
	operation              string
	at                     int64
	size                   int64 // of the elements' JSON
	elements               []clowder.Element
}

const selectAppends = "SELECT revision, base_revision, sequence, operation, at, octet_length(elements), elements FROM appends"

func (a *storedAppend) columns() []any {
	return []any{&a.revision, &a.baseRevision, &a.sequence, &a.operation, &a.at, &a.size, asJSON{&a.elements}}
}

// applyAppends brings a message to the revision that it had at a sequence.
func (t *tx) applyAppends(m *storedMessage, sequence int64) error {
	selected := t.query(selectAppends+" WHERE message = ? AND sequence <= ? ORDER BY revision", m.key, sequence)
	appends, err := collect(selected, (*storedAppend).columns)
	for _, a := range appends {
		m.envelope.Revision = a.revision
		m.envelope.Payload.Elements = append(m.envelope.Payload.Elements, a.elements...)
		m.size += a.size
	}
	return err
}

func (t *tx) append(th thread, m *storedMessage, request clowder.AppendRequest) (a storedAppend, err error) {
	if err := t.applyAppends(m, latest); err != nil {
		return a, err
	}
	current := m.envelope
	if request.BaseRevision != 0 && request.BaseRevision != current.Revision {
		return a, refuse(clowder.ErrConflict, "baseRevision is %d, and the message is at revision %d",
			request.BaseRevision, current.Revision)
	}
	a.revision = current.Revision + 1
	if a.elements, err = canonical(request.Elements); err != nil {
		return a, err
	}
	if err := checkGrowth(current, a.elements); err != nil {
		return a, err
	}
	for i := range a.elements {
		// Left empty, the status would be read as the message's own.
		a.elements[i].Status = cmp.Or(a.elements[i].Status, clowder.Inference)
		if err := checkAppended(current.Payload, a.elements[:i], a.elements[i]); err != nil {
			return a, err
		}
	}
	if !m.isWhisper() {
		if a.sequence, err = t.logEvent(th, m.key, a.revision); err != nil {
			return a, err
		}
	}
	return a, t.exec("INSERT INTO appends VALUES (?, ?, ?, ?, ?, ?, ?)",
		m.key, a.revision, a.sequence, request.OperationID, request.BaseRevision, t.at.UnixMilli(), asJSON{a.elements})
}

func checkGrowth(message clowder.Envelope, added []clowder.Element) error {
	all := slices.Concat(message.Payload.Elements, added)
	size := 0
	for _, e := range all {
		size += len(e.Payload)
	}
	switch {
	case message.Revision > clowder.MaxAppendsPerMessage:
		return refuse(clowder.ErrValidation, "the message has had its limit of %d appends", clowder.MaxAppendsPerMessage)
	case len(all) > clowder.MaxElementsPerMessage:
		return refuse(clowder.ErrValidation, "the message would have %d elements, and the limit is %d",
			len(all), clowder.MaxElementsPerMessage)
	case size > clowder.MaxPayloadBytes:
		return refuse(clowder.ErrValidation, "the message's payloads would have %d bytes, and the limit is %d",
			size, clowder.MaxPayloadBytes)
	}
	return nil
}

// checkAppended checks one new element's id, source and epistemic status.
func checkAppended(stored clowder.Payload, earlier []clowder.Element, e clowder.Element) error {
	if indexOf(stored.Elements, e.ID) >= 0 || indexOf(earlier, e.ID) >= 0 {
		return refuse(clowder.ErrValidation, "the element id %q is already in use", e.ID)
	}
	if e.DerivedFrom == "" {
		if e.Status != clowder.Inference {
			return refuse(clowder.ErrValidation, "element %q claims %s, but derives from no element", e.ID, e.Status)
		}
		return nil
	}
	i := indexOf(stored.Elements, e.DerivedFrom)
	if i < 0 {
		return refuse(clowder.ErrValidation, "element %q derives from %q, which the stored message does not have", e.ID, e.DerivedFrom)
	}
	source := cmp.Or(stored.Elements[i].Status, stored.Provenance.Status)
	if e.Status != clowder.Inference && e.Status != source {
		return refuse(clowder.ErrValidation, "element %q claims %s, but its source %q is %s", e.ID, e.Status, e.DerivedFrom, source)
	}
	return nil
}

func elementIDs(elements []clowder.Element) []string {
	ids := make([]string, len(elements))
	for i, e := range elements {
		ids[i] = e.ID
	}
	return ids
}
