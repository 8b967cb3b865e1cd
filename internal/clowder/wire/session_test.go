package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/plugfest/plugfest/host/clowder"
)

const (
	future    = maxInteger
	subscribe = `{"handle":"h"}`
)

var identity = Identity{"p", "sha512-" + strings.Repeat("A", 86) + "==", "0.1.0", Version}

var hello = fmt.Sprintf(`{"pluginId":"p","packageDigest":%q,"contractVersion":"0.1.0-beta.11","wireVersion":"0.1.0"}`, identity.PackageDigest)

type callerFunc func(ctx context.Context) ([]byte, error)

func (f callerFunc) Call(ctx context.Context, _ clowder.Method, _ []byte) ([]byte, error) {
	return f(ctx)
}

// peer is the test in the plugin's place.
type peer struct {
	*Session
	t     *testing.T
	out   *io.PipeWriter
	lines *bufio.Scanner
}

func connect(t *testing.T, timeout time.Duration, caller callerFunc) peer {
	hostIn, out := io.Pipe()
	in, hostOut := io.Pipe()
	s := Start(hostIn, hostOut, Config{
		Identity: identity, Instance: "p-1", Caller: caller, Timeout: timeout, Rate: 2, Observe: func(Exchange) {},
		Grants: func(context.Context) (Grants, error) { return Grants{3, []clowder.Capability{clowder.CapSend}}, nil },
	})
	context.AfterFunc(s.ctx, func() { hostIn.Close(); hostOut.Close() })
	t.Cleanup(func() { _ = s.End(io.EOF); s.Wait() })
	return peer{s, t, out, bufio.NewScanner(in)}
}

func (p peer) request(id, method string, deadline int64, input string) {
	fmt.Fprintf(p.out, `{"jsonrpc":"2.0","id":%q,"method":%q,"params":{"meta":{"deadlineUnixMs":%d},"input":%s}}`+"\n", id, method, deadline, input)
}

func (p peer) expect(part string) object {
	p.t.Helper()
	if !p.lines.Scan() || !strings.Contains(p.lines.Text(), part) || checkCanonical(p.lines.Bytes()) != nil {
		p.t.Fatalf("got %s (session: %v), want a canonical frame with %s", p.lines.Text(), p.Err(), part)
	}
	return objectOf(p.lines.Bytes())
}

func (p peer) ends(part string) {
	p.t.Helper()
	if <-p.Done(); !strings.Contains(p.Err().Error(), part) {
		p.t.Errorf("ended with %q, want %q", p.Err(), part)
	}
}

