package host

import (
	"context"
	"slices"

	"github.com/plugfest/plugfest/host/clowder"
)

// rawThread is the address kind with which a plugin would name a thread by its id.
const rawThread clowder.HandleKind = "thread_id"

func errRawThread() error {
	return refuse(clowder.ErrPermission, "a plugin may not address a thread by its id, only by a handle")
}

// Send stores a new message. It needs [clowder.CapSend].
//
// For seven days, a draft with the same idempotency key gets the first
// receipt and changes nothing, whatever it holds and even if the handle has
// since been revoked. A refused draft does not use up its key.
func (p *Plugin) Send(ctx context.Context, draft clowder.Draft) (none clowder.SendReceipt, err error) {
	release, err := p.host.claims.claim(operation{p.instance, "", draft.IdempotencyKey}, p.host.options.Now())
	if err != nil {
		return none, err
	}
	defer release()
	invalid := validateDraft(draft)
	return change(ctx, p.host.store, func(t *tx) (clowder.SendReceipt, error) {
		if err := p.admit(t, clowder.CapSend, invalid); err != nil {
			return none, err
		}
		var first key
		retried, err := t.query("SELECT message FROM receipts WHERE instance = ? AND key = ? AND at > ?",
			p.instance, draft.IdempotencyKey, t.receiptsSince()).first(&first)
		if err != nil {
			return none, err
		}
		var m storedMessage
		if retried {
			m, err = t.messageByKey(first)
		} else {
			m, err = p.send(t, draft)
		}
		return clowder.SendReceipt{
			MessageID: m.envelope.MessageID,
			ThreadID:  m.envelope.ThreadID,
			Revision:  1,
			Handle:    clowder.MessageHandle{Kind: clowder.HandleMessage, Token: t.tokens.sign(messageHandle, int64(m.key))},
			Sequence:  m.sequence,
		}, err
	})
}

func validateDraft(draft clowder.Draft) error {
	if draft.Address.Kind == rawThread {
		return errRawThread()
	}
	if err := draft.Validate(); err != nil {
		return err
	}
	return checkElementIDs(draft.Payload.Elements)
}

func (p *Plugin) send(t *tx, draft clowder.Draft) (m storedMessage, err error) {
	handle, err := p.resolve(t, draft.Address)
	if err != nil {
		return m, err
	}
	if err := handle.allows(draft); err != nil {
		return m, err
	}
	visible := func(parent storedMessage) bool { return parent.visibleTo(p.instance) }
	if err := t.checkReply(handle.thread, draft.ReplyTo, visible); err != nil {
		return m, err
	}
	if draft.Payload.Provenance.Origin == nil {
		draft.Payload.Provenance.Origin = handle.origin()
	}
	m, err = t.compose(handle.thread, Post{
		Thread:   handle.Thread,
		Actor:    clowder.Actor{Kind: clowder.ActorPlugin, ID: p.instance},
		Audience: draft.Audience,
		ReplyTo:  draft.ReplyTo,
		Payload:  draft.Payload,
	})
	if err != nil {
		return m, err
	}
	m.handle = handle.id
	if err := t.publish(handle.thread, &m); err != nil {
		return m, err
	}
	return m, t.exec("REPLACE INTO receipts VALUES (?, ?, ?, ?)", p.instance, draft.IdempotencyKey, m.key, t.at.UnixMilli())
}

// allows checks a draft's origin and audience against the scope.
func (s Scope) allows(draft clowder.Draft) error {
	if !s.Send {
		return refuse(clowder.ErrPermission, "the handle's scope does not allow sending")
	}
	if err := s.allowsOrigin(draft.Payload.Provenance.Origin); err != nil {
		return err
	}
	if draft.Audience == nil {
		return nil
	}
	for _, target := range draft.Audience.Targets {
		if !slices.Contains(s.WhisperTargets, target) {
			return refuse(clowder.ErrPermission, "the whisper target %q is not granted", target)
		}
	}
	return nil
}

func (s Scope) allowsOrigin(origin *clowder.Origin) error {
	switch {
	case origin == nil:
	case s.kind() == clowder.HandleThread:
		if origin.Kind != clowder.OriginPlugin || origin.Instance != s.Instance {
			return refuse(clowder.ErrPermission, "through a thread handle the origin must be the sender, %q", s.Instance)
		}
	case origin.Kind != clowder.OriginExternal || origin.Connector != s.Connector,
		origin.Source != nil && (origin.Source.Connector != s.Connector || origin.Source.Chat != s.Chat):
		return refuse(clowder.ErrPermission, "through this binding the origin must be the chat %q of the connector %q", s.Chat, s.Connector)
	}
	return nil
}
