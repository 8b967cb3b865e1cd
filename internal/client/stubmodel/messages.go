package stubmodel

import (
	"encoding/json"
	"net/http"
)

// readMessages reads Anthropic's Messages API.
func readMessages(r *Request) error {
	var body struct {
		Model    string
		Stream   bool
		System   content
		Messages []struct {
			Role    string
			Content content
		}
		Tools []struct {
			Name, Description string
			Schema            json.RawMessage `json:"input_schema"`
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.Stream = body.Model, body.Stream
	r.say("system", body.System)
	for _, message := range body.Messages {
		r.say(message.Role, message.Content)
		for _, b := range message.Content {
			if b.ToolUseID != "" {
				r.Results = append(r.Results, Result{b.ToolUseID, b.Content.text()})
			}
		}
	}
	for _, tool := range body.Tools {
		r.Tools = append(r.Tools, Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema})
	}
	return nil
}

func writeMessages(w http.ResponseWriter, r Request, id string, reply Reply) {
	var whole, starts, deltas []object
	if reply.Text != "" {
		whole = append(whole, object{"type": "text", "text": reply.Text})
		starts = append(starts, object{"type": "text", "text": ""})
		deltas = append(deltas, object{"type": "text_delta", "text": reply.Text})
	}
	stop := "end_turn"
	for _, call := range reply.Calls {
		stop = "tool_use"
		whole = append(whole, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": call.Arguments})
		starts = append(starts, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}})
		deltas = append(deltas, object{"type": "input_json_delta", "partial_json": string(call.Arguments)})
	}
	message := object{
		"id": id, "type": "message", "role": "assistant", "model": r.Model, "content": []object{},
		"usage": object{"input_tokens": 1, "output_tokens": 1},
	}
	if !r.Stream {
		message["content"], message["stop_reason"] = whole, stop
		writeJSON(w, http.StatusOK, message)
		return
	}
	writeEvent(w, "message_start", object{"message": message})
	for i := range starts {
		writeEvent(w, "content_block_start", object{"index": i, "content_block": starts[i]})
		writeEvent(w, "content_block_delta", object{"index": i, "delta": deltas[i]})
		writeEvent(w, "content_block_stop", object{"index": i})
	}
	writeEvent(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 1}})
	writeEvent(w, "message_stop", object{})
}
