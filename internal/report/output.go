package report

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/write"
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
	candidates := x.plug.Hooks // a file that is copied as it stands has no handler written
	if outcome.Written != nil {
		candidates = x.hooks[outcome.Written.JSON()]
	}
	var found *plugin.Hook
	for _, hook := range candidates {
		sameEvent := hook.Name == c.Name || string(hook.Event) == c.Name
		if sameEvent && hook.At.Start == c.At.Start {
			return hook
		}
		if sameEvent || found == nil && outcome.Written != nil {
			found = hook
		}
	}
	return found
}

// pathOf returns the path of a hook's or server's file in the plugin. A file that was copied still has the source's path.
func (x outputIndex) pathOf(c *plugin.Component) string {
	if rel, generated := strings.CutPrefix(c.At.Path(), x.plug.Dir.Display()+"/"); generated {
		return rel
	}
	file := c.At.Path()
	for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
		if x.plug.Dir.Find(rest) != nil {
			return rest
		}
	}
	return file
}
