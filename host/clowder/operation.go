package clowder

import "github.com/go-json-experiment/json"

// Method is the wire name of an operation that a plugin calls.
type Method string

// The messaging methods.
const (
	MethodSend      Method = "messaging.send"
	MethodAppend    Method = "messaging.appendElements"
	MethodSubscribe Method = "messaging.subscribe"
	MethodRead      Method = "messaging.read"
	MethodAck       Method = "messaging.ack"
	MethodSnapshot  Method = "messaging.snapshot"
)

// HandleKind says what a handle stands for.
type HandleKind string

// The kinds of handle.
const (
	HandleThread  HandleKind = "thread_handle"
	HandleBinding HandleKind = "connector_binding"
	HandleMessage HandleKind = "message"
)

// Address is where to send: a token that the host issued to one instance for one thread.
type Address struct {
	Kind   HandleKind `json:"kind"` // HandleThread or HandleBinding
	Handle string     `json:"handle"`
}

// MessageHandle lets the sender of a message append to it.
type MessageHandle struct {
	Kind  HandleKind `json:"kind"` // HandleMessage
	Token string     `json:"token"`
}

// Draft is the input of [MethodSend].
type Draft struct {
	Address        Address   `json:"address"`
	IdempotencyKey string    `json:"idempotencyKey"`
	Audience       *Audience `json:"draftAudience,omitzero"` // nil is public
	ReplyTo        string    `json:"replyTo,omitzero"`
	SourceEventID  string    `json:"sourceEventId,omitzero"` // no envelope carries it
	Payload        Payload   `json:"payload"`
}

// SendReceipt is the result of [MethodSend].
type SendReceipt struct {
	MessageID string        `json:"messageId"`
	ThreadID  string        `json:"threadId"`
	Revision  int64         `json:"revision"`
	Handle    MessageHandle `json:"messageHandle"`
	Sequence  int64         `json:"publishSequence,omitzero"` // 0 for a whisper
}

// AppendRequest is the input of [MethodAppend].
type AppendRequest struct {
	Handle      MessageHandle `json:"handle"`
	OperationID string        `json:"operationId"`
	// BaseRevision, unless 0, must be the message's current revision.
	BaseRevision int64     `json:"baseRevision,omitzero"`
	Elements     []Element `json:"elements"`
}

// AppendReceipt is the result of [MethodAppend].
type AppendReceipt struct {
	MessageID  string   `json:"messageId"`
	Revision   int64    `json:"revision"`
	ElementIDs []string `json:"appliedElementIds"`
	Sequence   int64    `json:"appendSequence,omitzero"` // 0 for a whisper
}

// SubscribeRequest is the input of [MethodSubscribe].
type SubscribeRequest struct {
	Handle string `json:"handle"`
}

// SubscribeResult is the result of [MethodSubscribe].
type SubscribeResult struct {
	SubscriptionID string `json:"subscriptionId"`
}

// ReadRequest is the input of [MethodRead].
type ReadRequest struct {
	SubscriptionID string `json:"subscriptionId"`
	Limit          int    `json:"limit"` // 1 to MaxReadEvents
}

// ReadResult is the result of [MethodRead].
type ReadResult struct {
	Events   []Event `json:"events"`
	AckToken Token   `json:"ackToken"` // set exactly when there are events
	// Stale means that unread events are gone: take a snapshot.
	Stale bool `json:"stale"`
}

// AckRequest is the input of [MethodAck], which has no result.
type AckRequest struct {
	SubscriptionID string `json:"subscriptionId"`
	AckToken       Token  `json:"ackToken"`
}

// SnapshotRequest is the input of [MethodSnapshot].
type SnapshotRequest struct {
	SubscriptionID string `json:"subscriptionId"`
	MaxItems       int    `json:"maxItems"`           // 1 to MaxSnapshotItems
	PageToken      Token  `json:"pageToken,omitzero"` // empty for the first page
}

// SnapshotPage is the result of [MethodSnapshot]. Exactly one token is set.
type SnapshotPage struct {
	Items         []Envelope `json:"items"`
	NextPageToken Token      `json:"nextPageToken"`
	AckToken      Token      `json:"snapshotAckToken"`
}

// Delivery is a message handed to a plugin that holds [CapOnMessage].
type Delivery struct {
	// ID is the same whenever one message is delivered through one handle.
	ID       string   `json:"deliveryId"`
	Address  Address  `json:"threadHandle"`
	Envelope Envelope `json:"envelope"`
}

// Token is an opaque position in one subscription. In JSON, no token is null.
type Token string

// MarshalJSON writes the empty token as null.
func (t Token) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}
