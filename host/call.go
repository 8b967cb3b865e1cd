package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/host/clowder"
)

// Call performs a messaging method with JSON input, and returns its JSON
// result. It is the entry point for a transport: the input is untrusted, and
// is read with [clowder.Decode]. An unknown method is [errors.ErrUnsupported].
func (p *Plugin) Call(ctx context.Context, method clowder.Method, input []byte) ([]byte, error) {
	switch method {
	case clowder.MethodSend:
		if addressesRawThread(input) {
			return nil, p.refuseAfterGrant(ctx, clowder.CapSend, errRawThread())
		}
		return call(ctx, p, clowder.CapSend, input, p.Send)
	case clowder.MethodAppend:
		return call(ctx, p, clowder.CapAppend, input, p.AppendElements)
	case clowder.MethodSubscribe:
		return call(ctx, p, clowder.CapSubscribe, input, p.Subscribe)
	case clowder.MethodRead:
		return call(ctx, p, clowder.CapSubscribe, input, p.Read)
	case clowder.MethodSnapshot:
		return call(ctx, p, clowder.CapSubscribe, input, p.Snapshot)
	case clowder.MethodAck:
		return call(ctx, p, clowder.CapSubscribe, input, func(ctx context.Context, request clowder.AckRequest) (*struct{}, error) {
			return nil, p.Ack(ctx, request)
		})
	}
	return nil, fmt.Errorf("the method %q: %w", method, errors.ErrUnsupported)
}

func call[Request interface{ Validate() error }, Result any](
	ctx context.Context, p *Plugin, capability clowder.Capability, input []byte, do func(context.Context, Request) (Result, error),
) ([]byte, error) {
	request, err := clowder.Decode[Request](input)
	if err != nil {
		return nil, p.refuseAfterGrant(ctx, capability, err)
	}
	result, err := do(ctx, request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// refuseAfterGrant keeps the order of checks: a missing grant comes before a bad request.
func (p *Plugin) refuseAfterGrant(ctx context.Context, capability clowder.Capability, refusal error) error {
	_, err := view(ctx, p.host.store, func(t *tx) (struct{}, error) { return struct{}{}, p.admit(t, capability, refusal) })
	return err
}

func addressesRawThread(input []byte) bool {
	var draft struct {
		Address struct {
			Kind clowder.HandleKind `json:"kind"`
		} `json:"address"`
	}
	return json.Unmarshal(input, &draft) == nil && draft.Address.Kind == rawThread
}
