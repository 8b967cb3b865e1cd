package host

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/host/clowder"
)

// The contract's rules are cases of the built-in conformance suite. These
// tests cover what a fixture cannot say: time, concurrency and the Go API.

type clock struct{ now time.Time }

func (c *clock) Now() time.Time { return c.now }

func TestReceiptsLastSevenDays(t *testing.T) {
	ctx, c := t.Context(), &clock{time.Now()}
	f := newFixture(t, "", Options{Now: c.Now})
	p, address := f.join("a", "thread")
	sent := must(p.Send(ctx, draft(address, "key", "first")))
	appended := must(p.AppendElements(ctx, appendText(sent.Handle, "op", "more", "")))

	c.now = c.now.Add(week - time.Second)
	f.ok(f.Expire(ctx))
	if again := must(p.Send(ctx, draft(address, "key", "second"))); again != sent {
		t.Errorf("within the week: got %v, want %v", again, sent)
	}
	if again := must(p.AppendElements(ctx, appendText(sent.Handle, "op", "other", ""))); !reflect.DeepEqual(again, appended) {
		t.Errorf("within the week: got %v, want %v", again, appended)
	}

	c.now = c.now.Add(time.Second)
	if again := must(p.Send(ctx, draft(address, "key", "third"))); again.MessageID == sent.MessageID {
		t.Error("the receipt outlived the week")
	}
	_, err := p.AppendElements(ctx, appendText(sent.Handle, "op", "other", ""))
	f.refused(clowder.ErrValidation, err)
	if again := must(p.AppendElements(ctx, appendText(sent.Handle, "op", "more", ""))); !reflect.DeepEqual(again, appended) {
		t.Errorf("the same elements: got %v, want %v", again, appended)
	}
}

func TestExpireTrimsEventsAndKeepsMessages(t *testing.T) {
	ctx, c := t.Context(), &clock{time.Now()}
	f := newFixture(t, "", Options{Now: c.Now, ReplayWindow: time.Hour, ReplayEvents: 3})
	p, address := f.join("a", "thread")
	behind := f.subscribe(p, address)
	for i := range 5 {
		must(p.Send(ctx, draft(address, strconv.Itoa(i), "")))
		c.now = c.now.Add(time.Minute)
	}
	current := f.subscribe(f.join("a", "thread"))
	for _, step := range []struct {
		wait time.Duration
		kept int
	}{{0, 3}, {58 * time.Minute, 1}, {time.Hour, 0}} {
		c.now = c.now.Add(step.wait)
		f.ok(f.Expire(ctx))
		events, messages := must(f.Events(ctx, "thread", 0)), must(f.Messages(ctx, "thread", "", 10))
		if len(events) != step.kept || len(messages) != 5 {
			t.Errorf("%v: %d events and %d messages", step, len(events), len(messages))
		}
	}
	if next := must(p.Send(ctx, draft(address, "next", ""))); next.Sequence != 6 {
		t.Errorf("an emptied log went on at %d", next.Sequence)
	}
	if !f.read(p, behind).Stale || len(f.read(p, current).Events) != 1 {
		t.Error("only the subscriber that missed events is stale")
	}
}

func TestKeyInFlight(t *testing.T) {
	var calls atomic.Int32
	calls.Store(-100)
	inside, proceed := make(chan struct{}), make(chan struct{})
	f := newFixture(t, "", Options{Now: func() time.Time {
		if calls.Add(1) == 2 { // the first call is the claim's, and the second the transaction's
			close(inside)
			<-proceed
		}
		return time.Now()
	}})
	p, address := f.join("a", "thread")
	calls.Store(0)
	first := make(chan clowder.SendReceipt)
	go func() { first <- must(p.Send(t.Context(), draft(address, "key", ""))) }()
	<-inside
	_, err := p.Send(t.Context(), draft(address, "key", ""))
	impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, timedOut := p.Send(impatient, draft(address, "other", ""))
	close(proceed)

	f.refused(clowder.ErrInFlight, err)
	if !errors.Is(timedOut, context.DeadlineExceeded) {
		t.Errorf("waiting past the deadline: %v", timedOut)
	}
	if want := <-first; must(p.Send(t.Context(), draft(address, "key", ""))) != want {
		t.Error("the retry did not get the first receipt")
	}
}

