package conform

import (
	"path"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

func runAll(t *testing.T, paths ...string) Report {
	runner := Runner{Subject: new(adapter.Reference)}
	defer runner.Subject.Close()
	report, err := runner.Run(t.Context(), paths)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Cases {
		if !c.Passed {
			t.Errorf("%s: %q", c.ID, c.Failures)
		}
	}
	return report
}

func TestUpstreamFixtures(t *testing.T) {
	reasons := map[string]string{
		"non-utc-occurred-at": "occurredAt is", "non-rfc3339-occurred-at": "occurredAt is",
		"untyped-root-document": "is no draft", "text-payload-missing-text": `the string "text"`,
		"system-draft-audience": `draftAudience.kind is "system"`, "raw-message-id-append": "handle is required; messageId is unknown",
		"stale-read-with-ack-token": "stale is true",
	}
	report := runAll(t, testenv.Shared(t, "clowder"))
	if report.Passed != 16+23 {
		t.Errorf("%d passed", report.Passed)
	}
	for _, c := range report.Cases {
		if want := reasons[path.Base(c.ID)]; strings.Contains(c.File, "messaging/invalid") && (want == "" || !strings.Contains(c.Reason, want)) {
			t.Errorf("%s: the reason is %q, want %q", c.ID, c.Reason, want)
		}
	}
}

// states.json gives its states in upstream's vocabulary, where the built-in suite uses a history.
func TestStatesInUpstreamTerms(t *testing.T) { runAll(t, "testdata/states.json") }

func TestEveryAssertionOfTheSuiteCanFail(t *testing.T) {
	suite, err := fixture.Suite(nil)
	check(err)
	var subject adapter.Reference
	defer subject.Close()
	for _, c := range casesOf(t, diag.NewFile(builtIn, string(suite))) {
		wrong := 1 // the verdict
		if c.Execution = nil; c.Expect.Status == fixture.Success {
			c.Expect.Status, c.Expect.ErrorCode = fixture.Failure, "CONFLICT"
		} else {
			c.Expect.ErrorCode = "STALE_CURSOR"
		}
		for i, effect := range c.Expect.SideEffects {
			// A subset match would find this in every list of records.
			c.Expect.SideEffects[i] = fixture.SideEffect{Target: effect.Target, Assertion: fixture.Matches, Value: []byte(`[{}]`)}
			wrong++
		}
		if result, err := runCase(t.Context(), &subject, c); err != nil || len(result.Mismatches) != wrong {
			t.Errorf("%s: want %d mismatches, got %q, %v", c.ID, wrong, result.Failures, err)
		}
	}
}

func FuzzFixture(f *testing.F) {
	file, err := syntax.ReadFile("testdata/states.json")
	check(err)
	root, _ := syntax.ParseJSON(file)
	for _, c := range root.Get("cases").List() {
		f.Add(`{"cases":[` + c.Span.Text() + `]}`)
	}
	f.Add(`{"cases":[null,{"id":"a","given":{"caller":{"pluginInstanceId":"a"},"state":{"messages":[null],"idempotencyLedger":[null],"replayEvents":[null]}},
		"when":{"operation":"read","input":{}},"expect":{"status":"success","sideEffects":[{"target":"messages","assertion":"none"}]}}]}`)
	runner := Runner{Subject: new(adapter.Reference)}
	defer runner.Subject.Close()
	f.Fuzz(func(t *testing.T, text string) {
		runner.report = Report{}
		if _, broken := runner.runFile(t.Context(), diag.NewFile("fuzz.json", text), false); broken != nil {
			t.Errorf("the host broke: %v", broken)
		}
		for _, c := range runner.report.Cases {
			if c.Passed != (len(c.Failures) == 0) {
				t.Errorf("%+v", c)
			}
		}
	})
}
