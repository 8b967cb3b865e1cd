package host

import (
	"context"

	"github.com/plugfest/plugfest/host/clowder"
)

// Deliver calls onMessage with a stored message, and returns its error. It is
// refused, and onMessage is not called, unless the plugin holds
// [clowder.CapOnMessage] and a handle for the message's thread, and the
// message is no whisper between others. onMessage may call the host.
func (p *Plugin) Deliver(
	ctx context.Context, threadHandle, messageID string, onMessage func(context.Context, clowder.Delivery) error,
) error {
	delivery, err := view(ctx, p.host.store, func(t *tx) (clowder.Delivery, error) {
		return p.delivery(t, threadHandle, messageID)
	})
	if err != nil {
		return err
	}
	return onMessage(ctx, delivery)
}

func (p *Plugin) delivery(t *tx, token, id string) (none clowder.Delivery, err error) {
	if err := p.admit(t, clowder.CapOnMessage, nil); err != nil {
		return none, err
	}
	handle, err := p.resolveForReading(t, token)
	if err != nil {
		return none, err
	}
	m, err := t.messageByToken(messageID, id)
	switch {
	case err != nil:
		return none, err
	case m.key.thread() != handle.thread.id:
		return none, refuse(clowder.ErrValidation, "the message is not in the handle's thread")
	case !m.visibleTo(p.instance):
		return none, refuse(clowder.ErrPermission, "the message is a whisper to others")
	}
	err = t.applyAppends(&m, latest)
	return clowder.Delivery{
		ID:       t.tokens.sign(deliveryID, handle.id, int64(m.key)),
		Address:  clowder.Address{Kind: clowder.HandleThread, Handle: token},
		Envelope: m.envelope,
	}, err
}
