package gate

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
)

// Spared names the targets whose findings fail nothing: the newcomers that nobody has asked for.
// So a script that passed before a target existed still passes.
type Spared []string

// Has reports whether a target is spared.
func (s Spared) Has(name string) bool { return slices.Contains(s, name) }

// Without returns the targets that are still spared once those which count are taken out.
func (s Spared) Without(counts func(name string) bool) Spared {
	return slices.DeleteFunc(slices.Clone(s), counts)
}

// Covers reports whether a finding affects only spared targets.
func (s Spared) Covers(f *diag.Finding) bool {
	return len(f.Effects) > 0 && !slices.ContainsFunc(f.Effects, func(e diag.Effect) bool { return !s.Has(e.Target) })
}

// Limit lowers a merged finding to the severity that it has for the targets that count.
// A finding that affects only spared targets stays as it is, and Covers then holds for it.
func (s Spared) Limit(f *diag.Finding, config *project.Config) {
	if !slices.ContainsFunc(f.Effects, func(e diag.Effect) bool { return s.Has(e.Target) }) {
		return
	}
	if s.Covers(f) {
		// A configured severity holds for the targets that would shrug the mistake off, too.
		if _, configured := Severity(f, config); configured {
			f.Effects, f.Tolerated = slices.Concat(f.Tolerated, f.Effects), nil
		}
		if s.Covers(f) {
			return
		}
	}
	f.Severity = diag.Note
	for _, effect := range f.Effects {
		if !s.Has(effect.Target) {
			f.Severity = max(f.Severity, effect.Severity)
		}
	}
	for i := range f.Effects {
		f.Effects[i].Severity = min(f.Effects[i].Severity, f.Severity)
	}
}
