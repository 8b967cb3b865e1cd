package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// kindAt returns the kind of component that a conventional path or manifest key holds in any client, or "".
func kindAt(rel string) plugin.Kind { return plugin.KindAt(path.Base(rel)) }

// Sketch lists the components of a kind in a file or folder. It gives only their names and places, and follows no client's rules.
func Sketch(kind plugin.Kind, n *tree.Node) []*plugin.Component {
	var found []*plugin.Component
	switch kind {
	case plugin.Skill:
		for _, listed := range Files(new(read.Pass), Present(n), read.SkillFile) {
			found = append(found, &plugin.Component{Kind: kind, Name: listed.File.Parent.Name, At: listed.File.At()})
		}
	case plugin.Command, plugin.Agent, plugin.Rule:
		for _, listed := range Files(new(read.Pass), Present(n), ".agent.md", ".md", ".mdc", ".toml") {
			if !strings.EqualFold(listed.File.Name, "README.md") {
				found = append(found, listed.component(kind))
			}
		}
	case plugin.HookKind, plugin.MCP, plugin.LSP:
		if n.IsDir() {
			n = n.Child("hooks.json")
		}
		if n.IsFile() {
			root, _ := n.Blob.JSON()
			found = sketchKeys(kind, root)
		}
	}
	return found
}

// component names a command, an agent or a rule by its path.
func (l Listed) component(kind plugin.Kind) *plugin.Component {
	return &plugin.Component{Kind: kind, Name: strings.ReplaceAll(l.Stem, "/", ":"), At: l.File.At()}
}

// sketchKeys is Sketch for an object of events or servers, wrapped or not.
func sketchKeys(kind plugin.Kind, object *syntax.Value) []*plugin.Component {
	for _, m := range object.Fields() {
		if kindAt(m.Key) == kind {
			object = m.Value
		}
	}
	var found []*plugin.Component
	for _, m := range object.Fields() {
		if m.Value.Is(syntax.Object, syntax.Array) {
			found = append(found, &plugin.Component{Kind: kind, Name: m.Key, At: m.KeySpan})
		}
	}
	return found
}

// leftOut is Sketch without what the client has read.
func leftOut(plug *plugin.Plugin, kind plugin.Kind, n *tree.Node) []*plugin.Component {
	if n == nil {
		return nil
	}
	met := map[string]bool{}
	for _, c := range plug.Components() {
		met[c.At.Path()] = true
	}
	return slices.DeleteFunc(Sketch(kind, n), func(c *plugin.Component) bool { return met[c.At.Path()] })
}
