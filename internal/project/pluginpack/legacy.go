package pluginpack

import (
	"cmp"
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// This file covers the source layout of pluginpack 0.10.

// addLegacy adds the source plugin that an item of "from" names.
func (e *emitted) addLegacy(id string) {
	source := e.config.Get("source")
	rootPlugin := source.Get("rootPlugin")
	if !source.Has("skills") || id != cmp.Or(rootPlugin.Get("id").Str(), "core") {
		e.addFolder(path.Join(cmp.Or(source.Get("plugins").Str(), "plugins"), id))
		return
	}
	// The root plugin is the skills folder with the component folders at the project's top.
	parts := syntax.NewObject()
	for _, name := range []string{"skills", "agents", "commands", "rules", "hooks", "scripts", "assets", "policies", "themes", mcpFile} {
		node := e.root.Child(name)
		if name == "skills" {
			node = e.folder(source.Get("skills").Str())
		}
		if node != nil {
			parts.SetString(name, node.Path)
			e.addNestedOverrides(e.root, node, name)
		}
	}
	e.folders = append(e.folders, parts)
	e.metadata = e.converter.metadata("source.rootPlugin.", rootPlugin, "id name")
}

// addNestedOverrides finds the files in targets/<target>/ folders that replace
// node, or a file below it. node ships as to, and dir is its plugin's folder.
func (e *emitted) addNestedOverrides(dir, node *tree.Node, to string) {
	if !slices.ContainsFunc(e.kinds, func(kind string) bool { return e.vocabulary.ContentOf(kind).Matches(to) }) {
		return
	}
	if node.IsDir() && node.Name == "targets" {
		if !slices.Contains(e.exclude, nestedOverrides) {
			e.exclude = append(e.exclude, nestedOverrides)
		}
		return
	}
	for _, child := range node.Children() {
		e.addNestedOverrides(dir, child, to+"/"+child.Name)
	}
	inTarget := "targets/" + e.target + "/"
	override := cmp.Or(node.Parent.Find(inTarget+node.Name), dir.Find(inTarget+dir.Rel(node)))
	if node.IsFile() && override.IsFile() {
		e.replaced.SetString(to, override.Path)
	}
}

const nestedOverrides = "**/targets/*/**"
