package wire

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/host/clowder"
)

const (
	// requestsPerDelivery may follow a delivery without counting towards a flood.
	requestsPerDelivery = 16
	// settleRounds bounds the wait for a plugin that is never idle.
	settleRounds = 500
)

type deadline struct {
	UnixMs int64 `json:"deadlineUnixMs"`
}

type request[Input any] struct {
	JSONRPC string `json:"jsonrpc"`
	ID      string `json:"id,omitzero"`
	Method  string `json:"method"`
	Params  struct {
		Meta  deadline `json:"meta"`
		Input Input    `json:"input"`
	} `json:"params"`
}

func (s *Session) deadline() deadline { return deadline{time.Now().Add(s.config.Timeout).UnixMilli()} }

func send[Input any](s *Session, id, method string, input Input) {
	r := request[Input]{JSONRPC: "2.0", ID: id, Method: method}
	r.Params.Meta, r.Params.Input = s.deadline(), input
	s.write(r)
}

// call sends a request, and demands the one result that the protocol allows.
// The plugin's own refusal is returned as a *Fault, and the session goes on.
func call[Input, Result any](s *Session, method string, input Input, echo Result) error {
	want, err := json.Marshal(echo)
	if err != nil {
		return err
	}
	answer := make(chan incoming, 1)
	s.mu.Lock()
	s.callCount++
	id := "host-" + strconv.FormatInt(s.callCount, 10)
	s.calls[id] = answer
	s.mu.Unlock()
	send(s, id, method, input)

	select {
	case in := <-answer:
		return s.judge(method, in, want)
	case <-s.Done():
		if len(answer) > 0 { // it answered, and then left
			return s.judge(method, <-answer, want)
		}
		return s.Err()
	case <-time.After(s.config.Timeout):
		return s.End(fmt.Errorf("hangs: it did not answer %s within %v", method, s.config.Timeout))
	}
}

func (s *Session) judge(method string, in incoming, want []byte) error {
	switch {
	case in.fault != nil:
		return in.fault
	case !bytes.Equal(in.result, want):
		err := fmt.Errorf("sent a bad frame: it answered %s with %s, and not %s", method, excerpt(in.result), excerpt(want))
		s.end(err)
		return err
	}
	return nil
}

// resolve hands a response to its call, and reports whether there is one.
func (s *Session) resolve(in incoming) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	answer, open := s.calls[in.id]
	if open {
		delete(s.calls, in.id)
		answer <- in
	}
	return open
}

// Deliver hands the plugin a message and waits until it has taken it.
func (s *Session) Deliver(delivery clowder.Delivery) error {
	s.budget.Spend(-requestsPerDelivery)
	return call(s, methodDeliver, delivery, map[string]string{"deliveryId": delivery.ID})
}

// GrantsChanged tells the plugin what it now holds.
func (s *Session) GrantsChanged(grants Grants) { send(s, "", methodGrantsChanged, grants) }

// Ping checks that the plugin still answers. It may not refuse.
func (s *Session) Ping() error {
	nonce := map[string]string{"nonce": rand.Text()}
	if err := call(s, methodPing, nonce, nonce); err != nil {
		return s.End(fmt.Errorf("refused %s: %w", methodPing, err))
	}
	return nil
}

// Settle pings until the plugin has no more requests, so that what it does
// about one thing is done before it is told the next. It takes two quiet round
// trips, because a plugin may answer a ping before it acts on the frame before.
func (s *Session) Settle() error {
	for round, quiet := 0, 0; round < settleRounds && quiet < 2; round++ {
		before, idle := s.activity()
		if err := s.Ping(); err != nil {
			return err
		}
		quiet++
		if after, _ := s.activity(); !idle || after != before {
			quiet = 0
			time.Sleep(time.Millisecond)
		}
	}
	return nil
}

func (s *Session) activity() (received int64, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.received, s.received == s.answered
}

// Drain asks the plugin to finish. Its requests are served until it has.
func (s *Session) Drain() error { return call(s, methodDrain, s.deadline(), (*struct{})(nil)) }
