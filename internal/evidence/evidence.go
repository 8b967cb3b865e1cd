// Package evidence reports on the targets' facts: what they are, how old they
// are, and whether the installed clients still bear them out.
package evidence

import (
	"fmt"
	"slices"
	"time"

	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/target/fact"
)

// DefaultMaxAgeDays is the age past which a date is stale.
const DefaultMaxAgeDays = 90

// A Report lists facts and vendored sources.
type Report struct {
	Version string   `json:"version"`
	Facts   []Fact   `json:"facts"`
	Sources []Source `json:"sources"`
	Clients []Client `json:"clients"`
	// Assumptions are the rules that hold for a target with no fact of its own behind them.
	Assumptions []fact.Assumption `json:"assumptions,omitzero"`

	spared gate.Spared
}

// A Fact is one claim and its evidence.
type Fact struct {
	Target   string   `json:"target"`
	ID       string   `json:"id"`
	Claim    string   `json:"claim"`
	URL      string   `json:"url"`
	Measured string   `json:"measured"`
	Date     string   `json:"date"`
	Rules    []string `json:"rules"`
	Dialect  []string `json:"dialect"`
	// Verifiable says that it carries a trial.
	Verifiable bool `json:"verifiable"`

	Freshness Freshness `json:"freshness" enum:"unchecked,fresh,stale,future,invalid"`
	Result    Result    `json:"result" enum:"unverified,holds,changed"`
	Changes   []Change  `json:"changes"`

	trial *fact.Trial
}

// A Source is a Verified-at line in a SOURCE.md.
type Source struct {
	File      string    `json:"file"`
	Line      int       `json:"line"`
	Date      string    `json:"date"`
	Freshness Freshness `json:"freshness" enum:"fresh,stale,future,invalid,undated"`
}

// A Client is one whose facts were to be measured again.
type Client struct {
	Target  string `json:"target"`
	Version string `json:"version"`
	Skipped string `json:"skipped"` // why it was not run; "" if it was
}

// A Change is an observation that is not what a fact expects.
type Change struct {
	Subject  string `json:"subject"`
	Expected string `json:"expected"`
	Observed string `json:"observed"`
}

// Freshness is the verdict on a date.
type Freshness string

// The verdicts on a date.
const (
	Unchecked Freshness = "unchecked"
	Fresh     Freshness = "fresh"
	Stale     Freshness = "stale"
	Future    Freshness = "future"
	Invalid   Freshness = "invalid"
	Undated   Freshness = "undated" // a SOURCE.md that does not ask to be watched
)

func (f Freshness) fails() bool { return f == Stale || f == Future || f == Invalid }

// Result is the outcome of measuring a fact again.
type Result string

// The outcomes.
const (
	Unverified Result = "unverified"
	Holds      Result = "holds"
	Changed    Result = "changed"
)

// List starts a report, in which nothing is judged yet.
func List(facts []*fact.Fact) *Report {
	report := &Report{Version: "1.1.0", Facts: []Fact{}, Sources: []Source{}, Clients: []Client{}, Assumptions: []fact.Assumption{}}
	for _, f := range facts {
		report.Facts = append(report.Facts, Fact{
			Target: f.Target, ID: f.ID, Claim: f.Claim, URL: f.URL, Measured: f.Measured, Date: f.Date,
			Rules: append([]string{}, f.Rules...), Dialect: append([]string{}, f.Dialect...), Verifiable: f.Trial != nil,
			Freshness: Unchecked, Result: Unverified, Changes: []Change{}, trial: f.Trial,
		})
	}
	return report
}

// Failed reports whether a date is not fresh, or a fact has changed for a target that is not spared.
func (r *Report) Failed() bool {
	fails := func(f Fact) bool { return f.Freshness.fails() || f.Result == Changed && !r.spared.Has(f.Target) }
	return slices.ContainsFunc(r.Facts, fails) || slices.ContainsFunc(r.Sources, func(s Source) bool { return s.Freshness.fails() })
}

// HasChanges reports whether a fact has changed, for any target.
func (r *Report) HasChanges() bool {
	return slices.ContainsFunc(r.Facts, func(f Fact) bool { return f.Result == Changed })
}

// A Calendar judges dates.
type Calendar struct {
	Now        time.Time
	MaxAgeDays int
}

// age returns how many days ago a date was. A date is on no clock, so today's
// counts as today both in UTC and where the program runs.
func (c Calendar) age(date string) (days int, err error) {
	then, err := time.Parse(time.DateOnly, date)
	since := func(now time.Time) int {
		const day = 24 * 60 * 60
		return int((time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC).Unix() - then.Unix()) / day)
	}
	days = since(c.Now.UTC())
	if days < 0 {
		days = max(days, since(c.Now))
	}
	return days, err
}

func (c Calendar) judge(date string) Freshness {
	switch days, err := c.age(date); {
	case err != nil:
		return Invalid
	case days < 0:
		return Future
	case days > c.MaxAgeDays:
		return Stale
	}
	return Fresh
}

// explain says what is wrong with a date that is not fresh.
func (c Calendar) explain(date string) string {
	switch c.judge(date) {
	case Invalid:
		return fmt.Sprintf("%q is not a date of the form YYYY-MM-DD", date)
	case Future:
		return date + " is in the future"
	default:
		days, _ := c.age(date) // it is valid
		return fmt.Sprintf("%s is %d days ago, and the limit is %d", date, days, c.MaxAgeDays)
	}
}

// Check judges the date of each fact, and of each SOURCE.md under the paths.
func (r *Report) Check(calendar Calendar, paths []string) (err error) {
	for i := range r.Facts {
		r.Facts[i].Freshness = calendar.judge(r.Facts[i].Date)
	}
	r.Sources, err = findSources(calendar, paths)
	return err
}
