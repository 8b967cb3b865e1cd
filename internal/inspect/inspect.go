// Package inspect predicts what each client loads of a plugin, without running any.
package inspect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
)

// A Report sets components against clients.
type Report struct {
	Version    string      `json:"version"`
	Components []Component `json:"components"`
	Budgets    []Budget    `json:"budgets"`
}

// A Component is one thing that the author shipped, as one target sees it.
type Component struct {
	Target      string `json:"target"`
	Plugin      string `json:"plugin"`
	Kind        string `json:"kind"`
	Name        string `json:"name"`
	File        string `json:"file"`
	Line        int    `json:"line"`
	Status      string `json:"status"`
	Listed      bool   `json:"listed"`
	Description string `json:"description"`
	Reason      string `json:"reason"`

	// Unit is the folder of its plugin, which is the same for every target.
	Unit      string    `json:"-"`
	Placement Placement `json:"-"`
	// Event is the name that a hook's event has in every client.
	Event plugin.Event `json:"-"`
	// Surprising marks an observation that is not as predicted.
	Surprising bool `json:"-"`
}

// A Budget is how much of one client's skill listing one plugin takes.
type Budget struct {
	Target string `json:"target"`
	Plugin string `json:"plugin"`
	Used   int    `json:"used"`
	Limit  int    `json:"limit"`
	Unit   string `json:"unit"`

	folder string
}

// Run predicts for everything at a path. The findings say why the report is empty, if it is.
func Run(name string, targets []target.Target) (*Report, []*diag.Finding, error) {
	place, err := discover.Locate(name, nil)
	if err != nil {
		return nil, nil, err
	}
	scan := discover.Search(place.Root, targets)
	report := &Report{Version: "1.0.0", Components: []Component{}, Budgets: []Budget{}}
	units := slices.DeleteFunc(scan.Units, func(unit *discover.Unit) bool { return !place.Touches(unit) })
	for _, part := range parallel.Map(units, func(unit *discover.Unit) Report { return Unit(unit, targets) }) {
		report.Budgets = append(report.Budgets, part.Budgets...)
		for _, c := range part.Components {
			if place.Covers(c.File) {
				report.Components = append(report.Components, c)
			}
		}
	}
	if len(units)+len(scan.Marketplaces) == 0 {
		return report, []*diag.Finding{diag.New(rule.NothingToCheck, diag.At(syntax.DisplayPath(name)), "nothing to inspect here").Help("looked for %s", discover.LookedFor)}, nil
	}
	return report, nil, nil
}

// Only takes out every plugin but those named.
func (r *Report) Only(plugins []string) {
	r.Components = slices.DeleteFunc(r.Components, func(c Component) bool { return !slices.Contains(plugins, c.Plugin) })
	r.Budgets = slices.DeleteFunc(r.Budgets, func(b Budget) bool { return !slices.Contains(plugins, b.Plugin) })
}

