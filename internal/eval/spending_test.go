package eval_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// forked returns a skill that Claude runs in a conversation of its own, with a body that the model works on for long.
func forked(name string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: Does %[1]s.\ncontext: fork\n---\nLONGWORK\n", name)
}

func (w *world) replaceSkill(name, text string) {
	if err := os.WriteFile(filepath.Join(w.dir, "skills", name, "SKILL.md"), []byte(text), 0o600); err != nil {
		w.Fatal(err)
	}
}

// workInForks has the model take the given steps in each fork, and play the prompt elsewhere.
func (w *world) workInForks(steps string) {
	w.model = stubmodel.New(func(r stubmodel.Request) stubmodel.Reply {
		if !strings.Contains(r.Text(), "PLAY ") {
			r.Messages = append(r.Messages, stubmodel.Message{Role: "user", Text: "PLAY " + steps + " END"})
		}
		return w.play(r)
	})
	w.handler = w.model
}

func TestFirstMoveEndsAtTheLoad(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		w := newWorld(t, name, kit("+ alpha>beta>beta>beta"))
		w.replaceSkill("alpha", forked("alpha"))
		w.workInForks("beta>beta>beta")
		w.want(w.eval(0, "--runs", "1"), "passed 1/1")
		most := 1
		if name == "codex" { // nothing holds it back, and on a busy machine it may be ended a moment late
			most = 2
		}
		if requests := len(w.model.Requests()); requests > most {
			t.Errorf("the model got %d requests", requests)
		}
	})
}

func TestForkIsEndedHoweverItIsWritten(t *testing.T) {
	for name, text := range map[string]string{
		"CRLF":     strings.ReplaceAll(forked("alpha"), "\n", "\r\n"),
		"BOM":      "\ufeff" + forked("alpha"),
		"quoted":   strings.Replace(forked("alpha"), "context: fork", `"context": 'fork'`, 1),
		"repaired": strings.Replace(forked("alpha"), "Does alpha.", "Does alpha: in a context: fork", 1),
		"flow":     "---\n{name: alpha, description: Does alpha., context: fork}\n---\nLONGWORK\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "claude", kit("+ alpha"))
			w.replaceSkill("alpha", text)
			o := w.eval(0, "--runs", "1")
			requests := w.model.Requests()
			if len(requests) != 1 || strings.Contains(requests[0].Text(), "unused-context") || *o.Clients[0].Cost <= 0 {
				t.Errorf("the model got %d requests:\n%s", len(requests), o.stdout)
			}
		})
	}
}

func TestHandOffKeepsOnlyItsLeadForked(t *testing.T) {
	w := newWorld(t, "claude", kit("> beta"))
	w.replaceSkill("alpha", forked("alpha"))
	w.replaceSkill("beta", forked("beta"))
	w.workInForks("alpha")
	w.want(w.eval(0, "--runs", "1"), "passed 1/1")
	if forks := w.asked["alpha"]; forks != 1 {
		t.Errorf("%d skills were forked", forks)
	}
	w.has(w.model.Requests()[0].Text(), "- kit:alpha: Does alpha.\n", "- kit:beta: Does beta.\n") // a fork is listed as any skill is
}

// A first move in Copilot is judged before its call has run, and a hand-off after. The two must agree.
func TestCopilotTakesTheSameSpellingsOnEveryTurn(t *testing.T) {
	w := newWorld(t, "copilot", kit("+ ALPHA", "+ =kit:alpha", "- nope", "> BETA>alpha", "> =kit:beta>alpha"))
	w.want(w.eval(1, "--runs", "1"), "passed 1/1", "failed 0/1 []", "passed 1/1", "passed 1/1", "failed 0/1 [[alpha]]")
}

// An answer is an error as a vendor's API sends it.
type answer struct {
	name   string
	status int
	fields string // of the error object
	cause  string // why the run must stop, or "" if the request must be tried again
}

func (a answer) ServeHTTP(rw http.ResponseWriter, _ *http.Request) {
	rw.Header().Set("Content-Type", "application/json")
	rw.WriteHeader(a.status)
	fmt.Fprintf(rw, `{"type": "error", "error": {%s}}`, a.fields)
}

const (
	refusedKey = "the key or login was refused"
	denied     = "access was denied"
	noCredit   = "the account has no credit"
	noQuota    = "the account's quota is used up"
	noModel    = "the model was not found"

	// OpenAI says this of an empty account, and Google of a day's quota and of a minute's alike.
	overQuota = "You exceeded your current quota, please check your plan and billing details."
)

