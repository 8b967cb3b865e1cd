package eval

import (
	"slices"

	"github.com/plugfest/plugfest/internal/eval/evalfile"
)

// A sample is one answer of the model to a case, or the failure to get one.
type sample struct {
	Loads []load `json:"loads"`
	err   error
}

type load struct {
	Skill   string `json:"skill"` // its label
	Turn    int    `json:"turn"`
	Outside bool   `json:"outside,omitempty"` // it is the client's own, and not under test
}

// hit reports whether the loads are what the case asks for.
func (c *testCase) hit(loads []load) bool {
	switch c.Kind {
	case evalfile.Positive:
		return slices.Contains(loads, load{Skill: c.skill.label, Turn: 1})
	case evalfile.Negative:
		return !slices.ContainsFunc(loads, func(l load) bool { return !l.Outside })
	}
	// Each link takes its earliest load on a later turn than the link before.
	turn := 0
	for _, link := range c.chain {
		next := 0
		for _, l := range loads {
			if l.Skill == link && !l.Outside && l.Turn > turn && (next == 0 || l.Turn < next) {
				next = l.Turn
			}
		}
		if next == 0 {
			return false
		}
		turn = next
	}
	return true
}

// hitsNeeded returns how many of the runs must hit: enough to reach the
// threshold, or for a chain to exceed its own.
func (o *Options) hitsNeeded(kind evalfile.Kind) int {
	for hits := range o.Runs {
		rate := float64(hits) / float64(o.Runs)
		if kind == evalfile.Chain && rate > o.ChainThreshold || kind != evalfile.Chain && rate >= o.Threshold {
			return hits
		}
	}
	return o.Runs
}

// A tally counts a case's samples, out of a planned number.
type tally struct {
	planned, needed      int
	hits, misses, errors int
}

func (t tally) left() int { return t.planned - t.hits - t.misses - t.errors }

// status never takes an error for a miss or a hit: a case fails only if it
// would have failed whatever the samples that errored had shown.
func (t tally) status() Status {
	switch {
	case t.hits >= t.needed && t.hits+t.misses > 0:
		return Passed
	case t.planned-t.misses < t.needed:
		return Failed
	case t.hits+t.left() < t.needed, t.left() == 0:
		return Errored
	}
	return Unfinished
}

// certain returns how many more samples it takes at the least to settle the
// verdict, and so how many can run at once with none wasted.
func (t tally) certain() int {
	if t.status() != Unfinished {
		return 0
	}
	toPass, toLose := t.needed-t.hits, t.hits+t.left()-t.needed+1
	return max(1, min(toPass, toLose))
}
