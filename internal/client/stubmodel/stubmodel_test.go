package stubmodel

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

// One conversation in each API: a system prompt, a question, a tool and its result.
var conversations = map[string]string{
	"/v1/messages": `{"model":"m","stream":true,"system":[{"text":"rules"}],"tools":[{"name":"t"}],"messages":[
		{"role":"user","content":"hi"},{"role":"user","content":[{"tool_use_id":"c","content":[{"text":"done"}]}]}]}`,
	"/v1/responses": `{"model":"m","stream":true,"instructions":"rules","tools":[{"type":"namespace","name":"n","tools":[{"name":"t"}]}],
		"input":[{"role":"user","content":[{"text":"hi"}]},{"call_id":"c","arguments":"{}"},{"call_id":"c","output":"done"}]}`,
	"/v1/chat/completions": `{"model":"m","stream":true,"tools":[{"function":{"name":"t"}}],"messages":[{"role":"system","content":"rules"},
		{"role":"user","content":"hi"},{"role":"assistant","content":null},{"role":"tool","tool_call_id":"c","content":"done"}]}`,
	"/v1beta/models/m:streamGenerateContent": `{"systemInstruction":{"parts":[{"text":"rules"}]},"tools":[{"functionDeclarations":[{"name":"t"}]}],
		"contents":[{"role":"user","parts":[{"text":"hi"},{"functionResponse":{"id":"c","response":{"output":"done"}}}]}]}`,
}

func post(ctx context.Context, s *Server, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodPost, path, strings.NewReader(body)))
	return w
}

func TestEveryAPI(t *testing.T) {
	for path, body := range conversations {
		t.Run(path, func(t *testing.T) {
			s := New(Sequence(Reply{Calls: []Call{NewCall("first", "k", "v"), {Name: "second"}}}, Reply{Status: 429}, Reply{Hang: true}))
			if w := post(t.Context(), s, path, "{}"); !strings.Contains(w.Body.String(), `"ok"`) {
				t.Errorf("a side request got %s", w.Body)
			}
			w := post(t.Context(), s, path, body)
			for _, want := range []string{`"first"`, `"second"`, "stub_call_1", "stub_call_2", "data: "} {
				if !strings.Contains(w.Body.String(), want) {
					t.Errorf("no %s in %s", want, w.Body)
				}
			}
			if w := post(t.Context(), s, path, body); w.Code != http.StatusTooManyRequests {
				t.Errorf("got status %d", w.Code)
			}
			gone, cancel := context.WithCancel(t.Context())
			cancel()
			if w := post(gone, s, path, body); w.Body.Len() > 0 {
				t.Errorf("a hang answered %s", w.Body)
			}

			r := s.Requests()[1]
			_, offered := r.Tool("t")
			if r.Model != "m" || r.Text() != "rules\nhi" || !offered || !slices.Equal(r.Results, []Result{{"c", "done"}}) {
				t.Errorf("recorded %+v", r)
			}
		})
	}
}

func FuzzRequest(f *testing.F) {
	for path, body := range conversations {
		f.Add(path, body)
	}
	f.Fuzz(func(t *testing.T, path, body string) {
		if conversations[path] == "" {
			return
		}
		if w := post(t.Context(), New(Sequence()), path, body); w.Code != http.StatusOK && w.Code != http.StatusBadRequest {
			t.Errorf("got status %d", w.Code)
		}
	})
}