func anthropicAnswers() []answer {
	says := func(kind, message string) string { return fmt.Sprintf(`"type": %q, "message": %q`, kind, message) }
	return []answer{
		{"credit", 400, says("invalid_request_error", "Your credit balance is too low to access the Anthropic API."), noCredit},
		{"quota", 400, says("invalid_request_error", "You have reached your specified API usage limits."), noQuota},
		{"disabled", 400, says("invalid_request_error", "This organization has been disabled."), denied},
		{"expired", 401, says("authentication_error", "The key "+madeUpKey+" has expired."), refusedKey},
		{"402", 402, says("billing_error", "No."), noCredit},
		{"403", 403, says("permission_error", "No."), denied},
		{"model", 404, says("not_found_error", "model: stub"), noModel},
		{"rate", 429, says("rate_limit_error", "This request would exceed the rate limit of 403,000 input tokens per minute."), ""},
		{"500", 500, says("api_error", "Internal server error"), ""},
		{"overloaded", 529, says("overloaded_error", "Overloaded"), ""},
	}
}

func openAIAnswers() []answer {
	says := func(code, message string) string {
		return fmt.Sprintf(`"type": %q, "code": %[1]q, "message": %q`, code, message)
	}
	return []answer{
		{"quota", 429, says("insufficient_quota", overQuota), noQuota},
		{"plan", 429, says("usage_limit_reached", "The usage limit has been reached"), noQuota},
		{"expired", 401, says("invalid_api_key", "The key "+madeUpKey+" has expired."), refusedKey},
		{"402", 402, says("payment_required", "No."), noCredit},
		{"403", 403, says("request_forbidden", "No."), denied},
		{"model", 404, says("model_not_found", "The model `stub` does not exist or you do not have access to it."), noModel},
		{"rate", 429, says("rate_limit_exceeded", "Rate limit reached on tokens per min: Limit 500, Used 403, Requested 401."), ""},
		{"500", 500, says("server_error", "The server had an error."), ""},
		{"overloaded", 503, says("server_is_overloaded", "The engine is currently overloaded."), ""},
	}
}

func googleAnswers() []answer {
	says := func(code int, status, message string) string {
		return fmt.Sprintf(`"code": %d, "status": %q, "message": %q`, code, status, message)
	}
	quota := func(period string) string {
		return says(429, "RESOURCE_EXHAUSTED", overQuota+"\nPlease retry in 3.5s.") + `, "details": [
			{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "GenerateRequestsPer` + period + `PerProject"}]},
			{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "3s"}]`
	}
	return []answer{
		{"credit", 429, says(429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."), noCredit},
		{"quota", 429, quota("Day"), noQuota},
		{"expired", 400, says(400, "INVALID_ARGUMENT", "API key expired. Please renew the API key."), refusedKey},
		{"401", 401, says(401, "UNAUTHENTICATED", "The key "+madeUpKey+" is wrong."), refusedKey},
		{"403", 403, says(403, "PERMISSION_DENIED", "No."), denied},
		{"model", 404, says(404, "NOT_FOUND", "models/stub is not found for API version v1beta"), noModel},
		{"minute", 429, quota("Minute"), ""},
		{"rate", 429, says(429, "RESOURCE_EXHAUSTED", "Resource has been exhausted (e.g. check quota)."), ""},
		{"500", 500, says(500, "INTERNAL", "An internal error has occurred."), ""},
		{"overloaded", 503, says(503, "UNAVAILABLE", "The model is overloaded. Please try again later."), ""},
	}
}

func TestOnlyErrorsThatMayPassAreTriedAgain(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		t.Parallel()
		answers := openAIAnswers()
		switch name {
		case "claude", "opencode", "pi":
			answers = anthropicAnswers()
		case "gemini":
			answers = googleAnswers()
		}
		for _, a := range answers {
			t.Run(a.name, func(t *testing.T) {
				w := newWorld(t, name, kit("- text", "+ alpha"))
				w.handler = a
				args, stopped := []string{"--concurrency", "1"}, name+": "+a.cause+": "
				if a.cause == "" { // the second try then meets the cap, which spares the test a start of the client
					args, stopped = append(args, "--max-runs", "1"), "the cap of 1 run was reached"
				}
				o := w.eval(3, args...)
				w.want(o, "error 0/0", "unfinished 0/0")
				w.has(o.stderr, "the run stopped early: "+stopped)
				w.has(o.stdout, `"startedRuns": 1`)
			})
		}
	})
}
