package wire

import (
	"context"
	"errors"

	"github.com/plugfest/plugfest/host/clowder"
)

// A Caller performs messaging methods for one plugin instance. *host.Plugin is one.
type Caller interface {
	Call(ctx context.Context, method clowder.Method, input []byte) ([]byte, error)
}

// Messaging answers one messaging request as the wire does: an input of the
// wrong shape is refused before the host sees it.
func Messaging(ctx context.Context, caller Caller, method clowder.Method, input []byte) ([]byte, *Fault) {
	checkShape := shapeOf(string(method))
	if checkShape == nil {
		return nil, fault(codeNoMethod, "%s is not a messaging method", method)
	}
	if refusal, ok := errors.AsType[*clowder.Error](checkShape(input)); ok {
		return nil, fault(codeInvalidParams, "%s", refusal.Reason)
	}
	result, err := caller.Call(ctx, method, input)
	refusal, refused := errors.AsType[*clowder.Error](err)
	switch {
	case err == nil:
		return result, nil
	case refused && refusal.Code == clowder.ErrStale && method == clowder.MethodSnapshot:
		return nil, fault(codeSnapshot, "%s", refusal.Reason).with(faultData{Reason: "VIEW_EXPIRED"})
	case refused:
		return nil, fault(codeDomain, "%s", refusal.Reason).with(faultData{Code: refusal.Code})
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fault(codeDeadline, "the request's deadline had passed").with(faultData{})
	case method == clowder.MethodSnapshot:
		return nil, fault(codeSnapshot, "%v", err).with(faultData{Reason: "STORE_UNAVAILABLE"})
	}
	return nil, fault(codeInternal, "%v", err)
}

// shapeOf returns the check of a messaging method's input, or nil for any other method.
func shapeOf(method string) func([]byte) error {
	switch clowder.Method(method) {
	case clowder.MethodSend:
		return Shape[clowder.Draft]
	case clowder.MethodAppend:
		return Shape[clowder.AppendRequest]
	case clowder.MethodSubscribe:
		return Shape[clowder.SubscribeRequest]
	case clowder.MethodRead:
		return Shape[clowder.ReadRequest]
	case clowder.MethodAck:
		return Shape[clowder.AckRequest]
	case clowder.MethodSnapshot:
		return Shape[clowder.SnapshotRequest]
	}
	return nil
}

// Shape checks that input is a valid document of the type T.
func Shape[T interface{ Validate() error }](input []byte) error {
	_, err := clowder.Decode[T](input)
	return err
}
