package clowder

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

const goodDraft = `{"address":{"kind":"thread_handle","handle":"h"},"idempotencyKey":"k",` +
	`"payload":{"provenance":{"epistemicStatus":"inference"},"elements":[{"elementId":"e","kind":"text","payload":{"text":""}}]}}`

func TestDecodeIsAsStrictAsTheContract(t *testing.T) {
	for _, c := range []struct{ old, edit, want string }{
		{`"k"`, `"k","replyTo":"m"`, ""},
		{`"text","payload":{"text":""}`, `"rich_block","payload":{"a":null,"b":"","c":0,"d":1e400}`, ""},
		{`"k"`, `"k","replyTo":""`, "replyTo is unknown, or must not be null"},
		{`"k"`, `"k","draftAudience":null`, "draftAudience is unknown, or must not be null"},
		{`"k"`, `"k","publishSequence":0`, "publishSequence is unknown"},
		{`"k"`, `"k","extra":{}`, "extra is unknown"},
		{`"k"`, `null`, "idempotencyKey must not be null"},
		{`"k"`, `7`, "idempotencyKey must be a string"},
		{`"idempotencyKey"`, `"IdempotencyKey"`, "idempotencyKey is required"},
		{`"k"`, `"k","idempotencyKey":"again"`, "duplicate"},
		{`"k"`, `"k","draftAudience":{"kind":"public","targets":[]}`, "belongs only to a whisper"},
		{`"inference"`, `"inference","origin":{"kind":"plugin","instanceId":"a","connectorId":"c"}`, "only an external origin"},
		{`{"text":""}`, `{"text":"","bold":true}`, "must have one member"},
		{`{"text":""}`, `{"text":null}`, "must have one member"},
		{`{"text":""}`, `[]`, "payload.elements[0].payload must be an object"},
		{`,"payload":{"text":""}`, ``, "payload.elements[0].payload is required"},
		{goodDraft, `null`, "the document must not be null"},
		{goodDraft, `[]`, "the document must be an object"},
	} {
		_, err := Decode[Draft]([]byte(strings.Replace(goodDraft, c.old, c.edit, 1)))
		if c.want == "" && err != nil || c.want != "" && (!errors.Is(err, ErrValidation) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %v, want %q", c.edit, err, c.want)
		}
	}
}

func TestInstants(t *testing.T) {
	for instant, want := range map[string]bool{
		"2026-01-02T03:04:05Z": true, "2026-01-02T03:04:05.678Z": true, "2016-12-31T23:59:60Z": true, "+012026-01-02T03:04:05.678Z": true,
		"2026-01-02T03:04:05.6789Z": false, "2026-02-30T03:04:05Z": false, "2026-01-02T3:04:05Z": false,
		"2026-01-02T03:04:05,6Z": false, "2026-01-02T03:04:05z": false, "2026-01-02T03:04:05+00:00": false, "Z": false,
	} {
		if got := isInstant(instant); got != want {
			t.Errorf("%s: got %v", instant, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(goodDraft))
	f.Add([]byte(`{"events":[],"ackToken":null,"stale":true}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		survivesPrinting[Draft](t, data)
		survivesPrinting[ReadResult](t, data)
	})
}

func survivesPrinting[T interface{ Validate() error }](t *testing.T, data []byte) {
	document, err := Decode[T](data)
	if err != nil {
		if !errors.Is(err, ErrValidation) {
			t.Errorf("not a refusal: %v", err)
		}
		return
	}
	printed, err := json.Marshal(document)
	if err == nil {
		_, err = Decode[T](printed)
	}
	if err != nil {
		t.Errorf("%s was accepted, but not as %s: %v", data, printed, err)
	}
}
