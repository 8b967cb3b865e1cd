package lsp

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sourcegraph/jsonrpc2"
)

// An editor drives a server over a pipe.
type editor struct {
	t    testing.TB
	dir  string
	conn *jsonrpc2.Conn

	mu        sync.Mutex
	published map[string][]diagnostic // by path from dir
}

// failingLog fails the test at whatever the server logs, such as a panic that it has survived.
type failingLog struct{ t testing.TB }

func (l failingLog) Write(line []byte) (int, error) {
	l.t.Errorf("the server logs: %s", line)
	return len(line), nil
}

// unpack writes a txtar archive to a new folder, which becomes the working folder.
func unpack(t testing.TB, archive string) string {
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), dir); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	return dir
}

func startEditor(t testing.TB, dir string, asWorkspace bool) *editor {
	e := &editor{t: t, dir: dir, published: map[string][]diagnostic{}}
	ours, theirs := net.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := Serve(context.Background(), theirs, theirs, failingLog{t}, "test"); err != nil {
			t.Error(err)
		}
	})
	e.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}), e)
	t.Cleanup(func() {
		e.call("shutdown", nil, nil)
		e.notify("exit", nil)
		serving.Wait()
		e.conn.Close()
	})
	var params initializeParams
	if asWorkspace {
		params.RootURI = fileURI(dir)
	}
	e.call("initialize", params, nil)
	return e
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params publishParams
	if err := json.Unmarshal(*request.Params, &params); err != nil || params.Diagnostics == nil {
		e.t.Errorf("unexpected %s: %s", request.Method, *request.Params)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.published[e.rel(params.URI)] = params.Diagnostics
}

func (e *editor) rel(uri string) string {
	rel, _ := filepath.Rel(e.dir, pathOf(uri))
	return filepath.ToSlash(rel)
}

func (e *editor) call(method string, params, result any) {
	if err := e.conn.Call(context.Background(), method, params, result); err != nil {
		e.t.Fatal(method, err)
	}
}

func (e *editor) notify(method string, params any) {
	if err := e.conn.Notify(context.Background(), method, params); err != nil {
		e.t.Fatal(method, err)
	}
}

func (e *editor) about(rel string) documentParams {
	var params documentParams
	params.Document.URI = fileURI(filepath.Join(e.dir, rel))
	return params
}

func (e *editor) open(rel, text string) {
	params := e.about(rel)
	params.Document.Text = text
	e.notify("textDocument/didOpen", params)
}

func (e *editor) openSaved(rel string) string {
	text, err := os.ReadFile(filepath.Join(e.dir, rel))
	if err != nil {
		e.t.Fatal(err)
	}
	e.open(rel, string(text))
	return string(text)
}

func (e *editor) change(rel string, at *textRange, text string) {
	params := e.about(rel)
	params.Changes = []contentChange{{at, text}}
	e.notify("textDocument/didChange", params)
}

// cursorAt opens a text in which ‸ marks the cursor.
func (e *editor) cursorAt(rel, marked string) (documentParams, buffer) {
	before, after, _ := strings.Cut(marked, "‸")
	text := buffer{text: before + after}
	e.open(rel, text.text)
	params := e.about(rel)
	params.Position = text.position(len(before))
	return params, text
}

// diagnostics waits for the server, which sends them before it answers any request.
func (e *editor) diagnostics() map[string][]diagnostic {
	e.call("textDocument/hover", e.about("no such file"), nil)
	return e.published
}

func applied(b buffer, edit textEdit) string {
	return b.text[:b.offset(edit.Range.Start)] + edit.NewText + b.text[b.offset(edit.Range.End):]
}
