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

// readsBetter reports whether a target finds more than skills in a folder, or leaves some of those out, and misses none of its other components.
func readsBetter(t target.Target, dir *tree.Node) bool {
	found := t.Read(target.NewPass(t), read.Site{Dir: dir}).Components()
	hasMore := slices.ContainsFunc(found, func(c *plugin.Component) bool { return c.Kind != plugin.Skill })
	if !hasMore && !choosesSkills(found, dir) {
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

// choosesSkills reports whether a reading has some of the skills that lie directly in skills/, but not all.
func choosesSkills(found []*plugin.Component, dir *tree.Node) bool {
	taken, passedOver := false, false
	for _, folder := range dir.Child("skills").Children() {
		file := folder.Child(read.SkillFile)
		if file == nil {
			continue
		}
		isFound := slices.ContainsFunc(found, func(c *plugin.Component) bool { return c.At.Path() == file.Display() })
		taken, passedOver = taken || isFound, passedOver || !isFound
	}
	return taken && passedOver
}
