package host

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/plugfest/plugfest/host/clowder"
)

// Scope is what a handle lets one instance do in one thread. Each operation
// needs its capability as well.
type Scope struct {
	Instance string `json:"instance"`
	// Thread is any name of the embedder's choosing. First use creates the thread.
	Thread string `json:"threadId"`
	Send   bool   `json:"send"`
	// Subscribe allows subscriptions, deliveries and appends.
	Subscribe bool `json:"subscribe"`
	// WhisperTargets are the only parties that a whisper may name.
	WhisperTargets []string `json:"whisperTargets,omitempty"`
	// Connector and Chat, set together, make the handle a connector binding:
	// what is sent through it comes from that external chat.
	Connector string `json:"connectorId,omitzero"`
	Chat      string `json:"chatId,omitzero"`
}

// Handle is an issued thread handle or connector binding.
type Handle struct {
	Address clowder.Address `json:"address"`
	Scope   Scope           `json:"scope"`
	Revoked bool            `json:"revoked"`
}

// IssueHandle returns a new unguessable address, which works only for the scope's instance.
func (h *Host) IssueHandle(ctx context.Context, scope Scope) (clowder.Address, error) {
	if err := scope.validate(); err != nil {
		return clowder.Address{}, err
	}
	address := clowder.Address{Kind: scope.kind(), Handle: "h_" + rand.Text()}
	return change(ctx, h.store, func(t *tx) (clowder.Address, error) {
		thread, err := t.ensureThread(scope.Thread)
		if err != nil {
			return address, err
		}
		return address, t.exec(`INSERT INTO handles (token, instance, thread, may_send, may_subscribe, whisper_targets, connector, chat)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, address.Handle, scope.Instance, thread.id,
			scope.Send, scope.Subscribe, asJSON{scope.WhisperTargets}, scope.Connector, scope.Chat)
	})
}

// SetWhisperTargets replaces the parties that a handle may whisper to.
func (h *Host) SetWhisperTargets(ctx context.Context, token string, targets ...string) error {
	if err := validateTargets(targets); err != nil {
		return err
	}
	return h.store.update(ctx, func(t *tx) error {
		handle, err := t.handleByToken(token)
		if err != nil {
			return err
		}
		return t.exec("UPDATE handles SET whisper_targets = ? WHERE id = ?", asJSON{targets}, handle.id)
	})
}

// RevokeHandle ends a handle of any kind for good. With a thread handle or a
// binding go its subscription and the message handles made through it.
func (h *Host) RevokeHandle(ctx context.Context, token string) error {
	return h.store.update(ctx, func(t *tx) error {
		var message int64
		if t.tokens.verify(messageHandle, token, &message) {
			return t.exec("UPDATE messages SET handle_revoked = true WHERE key = ?", message)
		}
		handle, err := t.handleByToken(token)
		if err != nil {
			return err
		}
		return t.exec("UPDATE handles SET revoked = true WHERE id = ?", handle.id)
	})
}

// Handles returns the handles issued to an instance, oldest first.
func (h *Host) Handles(ctx context.Context, instance string) ([]Handle, error) {
	return view(ctx, h.store, func(t *tx) ([]Handle, error) {
		return listHandles(t.query(selectHandles+" WHERE instance = ? ORDER BY h.id", instance))
	})
}

func (s Scope) kind() clowder.HandleKind {
	if s.Connector != "" || s.Chat != "" {
		return clowder.HandleBinding
	}
	return clowder.HandleThread
}

// origin is the only origin that a message sent through the handle can have.
func (s Scope) origin() *clowder.Origin {
	if s.kind() == clowder.HandleThread {
		return pluginOrigin(s.Instance)
	}
	source := &clowder.Source{Connector: s.Connector, Chat: s.Chat}
	return &clowder.Origin{Kind: clowder.OriginExternal, Connector: s.Connector, Source: source}
}

func pluginOrigin(instance string) *clowder.Origin {
	return &clowder.Origin{Kind: clowder.OriginPlugin, Instance: instance}
}

func (s Scope) validate() error {
	if err := pluginOrigin(s.Instance).Validate(); err != nil {
		return err
	}
	return errors.Join(s.origin().Validate(), validateTargets(s.WhisperTargets))
}

func validateTargets(targets []string) error {
	for i := range targets {
		if err := (clowder.Audience{Kind: clowder.AudienceWhisper, Targets: targets[i : i+1]}).Validate(); err != nil {
			return err
		}
	}
	return nil
}

// storedHandle is a handle with its thread.
type storedHandle struct {
	Scope
	id      int64
	token   string
	revoked bool
	thread  thread
}

const selectHandles = `SELECT h.id, token, revoked, instance, may_send, may_subscribe, whisper_targets, connector, chat, t.id, name, trimmed
	FROM handles h JOIN threads t ON t.id = h.thread`

func (h *storedHandle) columns() []any {
	return []any{
		&h.id, &h.token, &h.revoked, &h.Instance, &h.Send, &h.Subscribe, asJSON{&h.WhisperTargets},
		&h.Connector, &h.Chat, &h.thread.id, &h.Thread, &h.thread.trimmed,
	}
}

func listHandles(r rows) ([]Handle, error) {
	stored, err := collect(r, (*storedHandle).columns)
	handles := make([]Handle, len(stored))
	for i, h := range stored {
		handles[i] = Handle{clowder.Address{Kind: h.kind(), Handle: h.token}, h.Scope, h.revoked}
	}
	return handles, err
}

func (t *tx) handleByToken(token string) (handle storedHandle, err error) {
	found, err := t.query(selectHandles+" WHERE token = ?", token).first(handle.columns()...)
	if err == nil && !found {
		err = refuse(clowder.ErrNotFound, "no such handle")
	}
	return handle, err
}

func (t *tx) handleByID(id int64) (handle storedHandle, err error) {
	err = t.query(selectHandles+" WHERE h.id = ?", id).must(handle.columns()...)
	return handle, err
}

// resolve returns the handle that an address names, if the caller may use it.
func (p *Plugin) resolve(t *tx, address clowder.Address) (storedHandle, error) {
	handle, err := t.handleByToken(address.Handle)
	if err != nil {
		return handle, err
	}
	if handle.kind() != address.Kind {
		return handle, refuse(clowder.ErrNotFound, "the handle is not a %s", address.Kind)
	}
	return handle, p.mayUse(handle, "handle")
}

// resolveForReading is resolve for an operation that shows the thread to the plugin.
func (p *Plugin) resolveForReading(t *tx, token string) (storedHandle, error) {
	handle, err := p.resolve(t, clowder.Address{Kind: clowder.HandleThread, Handle: token})
	if err == nil && !handle.Subscribe {
		err = refuse(clowder.ErrPermission, "the handle's scope does not allow reading the thread")
	}
	return handle, err
}

// mayUse refuses a handle that is revoked or belongs to another instance.
// what is the word for it in the refusal, which may be about a subscription or message that was made through it.
func (p *Plugin) mayUse(handle storedHandle, what string) error {
	switch {
	case handle.Instance != p.instance:
		return refuse(clowder.ErrPermission, "the %s belongs to another plugin instance", what)
	case handle.revoked:
		return refuse(clowder.ErrPermission, "the %s was revoked", what)
	}
	return nil
}
