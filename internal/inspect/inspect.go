// Package inspect predicts what each client loads of a plugin, without running any.
package inspect

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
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
	for _, part := range parallel.Map(units, func(unit *discover.Unit) Report { return reportOn(unit, targets) }) {
		report.Budgets = append(report.Budgets, part.Budgets...)
		for _, c := range part.Components {
			if place.Covers(c.File) {
				report.Components = append(report.Components, c)
			}
		}
	}
	if len(units)+len(scan.Marketplaces) == 0 {
		empty := diag.New(rule.NothingToCheck, diag.At(syntax.DisplayPath(name)), "nothing to inspect here")
		return report, []*diag.Finding{empty.Help("looked for %s", discover.LookedFor)}, nil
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

// reportOn returns one unit's part of the report.
func reportOn(unit *discover.Unit, targets []target.Target) Report {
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
			report.Budgets = append(report.Budgets, Budget{
				Target: p.Plugin.Target, Plugin: p.Plugin.Name, folder: unit.Dir.Display(),
				Used: budget.Used, Limit: budget.Limit, Unit: budget.Unit,
			})
		}
	}
	return report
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
