package eval_test

import (
	"fmt"
	"net/http"
)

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

// answersFor returns the errors of the API that a client speaks in these tests.
func answersFor(name string) []answer {
	switch name {
	case "claude", "opencode", "pi":
		return anthropicAnswers()
	case "gemini":
		return googleAnswers()
	}
	return openAIAnswers()
}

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
