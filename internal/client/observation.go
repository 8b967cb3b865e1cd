package client

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// An Observation is what one turn showed of the installed plugins. What the
// client itself ships is left out.
type Observation struct {
	Plugins  []Plugin
	Items    []Item
	Servers  []Server
	Hooks    []HookRun // in the order that the client reported them
	Problems []Problem

	Results  []string            // what the model got back for each of the turn's Actions
	Requests []stubmodel.Request // everything that the model was sent
	Stdout   string              // of the turn
	Stderr   string
	ExitCode int
	Record   string // the client's own record of the turn, if its driver needs that to tell a call's fate
}

// A Plugin is an installed copy. It may still have failed to load.
type Plugin struct {
	Name string
	Dir  string // absolute, inside the session's box
}

// A Kind is a sort of Item.
type Kind string

// The kinds, spelt as in reports.
const (
	Skill   Kind = "skill"
	Command Kind = "command"
	Agent   Kind = "agent"
)

// An Item is a skill, command or agent that loaded.
type Item struct {
	Kind   Kind
	Plugin string // empty if the client does not say
	Name   string // as the client calls it, less any plugin prefix
	File   string // relative to the plugin, with slashes; empty if the client does not say
	Listed bool   // the model is told of it

	// Description is the text that the model gets, with the client's listing
	// budget lifted. It is empty for an item that is not listed.
	Description string
}

// A ServerStatus says how far an MCP server got.
type ServerStatus string

// A server that the client rejected while parsing has no status: it is absent.
const (
	Connected ServerStatus = "connected"
	Failed    ServerStatus = "failed"
	Pending   ServerStatus = "pending" // known to the client, but not seen to answer or fail
)

// A Server is an MCP server that the client tried to start.
type Server struct {
	Plugin string // empty if the client does not say
	Name   string
	Status ServerStatus
	Tools  []string // offered to the model, less the client's prefix
	Error  string   // the client's reason, with the server's exit status and error output if it gives them
}

// A HookRun says that hooks ran for an event. Some clients report each
// handler, and others each event.
type HookRun struct {
	Event  string // as the client's report spells it
	Failed bool   // blocking a call is no failure
	Output string // why it failed, if the client says
}

// A Problem is a complaint of the client's.
type Problem struct {
	Channel string // where it showed: "install", "events", "listing", "stderr" or "log"
	Plugin  string // empty if it names none
	File    string // relative to the plugin, with slashes; empty if it names none
	Message string
}

// Find returns a loaded item. Clients that put skills and commands in one
// list may not say which is which, so each stands in for the other.
func (o *Observation) Find(kind Kind, plugin, name string) (Item, bool) {
	var found Item
	for _, item := range o.Items {
		if item.Name != name || (item.Plugin != "" && item.Plugin != plugin) || (item.Kind == Agent) != (kind == Agent) {
			continue
		}
		if item.Kind == kind {
			return item, true
		}
		found = item
	}
	return found, found.Name != ""
}

// Server returns a plugin's MCP server.
func (o *Observation) Server(plugin, name string) (Server, bool) {
	for _, server := range o.Servers {
		if server.Name == name && (server.Plugin == "" || server.Plugin == plugin) {
			return server, true
		}
	}
	return Server{}, false
}

// Offer returns the last request of the main conversation, which has the
// fullest list of tools: slow servers have joined by then.
func (o *Observation) Offer() stubmodel.Request {
	for _, request := range slices.Backward(o.Requests) {
		if len(request.Tools) > 0 {
			return request
		}
	}
	return stubmodel.Request{}
}

// Ending says in one line how the turn's run of the client ended.
func (o *Observation) Ending() string {
	return Explain(sandbox.Result{Stdout: []byte(o.Stdout), Stderr: []byte(o.Stderr), ExitCode: o.ExitCode})
}

// AddServer records a server, with the offered tools that toolOf claims for it.
// Having tools proves that it connected.
func (o *Observation) AddServer(server Server, toolOf func(stubmodel.Tool) (string, bool)) {
	for _, tool := range o.Offer().Tools {
		if name, ok := toolOf(tool); ok && server.Status != Failed {
			server.Tools, server.Status = append(server.Tools, name), Connected
		}
	}
	slices.Sort(server.Tools)
	server.Error = strings.TrimSpace(server.Error)
	o.Servers = append(o.Servers, server)
}

// Locate finds the first path into an installed plugin that text mentions.
func (o *Observation) Locate(text string) (plugin, file string) {
	for _, p := range o.Plugins {
		if _, rest, ok := strings.Cut(text, p.Dir+string(filepath.Separator)); ok {
			return p.Name, filepath.ToSlash(longestPath(p.Dir, rest))
		}
	}
	return "", ""
}

// Mentioned returns the installed plugin that text names, by a path or as a
// word. It tells a complaint about a plugin from a client's other chatter.
func (o *Observation) Mentioned(text string) string {
	if plugin, _ := o.Locate(text); plugin != "" {
		return plugin
	}
	if !strings.Contains(strings.ToLower(text), "plugin") {
		return ""
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n\"'`\\:@=,()", r) })
	for _, p := range o.Plugins {
		if slices.Contains(words, p.Name) {
			return p.Name
		}
	}
	return ""
}

// longestPath returns the longest start of text that names something in dir.
// A path may hold spaces and colons, so only the disk can tell where it ends.
func longestPath(dir, text string) string {
	const longest = 1024
	text = text[:min(len(text), longest)]
	for end := len(text); end > 0; end = strings.LastIndexAny(text[:end], " \n:\"'`,.)") {
		if _, err := os.Lstat(filepath.Join(dir, text[:end])); err == nil {
			return text[:end]
		}
	}
	return ""
}

// Complain records a problem once. Paths in it become relative to their
// plugin, since the installed copy is soon gone. Plugin may be empty.
func (o *Observation) Complain(channel, plugin, message string) {
	located, file := o.Locate(message)
	problem := Problem{Channel: channel, Plugin: cmp.Or(located, plugin), File: file, Message: o.Relative(strings.TrimSpace(message))}
	if !slices.ContainsFunc(o.Problems, func(p Problem) bool { return p.Plugin == problem.Plugin && p.Message == problem.Message }) {
		o.Problems = append(o.Problems, problem)
	}
}

// Relative returns text with the installed plugins' folders taken off its paths.
func (o *Observation) Relative(text string) string {
	for _, p := range o.Plugins {
		text = strings.ReplaceAll(text, p.Dir+string(filepath.Separator), "")
	}
	return text
}

// settle puts the lists in an order that does not depend on timing.
func (o *Observation) settle() {
	slices.SortStableFunc(o.Items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Plugin, b.Plugin), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	slices.SortStableFunc(o.Servers, func(a, b Server) int {
		return cmp.Or(cmp.Compare(a.Plugin, b.Plugin), cmp.Compare(a.Name, b.Name))
	})
	slices.SortStableFunc(o.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Plugin, b.Plugin), cmp.Compare(a.File, b.File), cmp.Compare(a.Message, b.Message))
	})
}
