// Package wire is the host's end of Clowder's stdio protocol, as of beta.11:
// canonical JSON-RPC frames, the handshake, deadlines, ping and drain.
package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/plugfest/plugfest/internal/clowder/jsjson"
	"github.com/plugfest/plugfest/internal/diag"
)

// Version is the wire version that the handshake demands.
const Version = "0.1.0"

const (
	maxFrameBytes = 1 << 20
	maxIDLength   = 128
	maxInteger    = 1<<53 - 1
)

// The methods beside those of messaging.
const (
	methodHello         = "broker.hello"
	methodReady         = "broker.ready"
	methodPublish       = "events.publish"
	methodDeliver       = "host.messaging.deliver"
	methodGrantsChanged = "host.grants.changed"
	methodPing          = "host.lifecycle.ping"
	methodDrain         = "host.lifecycle.drain"
)

// readFrame returns the next line without its line feed, or io.EOF at a clean
// end. The reader's buffer must be of maxFrameBytes+1.
func readFrame(r *bufio.Reader) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return nil, badFrame(line, "is longer than the limit of %d bytes", maxFrameBytes)
	case err != nil && len(line) > 0:
		return nil, badFrame(line, "has no line feed at its end")
	case err != nil:
		return nil, io.EOF
	}
	return line[:len(line)-1], nil
}

func badFrame(frame []byte, format string, args ...any) error {
	return fmt.Errorf("sent a bad frame, which %s: %s", fmt.Sprintf(format, args...), excerpt(frame))
}

func excerpt(text []byte) string {
	return "`" + diag.Clip(string(text[:min(len(text), 400)]), 80) + "`"
}

// object is a JSON object whose members are not yet read.
type object map[string]jsontext.Value

// objectOf returns nil for any other value.
func objectOf(value []byte) (o object) {
	if json.Unmarshal(value, &o) != nil {
		return nil
	}
	return o
}

func (o object) hasExactly(keys ...string) bool {
	for _, key := range keys {
		if o[key] == nil {
			return false
		}
	}
	return len(o) == len(keys)
}

// text returns a member that is a string, and "" for any other.
func (o object) text(key string) (s string) {
	if json.Unmarshal(o[key], &s) != nil {
		return ""
	}
	return s
}

// An incoming is one frame from the plugin.
type incoming struct {
	id     string // empty if the frame has none that is valid
	method string
	size   int

	// A request has a deadline and input, or else the fault that answers it.
	deadline int64
	input    jsontext.Value
	fault    *Fault

	// A response has a result, or else the plugin's fault.
	isResponse bool
	result     jsontext.Value
}

// classify sorts a frame, in the protocol's order of checks. An error means
// that the connection closes with no reply.
func classify(frame []byte) (incoming, error) {
	in := incoming{size: len(frame)}
	switch {
	case len(bytes.TrimSpace(frame)) == 0:
		return in, errors.New("sent a bad frame: a blank line")
	case !utf8.Valid(frame):
		return in, badFrame(frame, "is not UTF-8")
	case bytes.HasPrefix(frame, []byte(diag.BOM)):
		return in, badFrame(frame, "starts with a byte order mark")
	case !jsontext.Value(frame).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)):
		in.fault = fault(codeParse, "%s is not JSON; a plugin logs to standard error", excerpt(frame))
		return in, nil
	}
	if err := checkCanonical(frame); err != nil {
		return in, err
	}
	top := objectOf(frame)
	if top == nil {
		return in, badFrame(frame, "is not one object")
	}
	if id := top.text("id"); validID(id) {
		in.id = id
	}
	in.method = top.text("method")
	switch {
	case top["method"] == nil && (top["result"] != nil || top["error"] != nil):
		if !in.readResponse(top) {
			return in, badFrame(frame, "is a malformed response")
		}
	case top.text("jsonrpc") != "2.0" || top["method"].Kind() != '"':
		in.fault = fault(codeInvalidRequest, `a request needs "jsonrpc":"2.0" and a string method`)
	case top["id"] == nil:
		if !in.readNotification(top) {
			return in, badFrame(frame, "has no id")
		}
	case in.id == "":
		return in, badFrame(frame, "needs as its id a string of up to %d letters, digits and ._:-", maxIDLength)
	default:
		in.fault = in.readRequest(top)
	}
	return in, nil
}

