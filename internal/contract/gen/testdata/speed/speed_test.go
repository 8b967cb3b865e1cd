// These benchmarks run beside the Go that is generated for MCP, in its package.
package mcp

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// plainList is what one would write by hand. S is the type of a tool's input schema.
type plainList[S any] struct {
	NextCursor string `json:"nextCursor,omitempty"`
	Tools      []struct {
		Name        string `json:"name"`
		Title       string `json:"title,omitempty"`
		Description string `json:"description,omitempty"`
		InputSchema S      `json:"inputSchema"`
		Annotations *struct {
			ReadOnlyHint  *bool `json:"readOnlyHint,omitempty"`
			OpenWorldHint *bool `json:"openWorldHint,omitempty"`
		} `json:"annotations,omitempty"`
	} `json:"tools"`
}

type plainSchema struct {
	Type       string                     `json:"type"`
	Properties map[string]json.RawMessage `json:"properties,omitempty"`
	Required   []string                   `json:"required,omitempty"`
}

func toolList() []byte {
	const tool = `{"name":"search_%d","title":"Search number %[1]d",` +
		`"description":"Searches the files of a project for a pattern, and returns each \"match\" with its line.\nIt changes nothing.",` +
		`"inputSchema":{"type":"object","properties":{` +
		`"pattern":{"type":"string","description":"A regular expression to look for"},` +
		`"path":{"type":"string","description":"The folder to search, from the root of the project"},` +
		`"limit":{"type":"integer","minimum":1,"maximum":500,"default":50},` +
		`"mode":{"type":"string","enum":["lines","files","count"]}},"required":["pattern"]},` +
		`"annotations":{"readOnlyHint":true,"openWorldHint":false}}`
	tools := make([]string, 50)
	for i := range tools {
		tools[i] = fmt.Sprintf(tool, i)
	}
	return []byte(`{"tools":[` + strings.Join(tools, ",") + `],"nextCursor":"page-2"}`)
}

func decodePlain[T any](data []byte) (list T, err error) {
	err = json.Unmarshal(data, &list)
	return list, err
}

func encodePlain[T any](list T) ([]byte, error) { return json.Marshal(list) }

// measureBoth times both directions, once it has seen that a round trip loses nothing.
func measureBoth[T any](b *testing.B, decode func([]byte) (T, error), encode func(T) ([]byte, error)) {
	data := toolList()
	message, decodeErr := decode(data)
	again, encodeErr := encode(message)
	sent, _ := decodePlain[any](data)
	received, _ := decodePlain[any](again)
	if !reflect.DeepEqual(sent, received) {
		b.Fatalf("the list did not survive: %v, %v", decodeErr, encodeErr)
	}
	b.Run("decode", func(b *testing.B) {
		for range b.N {
			_, _ = decode(data)
		}
	})
	b.Run("encode", func(b *testing.B) {
		for range b.N {
			_, _ = encode(message)
		}
	})
}

func BenchmarkPlainTyped(b *testing.B) {
	measureBoth(b, decodePlain[plainList[plainSchema]], encodePlain)
}

func BenchmarkPlainRaw(b *testing.B) {
	measureBoth(b, decodePlain[plainList[json.RawMessage]], encodePlain)
}

func BenchmarkListToolsResult(b *testing.B) {
	measureBoth(b, DecodeListToolsResult, EncodeListToolsResult)
}

func BenchmarkServerResult(b *testing.B) {
	if result, err := DecodeServerResult(toolList()); result.ListToolsResult == nil {
		b.Fatalf("the wrong variant won: %v", err)
	}
	measureBoth(b, DecodeServerResult, EncodeServerResult)
}
