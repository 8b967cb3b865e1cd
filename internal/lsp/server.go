// Package lsp is the language server: validate's findings on unsaved text, their
// fixes, and completion, hover and definitions from the targets' own tables.
//
// One goroutine handles every message in order, and checks the files whenever no
// message is waiting. So a burst of keystrokes costs one check, and nothing needs a lock.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"slices"

	"github.com/sourcegraph/jsonrpc2"
)

// ErrNoShutdown says that the editor asked for an exit without a shutdown before it.
var ErrNoShutdown = errors.New("exit without shutdown")

const (
	codeNotInitialized = -32002
	inboxSize          = 256
)

type server struct {
	conn    *jsonrpc2.Conn
	log     *log.Logger
	version string

	initialized, shutDown bool
	canWatch              bool
	folders               []string // of the workspace

	documents map[string]*document // by path
	projects  map[string]*workspaceProject
	published map[string][]diagnostic // by path
}

// An inbox queues the messages that the connection reads.
type inbox chan *jsonrpc2.Request

// Handle implements jsonrpc2.Handler.
func (i inbox) Handle(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	select {
	case i <- request:
	case <-ctx.Done():
	}
}

// Serve talks to an editor until that asks for an exit or closes the input.
func Serve(ctx context.Context, in io.Reader, out, logs io.Writer, version string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{
		log: log.New(logs, "plugfest: ", 0), version: version,
		documents: map[string]*document{}, projects: map[string]*workspaceProject{}, published: map[string][]diagnostic{},
	}
	messages := make(inbox, inboxSize)
	wire := &stream{in: bufio.NewReader(in), out: bufio.NewWriter(out)}
	wire.atEnd = func() {
		close(messages)
		<-ctx.Done() // what is still queued gets its answer
	}
	s.conn = jsonrpc2.NewConn(ctx, wire, messages, jsonrpc2.SetLogger(s.log))
	handler := jsonrpc2.HandlerWithError(s.handle)
	for {
		select {
		case <-s.conn.DisconnectNotify():
			return nil
		case request, more := <-messages:
			switch {
			case !more, request.Method == "exit" && s.shutDown:
				return nil
			case request.Method == "exit":
				return ErrNoShutdown
			}
			handler.Handle(ctx, s.conn, request)
			if len(messages) == 0 {
				s.check(ctx)
			}
		}
	}
}

func (s *server) handle(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Printf("%s: %v\n%s", request.Method, cause, debug.Stack())
			err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprint(cause)}
		}
	}()
	switch {
	case s.shutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is shut down"}
	case request.Method == "initialize":
		return answer(request, s.initialize)
	case !s.initialized:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "initialize must come first"}
	case request.Notif:
		return nil, s.notified(ctx, request)
	}
	s.check(ctx) // an answer must fit the text as it is now
	switch request.Method {
	case "shutdown":
		s.shutDown = true
		return nil, nil
	case "textDocument/codeAction":
		return answer(request, s.codeActions)
	case "textDocument/completion":
		return answer(request, s.complete)
	case "textDocument/hover":
		return answer(request, s.hover)
	case "textDocument/definition":
		return answer(request, s.definition)
	case "workspace/executeCommand":
		return nil, apply(request, func(c command) { s.execute(ctx, c) })
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "there is no method " + request.Method}
}

func (s *server) notified(ctx context.Context, request *jsonrpc2.Request) error {
	switch request.Method {
	case "initialized":
		if s.canWatch {
			_, err := s.conn.DispatchCall(ctx, "client/registerCapability", json.RawMessage(watchEverything))
			return err
		}
	case "textDocument/didOpen":
		return apply(request, s.didOpen)
	case "textDocument/didChange":
		return apply(request, s.didChange)
	case "textDocument/didSave":
		return apply(request, s.didSave)
	case "textDocument/didClose":
		return apply(request, s.didClose)
	case "workspace/didChangeWatchedFiles":
		return apply(request, s.didChangeFiles)
	case "workspace/didChangeWorkspaceFolders":
		return apply(request, s.didChangeFolders)
	}
	return nil
}

// apply decodes a message's parameters, and passes them on.
func apply[Params any](request *jsonrpc2.Request, method func(Params)) error {
	if request.Params == nil {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: request.Method + " needs params"}
	}
	var params Params
	if err := json.Unmarshal(*request.Params, &params); err != nil {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
	}
	method(params)
	return nil
}

// answer is apply for a method with a result.
func answer[Params, Result any](request *jsonrpc2.Request, method func(Params) Result) (Result, error) {
	var result Result
	err := apply(request, func(params Params) { result = method(params) })
	return result, err
}

func (s *server) notify(ctx context.Context, method string, params any) {
	if err := s.conn.Notify(ctx, method, params); err != nil {
		s.log.Printf("%s: %v", method, err)
	}
}

type initializeResult struct {
	Capabilities json.RawMessage `json:"capabilities"`
	Server       serverInfo      `json:"serverInfo"`
}

func (s *server) initialize(params initializeParams) initializeResult {
	s.initialized = true
	s.canWatch = params.Capabilities.Workspace.Watching.Dynamic
	s.folders = pathsOf(params.Folders)
	if len(s.folders) == 0 {
		s.folders = pathsOf([]folder{{params.RootURI}})
	}
	return initializeResult{json.RawMessage(capabilities), serverInfo{"plugfest", s.version}}
}

func (s *server) didChangeFolders(params foldersParams) {
	removed := pathsOf(params.Event.Removed)
	s.folders = slices.DeleteFunc(s.folders, func(path string) bool { return slices.Contains(removed, path) })
	s.folders = append(s.folders, pathsOf(params.Event.Added)...)
	for _, path := range removed {
		for root, p := range s.projects {
			if isWithin(path, root) {
				p.retired, p.stale = true, true
			}
		}
	}
	for _, doc := range s.documents {
		s.startProject(doc.path)
	}
}
