package validate

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

// A leniency knows where the findings of a newcomer fail nothing: wherever it is not named and has no manifest.
type leniency struct {
	unnamed gate.Spared
	homes   map[string][]string // by target, the folders in which it has a manifest or a marketplace
}

func newLeniency(named []string, config *project.Config, scan *discover.Scan) leniency {
	l := leniency{unnamed: known.Spared(config, named), homes: map[string][]string{}}
	for _, name := range l.unnamed {
		t := all.Named(name)
		for _, unit := range scan.Units {
			if unit.Shape == discover.Plugin && slices.Contains(unit.Targets, t) && t.Owns(unit.Dir) {
				l.homes[name] = append(l.homes[name], unit.Dir.Display())
			}
		}
		for _, marketplace := range scan.Marketplaces {
			if marketplace.Target != name {
				continue
			}
			if _, own := t.(target.Cataloguer).MarketplaceFiles(); marketplace.Root.First(own...) != nil {
				l.homes[name] = append(l.homes[name], marketplace.Root.Display())
			}
		}
	}
	return l
}

// sparedAt returns the targets that are spared at a finding's place.
func (l leniency) sparedAt(f *diag.Finding) gate.Spared {
	return l.unnamed.Without(func(name string) bool {
		return slices.ContainsFunc(l.homes[name], func(dir string) bool { return dir == "." || tree.Within(dir, f.Span.Path()) })
	})
}

// grade gives merged findings their severities, and then makes notes of those that affect only spared targets.
func (r *Result) grade(findings []*diag.Finding, l leniency, config *project.Config, profile string) []*diag.Finding {
	for _, f := range findings {
		l.sparedAt(f).Limit(f, config)
	}
	findings = applyLevels(findings, config, profile)
	for _, f := range findings {
		if f.Severity > diag.Note && l.sparedAt(f).Covers(f) {
			r.Spared = append(r.Spared, f.As(diag.Note))
		}
	}
	return findings
}
