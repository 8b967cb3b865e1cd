// Package stubmodel is a scripted stand-in for a language model. It speaks the
// four APIs that the clients use, and records what each of them sends.
package stubmodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

const maxRequestBytes = 64 << 20

// A Reply is one message from the model, or its failure to send one.
type Reply struct {
	Text   string // default, if there are no calls: "ok"
	Calls  []Call
	Status int  // if set, answer with this HTTP error instead
	Hang   bool // answer nothing until the client gives up
}

// A Call asks the client to run a tool.
type Call struct {
	ID        string // default: one that this server has not used
	Namespace string // only the Responses API has these
	Name      string
	Arguments json.RawMessage // an object; default: an empty one
	Input     string          // if set, the tool takes this text instead of arguments; only in OpenAI's APIs
}

// NewCall returns a call whose arguments are all strings, given as name, value, name, value.
func NewCall(name string, arguments ...string) Call {
	object := map[string]string{}
	for pair := range slices.Chunk(arguments, 2) {
		object[pair[0]] = pair[1]
	}
	return Call{Name: name, Arguments: encode(object)}
}

// A Script decides the reply to each request. A server calls it from one
// goroutine at a time.
type Script func(Request) Reply

// Sequence replies in order, and then with plain text. Requests that offer no
// tools are a client's side work, such as titles and routing, and use up no reply.
func Sequence(replies ...Reply) Script {
	return func(r Request) Reply {
		if len(r.Tools) == 0 || len(replies) == 0 {
			return Reply{}
		}
		next := replies[0]
		replies = replies[1:]
		return next
	}
}

// A Server is an http.Handler that plays a script.
type Server struct {
	script Script

	mu       sync.Mutex
	requests []Request
	calls    int
}

// New returns a server that plays script.
func New(script Script) *Server {
	return &Server{script: script}
}

// Requests returns the requests so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// An api is one vendor's wire format.
type api struct {
	read  func(*Request) error
	write func(w http.ResponseWriter, r Request, id string, reply Reply)
}

func apiAt(path string) (api, bool) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return api{readMessages, writeMessages}, true
	case strings.HasSuffix(path, "/responses"):
		return api{readResponses, writeResponses}, true
	case strings.HasSuffix(path, "/chat/completions"):
		return api{readChat, writeChat}, true
	case strings.HasSuffix(path, ":streamGenerateContent"), strings.HasSuffix(path, ":generateContent"):
		return api{readGenerate, writeGenerate}, true
	}
	return api{}, false
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	format, ok := apiAt(r.URL.Path)
	if !ok || r.Method != http.MethodPost {
		writeError(w, http.StatusNotFound, "the stub model has no "+r.Method+" "+r.URL.Path)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	request := Request{Path: r.URL.Path, Header: r.Header, Body: body}
	if err == nil {
		err = format.read(&request)
	}
	if err != nil {
		writeError(w, http.StatusBadRequest, "the stub model cannot read the request: "+err.Error())
		return
	}
	switch id, reply := s.play(request); {
	case reply.Hang:
		<-r.Context().Done()
	case reply.Status != 0:
		writeError(w, reply.Status, "scripted failure: "+http.StatusText(reply.Status))
	default:
		format.write(w, request, id, reply)
	}
}

// play records a request and returns its reply, with the defaults filled in.
func (s *Server) play(request Request) (id string, reply Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	reply = s.script(request)
	if len(reply.Calls) == 0 {
		reply.Text = cmp.Or(reply.Text, "ok")
	}
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		call := &reply.Calls[i]
		s.calls++
		call.ID = cmp.Or(call.ID, fmt.Sprintf("stub_call_%d", s.calls))
		if len(call.Arguments) == 0 {
			call.Arguments = json.RawMessage("{}")
		}
	}
	return fmt.Sprintf("msg_%d", len(s.requests)), reply
}

// object is a piece of a reply. The shapes are the vendors', and are only written.
type object = map[string]any

// writeError answers in a shape that holds the fields of all four APIs.
func writeError(w http.ResponseWriter, status int, message string) {
	kind, code := "api_error", "INTERNAL"
	switch {
	case status == http.StatusTooManyRequests:
		kind, code = "rate_limit_error", "RESOURCE_EXHAUSTED"
	case status < http.StatusInternalServerError:
		kind, code = "invalid_request_error", "INVALID_ARGUMENT"
	}
	writeJSON(w, status, object{"type": "error", "error": object{"type": kind, "code": status, "status": code, "message": message}})
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(body))
}

// writeEvent sends one server-sent event. Where the API names its events, the
// name is repeated as the "type" field.
func writeEvent(w http.ResponseWriter, name string, data object) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name != "" {
		data["type"] = name
		_, _ = fmt.Fprintf(w, "event: %s\n", name)
	}
	_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(data))
}

func encode(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("stubmodel: a script gave arguments that are not JSON: %v", err))
	}
	return data
}