func TestClaimLapses(t *testing.T) {
	var c claims
	op, start := operation{key: "key"}, time.Now()
	releaseFirst := must(c.claim(op, start))
	must(c.claim(op, start.Add(claimLifetime)))
	releaseFirst()
	if _, err := c.claim(op, start.Add(claimLifetime+time.Second)); !errors.Is(err, clowder.ErrInFlight) {
		t.Errorf("a lapsed claim released its successor: %v", err)
	}
}

func TestPagesFitInAFrame(t *testing.T) {
	f := newFixture(t, "", Options{})
	p, address := f.join("a", "thread")
	sub := f.subscribe(p, address)
	for i := range 7 {
		d := draft(address, strconv.Itoa(i), "")
		for _, id := range []string{"a", "b", "c", "d"} {
			d.Payload.Elements = append(d.Payload.Elements, clowder.Text(id, strings.Repeat("x", 65_000)))
		}
		must(p.Send(t.Context(), d))
	}
	fits := func(page any) {
		if size := len(must(json.Marshal(page))); size > 1<<20-1024 {
			t.Errorf("a page of %d bytes", size)
		}
	}
	items, events := 0, 0
	for request := (clowder.SnapshotRequest{SubscriptionID: sub, MaxItems: 64}); ; {
		page := must(p.Snapshot(t.Context(), request))
		fits(page)
		items += len(page.Items)
		if request.PageToken = page.NextPageToken; request.PageToken == "" {
			break
		}
	}
	for got := f.read(p, sub); got.AckToken != ""; got = f.read(p, sub) {
		fits(got)
		events += len(got.Events)
		f.ok(p.Ack(t.Context(), clowder.AckRequest{SubscriptionID: sub, AckToken: got.AckToken}))
	}
	if items != 7 || events != 7 {
		t.Errorf("%d items and %d events", items, events)
	}
}

func TestTokensCannotBeMadeUp(t *testing.T) {
	var handles []clowder.MessageHandle
	var p *Plugin
	var sent clowder.SendReceipt
	for range 2 {
		var address clowder.Address
		p, address = newFixture(t, "", Options{}).join("a", "thread")
		sent = must(p.Send(t.Context(), draft(address, "key", "")))
		handles = append(handles, sent.Handle)
	}
	tokens := []string{handles[0].Token, sent.MessageID, "mh_" + strings.TrimPrefix(sent.MessageID, "msg_"), sent.Handle.Token + "A"}
	for i := range sent.Handle.Token {
		altered := []byte(sent.Handle.Token)
		altered[i] ^= 1
		tokens = append(tokens, string(altered))
	}
	for _, token := range tokens {
		_, err := p.AppendElements(t.Context(), appendText(clowder.MessageHandle{Kind: clowder.HandleMessage, Token: token}, "op", "more", ""))
		if !errors.Is(err, clowder.ErrNotFound) {
			t.Errorf("%s: %v", token, err)
		}
	}
}

func TestCapabilityTableIsData(t *testing.T) {
	ctx := t.Context()
	f := newFixture(t, "", Options{Capabilities: clowder.Table{"media.read": clowder.L1, clowder.CapSend: clowder.L2}})
	f.refused(clowder.ErrPermission, f.GrantPreset(ctx, "a", "media.read", clowder.CapSend))
	f.refused(clowder.ErrValidation, f.Grant(ctx, "a", clowder.CapAppend))
	f.ok(errors.Join(f.GrantPreset(ctx, "a", "media.read"), f.Grant(ctx, "a", clowder.CapSend, "media.read"), f.Revoke(ctx, "a", "media.read")))
	want := Grants{3, []Grant{{"a", "media.read", false, true}, {"a", clowder.CapSend, true, false}}}
	if got := must(f.Grants(ctx, "a")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMessagesPageBackwards(t *testing.T) {
	f := newFixture(t, "", Options{})
	p, address := f.join("a", "thread")
	var want, got []string
	for i := range 5 {
		want = append(want, must(p.Send(t.Context(), draft(address, strconv.Itoa(i), ""))).MessageID)
	}
	for before := ""; len(got) < 5; before = got[0] {
		for _, m := range slices.Backward(must(f.Messages(t.Context(), "thread", before, 2))) {
			got = slices.Insert(got, 0, m.MessageID)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	_, err := f.Messages(t.Context(), "other", want[0], 2)
	f.refused(clowder.ErrNotFound, err)
}
