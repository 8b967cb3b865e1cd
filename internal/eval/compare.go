package eval

import (
	"encoding/json"
	"fmt"
	"math"

	"golang.org/x/mod/semver"

	"github.com/plugfest/plugfest/internal/eval/evalfile"
	"github.com/plugfest/plugfest/internal/syntax"
)

// significance is the p-value below which a change is taken for more than chance.
const significance = 0.05

// A Change is a case whose verdict differs from an earlier report's, or whose rate does beyond chance.
type Change struct {
	Target string        `json:"target"`
	Plugin string        `json:"plugin"`
	Skill  string        `json:"skill"`
	Kind   evalfile.Kind `json:"kind" enum:"positive,negative,chain"`
	Prompt string        `json:"prompt"`

	Regression bool  `json:"regression"`
	Before     Score `json:"before"`
	After      Score `json:"after"`
	// PValue is that of Fisher's exact test, two-sided.
	PValue float64 `json:"pValue"`
	// Significant is false where so few runs cannot tell the change from chance.
	Significant bool `json:"significant"`
}

// A Score is one side of a Change.
type Score struct {
	Passed bool `json:"passed"`
	Hits   int  `json:"hits"`
	Runs   int  `json:"runs"`
}

// ReadReport reads a report that was printed as JSON.
func ReadReport(path string) (*Report, error) {
	file, err := syntax.ReadFile(path)
	if err != nil {
		return nil, err
	}
	root, syntaxErr := syntax.ParseJSON(file)
	if syntaxErr != nil {
		return nil, fmt.Errorf("%w; --compare takes a report printed with --format json", syntaxErr)
	}
	version := "v" + root.Get("version").Str()
	if !semver.IsValid(version) || !root.Has("cases") || !root.Has("threshold") {
		return nil, fmt.Errorf("%s is not a report of plugfest eval", file.Path)
	}
	if semver.Compare(semver.Major(version), semver.Major("v"+reportVersion)) > 0 {
		return nil, fmt.Errorf("%s has format %s, and this release writes %s: use a newer one", file.Path, version[1:], reportVersion)
	}
	report := &Report{}
	if err := json.Unmarshal([]byte(root.JSON()), report); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", file.Path, err)
	}
	for _, c := range report.Cases {
		if c.Hits < 0 || c.Hits > c.Runs {
			return nil, fmt.Errorf("%s is damaged: a case has %d hits in %d runs", file.Path, c.Hits, c.Runs)
		}
	}
	return report, nil
}

// Compare fills in the changes since an earlier report, for the cases that have a verdict in both.
func (r *Report) Compare(earlier *Report) {
	key := func(c Case) string {
		return fmt.Sprintf("%q", append([]string{c.Target, c.Plugin, c.Skill, string(c.Kind), c.Prompt}, c.Chain...))
	}
	judged := func(c Case) bool { return c.Status == Passed || c.Status == Failed }
	old := map[string][]Case{}
	for _, c := range earlier.Cases {
		old[key(c)] = append(old[key(c)], c)
	}
	r.compared = 0
	for _, now := range r.Cases {
		namesakes := old[key(now)]
		if len(namesakes) == 0 {
			continue
		}
		was := namesakes[0]
		old[key(now)] = namesakes[1:]
		if !judged(was) || !judged(now) {
			continue
		}
		r.compared++
		change := Change{
			Target: now.Target, Plugin: now.Plugin, Skill: now.Skill, Kind: now.Kind, Prompt: now.Prompt,
			Before: Score{was.Passed, was.Hits, was.Runs}, After: Score{now.Passed, now.Hits, now.Runs}, Regression: now.Rate < was.Rate,
		}
		change.PValue = math.Round(fisher(change.Before, change.After)*1e6) / 1e6
		change.Significant = change.PValue < significance
		if was.Passed != now.Passed {
			change.Regression = was.Passed
		} else if !change.Significant {
			continue
		}
		r.Changes = append(r.Changes, change)
	}
}

// fisher returns the chance, if both scores come from one rate, of a split of their hits at least as unlikely as this.
func fisher(a, b Score) float64 {
	hits := a.Hits + b.Hits
	chance := func(inA int) float64 {
		return math.Exp(logChoose(a.Runs, inA) + logChoose(b.Runs, hits-inA) - logChoose(a.Runs+b.Runs, hits))
	}
	const slack = 1 + 1e-9 // for splits that are equally likely but for rounding
	sum, seen := 0.0, chance(a.Hits)
	for inA := max(0, hits-b.Runs); inA <= min(a.Runs, hits); inA++ {
		if p := chance(inA); p <= seen*slack {
			sum += p
		}
	}
	return min(1, sum)
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n) + 1)
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
