package conform

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// variants calls visit with every document that differs from value in one place.
func variants(value any, visit func(any)) {
	for _, other := range []any{nil, "", "x", 0, -1, 1.5, 33, 65, 1 << 53, true, []any{}, map[string]any{}} {
		visit(other)
	}
	switch value := value.(type) {
	case string:
		for _, length := range []int{128, 200, 256, 512, 720} {
			visit(strings.Repeat("é", length))
			visit(strings.Repeat("é", length+1))
		}
	case []any:
		for _, length := range []int{2, 17, 32, 33, 64, 65, 128, 129} {
			visit(slices.Repeat(value[:1], length))
		}
		variants(value[0], func(item any) { visit(append([]any{item}, value[1:]...)) })
	case map[string]any:
		with := func(key string, member any) map[string]any {
			changed := maps.Clone(value)
			changed[key] = member
			return changed
		}
		visit(with("extra", 1))
		for key, member := range value {
			without := maps.Clone(value)
			delete(without, key)
			visit(without)
			variants(member, func(other any) { visit(with(key, other)) })
		}
	}
}

func TestMessagingChecksAgreeWithTheSchema(t *testing.T) {
	const (
		elements = `[{"elementId":"e","kind":"text","payload":{"text":"t"},"derivedFromElementId":"d","epistemicStatus":"inference"}]`
		external = `{"kind":"external","connectorId":"c","sourceAddress":{"connectorId":"c","chatId":"c","messageId":"m"}}`
		payload  = `{"provenance":{"origin":` + external + `,"epistemicStatus":"observation"},"elements":` + elements + `,"correlationId":"c","causationId":"c"}`
		whisper  = `{"kind":"whisper","targets":["a"]}`
		envelope = `{"messageId":"m","revision":1,"threadId":"t","replyTo":"r","actor":{"kind":"cat","id":"a"},"audience":` + whisper +
			`,"occurredAt":"2026-01-02T03:04:05.678Z","payload":` + payload + `}`
		handle   = `{"kind":"message","token":"t"}`
		address  = `{"kind":"thread_handle","handle":"h"}`
		appended = `{"eventId":"e","sequence":1,"type":"message.elements.append","messageId":"m","threadId":"t","operationId":"o","baseRevision":1,"revision":2,"elements":` + elements + `}`
	)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	path := testenv.Shared(t, "clowder/upstream/schemas/messaging.wire.schema.json")
	for definition, sample := range map[string]string{
		"MessageDraft":          `{"address":` + address + `,"draftAudience":` + whisper + `,"idempotencyKey":"k","sourceEventId":"s","replyTo":"r","payload":` + payload + `}`,
		"MessageOutputEvent":    `{"eventId":"e","sequence":1,"type":"message.publish","envelope":` + envelope + `}`,
		"ProvenanceOrigin":      `{"kind":"plugin","instanceId":"i"}`,
		"AppendElementsRequest": `{"handle":` + handle + `,"operationId":"o","baseRevision":1,"elements":` + elements + `}`,
		"SendReceipt":           `{"messageId":"m","threadId":"t","revision":1,"messageHandle":` + handle + `,"publishSequence":1}`,
		"AppendReceipt":         `{"messageId":"m","revision":2,"appliedElementIds":["e"],"appendSequence":1}`,
		"SnapshotResponse":      `{"envelopes":[` + envelope + `],"resumeSequence":1}`,
		"M0CSubscribeInput":     `{"handle":"h"}`,
		"M0CReadInput":          `{"subscriptionId":"s","limit":1}`,
		"M0CReadResult":         `{"events":[` + appended + `],"ackToken":"a","stale":false}`,
		"M0CAckInput":           `{"subscriptionId":"s","ackToken":"a"}`,
		"M0CSnapshotInput":      `{"subscriptionId":"s","maxItems":1,"pageToken":"p"}`,
		"M0CSnapshotResult":     `{"items":[` + envelope + `],"nextPageToken":"p","snapshotAckToken":null}`,
		"M0CDeliverInput":       `{"deliveryId":"d","threadHandle":` + address + `,"envelope":` + envelope + `}`,
	} {
		schema := compiler.MustCompile(path + "#/$defs/" + definition)
		check(checkOf(definition)([]byte(sample)))
		var document any
		check(json.Unmarshal([]byte(sample), &document))
		variants(document, func(variant any) {
			text, _ := json.Marshal(variant)
			value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(text))
			if ours, theirs := checkOf(definition)(text), schema.Validate(value); (ours == nil) != (theirs == nil) {
				t.Errorf("%s %.600s: we say %v, and the schema %.300v", definition, text, ours, theirs)
			}
		})
	}
}
