package eval

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/eval/evalfile"
)

func TestHit(t *testing.T) {
	for _, test := range []struct {
		kind  evalfile.Kind
		loads string // skill and turn; x is the client's own
		hit   bool
	}{
		{evalfile.Positive, "a1 b1", true},
		{evalfile.Positive, "a1 b2", false},
		{evalfile.Negative, "x1", true},
		{evalfile.Negative, "x1 a1", false},
		{evalfile.Chain, "a1 b3", true},
		{evalfile.Chain, "x1 a2 c3 b4", true},
		{evalfile.Chain, "b1 a2 b3", true},
		{evalfile.Chain, "b1 a1 b2", true},
		{evalfile.Chain, "a1 b1", false},
		{evalfile.Chain, "b1 a2", false},
		{evalfile.Chain, "b2", false},
	} {
		var loads []load
		for word := range strings.FieldsSeq(test.loads) {
			loads = append(loads, load{Skill: word[:1], Turn: int(word[1] - '0'), Outside: word[0] == 'x'})
		}
		c := testCase{Case: evalfile.Case{Kind: test.kind}, skill: &skill{label: "b"}, chain: []string{"a", "b"}}
		if c.hit(loads) != test.hit {
			t.Errorf("%s with %s: want %t", test.kind, test.loads, test.hit)
		}
	}
}

func TestHitsNeeded(t *testing.T) {
	for runs, want := range map[int][2]int{1: {1, 1}, 2: {2, 2}, 3: {3, 2}, 4: {4, 3}, 5: {4, 3}, 10: {8, 6}, 15: {12, 8}} {
		opts := Defaults()
		opts.Runs = runs
		if got := [2]int{opts.hitsNeeded(evalfile.Positive), opts.hitsNeeded(evalfile.Chain)}; got != want {
			t.Errorf("%d runs: got %v, want %v", runs, got, want)
		}
	}
}

// Whatever the samples that are skipped would have shown, a pass stays a pass and a failure a failure.
func TestStoppingEarlyKeepsTheVerdict(t *testing.T) {
	const planned = 6
	for needed := range planned + 1 {
		for outcomes := range 1 << planned {
			all, early := tally{planned: planned, needed: needed}, tally{planned: planned, needed: needed}
			for i := range planned {
				hit := outcomes >> i & 1
				if early.certain() > 0 {
					early.hits, early.misses = early.hits+hit, early.misses+1-hit
				}
				all.hits, all.misses = all.hits+hit, all.misses+1-hit
			}
			if early.status() != all.status() || (all.status() == Passed) != (all.hits >= needed) {
				t.Fatalf("%06b: %+v against %+v", outcomes, early, all)
			}
		}
	}
}

func TestErrorsDecideNothing(t *testing.T) {
	for tally, want := range map[tally]Status{
		{planned: 3, needed: 3, errors: 1}:                     Errored,
		{planned: 3, needed: 3, errors: 1, misses: 1}:          Failed,
		{planned: 3, needed: 2, errors: 1}:                     Unfinished,
		{planned: 3, needed: 2, errors: 1, hits: 2}:            Passed,
		{planned: 3, needed: 2, errors: 1, hits: 1, misses: 1}: Errored,
		{planned: 3, needed: 0, errors: 3}:                     Errored,
	} {
		if got := tally.status(); got != want {
			t.Errorf("%+v: got %s, want %s", tally, got, want)
		}
	}
}

func TestCompareWithVersion1(t *testing.T) {
	earlier, err := ReadReport("testdata/report-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	// The p-values are sums of hypergeometric terms: 202/184756 and 2/11.
	for score, want := range map[Score][]Change{
		{true, 8, 10}:  nil,
		{false, 1, 10}: {{Regression: true, PValue: 0.001093, Significant: true}},
		{false, 0, 1}:  {{Regression: true, PValue: 0.181818}},
	} {
		now := earlier.Cases[0]
		now.Passed, now.Hits, now.Runs = score.Passed, score.Hits, score.Runs
		report := &Report{Cases: []Case{now}}
		report.Compare(earlier)
		var got []Change
		for _, c := range report.Changes {
			got = append(got, Change{Regression: c.Regression, PValue: c.PValue, Significant: c.Significant})
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: got %+v, want %+v", score, got, want)
		}
	}
}

func TestStateVersions(t *testing.T) {
	saved, err := readState("testdata/state-v1.json", "d1")
	want := []sample{{Loads: []load{{"alpha", 1, false}, {"doctor", 2, true}}}, {Loads: []load{}}}
	if err != nil || !reflect.DeepEqual(saved.Samples["k-1"], want) {
		t.Errorf("got %+v, %v", saved, err)
	}
	newer := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(newer, []byte(`{"version": 2, "samples": []}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := readState(newer, "d1"); err == nil || !strings.Contains(err.Error(), "has format 2") {
		t.Errorf("got %v", err)
	}
}
