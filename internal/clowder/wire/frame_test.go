package wire

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"
	"testing"
)

const params = `"params":{"meta":{"deadlineUnixMs":1},"input":{}}`

var frames = [][2]string{
	{`{"jsonrpc":"2.0","id":"a.1:_-","method":"messaging.send",` + params + `}`, "request"},
	{`{"method":"broker.hello","id":"1","jsonrpc":"2.0",` + params + `}`, "request"},
	{`{"jsonrpc":"2.0","id":"1","result":null}`, "response"},
	{`{"jsonrpc":"2.0","id":"1","error":{"code":-32091,"message":"delivery rejected","data":{"reason":"PLUGIN_BUSY"}}}`, "response"},
	{`{"jsonrpc":"2.0","id":"1","error":{"code":-32093,"message":"deadline expired","data":{}}}`, "response"},
	{`{"jsonrpc":"2.0","method":"host.grants.changed","params":{"meta":{"deadlineUnixMs":1},"input":{"grantRevision":1,"effectiveGrants":[]}}}`, "request"},

	{``, "close"},
	{"\"\xff\"", "close"},
	{"\ufeff{}", "close"},
	{`starting up`, `-32700 ""`},
	{`{"jsonrpc":"2.0"`, `-32700 ""`},
	{`{"jsonrpc": "2.0"}`, "close"},
	{`{"jsonrpc":"2.0"}` + "\r", "close"},
	{`{"a":1,"a":1}`, "close"},
	{`{"a":1.0}`, "close"},
	{`{"a":"\u003c"}`, "close"},
	{`{"a":"\ud800"}`, "close"},
	{`{"a":1,"0":1}`, "close"},
	{`[{"jsonrpc":"2.0"}]`, "close"},
	{`null`, "close"},

	{`{"jsonrpc":"2.0","id":"1","result":null,"error":null}`, "close"},
	{`{"jsonrpc":"2.0","id":1,"result":null}`, "close"},
	{`{"jsonrpc":"2.0","id":"1","error":{"code":-32603,"message":"oops"}}`, "close"},
	{`{"jsonrpc":"2.0","id":"1","error":{"code":-32603,"message":"Internal error","data":{}}}`, "close"},
	{`{"jsonrpc":"2.0","id":"1","error":{"code":-32091,"message":"delivery rejected","data":{"reason":"TIRED"}}}`, "close"},

	{`{"jsonrpc":"1.0","id":"1","method":"messaging.send"}`, `-32600 "1"`},
	{`{"jsonrpc":"2.0","id":7,"method":7}`, `-32600 ""`},
	{`{"jsonrpc":"2.0","method":"messaging.send",` + params + `}`, "close"},
	{`{"jsonrpc":"2.0","id":1,"method":"messaging.send",` + params + `}`, "close"},
	{`{"jsonrpc":"2.0","id":"-1","method":"messaging.send",` + params + `}`, "close"},
	{`{"jsonrpc":"2.0","id":"` + strings.Repeat("a", 129) + `","method":"messaging.send",` + params + `}`, "close"},
	{`{"jsonrpc":"2.0","id":"1","method":"nope"}`, `-32600 "1"`},
	{`{"jsonrpc":"2.0","id":"1","method":"nope","extra":1,` + params + `}`, `-32600 "1"`},
	{`{"jsonrpc":"2.0","id":"1","method":"nope","params":[]}`, `-32602 "1"`},
	{`{"jsonrpc":"2.0","id":"1","method":"nope","params":{}}`, `-32601 "1"`},
	{`{"jsonrpc":"2.0","id":"1","method":"host.lifecycle.ping",` + params + `}`, `-32601 "1"`},
	{`{"jsonrpc":"2.0","id":"1","method":"host.grants.changed",` + params + `}`, `-32600 "1"`},
	{`{"jsonrpc":"2.0","id":"1","method":"messaging.send","params":{"input":{}}}`, `-32602 "1"`},
	{`{"jsonrpc":"2.0","id":"1","method":"messaging.send","params":{"meta":{"deadlineUnixMs":0},"input":{}}}`, `-32602 "1"`},
	{`{"jsonrpc":"2.0","id":"1","method":"messaging.send","params":{"meta":{"deadlineUnixMs":9007199254740992},"input":{}}}`, `-32602 "1"`},
}

func TestClassify(t *testing.T) {
	for _, c := range frames {
		got := "request"
		switch in, err := classify([]byte(c[0])); {
		case err != nil:
			got = "close"
		case in.isResponse:
			got = "response"
		case in.fault != nil:
			got = fmt.Sprintf("%d %q", in.fault.Code, in.id)
		}
		if got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestFrameLimits(t *testing.T) {
	full := strings.Repeat("x", maxFrameBytes)
	for text, want := range map[string]string{full + "\n": "<nil>", full + "x\n": "longer than the limit", "{}": "no line feed", "": "EOF"} {
		if _, err := readFrame(bufio.NewReaderSize(strings.NewReader(text), maxFrameBytes+1)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%d bytes: got %v, want %s", len(text), err, want)
		}
	}
}

func FuzzClassify(f *testing.F) {
	for _, c := range frames {
		f.Add([]byte(c[0]))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		in, err := classify(frame)
		if err != nil || in.fault != nil {
			return
		}
		if checkCanonical(frame) != nil || !bytes.Contains(frame, []byte(`"jsonrpc":"2.0"`)) || !in.isResponse && (in.deadline < 1 || in.input == nil) {
			t.Errorf("accepted %q as %+v", frame, in)
		}
	})
}
