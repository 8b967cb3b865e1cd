// Package adapter is how the conformance runner drives a host: our own in
// process, or anyone's as a program that speaks one JSON object to a line.
package adapter

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/plugfest/plugfest/host/clowder"
)

// Version is the version of the protocol, which Reset carries.
const Version = 1

// The methods beside those of messaging. docs/host-conform.md defines them.
const (
	Reset         = "reset"
	Inspect       = "inspect"
	Grant         = "grant"
	GrantPreset   = "grantPreset"
	Revoke        = "revoke"
	IssueHandle   = "issueHandle"
	RevokeHandle  = "revokeHandle"
	Post          = "post"
	Trim          = "trim"
	Deliver       = "deliver"
	DiscardEvents = "discardEvents"
)

// InvalidParams is the code of a request whose shape the wire refuses.
const InvalidParams clowder.Code = "-32602"

// A Subject is a host under test. An error means that it can be asked nothing more.
type Subject interface {
	Do(ctx context.Context, request Request) (Response, error)
	Close() error
}

// A Request is one thing for the host to do.
type Request struct {
	ID       int64          `json:"id"`
	Method   string         `json:"method"`
	Instance string         `json:"instance,omitzero"`
	Wire     bool           `json:"wire,omitzero"` // go through the wire's check of shape
	Input    jsontext.Value `json:"input"`
}

// A Response has a result or a refusal.
type Response struct {
	ID     int64          `json:"id"`
	Result jsontext.Value `json:"result,omitzero"`
	Error  *clowder.Error `json:"error,omitzero"`
}

// Args is the input of each method that takes neither a contract's document nor a type of the package host.
type Args struct {
	Protocol       int                  `json:"protocol,omitzero"`
	Capabilities   []clowder.Capability `json:"capabilities,omitzero"`
	Capability     clowder.Capability   `json:"capability,omitzero"`
	Handle         string               `json:"handle,omitzero"`
	MessageID      string               `json:"messageId,omitzero"`
	ThreadID       string               `json:"threadId,omitzero"`
	SubscriptionID string               `json:"subscriptionId,omitzero"`
	Through        *int64               `json:"throughSequence,omitzero"`
}
