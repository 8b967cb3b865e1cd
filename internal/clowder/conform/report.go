package conform

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
)

const reportVersion = "1.0.0"

// shownLength is how much of a value a failure quotes. A Mismatch has all of it.
const shownLength = 400

// A Report is what host conform prints.
type Report struct {
	Version string   `json:"version"`
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`
	Cases   []Result `json:"cases"`
}

// A Result is the judgement of one case.
type Result struct {
	ID        string `json:"id"`
	File      string `json:"file"`
	Invariant string `json:"invariant,omitempty"`
	Passed    bool   `json:"passed"`
	// Failures has a sentence for each mismatch, or for the error.
	Failures   []string   `json:"failures"`
	Mismatches []Mismatch `json:"mismatches"`
	// Error is why the case could not be judged.
	Error string `json:"error,omitempty"`
	// Reason says what is wrong with a document that was meant to be invalid.
	Reason string `json:"reason,omitempty"`
}

// A Mismatch is one expectation that did not hold.
type Mismatch struct {
	What     string `json:"what"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

// excerpts shortens long values to the part where they first differ.
func (m Mismatch) excerpts() (expected, actual string) {
	same := 0
	for same < min(len(m.Expected), len(m.Actual)) && m.Expected[same] == m.Actual[same] {
		same++
	}
	if same < shownLength*3/4 {
		return diag.Clip(m.Expected, shownLength), diag.Clip(m.Actual, shownLength)
	}
	from := same - shownLength/4
	for !utf8.RuneStart(m.Expected[from]) {
		from--
	}
	return "…" + diag.Clip(m.Expected[from:], shownLength), "…" + diag.Clip(m.Actual[from:], shownLength)
}

func newResult(id, invariant string) Result {
	return Result{ID: id, Invariant: invariant, Passed: true, Failures: []string{}, Mismatches: []Mismatch{}}
}

func (r Result) failed(err error) Result {
	r.Passed, r.Error, r.Failures = false, err.Error(), []string{err.Error()}
	return r
}

func (r Result) differing(m Mismatch) Result {
	expected, actual := m.excerpts()
	r.Passed = false
	r.Mismatches = append(r.Mismatches, m)
	r.Failures = append(r.Failures, fmt.Sprintf("%s: expected %s, actual %s", m.What, expected, actual))
	return r
}

func (r *Report) add(file string, result Result) {
	result.File = file
	r.Cases = append(r.Cases, result)
	if result.Passed {
		r.Passed++
	} else {
		r.Failed++
	}
}

// WriteText prints each case, with expected against actual for those that failed.
func (r Report) WriteText(w io.Writer, p diag.Palette) {
	for _, c := range r.Cases {
		switch id := diag.Safe(c.ID); {
		case c.Passed && c.Reason != "":
			fmt.Fprintf(w, "%s    %s %s\n", p.Good("ok"), id, p.Dim("("+diag.Safe(c.Reason)+")"))
		case c.Passed:
			fmt.Fprintf(w, "%s    %s\n", p.Good("ok"), id)
		case c.Error != "":
			fmt.Fprintf(w, "%s %s %s\n      %s\n", p.Severity(diag.Error, "ERROR"), id, p.Dim("in "+diag.Safe(c.File)), diag.Safe(c.Error))
		default:
			fmt.Fprintf(w, "%s  %s %s\n", p.Severity(diag.Error, "FAIL"), id, p.Dim("in "+diag.Safe(c.File)))
			if c.Invariant != "" {
				fmt.Fprintf(w, "      %s\n", diag.Safe(c.Invariant))
			}
		}
		for _, m := range c.Mismatches {
			expected, actual := m.excerpts()
			fmt.Fprintf(w, "      %s\n        expected: %s\n        actual:   %s\n", p.Bold(m.What), diag.Safe(expected), diag.Safe(actual))
		}
	}
	if len(r.Cases) > 0 {
		fmt.Fprintf(w, "\n%d passed, %d failed\n", r.Passed, r.Failed)
	}
}

// WriteJUnit prints the report as JUnit XML, with a suite for each file.
func (r Report) WriteJUnit(w io.Writer) error {
	cases := make([]diag.TestCase, len(r.Cases))
	for i, c := range r.Cases {
		cases[i] = diag.TestCase{Suite: c.File, Name: c.ID, Error: c.Error}
		if c.Error == "" {
			cases[i].Failure = strings.Join(c.Failures, "\n")
		}
	}
	return diag.WriteJUnit(w, "plugfest host conform", cases)
}
