package clowder

import (
	"encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Status says how content came to be known. The three are not ordered.
type Status string

// The epistemic statuses.
const (
	Observation Status = "observation"
	UserIntent  Status = "user_intent"
	Inference   Status = "inference"
)

// ElementKind says what an element's payload is.
type ElementKind string

// The kinds of element.
const (
	ElementText      ElementKind = "text"       // exactly {"text": string}
	ElementMediaRef  ElementKind = "media_ref"  // any object
	ElementRichBlock ElementKind = "rich_block" // any object
)

// Element is one part of a message.
type Element struct {
	ID          string          `json:"elementId"`
	Kind        ElementKind     `json:"kind"`
	Payload     json.RawMessage `json:"payload"`
	DerivedFrom string          `json:"derivedFromElementId,omitzero"`
	// Status defaults to the message's in a draft, and to Inference in an append.
	Status Status `json:"epistemicStatus,omitzero"`
}

// Text returns a text element. Invalid UTF-8 becomes U+FFFD.
func Text(id, text string) Element {
	payload, _ := jsontext.AppendQuote([]byte(`{"text":`), strings.ToValidUTF8(text, "\uFFFD")) // only invalid UTF-8 fails
	return Element{ID: id, Kind: ElementText, Payload: append(payload, '}')}
}

// Text returns the text of a text element, and false for any other.
func (e Element) Text() (string, bool) {
	if e.Kind != ElementText {
		return "", false
	}
	return textOf(e.Payload)
}

// OriginKind says where content entered the host.
type OriginKind string

// The kinds of origin. A draft may never claim OriginHost.
const (
	OriginPlugin   OriginKind = "plugin"
	OriginExternal OriginKind = "external"
	OriginHost     OriginKind = "host"
)

// Origin is where a message came from.
type Origin struct {
	Kind      OriginKind `json:"kind"`
	Instance  string     `json:"instanceId,omitzero"`    // OriginPlugin only
	Connector string     `json:"connectorId,omitzero"`   // OriginExternal only
	Source    *Source    `json:"sourceAddress,omitzero"` // OriginExternal only, and optional
}

// Source is a place in an external chat service.
type Source struct {
	Connector string `json:"connectorId"`
	Chat      string `json:"chatId"`
	Message   string `json:"messageId,omitzero"`
}

// Provenance is a message's origin and epistemic status.
type Provenance struct {
	// Origin may be nil in a draft; the host then fills it in.
	Origin *Origin `json:"origin,omitzero"`
	Status Status  `json:"epistemicStatus"`
}

// Payload is a message's content.
type Payload struct {
	Provenance    Provenance `json:"provenance"`
	Elements      []Element  `json:"elements"`
	CorrelationID string     `json:"correlationId,omitzero"`
	CausationID   string     `json:"causationId,omitzero"`
}

// AudienceKind says who a message is for.
type AudienceKind string

// The kinds of audience. Only the host may address AudienceSystem.
const (
	AudiencePublic  AudienceKind = "public"
	AudienceWhisper AudienceKind = "whisper"
	AudienceSystem  AudienceKind = "system"
)

// Audience is who a message is for.
type Audience struct {
	Kind    AudienceKind `json:"kind"`
	Targets []string     `json:"targets,omitzero"` // AudienceWhisper only: 1 to 16
}

// ActorKind says what sort of party wrote a message.
type ActorKind string

// The kinds of actor. Clowder calls an agent a cat.
const (
	ActorUser   ActorKind = "user"
	ActorCat    ActorKind = "cat"
	ActorPlugin ActorKind = "plugin"
	ActorDevice ActorKind = "device"
	ActorSystem ActorKind = "system"
)

// Actor is who wrote a message.
type Actor struct {
	Kind ActorKind `json:"kind"`
	ID   string    `json:"id"`
}

// Envelope is a stored message at one revision.
type Envelope struct {
	MessageID  string   `json:"messageId"`
	Revision   int64    `json:"revision"`
	ThreadID   string   `json:"threadId"`
	ReplyTo    string   `json:"replyTo,omitzero"`
	Actor      Actor    `json:"actor"`
	Audience   Audience `json:"audience"`
	OccurredAt string   `json:"occurredAt"` // RFC 3339, ending in Z
	Payload    Payload  `json:"payload"`
}

// EventType says what happened in a thread.
type EventType string

// The types of event.
const (
	EventPublish EventType = "message.publish"
	EventAppend  EventType = "message.elements.append"
)

// Event is one entry in a thread's replay log. Sequences rise by one.
type Event struct {
	ID       string    `json:"eventId"`
	Sequence int64     `json:"sequence"`
	Type     EventType `json:"type"`

	// Envelope is set for EventPublish, and the fields after it for EventAppend.
	Envelope     *Envelope `json:"envelope,omitzero"`
	MessageID    string    `json:"messageId,omitzero"`
	ThreadID     string    `json:"threadId,omitzero"`
	OperationID  string    `json:"operationId,omitzero"`
	BaseRevision int64     `json:"baseRevision,omitzero"`
	Revision     int64     `json:"revision,omitzero"`
	Elements     []Element `json:"elements,omitzero"`
}
