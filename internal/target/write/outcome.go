package write

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Fate is what became of a component in one target.
type Fate int

// The fates, from best to worst.
const (
	Kept Fate = iota
	Translated
	Degraded
	Dropped
)

func (f Fate) String() string { return [...]string{"kept", "translated", "degraded", "dropped"}[f] }

// An Outcome is the fate of one component of the source.
type Outcome struct {
	Component *plugin.Component
	Fate      Fate
	Path      string // of the prompt that it became, for reading back
	// Doomed marks one that is written as the author asked, though the client will skip it.
	SkippedByClient bool
}

// Record notes a component's fate. The worst one that it is given stays.
func (o *Output) Record(c *plugin.Component, fate Fate) *Outcome {
	outcome := o.byComponent[c]
	if outcome == nil {
		outcome = &Outcome{Component: c}
		o.byComponent[c], o.Outcomes = outcome, append(o.Outcomes, outcome)
	}
	outcome.Fate = max(outcome.Fate, fate)
	return outcome
}

// Degrade reports that a component works less well in this target. A rule that is only a note leaves it translated.
func (o *Output) Degrade(c *plugin.Component, r *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	if r.Severity == diag.Note {
		o.Record(c, Kept)
	} else {
		o.Record(c, Degraded)
	}
	return o.Report(r, at.Or(c.At), format, args...)
}

// LeaveOut reports that a component is left out of this target.
func (o *Output) LeaveOut(c *plugin.Component, r *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	o.Record(c, Dropped).Path = ""
	return o.Report(r, at.Or(c.At), format, args...).So("the " + c.Kind.Noun() + " is left out")
}

// Unsupported drops a component of a kind that the target does not have.
func (o *Output) Unsupported(c *plugin.Component) *diag.Finding {
	return o.LeaveOut(c, rule.ComponentDropped, c.At, "the %s %s has no counterpart", c.Kind.Noun(), read.Quoted(c.Name))
}
