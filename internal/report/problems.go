package report

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/probe"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/scenario/suite"
)

// placesShown keeps the page small when one rule fires thousands of times.
const placesShown = 200

// A problem is every finding of one rule and severity, or every failure that one command observed.
type problem struct {
	Severity, Rule, Summary string
	Count                   int
	Clients                 []string
	Places                  []place
}

// More counts the places that are not listed.
func (p problem) More() int { return p.Count - len(p.Places) }

func (p problem) rank() int {
	switch {
	case p.Severity == suite.Failed:
		return 0
	case p.Severity == diag.Error.String():
		return 1
	case p.Rule == rule.RestrictionLost.ID:
		return 2
	}
	return 3
}

// A place is one occurrence of a problem.
type place struct {
	Name, Cause, Help string
	Line              int
	Link              string // to the component, if it is about one
	Effects           []string
}

type problemList struct {
	report   *Report
	problems []problem
}

// problems returns the errors and observed failures and then the warnings, in each group the most frequent first.
// A lost restriction leads the warnings, since it lets the model do what the author forbade.
func (r *Report) problems() []problem {
	list := &problemList{report: r}
	list.addObserved()
	list.addFindings()
	slices.SortStableFunc(list.problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.Count, a.Count))
	})
	return list.problems
}

func (l *problemList) add(kind problem, at place, targets ...string) {
	i := slices.IndexFunc(l.problems, func(p problem) bool { return p.Rule == kind.Rule && p.Severity == kind.Severity })
	if i < 0 {
		i = len(l.problems)
		l.problems = append(l.problems, kind)
	}
	p := &l.problems[i]
	p.Count++
	if len(p.Places) < placesShown {
		p.Places = append(p.Places, at)
	}
	for _, name := range targets {
		if title := l.report.title(name); !slices.Contains(p.Clients, title) {
			p.Clients = append(p.Clients, title)
		}
	}
}

func (l *problemList) addObserved() {
	for _, p := range l.report.Plugins {
		for _, c := range p.Components {
			for _, result := range c.Results {
				seen := result.Observed
				if seen == nil || seen.Status != probe.Dropped && seen.Mismatch == "" {
					continue
				}
				kind := problem{Severity: suite.Failed, Rule: "probe", Summary: "the real client did not load a component as predicted"}
				at := place{Name: c.ID, Cause: cmp.Or(seen.Reason, seen.Mismatch), Link: link(c.ID, result.Target)}
				l.add(kind, at, result.Target)
			}
		}
	}
	for _, check := range l.report.Checks {
		if check.Status != suite.Failed {
			continue
		}
		kind := problem{Severity: suite.Failed, Rule: check.Command, Summary: "a case failed in the real client"}
		if check.Simulated {
			kind.Rule, kind.Summary = "test --simulate", "a case failed in a simulation"
		}
		l.add(kind, place{Name: check.Name + ", in " + l.report.title(check.Target), Cause: check.Detail}, check.Target)
	}
}

func (l *problemList) addFindings() {
	owners := l.report.owners()
	for _, d := range l.report.Diagnostics {
		if d.Severity == diag.Note.String() {
			continue
		}
		at := place{Name: diag.Safe(d.File), Line: d.Line, Cause: d.Cause, Help: d.Help, Effects: l.effects(d)}
		if id := owners.of(d); id != "" {
			at.Link = link(id, d.Targets...)
		}
		l.add(problem{Severity: d.Severity, Rule: d.Rule, Summary: l.report.summaries[d.Rule]}, at, d.Targets...)
	}
}

// effects returns a line for each distinct effect, led by its clients.
func (l *problemList) effects(d diag.Diagnostic) []string {
	var finding diag.Finding
	for _, effect := range d.Effects {
		if slices.Contains(d.Targets, effect.Target) {
			finding.For(l.report.title(effect.Target), effect.Message)
		}
	}
	return finding.Consequences()
}

// link returns the address of a component's view, for the first of the targets.
func link(id string, targets ...string) string {
	query := url.Values{"component": {id}}
	if len(targets) > 0 {
		query.Set("client", targets[0])
	}
	return "#" + query.Encode()
}

// owners maps a file, or a skill's folder, to the components in it.
type owners map[string][]owner

type owner struct {
	id   string
	line int
}

func (r *Report) owners() owners {
	found := owners{}
	for _, p := range r.Plugins {
		for _, c := range p.Components {
			for _, result := range c.Results {
				file := p.Sources[result.Source].File
				if c.Kind == string(plugin.Skill) {
					file = path.Dir(file)
				}
				found[file] = append(found[file], owner{c.ID, result.Line})
			}
		}
	}
	return found
}

// of returns the id of the component that lies nearest to a finding, or "".
func (o owners) of(d diag.Diagnostic) string {
	file := d.File
	for o[file] == nil && strings.Trim(file, "./") != "" {
		file = path.Dir(file)
	}
	if o[file] == nil {
		return ""
	}
	distance := func(c owner) int { return max(c.line-d.Line, d.Line-c.line) }
	return slices.MinFunc(o[file], func(a, b owner) int { return cmp.Compare(distance(a), distance(b)) }).id
}
