package report

import (
	"cmp"
	"path"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// An outputIndex finds what a component became, in a built plugin as its client reads it.
type outputIndex struct {
	plug    *plugin.Plugin
	prompts map[string]*plugin.Prompt // by path in the plugin
	hooks   map[string][]*plugin.Hook // by the JSON of the handler
	servers map[rowKey]*plugin.Server
}

func indexOutput(plug *plugin.Plugin) outputIndex {
	index := outputIndex{plug, map[string]*plugin.Prompt{}, map[string][]*plugin.Hook{}, map[rowKey]*plugin.Server{}}
	if plug == nil {
		return index
	}
	for _, prompt := range plug.Prompts {
		if prompt.File != nil {
			index.prompts[plug.Dir.Rel(prompt.File)] = prompt
		}
	}
	for _, hook := range plug.Hooks {
		handler := hook.Handler.JSON()
		index.hooks[handler] = append(index.hooks[handler], hook)
	}
	for _, server := range plug.Servers {
		index.servers[rowKey{kind: server.Kind, name: server.Name}] = server
	}
	return index
}

// find returns the built component and the text of its file, or nil.
func (x outputIndex) find(outcome *write.Outcome) (*plugin.Component, string) {
	c := outcome.Component
	if x.plug == nil || outcome.Fate == write.Dropped {
		return nil, ""
	}
	if prompt := x.prompts[outcome.Path]; prompt != nil {
		return &prompt.Component, prompt.File.Blob.Text()
	}
	if server := x.servers[rowKey{kind: c.Kind, name: c.Name}]; server != nil {
		return &server.Component, textOf(server.At)
	}
	if hook := x.hook(outcome); hook != nil {
		return &hook.Component, textOf(hook.At)
	}
	return nil, ""
}

// hook finds the handler that the writer made. Where several events have the same one, it takes that of the source's event.
func (x outputIndex) hook(outcome *write.Outcome) *plugin.Hook {
	c := outcome.Component
	if c.Kind != plugin.HookKind {
		return nil
	}
	var written []*plugin.Hook
	if outcome.Written != nil {
		written = x.hooks[outcome.Written.JSON()]
	}
	if len(written) > 0 {
		return cmp.Or(ofSameEvent(written, c), written[0])
	}
	return ofSameEvent(x.plug.Hooks, c) // the client reads a file of the author's
}

// ofSameEvent returns a hook of the source hook's event, or nil. In a file that was copied, it is the one at the same place.
func ofSameEvent(hooks []*plugin.Hook, source *plugin.Component) *plugin.Hook {
	var first *plugin.Hook
	for _, hook := range hooks {
		if hook.Name != source.Name && string(hook.Event) != source.Name {
			continue
		}
		if hook.At.Start == source.At.Start {
			return hook
		}
		first = cmp.Or(first, hook)
	}
	return first
}

// pathOf returns the path of a hook's or server's file in the plugin.
// A file keeps the name that it had before it was copied or moved, so it must be looked for, nearest the top first.
func (x outputIndex) pathOf(c *plugin.Component) string {
	const deepest = 4
	level := []*tree.Node{x.plug.Dir}
	for range deepest {
		var next []*tree.Node
		for _, dir := range level {
			for _, child := range dir.Children() {
				if child.IsFile() && child.Blob.Display == c.At.Path() {
					return x.plug.Dir.Rel(child)
				}
				if child.IsDir() {
					next = append(next, child)
				}
			}
		}
		level = next
	}
	return path.Base(c.At.Path())
}
