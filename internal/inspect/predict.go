package inspect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
)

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
			by := met[keyOf(c)]
			hasStandIn := by != nil && by != other || !c.Kind.IsCode() && named[flatName(c)]
			if other == plug || hasStandIn || len(shipped) > 1 && isContextFile(c) {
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
