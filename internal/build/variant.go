package build

import (
	"cmp"
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/target/all"
)

// A family is one plugin in all the targets, whose files may differ.
type family struct {
	name     string
	found    *sourcePlugin   // as it lies in the project; nil if only the configuration makes it
	variants []*sourcePlugin // one for each recipe, and for each target if it has markers
}

// families joins the plugins that were found with those that the configuration names.
func (s *source) families(config *project.Config, found []*sourcePlugin) []*family {
	var discovered, listed []*family
	var names, spellings []string
	for _, p := range found {
		discovered = append(discovered, &family{name: p.wantedName(), found: p})
		names = append(names, p.wantedName())
	}
	for _, item := range config.AllPlugins() {
		if slices.ContainsFunc(listed, func(f *family) bool { return f.name == item.Name }) {
			continue
		}
		f := &family{name: item.Name}
		if i := slices.Index(names, item.Name); i >= 0 {
			f = discovered[i]
		}
		listed = append(listed, f)
	}
	for _, item := range config.Plugins {
		if item.Value.Source != nil {
			spellings = append(spellings, item.Name)
		}
	}
	for _, item := range sourceless(config) {
		if !slices.Contains(names, item.Name) && !s.unusable {
			fault := diag.New(project.RuleInvalid, item.At, "no plugin %q was found in the project", item.Name)
			fault.Help("give it a source")
			if near := diag.Nearest(item.Name, slices.Concat(names, spellings)); near != "" {
				fault.Help("did you mean %q?", near)
			}
			s.findings = append(s.findings, fault)
		}
	}
	if config.ListsSources() {
		return listed
	}
	return discovered
}

// sourceless returns the mentions of plugins that have to be found in the project.
func sourceless(config *project.Config) project.Named[project.Plugin] {
	return slices.DeleteFunc(config.AllPlugins(), func(item project.Item[project.Plugin]) bool {
		shared, _ := config.Plugins.Get(item.Name)
		off := item.Value.Enabled != nil && !*item.Value.Enabled
		return item.Value.Source != nil || shared.Source != nil || off && config.ListsSources()
	})
}

// variant returns the plugin that a recipe makes for a target, reading it only once.
// It is nil if there is nothing to make it from.
func (f *family) variant(c *composer, recipe project.Recipe, target string) *sourcePlugin {
	for _, p := range f.variants {
		if p.recipe.Equal(recipe) && (p.onlyFor == "" || p.onlyFor == target) {
			return p
		}
	}
	p := f.found
	switch {
	case recipe.Source == nil && p == nil:
		return nil
	case c.partialFiles != nil || !recipe.Equal(project.Recipe{}) || hasMarkers(p.shipment.files):
		p = f.compose(c, recipe, target)
	}
	f.variants = append(f.variants, p)
	return p
}

func (f *family) compose(c *composer, recipe project.Recipe, target string) *sourcePlugin {
	var found shipment
	if recipe.Source == nil {
		found = f.found.shipment
	}
	composed := c.compose(recipe, found, target)
	files, findings := composed.files, composed.findings
	var unit *discover.Unit
	if recipe.Source == nil {
		unit = new(*f.found.unit)
		unit.Entries = undeclare(recipe.Selection, files, unit.Entries)
		unit.Dir = files.Tree(unit.Dir.Name, unit.Dir.Display())
	} else {
		undeclare(recipe.Selection, files, nil)
		unit = discover.UnitAt(files.Tree(f.name, path.Join(c.root.Display(), recipe.Source[0].From)))
	}
	p := readPlugin(unit, shipment{files: files}, false)
	p.recipe = recipe
	p.listedAs = f.name
	p.noteOverrides(c.root)
	if p.rereadOverrides(all.Named(target)) || composed.marked {
		p.onlyFor = target
	}
	if recipe.Source != nil {
		p.Name = f.name
	}
	p.setOverridesAside()
	// If combining the sources failed, report only that: any finding from reading them would follow from it.
	if hasErrors(findings) {
		p.findings, p.failed = findings, true
	} else {
		p.findings = append(p.findings, findings...)
	}
	return p
}

// wantedName is the name that the plugin should have in every target.
func (p *sourcePlugin) wantedName() string {
	if p.Entry != nil {
		return cmp.Or(p.listedAs, p.Entry.Name)
	}
	return cmp.Or(p.listedAs, p.Name)
}
