package clowder

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/internal/clowder/jsjson"
)

// Validate reports, as an [*Error], how the element breaks the contract's shape or bounds.
func (e Element) Validate() error {
	return validate(func(p *problems, path string) { e.check(p, path) })
}

// Validate reports, as an [*Error], how the envelope breaks the contract's shape or bounds.
func (e Envelope) Validate() error { return validate(e.check) }

// Validate reports, as an [*Error], how the event breaks the contract's shape or bounds.
func (e Event) Validate() error { return validate(e.check) }

// Validate reports, as an [*Error], how the audience breaks the contract's shape or bounds.
func (a Audience) Validate() error { return validate(a.check) }

// Validate reports, as an [*Error], how the origin breaks the contract's shape or bounds.
func (o Origin) Validate() error { return validate(o.check) }

// check returns the size of the payload.
func (e Element) check(p *problems, path string) int {
	p.text(path+".elementId", e.ID, maxShortID)
	oneOf(p, path+".kind", e.Kind, ElementText, ElementMediaRef, ElementRichBlock)
	p.optionalText(path+".derivedFromElementId", e.DerivedFrom, maxShortID)
	if e.Status != "" {
		e.Status.check(p, path)
	}
	path += ".payload"
	payload, err := jsjson.Canonical(e.Payload)
	switch {
	case err != nil:
		p.add(path, "is not valid JSON: %v", err)
	case payload[0] != '{':
		p.add(path, "must be an object")
	case len(payload) > MaxElementBytes:
		p.add(path, "has %d bytes, and the limit is %d", len(payload), MaxElementBytes)
	case e.Kind == ElementText:
		if _, ok := textOf(payload); !ok {
			p.add(path, `must have one member, the string "text"`)
		}
	}
	return len(payload)
}

func textOf(payload []byte) (string, bool) {
	var content struct {
		Text *string `json:"text"`
	}
	if json.Unmarshal(payload, &content, json.RejectUnknownMembers(true)) != nil || content.Text == nil {
		return "", false
	}
	return *content.Text, true
}

func checkElements(p *problems, path string, elements []Element, limit int) {
	path += ".elements"
	p.count(path, len(elements), 1, limit)
	total := 0
	for i, e := range elements {
		total += e.check(p, item(path, i))
	}
	if total > MaxPayloadBytes {
		p.add(path, "have payloads of %d bytes in all, and the limit is %d", total, MaxPayloadBytes)
	}
}

func item(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

func (s Status) check(p *problems, path string) {
	oneOf(p, path+".epistemicStatus", s, Observation, UserIntent, Inference)
}

func (o Origin) check(p *problems, path string) {
	oneOf(p, path+".kind", o.Kind, OriginPlugin, OriginExternal, OriginHost)
	if o.Kind == OriginPlugin {
		p.text(path+".instanceId", o.Instance, maxName)
	} else if o.Instance != "" {
		p.add(path+".instanceId", "belongs only to a plugin origin")
	}
	if o.Kind != OriginExternal {
		if o.Connector != "" || o.Source != nil {
			p.add(path, "names a connector, which only an external origin may")
		}
		return
	}
	p.text(path+".connectorId", o.Connector, maxName)
	if o.Source != nil {
		p.text(path+".sourceAddress.connectorId", o.Source.Connector, maxName)
		p.text(path+".sourceAddress.chatId", o.Source.Chat, maxID)
		p.optionalText(path+".sourceAddress.messageId", o.Source.Message, maxID)
	}
}

func (c Payload) check(p *problems, path string, maxElements int) {
	if c.Provenance.Origin != nil {
		c.Provenance.Origin.check(p, path+".provenance.origin")
	}
	c.Provenance.Status.check(p, path+".provenance")
	checkElements(p, path, c.Elements, maxElements)
	p.optionalText(path+".correlationId", c.CorrelationID, maxName)
	p.optionalText(path+".causationId", c.CausationID, maxName)
}

func (a Audience) check(p *problems, path string) {
	oneOf(p, path+".kind", a.Kind, AudiencePublic, AudienceWhisper, AudienceSystem)
	path += ".targets"
	if a.Kind != AudienceWhisper {
		if a.Targets != nil {
			p.add(path, "belongs only to a whisper")
		}
		return
	}
	p.count(path, len(a.Targets), 1, MaxWhisperTargets)
	for i, target := range a.Targets[:min(len(a.Targets), MaxWhisperTargets)] {
		p.text(item(path, i), target, maxName)
		if slices.Contains(a.Targets[:i], target) {
			p.add(item(path, i), "repeats %.40q", target)
		}
	}
}

func (e Envelope) check(p *problems, path string) {
	if !isInstant(e.OccurredAt) {
		p.add(path+".occurredAt", "is %.40q, and must be an RFC 3339 time in UTC, such as 2026-01-02T03:04:05.678Z", e.OccurredAt)
	}
	p.text(path+".messageId", e.MessageID, maxID)
	p.integer(path+".revision", e.Revision, 1, maxInteger)
	p.text(path+".threadId", e.ThreadID, maxID)
	p.optionalText(path+".replyTo", e.ReplyTo, maxName)
	oneOf(p, path+".actor.kind", e.Actor.Kind, ActorUser, ActorCat, ActorPlugin, ActorDevice, ActorSystem)
	p.text(path+".actor.id", e.Actor.ID, maxID)
	e.Audience.check(p, path+".audience")
	if e.Payload.Provenance.Origin == nil {
		p.add(path+".payload.provenance.origin", "is required")
	}
	e.Payload.check(p, path+".payload", MaxElementsPerMessage)
}

// farInstant is how JavaScript prints a time outside the years 0 to 9999.
var farInstant = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]\d{6}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3])(:[0-5]\d){2}\.\d{3}Z$`)
})

func isInstant(s string) bool {
	if len(s) > len("2006-01-02T15:04:05.000Z") {
		return farInstant().MatchString(s)
	}
	// Go differs from RFC 3339: it refuses a leap second, and it accepts a comma and a one-digit hour.
	_, err := time.Parse(time.RFC3339, strings.Replace(strings.ToUpper(s), "T23:59:60", "T23:59:59", 1))
	return err == nil && strings.HasSuffix(s, "Z") && s[len("2006-01-02T15")] == ':' && !strings.Contains(s, ",")
}

func (e Event) check(p *problems, path string) {
	p.text(path+".eventId", e.ID, maxEventID)
	p.integer(path+".sequence", e.Sequence, 0, maxInteger)
	oneOf(p, path+".type", e.Type, EventPublish, EventAppend)
	switch e.Type {
	case EventPublish:
		if e.MessageID+e.ThreadID+e.OperationID != "" || e.BaseRevision != 0 || e.Revision != 0 || e.Elements != nil {
			p.add(path, "is a publish event with members of an append event")
		}
		if e.Envelope == nil {
			p.add(path+".envelope", "is required")
			return
		}
		e.Envelope.check(p, path+".envelope")
	case EventAppend:
		if e.Envelope != nil {
			p.add(path+".envelope", "belongs only to a publish event")
		}
		p.text(path+".messageId", e.MessageID, maxID)
		p.text(path+".threadId", e.ThreadID, maxID)
		p.text(path+".operationId", e.OperationID, maxKey)
		p.integer(path+".baseRevision", e.BaseRevision, 0, maxInteger)
		p.integer(path+".revision", e.Revision, 1, maxInteger)
		checkElements(p, path, e.Elements, MaxElementsPerOperation)
	}
}
