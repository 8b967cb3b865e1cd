package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/plugfest/plugfest/host/clowder"
)

// The most requests, and bytes of them, that may wait for an answer.
const (
	maxWaiting      = 4096
	maxWaitingBytes = 64 << 20
)

// ErrHungUp ends a session whose plugin closed its output.
var ErrHungUp = errors.New("closed its standard output")

// Config is what a session needs from the host.
type Config struct {
	Identity Identity
	Instance string
	Caller   Caller
	Grants   func(context.Context) (Grants, error)
	// Timeout is how long the plugin has to finish the handshake, to answer and to read.
	Timeout time.Duration
	// Rate is how many requests a second, on average, are not yet a flood.
	Rate int
	// Observe sees each request once it is decided, before the plugin does.
	Observe func(Exchange)
	// Trace, unless nil, sees every frame.
	Trace func(fromPlugin bool, frame []byte)
}

// An Exchange is one request of the plugin's, with its result or fault.
type Exchange struct {
	Method string // empty if the frame named none
	Result []byte
	Fault  *Fault
	// Malformed marks a frame that was no request at all.
	Malformed bool
}

// A Session talks to one plugin. Whatever the plugin does wrong ends it, with
// an error that completes the sentence "the plugin…".
type Session struct {
	config  Config
	ctx     context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup
	budget  *Budget

	writing sync.Mutex
	out     io.Writer

	handshake handshake // only serve touches it
	ready     chan struct{}

	mu           sync.Mutex
	waiting      map[string]bool // the ids of the plugin's unanswered requests
	waitingBytes int
	received     int64
	answered     int64
	calls        map[string]chan incoming // the host's unanswered requests
	callCount    int64
}

// Start serves the plugin that writes to in and reads from out. Once the
// session is done, close both, and then call Wait.
func Start(in io.Reader, out io.Writer, config Config) *Session {
	s := &Session{
		config: config, out: out, budget: NewBudget(config.Rate), ready: make(chan struct{}),
		waiting: map[string]bool{}, calls: map[string]chan incoming{},
	}
	s.ctx, s.end = context.WithCancelCause(context.Background())
	requests := make(chan incoming, maxWaiting)
	var readErr error
	s.workers.Go(func() {
		defer close(requests)
		readErr = s.read(bufio.NewReaderSize(in, maxFrameBytes+1), requests)
	})
	s.workers.Go(func() {
		// What came before a bad frame or a crash is still served.
		for request := range requests {
			if s.ctx.Err() == nil {
				s.serve(request)
			}
			s.mu.Lock()
			s.answered++
			s.mu.Unlock()
		}
		s.end(readErr)
	})
	return s
}

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.ctx.Done() }

// Err returns why the session ended, or nil.
func (s *Session) Err() error { return context.Cause(s.ctx) }

// End ends the session, unless it has ended, and returns the first cause.
func (s *Session) End(cause error) error {
	s.end(cause)
	return s.Err()
}

// Wait returns once nothing more will be asked of the host.
func (s *Session) Wait() { s.workers.Wait() }

// Ready waits for the handshake.
func (s *Session) Ready() error {
	select {
	case <-s.ready:
		return nil
	case <-s.Done():
		return s.Err()
	case <-time.After(s.config.Timeout):
		return s.End(fmt.Errorf("hangs: it did not finish the handshake within %v", s.config.Timeout))
	}
}

func (s *Session) read(r *bufio.Reader, requests chan<- incoming) error {
	for s.ctx.Err() == nil {
		frame, err := readFrame(r)
		if errors.Is(err, io.EOF) {
			return ErrHungUp
		} else if err != nil {
			return err
		}
		if s.config.Trace != nil {
			s.config.Trace(true, frame)
		}
		in, err := classify(frame)
		switch {
		case err != nil:
			return err
		case in.isResponse:
			if !s.resolve(in) {
				return badFrame(frame, "answers no open request")
			}
		default:
			if err := s.admit(in, len(requests)); err != nil {
				return err
			}
			requests <- in
		}
	}
	return s.Err()
}

// admit counts a request as waiting. A flood ends the session at once, unserved.
func (s *Session) admit(in incoming, queued int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received++
	s.waitingBytes += in.size
	switch {
	case !s.budget.Spend(1):
		return s.End(fmt.Errorf("floods the host: more than %d frames a second", s.config.Rate))
	case queued == maxWaiting || s.waitingBytes > maxWaitingBytes:
		return s.End(fmt.Errorf("floods the host: more than %d requests or %d MiB are unanswered", maxWaiting, maxWaitingBytes>>20))
	case s.waiting[in.id]:
		return fmt.Errorf("sent a bad frame: the id %q is already in flight", in.id)
	case in.id != "":
		s.waiting[in.id] = true
	}
	return nil
}

type response struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      clowder.Token  `json:"id"` // null when empty
	Result  jsontext.Value `json:"result,omitzero"`
	Error   *Fault         `json:"error,omitzero"`
}

func (s *Session) serve(in incoming) {
	wasReady := s.handshake.done
	result, failure := s.answer(in)
	// A plugin cannot change its own grants, so its notification is only noted.
	isNotification := in.id == "" && in.fault == nil
	malformed := failure != nil && (failure.Code == codeParse || failure.Code == codeInvalidRequest)
	s.config.Observe(Exchange{in.method, result, failure, malformed})

	// The id is free before the plugin can know it, so that it may use it again.
	s.mu.Lock()
	delete(s.waiting, in.id)
	s.waitingBytes -= in.size
	s.mu.Unlock()
	if !isNotification {
		s.write(response{"2.0", clowder.Token(in.id), result, failure})
	}
	if failure != nil && failure.Code == codeHandshake {
		s.end(fmt.Errorf("failed the handshake: %w", failure))
	} else if s.handshake.done && !wasReady {
		close(s.ready)
	}
}

func (s *Session) answer(in incoming) ([]byte, *Fault) {
	switch {
	case in.fault != nil:
		return nil, in.fault
	case in.method == methodGrantsChanged:
		return nil, fault(codeNoMethod, "only the host changes grants")
	case in.method == methodHello || in.method == methodReady:
		return s.greet(s.ctx, in)
	case !s.handshake.done:
		return nil, rejected("AUTHORITY_VIOLATION", "%s came before broker.ready", in.method)
	case in.method == methodPublish:
		return nil, fault(codeNoMethod, "this host does messaging only, and takes no signals")
	}
	ctx, cancel := context.WithDeadline(s.ctx, time.UnixMilli(in.deadline))
	defer cancel()
	return Messaging(ctx, s.config.Caller, clowder.Method(in.method), in.input)
}

// write sends one frame. Our encoder's output is canonical as it stands.
func (s *Session) write(message any) {
	frame, err := json.Marshal(message)
	if err != nil {
		s.end(fmt.Errorf("could not be written to: %w", err))
		return
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.config.Trace != nil {
		s.config.Trace(false, frame)
	}
	written := make(chan struct{})
	go func() {
		defer close(written)
		// A broken pipe says less than what follows it: an exit, or an unanswered ping.
		_, _ = s.out.Write(append(frame, '\n'))
	}()
	select {
	case <-written:
	case <-s.Done():
	case <-time.After(s.config.Timeout):
		s.end(fmt.Errorf("hangs: it has not read its input for %v", s.config.Timeout))
	}
}
