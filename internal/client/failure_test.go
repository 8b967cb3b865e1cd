package client

import (
	"errors"
	"testing"
)

// The tests of package eval judge what the real clients make of vendors' answers. These are the complaints
// that only a login or a cloud brings about, and those that are easy to misjudge.
func TestFailuresThatLast(t *testing.T) {
	const passes = ""
	for cause, complaints := range map[string][]string{
		refusedKey: {
			"Not logged in · Please run /login",
			"OAuth token has expired",
			"OAuth token revoked · Please run /login",
			"API Error: 403 The security token included in the request is invalid or the token is expired",
			`API Error: {"error":"invalid_grant"}`,
			"Request failed with status code 401",
		},
		refusedAccess: {"403 No.", "unexpected status 403 Forbidden", "Authentication failed (HTTP 403).", `{"code":403,"message":"No."}`},
		noCredit:      {"402 No.", "429 Insufficient balance", `400 {"code":"Arrearage"}`},
		noQuota: {
			"You've hit your weekly limit · resets Mon 12:00am",
			"429 You have exhausted your capacity on this model. Your quota will reset after 2h3m4s.",
			"429 Too many tokens per day, please wait before trying again.",
			"429 Quota exceeded for metric: requests, limit: 0. Please retry in 3.5s.",
			"400 Budget has been exceeded! Current cost: 5.01, Max budget: 5.0",
		},
		noModel: {"400 The provided model identifier is invalid."},
		passes: {
			"API Error: Server is temporarily limiting requests (not your usage limit)",
			"429 You have exhausted your capacity on this model. Your quota will reset after 5s.",
			"429 Quota exceeded for online_prediction_requests_per_base_model. Please submit a quota increase request.",
			"429 You exceeded your current quota, please check your plan and billing details. See /error-code#token-limit",
			"Rate limit reached: Limit 500, Used 403, Requested 401",
			"401,000 tokens are too many",
			"502 the upstream said: unauthorized",
			"the client ended without a result: at run (cli.js:401:17) (exit 1)",
			"400 Prompt is too long",
			"Connection error.",
			"",
		},
	} {
		for _, complaint := range complaints {
			got := passes
			if refusal, ok := errors.AsType[*Refusal](ModelFailure(complaint)); ok {
				got = refusal.Cause
			}
			if got != cause {
				t.Errorf("%q: the cause is %q, want %q", complaint, got, cause)
			}
		}
	}
}

func TestFailureShowsItsStatusOnce(t *testing.T) {
	for message, want := range map[string]string{"Busy.": "503 Busy.", "API Error: 503 Busy.": "API Error: 503 Busy."} {
		if got := HTTPFailure(503, message).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
