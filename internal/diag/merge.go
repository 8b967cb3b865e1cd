package diag

import (
	"cmp"
	"slices"
	"strings"
)

// Merge sorts findings and joins those that report one mistake for several
// targets. Those about a spliced file move to where the text was written. It reuses its argument.
func Merge(findings []*Finding) []*Finding {
	for _, f := range findings {
		f.pointAtWritten()
	}
	slices.SortStableFunc(findings, compare)
	merged := findings[:0]
	for _, f := range findings {
		if n := len(merged); n > 0 && compare(merged[n-1], f) == 0 {
			merged[n-1].absorb(f)
			continue
		}
		merged = append(merged, f)
	}
	return merged
}

func compare(a, b *Finding) int {
	// Most pairs differ in their place, and cmp.Or would compare their messages too.
	if order := strings.Compare(a.Span.Path(), b.Span.Path()); order != 0 {
		return order
	}
	if a.Span.Start != b.Span.Start {
		return cmp.Compare(a.Span.Start, b.Span.Start)
	}
	return cmp.Or(strings.Compare(a.Rule.ID, b.Rule.ID), strings.Compare(a.Message, b.Message))
}

// absorb adds what another target's report of the same mistake has.
func (f *Finding) absorb(other *Finding) {
	switch {
	case other.Severity == Note && f.Severity > Note:
		f.tolerate(other.Effects)
		return
	case f.Severity == Note && other.Severity > Note:
		mild := f.Effects
		*f = *other
		f.tolerate(mild)
		return
	}
	f.Severity = max(f.Severity, other.Severity)
	f.Hint = cmp.Or(f.Hint, other.Hint)
	f.Fix = cmp.Or(f.Fix, other.Fix)
	for _, effect := range other.Effects {
		f.Effects = withEffect(f.Effects, effect)
	}
	f.tolerate(other.Tolerated)
	for _, place := range other.Related {
		f.relate(place)
	}
}

// tolerate records targets that shrug the mistake off. They do not count as affected.
func (f *Finding) tolerate(effects []Effect) {
	for _, effect := range effects {
		f.Tolerated = withEffect(f.Tolerated, effect)
	}
	f.Tolerated = slices.DeleteFunc(f.Tolerated, func(mild Effect) bool {
		return slices.ContainsFunc(f.Effects, func(e Effect) bool { return e.Target == mild.Target })
	})
}

// withEffect adds an effect. Of two on one target it keeps the worse, or else the first.
func withEffect(effects []Effect, effect Effect) []Effect {
	i := slices.IndexFunc(effects, func(e Effect) bool { return e.Target == effect.Target })
	if i < 0 {
		return append(effects, effect)
	}
	if effect.Severity > effects[i].Severity {
		effects[i] = effect
	}
	return effects
}
