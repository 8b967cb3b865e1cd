package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream carries a connection's messages. The library's own ends the connection
// at the first message that it cannot decode; this one answers with an error, and reads on.
type stream struct {
	in *bufio.Reader
	// atEnd is called when the input ends. The connection stays open until it returns.
	atEnd func()

	mu  sync.Mutex
	out *bufio.Writer
}

// WriteObject implements jsonrpc2.ObjectStream.
func (s *stream) WriteObject(message any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := (jsonrpc2.VSCodeObjectCodec{}).WriteObject(s.out, message); err != nil {
		return err
	}
	return s.out.Flush()
}

// ReadObject implements jsonrpc2.ObjectStream.
func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.readFrame()
		if err != nil {
			s.atEnd()
			return err
		}
		var head struct{ ID, Method, Result, Error json.RawMessage }
		err = json.Unmarshal(body, &head)
		switch {
		case err == nil && head.Method == nil && (head.Result != nil || head.Error != nil):
			continue // the server waits for no response
		case err == nil && head.Method != nil && json.Unmarshal(body, message) == nil:
			return nil
		case json.Valid(body):
			err = s.refuse(head.ID, jsonrpc2.CodeInvalidRequest, "the message is no JSON-RPC request")
		default:
			err = s.refuse(nil, jsonrpc2.CodeParseError, "the message is not JSON")
		}
		if err != nil {
			return err
		}
	}
}

// Close implements jsonrpc2.ObjectStream. The streams are the caller's.
func (s *stream) Close() error { return nil }

func (s *stream) refuse(id json.RawMessage, code int64, reason string) error {
	return s.WriteObject(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc2.Error  `json:"error"`
	}{"2.0", id, jsonrpc2.Error{Code: code, Message: reason}})
}

// readFrame returns the next message's bytes. It passes over whatever comes before a header with a length.
func (s *stream) readFrame() ([]byte, error) {
	length := int64(-1)
	for {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(line) == "" && length >= 0 {
			break
		}
		_, value, _ := strings.Cut(strings.ToLower(line), "content-length:")
		if stated, err := strconv.ParseInt(strings.TrimSpace(value), 10, 64); err == nil {
			length = stated
		}
	}
	// The buffer grows with what arrives, so an absurd length allocates nothing.
	var body bytes.Buffer
	_, err := io.CopyN(&body, s.in, length)
	return body.Bytes(), err
}