func checkCanonical(frame []byte) error {
	canonical, err := jsjson.Canonical(frame)
	if err != nil {
		return badFrame(frame, "is not canonical (%v)", err)
	}
	if bytes.Equal(frame, canonical) {
		return nil
	}
	at := 0
	for at < min(len(frame), len(canonical)) && frame[at] == canonical[at] {
		at++
	}
	return badFrame(frame[max(at-20, 0):], "is not canonical: at byte %d it differs from what JSON.stringify prints%s",
		at+1, usualCause(frame[at:]))
}

// usualCause names what other languages' encoders add by default, if the difference starts with that.
func usualCause(rest []byte) string {
	switch {
	case bytes.HasPrefix(rest, []byte(" ")):
		return ` (no spaces: in Python, pass separators=(",", ":"))`
	case bytes.HasPrefix(rest, []byte(`\u`)):
		return " (no needless escapes: in Python, pass ensure_ascii=False, and in Go call SetEscapeHTML(false))"
	case bytes.HasPrefix(rest, []byte("\r")):
		return " (no carriage return: write bytes, not text)"
	default:
		return ""
	}
}

func validID(id string) bool {
	for i, r := range id {
		alphanumeric := r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
		if !alphanumeric && (i == 0 || !strings.ContainsRune("._:-", r)) {
			return false
		}
	}
	return id != "" && len(id) <= maxIDLength
}

func (in *incoming) readResponse(top object) bool {
	in.isResponse, in.result = true, top["result"]
	if in.id == "" || top.text("jsonrpc") != "2.0" {
		return false
	}
	if top.hasExactly("jsonrpc", "id", "error") {
		in.fault = readFault(top["error"])
		return in.fault != nil
	}
	return top.hasExactly("jsonrpc", "id", "result")
}

// readNotification reports whether a frame without an id is the one notification that the protocol has.
func (in *incoming) readNotification(top object) bool {
	if in.method != methodGrantsChanged || !top.hasExactly("jsonrpc", "method", "params") {
		return false
	}
	return in.readParams(top["params"]) == nil && objectOf(in.input).hasExactly("grantRevision", "effectiveGrants")
}

func (in *incoming) readRequest(top object) *Fault {
	switch {
	case !top.hasExactly("jsonrpc", "id", "method", "params"):
		return fault(codeInvalidRequest, "a request has exactly jsonrpc, id, method and params")
	case top["params"].Kind() != '{':
		return fault(codeInvalidParams, "params must be an object")
	case in.method == methodGrantsChanged:
		return fault(codeInvalidRequest, "this is a notification, and the host's to send")
	case in.method != methodHello && in.method != methodReady && in.method != methodPublish && shapeOf(in.method) == nil:
		return fault(codeNoMethod, "a plugin can call no such method")
	}
	return in.readParams(top["params"])
}

func (in *incoming) readParams(value jsontext.Value) *Fault {
	params := objectOf(value)
	meta := objectOf(params["meta"])
	if !params.hasExactly("meta", "input") || !meta.hasExactly("deadlineUnixMs") {
		return fault(codeInvalidParams, `params must be exactly {"meta":{"deadlineUnixMs":N},"input":{…}}`)
	}
	if json.Unmarshal(meta["deadlineUnixMs"], &in.deadline) != nil || in.deadline < 1 || in.deadline > maxInteger {
		return fault(codeInvalidParams, "deadlineUnixMs must be an integer from 1 to 2^53-1")
	}
	in.input = params["input"]
	if in.input.Kind() != '{' {
		return fault(codeInvalidParams, "input must be an object")
	}
	return nil
}
