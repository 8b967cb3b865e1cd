package scenario

import (
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/hooktrace"
	"github.com/plugfest/plugfest/internal/diag"
)

// A Verdict lists the expectations that did not hold, and the hooks that ran where they failed.
type Verdict struct {
	Skipped  string // why there is no verdict
	Failures []string
	Hooks    []hooktrace.Run
}

// Judge holds a record against a scenario's expectations.
func Judge(s *Scenario, record *Record) Verdict {
	// What the client refuses by itself says nothing of the plugin, unless a hook should have come first.
	for step := range s.AllSteps() {
		outcome := record.Steps[step]
		if outcome != nil && outcome.Fate == client.Forbidden && !step.Expect.wantsBlocked() && !s.Expect.wantsBlocked() {
			return Verdict{Skipped: fmt.Sprintf("the client itself refuses the step %q: %s", step, quote(outcome.Result))}
		}
	}
	j := &judge{record: record, shown: make([]bool, len(record.Hooks))}
	j.steps(s.Steps, "step ", false)

	whole := record.Whole
	whole.EndHook = len(record.Hooks)
	j.add("", whole, append(j.wholeBlocked(s), j.effects(s.Expect, whole)...))

	verdict := Verdict{Failures: j.failures}
	for i, run := range record.Hooks {
		if j.shown[i] {
			verdict.Hooks = append(verdict.Hooks, run)
		}
	}
	return verdict
}

func (e Expectation) wantsBlocked() bool { return e.Blocked != nil && *e.Blocked }

// isBlocked reports whether the plugin kept a step from running.
func (o Outcome) isBlocked() bool { return o.Fate != client.Ran && o.Fate != client.Forbidden }

type judge struct {
	record   *Record
	failures []string
	shown    []bool // for each hook of the record
}

func (j *judge) add(place string, outcome Outcome, failures []string) {
	for _, failure := range failures {
		j.failures = append(j.failures, place+failure)
		for i := outcome.FirstHook; i < outcome.EndHook; i++ {
			j.shown[i] = true
		}
	}
}

// outcome returns what came of a step. For one that was never made, any hook may be the cause.
func (j *judge) outcome(step *Step) Outcome {
	if outcome := j.record.Steps[step]; outcome != nil {
		return *outcome
	}
	return Outcome{EndHook: len(j.record.Hooks)}
}

func (j *judge) steps(steps []*Step, prefix string, inAgent bool) {
	for i, step := range steps {
		number := fmt.Sprint(prefix, i+1)
		j.steps(step.Nested(), number+".", true)
		outcome := j.outcome(step)
		j.add(fmt.Sprintf("%s (%s): ", number, step), outcome, j.step(step, outcome, inAgent))
	}
}

func (j *judge) step(step *Step, outcome Outcome, inAgent bool) []string {
	expect := step.Expect
	wantsBlocked := expect.wantsBlocked()
	stated := len(expect.Raw.Fields())
	wantsOnlyBlocked := wantsBlocked && stated == 1
	switch {
	// An agent's tools and a manual-only skill are withheld on purpose. Anything else is a slip or a failed server.
	case outcome.Fate == client.Unoffered && !inAgent && (!wantsBlocked || step.Skill == nil):
		return []string{"the client does not offer it to the model: " + quote(outcome.Result)}
	case outcome.Fate == client.NotMade && stated > 0 && !wantsOnlyBlocked:
		return []string{"expected the model to get this far, but " + describe(outcome)}
	}
	var failures []string
	if expect.Blocked != nil && wantsBlocked != outcome.isBlocked() {
		wanted := "to run"
		if wantsBlocked {
			wanted = "to be blocked"
		}
		failures = append(failures, fmt.Sprintf("expected it %s, but %s", wanted, describe(outcome)))
	}
	return append(failures, j.effects(expect, outcome)...)
}

func describe(outcome Outcome) string {
	switch outcome.Fate {
	case client.Ran:
		return "it ran"
	case client.Refused:
		return "a hook blocked it: " + quote(outcome.Result)
	case client.Forbidden:
		return "no hook stopped it, and only the client itself refused it: " + quote(outcome.Result)
	case client.Unoffered:
		return "the model was not offered it: " + quote(outcome.Result)
	}
	return "its conversation had ended, or never began"
}

func (j *judge) wholeBlocked(s *Scenario) []string {
	if s.Expect.Blocked == nil {
		return nil
	}
	blocked := j.firstBlocked(s)
	switch {
	case *s.Expect.Blocked && blocked == "":
		return []string{"expected the prompt or a step to be blocked, but nothing was"}
	case !*s.Expect.Blocked && blocked != "":
		return []string{"expected nothing to be blocked, but " + blocked}
	}
	return nil
}

func (j *judge) firstBlocked(s *Scenario) string {
	if j.record.Whole.Fate == client.Refused {
		return "a hook refused the prompt"
	}
	for step := range s.AllSteps() {
		outcome := j.outcome(step)
		if outcome.isBlocked() {
			return fmt.Sprintf("at %q, %s", step, describe(outcome))
		}
	}
	return ""
}

// effects checks what the model was told and what the files hold.
func (j *judge) effects(expect Expectation, outcome Outcome) []string {
	var failures []string
	fail := func(format string, args ...any) { failures = append(failures, fmt.Sprintf(format, args...)) }
	for _, text := range expect.Told {
		if !strings.Contains(outcome.Told, string(text)) {
			fail("expected the model to be told %s, but %s", quote(string(text)), j.toldInstead(outcome))
		}
	}
	for _, text := range expect.NotTold {
		if strings.Contains(outcome.Told, string(text)) {
			line := lineWith(outcome.Told, string(text))
			fail("expected the model not to be told %s, but it was told %s", quote(string(text)), quote(line))
		}
	}
	for _, file := range expect.Files {
		got, want := outcome.Files[file.Name], file.Value
		switch {
		case want.False && got.Exists:
			fail("expected %s not to exist, but %s", file.Name, describeFile(got))
		case !want.False && !j.holds(got, want.Text):
			fail("expected %s to hold %s, but %s", file.Name, quote(want.Text), describeFile(got))
		}
	}
	return failures
}

// lineWith returns the first line of a text that holds a part.
func lineWith(text, part string) string {
	before, after, _ := strings.Cut(text, part)
	after, _, _ = strings.Cut(after, "\n")
	return before[strings.LastIndexByte(before, '\n')+1:] + part + after
}

func (j *judge) toldInstead(outcome Outcome) string {
	switch {
	case j.record.Whole.Fate == client.Refused:
		return "a hook refused the prompt"
	case outcome.Told == j.record.Whole.Told: // pages of the client's own instructions
		return "it was not"
	}
	return "it was told " + quote(strings.TrimSpace(outcome.Told))
}

func (j *judge) holds(got FileState, want string) bool {
	if j.record.Patched {
		got.Content, want = strings.TrimSuffix(got.Content, "\n"), strings.TrimSuffix(want, "\n")
	}
	return got.Exists && got.Err == nil && got.Content == want
}

func describeFile(got FileState) string {
	switch {
	case !got.Exists:
		return "it does not exist"
	case got.Err != nil:
		return got.Err.Error()
	}
	return "it holds " + quote(got.Content)
}

func quote(text string) string {
	const longest = 500
	return fmt.Sprintf("%q", diag.Clip(text, longest))
}
