package stubmodel

import (
	"encoding/json"
	"io"
	"net/http"
)

// readChat reads OpenAI's Chat Completions API.
func readChat(r *Request) error {
	var body struct {
		Model    string
		Stream   bool
		Messages []struct {
			Role    string
			CallID  string `json:"tool_call_id"`
			Content content
		}
		Tools []struct{ Function, Custom function }
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.Stream = body.Model, body.Stream
	for _, message := range body.Messages {
		if message.Role == "tool" {
			r.Results = append(r.Results, Result{message.CallID, message.Content.text()})
		} else {
			r.say(message.Role, message.Content)
		}
	}
	for _, tool := range body.Tools {
		if tool.Custom.Name != "" {
			tool.Function = tool.Custom
		}
		r.Tools = append(r.Tools, tool.Function.tool(""))
	}
	return nil
}

func writeChat(w http.ResponseWriter, r Request, id string, reply Reply) {
	message := object{"role": "assistant", "content": reply.Text}
	choice := object{"index": 0, "finish_reason": "stop"}
	var calls []object
	for i, call := range reply.Calls {
		kind, content := "function", object{"name": call.Name, "arguments": string(call.Arguments)}
		if call.Input != "" {
			kind, content = "custom", object{"name": call.Name, "input": call.Input}
		}
		calls = append(calls, object{"index": i, "id": call.ID, "type": kind, kind: content})
		message["tool_calls"], choice["finish_reason"] = calls, "tool_calls"
	}
	completion := object{"id": id, "created": 1, "model": r.Model, "choices": []object{choice}}
	if !r.Stream {
		completion["object"], choice["message"] = "chat.completion", message
		writeJSON(w, http.StatusOK, completion)
		return
	}
	completion["object"], choice["delta"] = "chat.completion.chunk", message
	writeEvent(w, "", completion)
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}