func (p peer) shake() peer {
	p.request("1", methodHello, future, hello)
	bound := objectOf(p.expect(`"grantRevision":3,"effectiveGrants":["messaging.send"]`)["result"])
	p.request("1", methodReady, future, fmt.Sprintf(`{"bindingNonce":%s}`, bound["bindingNonce"]))
	p.expect(`{"jsonrpc":"2.0","id":"1","result":null}`)
	if err := p.Ready(); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func TestHandshakeRejections(t *testing.T) {
	for _, c := range []struct {
		method, old, edit string
		deadline          int64
		reason            string
	}{
		{methodHello, `"pluginId":"p",`, ``, future, "MALFORMED_HELLO"},
		{methodHello, `"p"`, `"p","extra":1`, future, "MALFORMED_HELLO"},
		{methodHello, `"p"`, `"q"`, future, "PACKAGE_MISMATCH"},
		{methodHello, `AA==`, `BB==`, future, "PACKAGE_MISMATCH"},
		{methodHello, `0.1.0-beta.11`, `0.3.0`, future, "CONTRACT_INCOMPATIBLE"},
		{methodHello, `"0.1.0"`, `"0.2.0"`, future, "WIRE_INCOMPATIBLE"},
		{methodHello, `"p"`, `"p","effectiveGrants":[]`, future, "AUTHORITY_VIOLATION"},
		{methodHello, ``, ``, 1, "DEADLINE_EXPIRED"},
		{methodReady, hello, `{"bindingNonce":"guess"}`, future, "BINDING_REPLAY"},
		{methodReady, hello, `{"bindingNonce":""}`, future, "MALFORMED_HELLO"},
		{"messaging.subscribe", hello, subscribe, future, "AUTHORITY_VIOLATION"},
	} {
		p := connect(t, time.Minute, nil)
		p.request("1", c.method, c.deadline, strings.Replace(hello, c.old, c.edit, 1))
		p.expect(`"error":{"code":-32090,"message":"handshake rejected","data":{"reason":"` + c.reason + `"}}`)
		p.ends(c.reason)
	}
	p := connect(t, time.Minute, nil).shake()
	p.request("2", methodHello, future, hello)
	p.expect("BINDING_REPLAY")
}

func TestAnswers(t *testing.T) {
	var outcome error
	p := connect(t, time.Minute, func(ctx context.Context) ([]byte, error) {
		return []byte("{\"text\":\"<\u2028>\",\"n\":1e+21}"), errors.Join(ctx.Err(), outcome)
	}).shake()
	const page = `{"subscriptionId":"s","maxItems":1}`
	for _, c := range []struct {
		method, input string
		deadline      int64
		outcome       error
		want          string
	}{
		{"messaging.subscribe", subscribe, future, nil, `"result":{"text":"<`},
		{"messaging.subscribe", subscribe, 1, nil, `{"code":-32093,"message":"deadline expired","data":{}}`},
		{"messaging.subscribe", `{"handleId":"h"}`, future, nil, `{"code":-32602,"message":"Invalid params"}`},
		{"messaging.subscribe", subscribe, future, &clowder.Error{Code: clowder.ErrPermission, Reason: "private"}, `{"code":-32092,"message":"domain error","data":{"code":"PERMISSION"}}`},
		{"messaging.subscribe", subscribe, future, io.ErrShortWrite, `{"code":-32603,"message":"Internal error"}`},
		{"messaging.snapshot", page, future, &clowder.Error{Code: clowder.ErrStale}, `"data":{"reason":"VIEW_EXPIRED"}`},
		{"messaging.snapshot", page, future, io.ErrShortWrite, `"data":{"reason":"STORE_UNAVAILABLE"}`},
	} {
		outcome = c.outcome
		p.request("same", c.method, c.deadline, c.input)
		p.expect(c.want)
	}
	fmt.Fprintln(p.out, "not JSON")
	p.expect(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`)
	go p.GrantsChanged(Grants{Revision: 4})
	if notification := p.expect(`"input":{"grantRevision":4,"effectiveGrants":[]}`); notification["id"] != nil {
		t.Errorf("a notification has the id %s", notification["id"])
	}
}

func TestIDInFlight(t *testing.T) {
	release := make(chan struct{})
	p := connect(t, time.Minute, func(context.Context) ([]byte, error) { <-release; return []byte("null"), nil }).shake()
	p.request("twice", "messaging.subscribe", future, subscribe)
	p.request("twice", "messaging.subscribe", future, subscribe)
	for received, _ := p.activity(); received < 4; received, _ = p.activity() {
		time.Sleep(time.Millisecond)
	}
	close(release)
	p.expect(`"id":"twice","result":null`)
	p.ends("already in flight")
}

func TestCallsToThePlugin(t *testing.T) {
	for answer, want := range map[string]string{
		`"id":"host-1","result":{"deliveryId":"d"}`:                                                          "<nil>",
		`"id":"host-1","result":{"deliveryId":"other"}`:                                                      `and not ` + "`" + `{"deliveryId":"d"}`,
		`"id":"host-9","result":{"deliveryId":"d"}`:                                                          "answers no open request",
		`"id":"host-1","error":{"code":-32091,"message":"delivery rejected","data":{"reason":"NO_HANDLER"}}`: "NO_HANDLER",
	} {
		p := connect(t, time.Minute, nil).shake()
		delivered := make(chan error)
		go func() { delivered <- p.Deliver(clowder.Delivery{ID: "d"}) }()
		p.expect(methodDeliver)
		fmt.Fprintf(p.out, `{"jsonrpc":"2.0",%s}`+"\n", answer)
		err := <-delivered
		if survives := err == nil || want == "NO_HANDLER"; !strings.Contains(fmt.Sprint(err), want) || survives != (p.Err() == nil) {
			t.Errorf("%s: got %v and the session %v, want %s", answer, err, p.Err(), want)
		}
	}
}

func TestPluginThatStopsReading(t *testing.T) {
	p := connect(t, 20*time.Millisecond, nil)
	p.request("1", methodHello, future, hello)
	p.ends("has not read its input")
}

func TestFlood(t *testing.T) {
	p := connect(t, time.Minute, nil)
	for i := 0; p.Err() == nil; i++ {
		p.request(fmt.Sprint(i), "nope", future, "{}")
	}
	p.ends("more than 2 frames a second")
}
