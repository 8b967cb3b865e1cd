package conform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
	"github.com/plugfest/plugfest/internal/clowder/wire"
)

// An outcome is what the host said to an operation.
type outcome struct {
	refusal *clowder.Error
	result  any   // in the fixture's names
	misfit  error // how the result breaks the contract
}

func (o outcome) code() clowder.Code {
	if o.refusal == nil {
		return ""
	}
	return o.refusal.Code
}

func (o outcome) String() string {
	if o.refusal != nil && o.refusal.Reason != "" {
		return fmt.Sprintf("%s (%s)", verdict(o.code()), o.refusal.Reason)
	}
	return verdict(o.code())
}

func verdict(code clowder.Code) string {
	if code == "" {
		return fixture.Success
	}
	return fixture.Failure + " " + string(code)
}

// prepare does what must precede a step and is no effect of it. A host
// delivers only what it holds, so a delivery's envelope is posted first.
func (w *world) prepare(step fixture.Step) fixture.Step {
	if step.Operation != fixture.Deliver {
		return step
	}
	envelope := convert[givenMessage](w, "the envelope", step.Input["envelope"])
	id := w.names.inHost(kindMessage, envelope.ID)
	if stored := findMessage(w.inspect(), id); stored == nil || stored.ThreadID != envelope.Thread {
		id = w.post(cmp.Or(envelope.Thread, scaffold), envelope.Audience)
	}
	return fixture.Step{Operation: step.Operation, Input: fixture.Object{
		"handle": step.Input["threadHandle"], "messageId": w.names.inFixture(kindMessage, id),
	}}
}

// perform carries out a prepared step on a plane.
func (w *world) perform(caller string, step fixture.Step, plane string) outcome {
	if step.Operation == fixture.CheckMatrix {
		return w.checkMatrix(step.Input)
	}
	method, checkResult := methodOf(step)
	request := adapter.Request{Method: method, Instance: caller, Wire: plane == fixture.PlaneWire || plane == fixture.PlaneAdmission}
	response := w.try(request, rename(w.wireInput(step, plane), w.names.inHost))
	if w.err != nil || response.Error != nil {
		return outcome{refusal: response.Error}
	}
	got := outcome{result: rename(convert[any](w, "the result", response.Result), w.names.inFixture)}
	if checkResult != nil {
		got.misfit = checkResult(response.Result)
	}
	return got
}

// methodOf returns the adapter's method for a step, and the check of its result.
func methodOf(step fixture.Step) (string, func([]byte) error) {
	method := string(step.Method())
	switch step.Operation {
	case fixture.Send:
		return method, wire.Shape[clowder.SendReceipt]
	case fixture.Append:
		return method, wire.Shape[clowder.AppendReceipt]
	case fixture.Subscribe:
		return method, wire.Shape[clowder.SubscribeResult]
	case fixture.Read:
		return method, wire.Shape[clowder.ReadResult]
	case fixture.Snapshot:
		return method, wire.Shape[clowder.SnapshotPage]
	case fixture.Deliver:
		return adapter.Deliver, wire.Shape[clowder.Delivery]
	case fixture.ApplyPreset:
		return adapter.GrantPreset, nil
	case fixture.RevokeGrant:
		return adapter.Revoke, nil
	case fixture.DeleteReplay:
		return adapter.DiscardEvents, nil
	case fixture.RevokeHandle:
		return adapter.RevokeHandle, nil
	case fixture.Trim:
		return adapter.Trim, nil
	}
	return method, nil
}

// wireInput turns a fixture's input into the wire's. What only the wire
// requires is filled in, unless the case is about the wire refusing it.
func (w *world) wireInput(step fixture.Step, plane string) fixture.Object {
	input := fixture.Object{}
	switch {
	case plane == fixture.PlaneAdmission:
	case step.Operation == fixture.Read:
		input["limit"] = clowder.MaxReadEvents
	case step.Operation == fixture.Snapshot:
		input["maxItems"] = clowder.MaxSnapshotItems
	}
	maps.Copy(input, step.Input)
	switch step.Operation {
	case fixture.Subscribe:
		if handle, ok := input["handleId"]; ok {
			input["handle"] = handle
			delete(input, "handleId")
		}
	case fixture.Append:
		if base, ok := input["baseRevision"].(float64); ok {
			input["baseRevision"] = w.revisionInHost(member[string](input, "handle", "token"), base)
		}
	case fixture.ApplyPreset:
		if input["presetKind"] != "first_party" {
			w.fail("presetKind must be first_party")
		}
		delete(input, "presetKind")
	}
	return input
}

// revisionInHost translates a revision of the message that has a handle. The host may count differently from the fixture.
func (w *world) revisionInHost(token string, revision float64) float64 {
	for _, h := range w.handles(fixture.MessageHandle) {
		if h.Token != token {
			continue
		}
		shifted := revision + float64(w.revisions[h.MessageID])
		if revision >= 1 && shifted < 1 {
			return lastRevision + 1 // this conflicts too, where a number below 1 would be malformed
		}
		return shifted
	}
	return revision
}

type matrixEntry struct {
	Capability clowder.Capability `json:"capability"`
	Layer      clowder.Layer      `json:"layer"`
	Preset     bool               `json:"firstPartyPreset"`
}

// matrix returns the host's table. It finds what is in the preset by trying each capability.
func (w *world) matrix() (entries []matrixEntry) {
	table := w.inspect().Capabilities
	for _, capability := range slices.Sorted(maps.Keys(table)) {
		request := adapter.Request{Method: adapter.GrantPreset, Instance: scaffold}
		response := w.try(request, adapter.Args{Capabilities: []clowder.Capability{capability}})
		entries = append(entries, matrixEntry{capability, table[capability], response.Error == nil})
	}
	return entries
}

func (w *world) checkMatrix(input fixture.Object) outcome {
	given, held := convert[[]matrixEntry](w, "entries", input["entries"]), w.matrix()
	differ := func(format string, args ...any) outcome {
		return outcome{refusal: &clowder.Error{Code: clowder.ErrValidation, Reason: fmt.Sprintf(format, args...)}}
	}
	for _, entry := range given {
		if !slices.Contains(held, entry) {
			return differ("the host's table has no %s in layer %s with firstPartyPreset %v", entry.Capability, entry.Layer, entry.Preset)
		}
	}
	for _, entry := range held {
		if !slices.Contains(given, entry) {
			return differ("the entries lack %s", entry.Capability)
		}
	}
	if len(given) != len(held) {
		return differ("an entry is repeated")
	}
	return outcome{}
}
