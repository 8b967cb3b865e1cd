package conform

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

// A world is one case in one host. After its first error every call does
// nothing, so that the steps need not each check.
type world struct {
	*fixture.Case
	ctx     context.Context
	subject adapter.Subject
	names   *names
	state   state
	caller  string

	lent      map[clowder.Capability]bool // granted to the caller only to build the state
	revisions map[string]int64            // by how much a seeded message's real revision is higher
	replay    []seededEvent

	err    error // the case cannot be judged
	broken error // the subject has failed, so no further case can be judged
}

func (w *world) fail(format string, args ...any) {
	w.err = cmp.Or(w.err, fmt.Errorf(format, args...))
}

func (w *world) marshal(value any) []byte {
	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		w.fail("%w", err)
	}
	return data
}

// convert returns a JSON value as another Go type.
func convert[T any](w *world, what string, value any) (converted T) {
	if err := fixture.Convert(w.marshal(value), &converted); err != nil {
		w.fail("%s: %w", what, err)
	}
	return converted
}

func (w *world) try(request adapter.Request, input any) (response adapter.Response) {
	request.Input = w.marshal(input)
	if w.err == nil {
		response, w.broken = w.subject.Do(w.ctx, request)
		w.err = w.broken
	}
	return response
}

// ask performs a request that must succeed, and returns its result.
func ask[Result any, Method ~string](w *world, method Method, instance string, input any) Result {
	response := w.try(adapter.Request{Method: string(method), Instance: instance}, input)
	if response.Error != nil {
		w.fail("the host refused %s, which the runner needs for this case: %w", method, response.Error)
	}
	return convert[Result](w, "the result of "+string(method), response.Result)
}

// tell is ask for a request whose result does not matter.
func tell[Method ~string](w *world, method Method, instance string, input any) {
	ask[any](w, method, instance, input)
}

func (w *world) inspect() host.State { return ask[host.State](w, adapter.Inspect, "", adapter.Args{}) }

// post publishes a message that is no part of the fixture, and returns the host's id for it.
func (w *world) post(thread string, audience *clowder.Audience) string {
	id := ask[clowder.Envelope](w, adapter.Post, "", host.Post{
		Thread:   thread,
		Actor:    clowder.Actor{Kind: clowder.ActorUser, ID: scaffold},
		Audience: audience,
		Payload:  clowder.Payload{Provenance: clowder.Provenance{Status: clowder.Observation}, Elements: []clowder.Element{w.filler()}},
	}).MessageID
	w.names.bind(kindMessage, w.names.next(scaffold), id)
	return id
}

func (w *world) filler() clowder.Element { return clowder.Text(w.names.next(scaffold), "") }

// member returns what lies at a path of keys in a JSON value, if it is a T.
func member[T any](value any, path ...string) T {
	for _, key := range path {
		object, _ := value.(fixture.Object)
		value = object[key]
	}
	found, _ := value.(T)
	return found
}
