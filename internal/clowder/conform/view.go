package conform

import (
	"maps"
	"reflect"
	"slices"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

// A view is one target at one moment, as JSON values in the fixture's names.
type view struct {
	// stored is all that the host holds for the target. unchanged compares this.
	stored any
	// told is the same in the fixture's terms: without scaffolding, and with a
	// seeded record that the host still holds unchanged as the fixture wrote it.
	told any
}

func plain(value any) view { return view{value, value} }

// A moment is the store as it is now, beside how it was before the operation.
type moment struct {
	*world
	before, now host.State
	// done is the operation if it has succeeded, and result is then its result.
	done   string
	result any
}

func (m moment) view(target string) view {
	switch target {
	case fixture.Messages:
		return view{m.named(m.now.Messages), m.toldMessages()}
	case fixture.OutputEvents:
		return m.outputEvents()
	case fixture.Ledger:
		return view{m.named(m.now.Receipts), m.toldLedger()}
	case fixture.Subscription:
		return m.subscription()
	case fixture.SnapshotView:
		return m.snapshot()
	case fixture.ReplyPreview:
		if sent := m.newMessage(); sent != nil && sent.ReplyTo != "" {
			return plain(m.named(fixture.Object{"messageId": sent.ReplyTo}))
		}
		return plain(m.Given.State["replyPreview"])
	case fixture.Provenance:
		return m.provenance()
	case fixture.GrantState:
		return m.grantState()
	case fixture.Matrix:
		return m.permissionMatrix()
	case fixture.ReplayEvents:
		return m.replayEvents()
	}
	return view{m.result, brief(m.result)}
}

// named returns a Go value from the host as a JSON value in the fixture's names.
func (w *world) named(value any) any {
	return rename(convert[any](w, "the host's state", value), w.names.inFixture)
}

// given returns a list of given.state as the fixture wrote it.
func (w *world) given(key string) []any { return slices.Clone(member[[]any](w.Given.State, key)) }

func findMessage(state host.State, id string) *clowder.Envelope {
	if i := slices.IndexFunc(state.Messages, func(m clowder.Envelope) bool { return m.MessageID == id }); i >= 0 {
		return &state.Messages[i]
	}
	return nil
}

func messageIDs(state host.State) map[string]bool {
	ids := map[string]bool{}
	for _, m := range state.Messages {
		ids[m.MessageID] = true
	}
	return ids
}

func (m moment) newMessage() *clowder.Envelope {
	old := messageIDs(m.before)
	for _, message := range m.now.Messages {
		if !old[message.MessageID] {
			return &message
		}
	}
	return nil
}

// toldMessages lists the seeded messages in the fixture's order, and then the others.
func (m moment) toldMessages() []any {
	told, listed := []any{}, map[string]bool{}
	for i, literal := range m.given("messages") {
		id := m.names.inHost(kindMessage, m.state.Messages[i].ID)
		if now := findMessage(m.now, id); now != nil {
			told = append(told, m.toldSeeded(literal, findMessage(m.before, id), now))
			listed[id] = true
		}
	}
	for _, message := range m.now.Messages {
		if !listed[message.MessageID] && !isScaffold(m.names.inFixture(kindMessage, message.MessageID)) {
			told = append(told, m.toldNew(message))
		}
	}
	return told
}

// toldSeeded is the fixture's own record, with what has been appended to it.
func (m moment) toldSeeded(literal any, before, now *clowder.Envelope) any {
	if reflect.DeepEqual(before, now) {
		return literal
	}
	if before == nil || len(now.Payload.Elements) <= len(before.Payload.Elements) {
		return m.toldNew(*now)
	}
	record := maps.Clone(member[fixture.Object](literal))
	added := convert[[]any](m.world, "elements", now.Payload.Elements[len(before.Payload.Elements):])
	record["elements"] = slices.Concat(member[[]any](literal, "elements"), added)
	record["revision"] = float64(now.Revision - m.revisions[member[string](literal, "messageId")])
	return record
}

// toldNew leaves out of an envelope the time, the actor and a public audience.
func (m moment) toldNew(message clowder.Envelope) any {
	record := member[fixture.Object](m.named(message))
	delete(record, "occurredAt")
	delete(record, "actor")
	if message.Audience.Kind == clowder.AudiencePublic {
		delete(record, "audience")
	}
	return record
}

func (m moment) provenance() view {
	sent := m.newMessage()
	if sent == nil {
		return plain(m.Given.State["provenance"])
	}
	v := plain(m.named(sent.Payload.Provenance))
	// Upstream's executor fills in no origin, so its fixtures may expect none.
	drafted := member[any](m.When.Input, "payload", "provenance", "origin")
	stored := sent.Payload.Provenance.Origin
	if drafted == nil && stored != nil && *stored == (clowder.Origin{Kind: clowder.OriginPlugin, Instance: m.caller}) {
		v.told = m.named(clowder.Provenance{Status: sent.Payload.Provenance.Status})
	}
	return v
}

// toldLedger lists the seeded receipts that the host still has, and then the others.
func (m moment) toldLedger() []any {
	told, rest := []any{}, slices.Clone(m.now.Receipts)
	for i, literal := range m.given("idempotencyLedger") {
		given := m.state.Ledger[i]
		id := m.names.inHost(kindMessage, given.MessageID)
		at := slices.IndexFunc(rest, func(r host.Receipt) bool {
			return r.MessageID == id && r.IdempotencyKey == given.Key && r.OperationID == given.Operation
		})
		if at >= 0 {
			rest = slices.Delete(rest, at, at+1)
		}
		if at >= 0 || given.Key+given.Operation == "" {
			told = append(told, literal)
		}
	}
	for _, r := range rest {
		if !isScaffold(r.IdempotencyKey + r.OperationID) {
			record := member[fixture.Object](m.named(r))
			delete(record, "instance")
			told = append(told, record)
		}
	}
	return told
}

func (m moment) grantState() view {
	before, now := m.grantsOf(m.before), m.grantsOf(m.now)
	switch {
	case m.done == fixture.RevokeGrant:
		record := fixture.Object{"capability": m.When.Input["capability"], "visible": false}
		maps.Copy(record, member[fixture.Object](now, member[string](m.When.Input, "capability")))
		return view{now, record}
	case m.done != fixture.ApplyPreset && reflect.DeepEqual(before, now):
		return view{now, m.Given.State["grantState"]}
	}
	told := maps.Clone(now)
	maps.DeleteFunc(told, func(capability string, entry any) bool {
		_, given := m.givenGrants()[clowder.Capability(capability)]
		asked := slices.Contains(member[[]any](m.When.Input, "capabilities"), any(capability))
		return !given && !asked && reflect.DeepEqual(before[capability], entry)
	})
	return view{now, told}
}

func (m moment) grantsOf(state host.State) fixture.Object {
	grants := fixture.Object{}
	for _, grant := range state.Grants {
		if grant.Instance == m.caller && (grant.Granted || !m.lent[grant.Capability]) {
			grants[string(grant.Capability)] = fixture.Object{"visible": true, "granted": grant.Granted}
		}
	}
	return grants
}

// permissionMatrix tries the preset and issues a handle, to see what the host does by default.
func (m moment) permissionMatrix() view {
	if m.done != fixture.CheckMatrix {
		return plain(m.Given.State["permissionMatrix"])
	}
	var layers []clowder.Layer
	for _, entry := range m.matrix() {
		if entry.Preset {
			layers = append(layers, entry.Layer)
		}
	}
	slices.Sort(layers)
	address := m.scaffoldHandle(scaffold, scaffold, nil)
	handles := m.inspect().Handles
	i := slices.IndexFunc(handles, func(h host.Handle) bool { return h.Address == address })
	if i < 0 {
		m.fail("inspect does not list a handle that was just issued")
		return view{}
	}
	return plain(m.named(fixture.Object{
		"complete":               true,
		"firstPartyPresetLayers": slices.Compact(layers),
		"defaultWhisperTargets":  handles[i].Scope.WhisperTargets,
	}))
}
