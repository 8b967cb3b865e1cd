package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/wire"
)

// Reference is our own host as a subject. It uses only the public API.
type Reference struct {
	Capabilities clowder.Table // nil for that of contract 0.1.0

	host *host.Host
}

// Close frees the host of the last case.
func (r *Reference) Close() error {
	if r.host == nil {
		return nil
	}
	return r.host.Close()
}

// Do performs one request.
func (r *Reference) Do(ctx context.Context, request Request) (Response, error) {
	result, err := r.do(ctx, request)
	if refusal, ok := errors.AsType[*clowder.Error](err); ok {
		return Response{ID: request.ID, Error: refusal}, nil
	}
	if result == nil {
		result = []byte("null")
	}
	return Response{ID: request.ID, Result: result}, err
}

func (r *Reference) do(ctx context.Context, request Request) ([]byte, error) {
	if r.host == nil && request.Method != Reset {
		return nil, errors.New("the first request must be reset")
	}
	switch method := clowder.Method(request.Method); {
	case request.Wire:
		result, fault := wire.Messaging(ctx, r.host.Plugin(request.Instance), method, request.Input)
		if fault != nil {
			return nil, &clowder.Error{Code: cmp.Or(fault.Refusal(), clowder.Code(strconv.Itoa(fault.Code))), Reason: fault.Why}
		}
		return result, nil
	case strings.HasPrefix(request.Method, "messaging."):
		return r.host.Plugin(request.Instance).Call(ctx, method, request.Input)
	case method == IssueHandle:
		return apply(ctx, request.Input, r.host.IssueHandle)
	case method == Post:
		return apply(ctx, request.Input, r.host.Post)
	case method == Inspect:
		return apply(ctx, request.Input, func(ctx context.Context, _ Args) (host.State, error) { return r.host.Inspect(ctx) })
	}
	return apply(ctx, request.Input, func(ctx context.Context, args Args) (*clowder.Delivery, error) {
		return r.control(ctx, request.Method, request.Instance, args)
	})
}

func apply[Input, Result any](ctx context.Context, data []byte, do func(context.Context, Input) (Result, error)) ([]byte, error) {
	var input Input
	if err := json.Unmarshal(data, &input); err != nil {
		return nil, &clowder.Error{Code: clowder.ErrValidation, Reason: err.Error()}
	}
	result, err := do(ctx, input)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// control performs the methods that take Args. Only Deliver has a result.
func (r *Reference) control(ctx context.Context, method, instance string, args Args) (delivered *clowder.Delivery, err error) {
	through := *cmp.Or(args.Through, new(int64))
	switch method {
	case Reset:
		err = r.reset(args.Protocol)
	case Grant:
		err = r.host.Grant(ctx, instance, args.Capabilities...)
	case GrantPreset:
		err = r.host.GrantPreset(ctx, instance, args.Capabilities...)
	case Revoke:
		err = r.host.Revoke(ctx, instance, args.Capability)
	case RevokeHandle:
		err = r.host.RevokeHandle(ctx, args.Handle)
	case Trim:
		err = r.host.Trim(ctx, args.ThreadID, through)
	case DiscardEvents:
		err = r.host.Plugin(instance).DiscardEvents(ctx, args.SubscriptionID, through)
	case Deliver:
		err = r.host.Plugin(instance).Deliver(ctx, args.Handle, args.MessageID, func(_ context.Context, d clowder.Delivery) error {
			delivered = &d
			return nil
		})
	default:
		err = fmt.Errorf("unknown method %q", method)
	}
	return delivered, err
}

func (r *Reference) reset(protocol int) (err error) {
	if protocol != Version {
		return fmt.Errorf("the runner speaks adapter protocol %d, and this release %d", protocol, Version)
	}
	if err := r.Close(); err != nil {
		return err
	}
	r.host, err = host.Open("", host.Options{Capabilities: r.Capabilities})
	return err
}
