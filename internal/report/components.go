package report

import (
	"fmt"
	"path"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/write"
)

// A gatherer sets one plugin's translations side by side.
type gatherer struct {
	Plugin
	rows    map[rowKey]int
	sources map[string]*sourceText // by path
}

// A rowKey finds the same component in each target. Hooks share names, so the nth of a name goes with the nth.
type rowKey struct {
	kind plugin.Kind
	name string
	nth  int
}

func newPlugin(translations []build.Translation) Plugin {
	g := &gatherer{
		Plugin: Plugin{Name: diag.Safe(translations[0].Name), Components: []Component{}, Budgets: []Budget{}, Sources: []Source{}},
		rows:   map[rowKey]int{}, sources: map[string]*sourceText{},
	}
	for _, translation := range translations {
		g.addComponents(translation)
		g.addBudget(translation)
	}
	return g.Plugin
}

func (g *gatherer) addComponents(t build.Translation) {
	outcomes := map[*plugin.Component]*write.Outcome{}
	components := t.Source.Components()
	for _, c := range components {
		outcomes[c] = nil
	}
	for _, outcome := range t.Outcomes {
		if _, inSource := outcomes[outcome.Component]; !inSource { // the author wrote it for this target alone
			components = append(components, outcome.Component)
		}
		outcomes[outcome.Component] = outcome
	}
	output := indexOutput(t.Loaded)
	seen := map[rowKey]int{}
	for _, c := range components {
		outcome := outcomes[c]
		if outcome == nil && t.Loaded != nil { // one that was written for this target stands in for it
			continue
		}
		name := rowKey{kind: c.Kind, name: c.Name}
		row := g.row(rowKey{c.Kind, c.Name, seen[name]})
		seen[name]++
		row.Results = append(row.Results, g.result(t, c, outcome, output))
	}
}

func (g *gatherer) row(key rowKey) *Component {
	i, found := g.rows[key]
	if !found {
		i = len(g.Components)
		g.rows[key] = i
		g.Components = append(g.Components, Component{Kind: string(key.kind), Name: diag.Safe(key.name)})
	}
	return &g.Components[i]
}

func (g *gatherer) result(t build.Translation, c *plugin.Component, outcome *write.Outcome, output outputIndex) Result {
	at := c.At.Written()
	source := g.source(at)
	result := Result{Target: t.Target, Fate: unbuilt, Source: source.index, Line: at.Position().Line}
	if outcome == nil {
		return result
	}
	result.Fate = outcome.Fate.String()
	loaded, text := output.find(outcome)
	if loaded == nil {
		return result
	}
	result.probeKey = newProbeKey(t.Target, t.Loaded.Name, string(loaded.Kind), loaded.Name, loaded.At.Position().Line)
	file := outcome.Path
	if file == "" {
		file = output.pathOf(loaded)
	}
	result.Built = &Built{
		Kind: string(loaded.Kind), Name: diag.Safe(loaded.Name), File: path.Join(t.Loaded.Dir.Display(), file),
		Listed: loaded.Listed, Edits: source.editsTo(text),
	}
	if loaded.Listed {
		result.Built.Told = source.shown(loaded.Description)
	}
	return result
}

func (g *gatherer) source(at diag.Span) *sourceText {
	source := g.sources[at.Path()]
	if source == nil {
		source = newSourceText(len(g.Sources), textOf(at))
		g.sources[at.Path()] = source
		g.Sources = append(g.Sources, Source{File: at.Path(), Text: source.text})
	}
	return source
}

func textOf(at diag.Span) string {
	if at.File == nil {
		return ""
	}
	return at.File.Text
}

func (g *gatherer) addBudget(t build.Translation) {
	budgeter, limited := all.Named(t.Target).(target.Budgeter)
	if limited && t.Loaded != nil {
		budget := budgeter.Budget(t.Loaded)
		g.Budgets = append(g.Budgets, Budget{t.Target, budget.Used, budget.Limit, budget.Unit, budget.Overflow})
	}
}

// nameComponents gives each component an id that stays the same from one report to the next.
func (r *Report) nameComponents() {
	taken := map[string]int{}
	for _, p := range r.Plugins {
		for i := range p.Components {
			c := &p.Components[i]
			c.ID = p.Name + "/" + c.Kind + "/" + c.Name
			taken[c.ID]++
			if n := taken[c.ID]; n > 1 {
				c.ID += fmt.Sprint("~", n)
			}
		}
	}
}
