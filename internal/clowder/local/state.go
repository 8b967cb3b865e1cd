package local

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/wire"
)

// recentMessages is how much of a thread is shown.
const recentMessages = 50

// setUp prepares the host. The thread, handle and subscription of an earlier
// run carry on, but the plugin holds only what this run grants.
func (r *run) setUp(ctx context.Context) error {
	instance, table := r.plugin.id(), r.plugin.table
	var preset []clowder.Capability
	if r.Preset {
		preset = slices.DeleteFunc(r.plugin.Requested(), func(c clowder.Capability) bool { return table[c] != clowder.L1 })
	}
	earlier, err := r.grants(ctx)
	for _, capability := range earlier.Effective {
		if !slices.Contains(r.Grants, capability) && !slices.Contains(preset, capability) {
			err = errors.Join(err, r.host.Revoke(ctx, instance, capability))
		}
	}
	err = errors.Join(err,
		r.host.Grant(ctx, instance, r.Grants...),
		r.host.GrantPreset(ctx, instance, preset...),
		r.host.Expire(ctx))
	if err != nil {
		return err
	}
	if err := r.takeHandle(ctx); err != nil {
		return err
	}
	return errors.Join(r.showThread(ctx), r.showGrants(ctx))
}

// takeHandle finds the plugin's live handle for the thread, or issues one.
func (r *run) takeHandle(ctx context.Context) error {
	handles, err := r.host.Handles(ctx, r.plugin.id())
	if err != nil {
		return err
	}
	for _, handle := range handles {
		if !handle.Revoked && handle.Scope.Thread == r.Thread && handle.Address.Kind == clowder.HandleThread {
			r.handle = handle.Address.Handle
			return r.host.SetWhisperTargets(ctx, r.handle, r.WhisperTargets...)
		}
	}
	address, err := r.host.IssueHandle(ctx, host.Scope{
		Instance: r.plugin.id(), Thread: r.Thread, Send: true, Subscribe: true, WhisperTargets: r.WhisperTargets,
	})
	r.handle = address.Handle
	return err
}

func (r *run) grants(ctx context.Context) (wire.Grants, error) {
	grants, err := r.host.Grants(ctx, r.plugin.id())
	return wire.Grants{Revision: grants.Revision, Effective: grants.Effective()}, err
}

func (r *run) showGrants(ctx context.Context) error {
	grants, err := r.grants(ctx)
	if err != nil {
		return err
	}
	text := "granted: " + list(grants.Effective)
	withheld := slices.DeleteFunc(r.plugin.Requested(), func(c clowder.Capability) bool { return slices.Contains(grants.Effective, c) })
	if len(withheld) > 0 {
		text += "; asked for and not granted: " + list(withheld)
	}
	if len(r.WhisperTargets) > 0 {
		text += "; may whisper to: " + list(r.WhisperTargets)
	}
	r.Transcript.note("%s", text)
	return nil
}

func (r *run) showThread(ctx context.Context) error {
	messages, err := r.host.Messages(ctx, r.Thread, "", recentMessages)
	for _, m := range messages {
		r.Transcript.message(m, r.Thread, 0)
	}
	return err
}

// observe shows each refusal, and what each send and append put in the store.
func (r *run) observe(exchange wire.Exchange) {
	if exchange.Malformed {
		r.malformed.Add(1)
	}
	if exchange.Fault != nil {
		r.Transcript.refusal(exchange.Method, exchange.Fault)
		return
	}
	if method := clowder.Method(exchange.Method); method != clowder.MethodSend && method != clowder.MethodAppend {
		return
	}
	m, err := r.messageOf(exchange.Result)
	if err != nil {
		r.Transcript.problem("cannot show what %s stored: %v", exchange.Method, err)
		return
	}
	r.Transcript.news(m, r.Thread)
}

// messageOf returns the message that the receipt of a send or an append is for.
func (r *run) messageOf(result []byte) (clowder.Envelope, error) {
	var receipt struct {
		MessageID string `json:"messageId"`
	}
	if err := json.Unmarshal(result, &receipt); err != nil {
		return clowder.Envelope{}, err
	}
	return r.host.Message(context.Background(), receipt.MessageID)
}
