package stubmodel

import (
	"cmp"
	"encoding/json"
	"net/http"
	"path"
	"strings"
)

// readGenerate reads Google's generateContent API.
func readGenerate(r *Request) error {
	type turn struct {
		Role  string
		Parts []struct {
			Text             string
			FunctionResponse *struct {
				ID       string
				Response json.RawMessage
			}
		}
	}
	var body struct {
		SystemInstruction turn
		Contents          []turn
		Tools             []struct {
			FunctionDeclarations []struct {
				Name, Description    string
				ParametersJSONSchema json.RawMessage
			}
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	model, method, _ := strings.Cut(path.Base(r.Path), ":")
	r.Model, r.Stream = model, method == "streamGenerateContent"
	body.SystemInstruction.Role = "system"
	for _, t := range append([]turn{body.SystemInstruction}, body.Contents...) {
		for _, part := range t.Parts {
			r.say(t.Role, content{{Text: part.Text}})
			if answer := part.FunctionResponse; answer != nil {
				var plain struct{ Output, Error string }
				_ = json.Unmarshal(answer.Response, &plain) // any other shape is kept as JSON
				r.Results = append(r.Results, Result{answer.ID, cmp.Or(plain.Output, plain.Error, string(answer.Response))})
			}
		}
	}
	for _, group := range body.Tools {
		for _, f := range group.FunctionDeclarations {
			r.Tools = append(r.Tools, Tool{Name: f.Name, Description: f.Description, Schema: f.ParametersJSONSchema})
		}
	}
	return nil
}

func writeGenerate(w http.ResponseWriter, r Request, id string, reply Reply) {
	var parts []object
	if reply.Text != "" {
		parts = append(parts, object{"text": reply.Text})
	}
	for _, call := range reply.Calls {
		parts = append(parts, object{"functionCall": object{"id": call.ID, "name": call.Name, "args": call.Arguments}})
	}
	response := object{
		"responseId": id,
		"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
	}
	if r.Stream {
		writeEvent(w, "", response)
	} else {
		writeJSON(w, http.StatusOK, response)
	}
}
