package stubmodel

import (
	"encoding/json"
	"net/http"
	"strings"
)

// A Request is what a client told the model, whichever API it used.
type Request struct {
	Path   string
	Header http.Header // holds the key, so it must never be saved
	Body   json.RawMessage

	Model    string
	Stream   bool
	Messages []Message // in order, beginning with the system prompt
	Tools    []Tool
	Results  []Result // of every call so far in the conversation
}

// A Message is one piece of text in the conversation. Tool results are not messages.
type Message struct {
	Role string // as the API spells it, and "system" for a prompt outside the list
	Text string
}

// A Tool is something that the model may call.
type Tool struct {
	Namespace   string
	Name        string
	Description string
	Schema      json.RawMessage
}

// A Result is the client's answer to a Call.
type Result struct {
	CallID string
	Text   string
}

// Text returns every message, joined by line breaks.
func (r Request) Text() string {
	texts := make([]string, len(r.Messages))
	for i, message := range r.Messages {
		texts[i] = message.Text
	}
	return strings.Join(texts, "\n")
}

// Tool returns the first tool of that name.
func (r Request) Tool(name string) (Tool, bool) {
	for _, tool := range r.Tools {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{}, false
}

// Result returns the client's answer to a call.
func (r Request) Result(callID string) (text string, found bool) {
	for _, result := range r.Results {
		if strings.HasSuffix(result.CallID, callID) { // a client may add a prefix of its own
			return result.Text, true
		}
	}
	return "", false
}

func (r *Request) say(role string, c content) {
	for _, b := range c {
		if b.Text != "" {
			r.Messages = append(r.Messages, Message{role, b.Text})
		}
	}
}

// content is a string or a list of blocks, as three of the APIs allow.
type content []block

type block struct {
	Text      string  `json:"text"`
	ToolUseID string  `json:"tool_use_id"`
	Content   content `json:"content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*c = make(content, 1)
		return json.Unmarshal(data, &(*c)[0].Text)
	case '[':
		return json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

func (c content) text() string {
	texts := make([]string, len(c))
	for i, b := range c {
		texts[i] = b.Text
	}
	return strings.Join(texts, "\n")
}
