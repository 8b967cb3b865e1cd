package client

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// A Refusal is a failure that no further try will mend, and that every other prompt would meet too.
type Refusal struct {
	Cause   string // in our words, which are the same for every client
	Message string // in the client's
}

func (r *Refusal) Error() string { return r.Cause + ": " + r.Message }

const (
	refusedKey         = "the key or login was refused"
	refusedAccess      = "access was denied"
	noCredit           = "the account has no credit"
	noQuota            = "the account's quota is used up"
	noModel            = "the model was not found"
	noCredentials      = "the client has no working credentials"
	refusedCertificate = "a certificate was refused"
)

// ModelFailure turns a client's complaint into an error, which is a *Refusal if trying again is of no use.
// It finds an HTTP status at the start of the complaint, or after a word such as "status".
func ModelFailure(message string) error {
	return HTTPFailure(0, message)
}

// HTTPFailure is ModelFailure for a client that tells the status apart from its complaint. Zero is no status.
func HTTPFailure(status int, message string) error {
	if status == 0 {
		status = statusIn(message)
	} else if statusIn(message) != status {
		message = fmt.Sprint(status, " ", message)
	}
	if cause := lastingCause(status, message); cause != "" {
		return &Refusal{Cause: cause, Message: message}
	}
	return errors.New(message)
}

// statusIn takes no bare number for a status, since a rate limit's message counts tokens.
func statusIn(message string) int {
	const before = `^\W*|\b(?:status|status ?code|code|http|error|rejected)[ :="(]+`
	match := regexp.MustCompile(`(?i)(?:` + before + `)([45]\d\d)(?:$|[^\w,.]|[,.]\D|\.$)`).FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	status, _ := strconv.Atoi(match[1]) // the pattern admits only digits
	return status
}

// lastingCause returns why a failure cannot pass, or "" if it may. What is unknown may pass:
// a needless retry costs less than a run that is stopped by mistake.
//
// The status alone cannot tell. Vendors answer 400 to an expired key or an empty account,
// and 429 to a spent quota as well as to a busy minute. Some clients show no status at all.
func lastingCause(status int, message string) string {
	says := func(patterns ...string) bool {
		return regexp.MustCompile(`(?i)` + strings.Join(patterns, "|")).MatchString(message)
	}
	switch {
	case status >= http.StatusInternalServerError:
		return ""
	case status == http.StatusUnauthorized:
		return refusedKey
	case says(`daily (quota|limit)`, `per[ -]day`, `limit: 0\b`): // these too may advise a wait of seconds
		return noQuota
	case says(`(retry|try again|reset) (in|after) [\d.]+ ?m?s`, `not your usage limit`, `#token-limit`):
		return "" // Google and Alibaba word the limit of one minute just as a spent quota
	case says(`credit balance`, `(insufficient|out of) (credits?|balance|funds)`, `credits are depleted`, `arrearage`):
		return noCredit
	case says(`insufficient_quota`, `check your plan and billing`, `usage[ _]limit`, `quota will reset`,
		`hit your (session |weekly |monthly )?limit`, `spend(ing)? (cap|limit)`, `budget (has been )?exceeded`):
		return noQuota
	case status == http.StatusTooManyRequests:
		return ""
	case status == http.StatusPaymentRequired:
		return noCredit
	case says(`unauthorized`, `not logged in`, `no authentication`, `invalid_grant`, `(invalid|incorrect) api key`,
		`UnrecognizedClientException`, `(key|token) (is |has )?(been )?(not valid|expired|revoked)`):
		return refusedKey
	case status == http.StatusForbidden, status == http.StatusProxyAuthRequired,
		says(`AccessDeniedException`, `disabled organization`, `organization has (been )?disabled`, `location is not supported`):
		return refusedAccess
	case status == http.StatusNotFound, says(`model\S* \S* ?(does not exist|is not found)`, `model identifier is invalid`):
		return noModel
	case says(`could not load .{0,20}credentials`, `missing environment variable`):
		return noCredentials
	case says(`self.signed certificate`, `certificate verification failed`, `unable to verify the first certificate`):
		return refusedCertificate
	}
	return ""
}
