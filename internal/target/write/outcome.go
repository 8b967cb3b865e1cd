package write

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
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
	Path      string      // of the prompt that it became, for reading back
	Became    plugin.Kind // if it is shipped as another kind of component
	// Written is the frontmatter, handler or configuration that the target gets.
	// A key of the source counts as carried if this has the target's counterpart of it.
	Written *syntax.Value
	// SkippedByClient marks one that is written as the author asked, though the client will skip it.
	SkippedByClient bool

	native  bool       // the author wrote it for this target, and it stands as it is
	carried []keys.Key // further keys that a writer has dealt with
}

// Record notes a component's fate. The worst one that it is given stays. A nil component is the plugin as a whole.
func (o *Output) Record(c *plugin.Component, fate Fate) *Outcome {
	if c == nil {
		return &o.whole
	}
	outcome := o.byComponent[c]
	if outcome == nil {
		outcome = &Outcome{Component: c}
		o.byComponent[c] = outcome
		o.Outcomes = append(o.Outcomes, outcome)
	}
	outcome.Fate = max(outcome.Fate, fate)
	return outcome
}

// Carry marks keys of a component, or of the plugin if c is nil, as dealt with: the
// writer has translated them, or has said itself what is lost. ReportLosses reports all others.
func (o *Output) Carry(c *plugin.Component, carried ...keys.Key) {
	outcome := o.Record(c, Kept)
	outcome.carried = append(outcome.carried, carried...)
}

// marks reports whether a writer has marked a key: by its name, or by its feature.
// Of another client's keys a feature stands only for the one of its usual name.
func (outcome *Outcome) marks(meaning Meaning) bool {
	return slices.ContainsFunc(outcome.carried, func(marked keys.Key) bool {
		if marked.Feature == "" {
			return marked.Name == meaning.Name || !meaning.Borrowed && marked.Name == meaning.Feature
		}
		return marked.Feature == meaning.Feature && (!meaning.Borrowed || marked.Feature == meaning.Name)
	})
}

// Degrade reports that a component, or the plugin if c is nil, works less well in this target.
// A rule that is only a note leaves its fate as it is.
func (o *Output) Degrade(c *plugin.Component, r *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	fate := Degraded
	if r.Severity == diag.Note {
		fate = Kept
	}
	o.Record(c, fate)
	if c != nil {
		at = at.Or(c.At)
	}
	return o.Report(r, at.Or(o.Source.At()), format, args...)
}

// LeaveOut reports that a component is left out of this target.
func (o *Output) LeaveOut(c *plugin.Component, r *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	o.Record(c, Dropped).Path = ""
	return o.Report(r, at.Or(c.At), format, args...).So("the " + c.Kind.Noun() + " is left out")
}
