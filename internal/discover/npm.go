package discover

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// sharesManifest reports whether a target's manifest is a package.json,
// which authors add to a folder that is for other clients too.
func sharesManifest(t target.Target) bool {
	_, shares := t.(target.Disowner)
	return shares
}

// alsoPackaged returns the unit of a folder that other clients load without a manifest, and that only
// serves its owners as well. It returns nil if the folder is better read as a package of theirs.
func alsoPackaged(dir *tree.Node, isRoot bool, owners []target.Target) *Unit {
	if len(owners) == 0 || slices.ContainsFunc(owners, func(t target.Target) bool { return !sharesManifest(t) }) {
		return nil
	}
	unit := unpackaged(dir, isRoot)
	if unit == nil || slices.ContainsFunc(owners, func(t target.Target) bool { return readsBetter(t, dir) }) {
		return nil
	}
	for _, t := range owners {
		unit.addTarget(t)
	}
	return unit
}

// readsBetter reports whether a target finds more than skills in a folder, and misses none of its usual components.
func readsBetter(t target.Target, dir *tree.Node) bool {
	found := t.Read(target.NewPass(t), read.Site{Dir: dir}).Components()
	if !slices.ContainsFunc(found, func(c *plugin.Component) bool { return c.Kind != plugin.Skill }) {
		return false
	}
	isMissed := func(usual *plugin.Component) bool {
		// A build keeps the file of a prompt that it has moved, if other text refers to it.
		return !slices.ContainsFunc(found, func(c *plugin.Component) bool {
			return c.Name == usual.Name || c.At.Path() == usual.At.Path()
		})
	}
	prompts := slices.Concat(
		locate.Sketch(plugin.Agent, dir.Child("agents")),
		locate.Sketch(plugin.Command, dir.Child("commands")),
	)
	return dir.First("hooks/hooks.json", ".mcp.json") == nil && !slices.ContainsFunc(prompts, isMissed)
}
