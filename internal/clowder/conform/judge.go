// Package conform runs Clowder's fixtures against a real host. It builds each
// case's state through ordinary operations, performs the operation, and reads
// the side effects from the host's store.
package conform

import (
	"context"
	"reflect"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

// runCase judges one case. An error means that the subject is broken.
func runCase(ctx context.Context, subject adapter.Subject, c fixture.Case) (Result, error) {
	result := newResult(c.ID, c.Invariant)
	if c.Invalid != nil {
		return result.failed(c.Invalid), nil //nolint:nilerr // it is this case's result, and the subject is sound
	}
	w := &world{
		Case: &c, ctx: ctx, subject: subject, names: newNames(), caller: c.Given.Caller.Instance,
		lent: map[clowder.Capability]bool{}, revisions: map[string]int64{},
	}
	w.seed()
	mismatches := w.judge()
	if w.err != nil {
		return result.failed(w.err), w.broken
	}
	for _, mismatch := range mismatches {
		result = result.differing(mismatch)
	}
	return result, nil
}

func (w *world) judge() (mismatches []Mismatch) {
	step := w.prepare(w.When)
	start := moment{world: w, before: w.inspect()}
	start.now = start.before
	got := w.perform(w.caller, step, w.Plane())
	end := moment{world: w, before: start.before, now: w.inspect(), result: got.result}
	if w.err != nil {
		return nil
	}
	if got.refusal == nil {
		end.done = w.When.Operation
	}

	want := w.Expect.ErrorCode
	// On the wire, a VALIDATION that is about shape goes by another code.
	refusedForShape := w.Plane() == fixture.PlaneWire && want == clowder.ErrValidation && got.code() == adapter.InvalidParams
	if w.Plane() == fixture.PlaneAdmission || refusedForShape {
		want = adapter.InvalidParams
	}
	if got.code() != want {
		mismatches = append(mismatches, Mismatch{"verdict", verdict(want), got.String()})
	}
	if got.misfit != nil {
		mismatches = append(mismatches, Mismatch{"result", "the contract's shape", got.misfit.Error()})
	}
	// A view may act on the host, as a round trip does, so each is taken once.
	views := map[string]view{}
	for _, effect := range w.Expect.SideEffects {
		after, taken := views[effect.Target]
		if !taken {
			after = end.view(effect.Target)
			views[effect.Target] = after
		}
		if expected, actual, holds := w.assert(effect, start.view(effect.Target), after); !holds {
			mismatches = append(mismatches, Mismatch{effect.Target + " " + effect.Assertion, expected, actual})
		}
	}
	return mismatches
}

func (w *world) assert(effect fixture.SideEffect, before, after view) (expected, actual string, holds bool) {
	switch effect.Assertion {
	case fixture.Unchanged:
		holds = reflect.DeepEqual(before.stored, after.stored)
		if holds || reflect.DeepEqual(before.told, after.told) {
			return w.show(before.stored), w.show(after.stored), holds
		}
		return w.show(before.told), w.show(after.told), false
	case fixture.None:
		list, isList := after.told.([]any)
		return "nothing", w.show(after.told), after.told == nil || isList && len(list) == 0
	}
	expected = w.show(convert[any](w, "the value", effect.Value))
	actual = w.show(after.told)
	return expected, actual, expected == actual || expected == w.show(after.stored)
}

// show prints a JSON value with its keys in order, so that equal values give equal text.
func (w *world) show(value any) string { return string(w.marshal(value)) }
