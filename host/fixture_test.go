package host

import (
	"errors"
	"testing"

	"github.com/plugfest/plugfest/host/clowder"
)

type fixture struct {
	*Host
	t testing.TB
}

func newFixture(t testing.TB, path string, options Options) fixture {
	t.Helper()
	h, err := Open(path, options)
	f := fixture{h, t}
	f.ok(err)
	t.Cleanup(func() { f.ok(h.Close()) })
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f fixture) ok(err error) {
	if err != nil {
		f.t.Helper()
		f.t.Fatal(err)
	}
}

func (f fixture) refused(code clowder.Code, err error) {
	f.t.Helper()
	if !errors.Is(err, code) {
		f.t.Fatalf("got %v, want %s", err, code)
	}
}

// join gives an instance every messaging grant, and a new handle for a thread.
func (f fixture) join(instance, thread string) (*Plugin, clowder.Address) {
	f.ok(f.Grant(f.t.Context(), instance, clowder.CapSend, clowder.CapAppend, clowder.CapSubscribe, clowder.CapOnMessage))
	scope := Scope{Instance: instance, Thread: thread, Send: true, Subscribe: true, WhisperTargets: []string{"cat"}}
	return f.Plugin(instance), must(f.IssueHandle(f.t.Context(), scope))
}

func (f fixture) subscribe(p *Plugin, address clowder.Address) string {
	return must(p.Subscribe(f.t.Context(), clowder.SubscribeRequest{Handle: address.Handle})).SubscriptionID
}

func (f fixture) read(p *Plugin, subscription string) clowder.ReadResult {
	return must(p.Read(f.t.Context(), clowder.ReadRequest{SubscriptionID: subscription, Limit: clowder.MaxReadEvents}))
}

func draft(address clowder.Address, key, text string) clowder.Draft {
	return clowder.Draft{Address: address, IdempotencyKey: key, Payload: clowder.Payload{
		Provenance: clowder.Provenance{Status: clowder.Inference},
		Elements:   []clowder.Element{clowder.Text("text", text)},
	}}
}

func appendText(handle clowder.MessageHandle, operation, id, text string) clowder.AppendRequest {
	return clowder.AppendRequest{Handle: handle, OperationID: operation, Elements: []clowder.Element{clowder.Text(id, text)}}
}
