package stubmodel

import (
	"cmp"
	"encoding/json"
	"net/http"
)

// function describes a tool in both of OpenAI's APIs.
type function struct {
	Type, Name, Description string
	Parameters              json.RawMessage
	Tools                   []function // of a namespace
}

func (f function) tool(namespace string) Tool {
	return Tool{Namespace: namespace, Name: cmp.Or(f.Name, f.Type), Description: f.Description, Schema: f.Parameters}
}

// readResponses reads OpenAI's Responses API.
func readResponses(r *Request) error {
	var body struct {
		Model        string
		Stream       bool
		Instructions content
		Input        []struct {
			Role            string
			CallID          string `json:"call_id"`
			Content, Output content
			Tools           []function // Codex sends its tools to Bedrock as an item
		}
		Tools []function
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.Stream = body.Model, body.Stream
	r.say("system", body.Instructions)
	for _, item := range body.Input {
		r.say(item.Role, item.Content)
		body.Tools = append(body.Tools, item.Tools...)
		if item.Output != nil {
			r.Results = append(r.Results, Result{item.CallID, item.Output.text()})
		}
	}
	for _, tool := range body.Tools {
		if tool.Type != "namespace" {
			r.Tools = append(r.Tools, tool.tool(""))
		}
		for _, member := range tool.Tools {
			r.Tools = append(r.Tools, member.tool(tool.Name))
		}
	}
	return nil
}

func writeResponses(w http.ResponseWriter, r Request, id string, reply Reply) {
	var items []object
	if reply.Text != "" {
		text := object{"type": "output_text", "text": reply.Text}
		items = append(items, object{"type": "message", "role": "assistant", "content": []object{text}})
	}
	for _, call := range reply.Calls {
		item := object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": string(call.Arguments)}
		if call.Input != "" {
			item = object{"type": "custom_tool_call", "call_id": call.ID, "name": call.Name, "input": call.Input}
		}
		if call.Namespace != "" {
			item["namespace"] = call.Namespace
		}
		items = append(items, item)
	}
	if !r.Stream {
		writeJSON(w, http.StatusOK, object{"id": id, "object": "response", "status": "completed", "output": items})
		return
	}
	for _, item := range items {
		writeEvent(w, "response.output_item.done", object{"item": item})
	}
	writeEvent(w, "response.completed", object{"response": object{"id": id}})
}