// Plugins returns the names of the plugins that have a component.
func (r *Report) Plugins() []string {
	names := make([]string, len(r.Components))
	for i, c := range r.Components {
		names[i] = c.Plugin
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Unit predicts for one unit.
func Unit(unit *discover.Unit, targets []target.Target) Report {
	var report Report
	for i, p := range Predict(unit, targets) {
		for _, c := range append(p.Plugin.Components(), p.Unread...) {
			row := Row(p.Plugin, c)
			p.Place(&row)
			report.Components = append(report.Components, row)
		}
		for _, row := range ModuleRows(p.Plugin) {
			p.Place(&row)
			report.Components = append(report.Components, row)
		}
		if budgeter, ok := targets[i].(target.Budgeter); ok && !p.Rejected {
			budget := budgeter.Budget(p.Plugin)
			report.Budgets = append(report.Budgets, Budget{p.Plugin.Target, p.Plugin.Name, budget.Used, budget.Limit, budget.Unit, unit.Dir.Display()})
		}
	}
	return report
}

// A Prediction is what one client should make of a unit.
type Prediction struct {
	Plugin *plugin.Plugin
	// Unread holds what the author shipped and the client never comes across.
	Unread []*plugin.Component
	// Rejected says that nothing loads. Every component is then dropped, for that reason.
	Rejected bool

	placement Placement
	events    map[string]plugin.Event // by the client's name
}

// Predict returns a prediction for each target.
func Predict(unit *discover.Unit, targets []target.Target) []Prediction {
	// What the author shipped is what the clients that it was written for find.
	var shipped []*plugin.Plugin
	var passes []*read.Pass
	for _, t := range unit.Targets {
		plug, pass := unit.Read(t)
		shipped, passes = append(shipped, plug), append(passes, pass)
	}
	predictions := make([]Prediction, len(targets))
	for i, t := range targets {
		p := &predictions[i]
		var pass *read.Pass
		if own := slices.Index(unit.Targets, t); own >= 0 {
			p.Plugin, pass = shipped[own], passes[own]
		} else {
			p.Plugin, pass = unit.Read(t)
		}
		p.Unread = slices.Concat(pass.Unread, unread(t, p.Plugin, pass.Unread, shipped))
		p.placement, p.events = PlacementOf(unit, t), map[string]plugin.Event{}
		for _, hook := range p.Plugin.Hooks {
			p.events[hook.Name] = hook.Event
		}
		if reason := rejection(p.Plugin, unit); reason != "" {
			p.Rejected = true
			p.placement.NeedsBuild = p.placement.Output == "" && !p.placement.Meant
			for _, c := range append(p.Plugin.Components(), p.Unread...) {
				c.Status, c.Listed, c.Reason = plugin.Dropped, false, reason
			}
		}
	}
	return predictions
}

// rejection says why a client loads nothing of a plugin, or "".
func rejection(plug *plugin.Plugin, unit *discover.Unit) string {
	switch entry := cmp.Or(unit.Entry(plug.Target), unit.BrokenEntry(plug)); {
	case entry != nil && entry.Marketplace.Rejected != "":
		return "the marketplace cannot be added: " + entry.Marketplace.Rejected
	case entry != nil && entry.Rejected != "":
		return "the plugin cannot be installed: " + entry.Rejected
	case plug.Rejected != "":
		return "the plugin is not loaded: " + plug.Rejected
	}
	return ""
}

// Row returns a component as reports show it.
func Row(plug *plugin.Plugin, c *plugin.Component) Component {
	out := Component{
		Target: plug.Target, Plugin: plug.Name, Kind: string(c.Kind), Name: c.Name, File: c.At.Path(), Line: c.At.Position().Line,
		Status: c.Status.String(), Listed: c.Listed, Description: c.Description, Reason: c.Reason, Unit: plug.Dir.Display(),
	}
	if out.Status == plugin.Dropped.String() {
		out.Description = ""
	}
	return out
}

// Unknown is the status of a module, beside the statuses of components.
const Unknown = "unknown"

// ModuleRows returns a row for each of a plugin's hand-written modules, which reading never runs.
func ModuleRows(plug *plugin.Plugin) (rows []Component) {
	for _, module := range plug.Modules {
		row := Row(plug, &plugin.Component{Kind: "module", Name: plug.Dir.Rel(module), At: module.At()})
		row.Status, row.Reason = Unknown, "it is code, so what it registers is not known"
		rows = append(rows, row)
	}
	return rows
}

// unread returns, as dropped, the shipped components that a target's reading never came across.
func unread(t target.Target, plug *plugin.Plugin, passedOver []*plugin.Component, shipped []*plugin.Plugin) []*plugin.Component {
	type key struct {
		kind plugin.Kind
		file string
	}
	// Hooks and servers of its own stand in for those that the author wrote for other clients.
	keyOf := func(c *plugin.Component) key {
		if c.Kind.IsCode() {
			return key{kind: c.Kind}
		}
		return key{c.Kind, strings.TrimSuffix(c.At.Path(), path.Ext(c.At.Path()))}
	}
	met := map[key]*plugin.Plugin{}
	for _, c := range append(plug.Components(), passedOver...) {
		met[keyOf(c)] = plug
	}
	// So does a prompt of its own for another client's of the same name, such as a translation that was built in place.
	flatName := func(c *plugin.Component) string { return strings.ReplaceAll(c.Name, ":", "-") }
	named := map[string]bool{}
	for _, prompt := range plug.Prompts {
		named[flatName(&prompt.Component)] = len(shipped) > 1
	}
	var missed []*plugin.Component
	for _, other := range shipped {
		for _, c := range other.Components() {
			if by := met[keyOf(c)]; other == plug || by != nil && by != other || len(shipped) > 1 && isContextFile(c) {
				continue
			}
			if !c.Kind.IsCode() && named[flatName(c)] {
				continue
			}
			met[keyOf(c)] = other
			reason := t.Info().Title + " does not read this file"
			if !slices.Contains(t.Info().Kinds, c.Kind) {
				reason = t.Info().Title + " has no " + c.Kind.Noun() + "s in a plugin"
			}
			missed = append(missed, &plugin.Component{Kind: c.Kind, Name: c.Name, At: c.At, Status: plugin.Dropped, Reason: reason})
		}
	}
	return missed
}

// isContextFile reports whether a rule is one client's own file of instructions, such as GEMINI.md.
// In a plugin that has manifests for several clients, it was not meant for the others.
func isContextFile(c *plugin.Component) bool {
	return c.Kind == plugin.Rule && path.Base(path.Dir(c.At.Path())) != "rules" && c.Name == strings.ToUpper(c.Name)
}
