// Package plugin is the client-neutral model: what a reader found in a plugin,
// and what its client makes of it. Events and tools go by Claude Code's names.
package plugin

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// A Plugin is one target's reading of a folder.
type Plugin struct {
	Target string // whose reading this is
	Name   string
	Dir    *tree.Node
	Entry  *Entry // its marketplace entry, if any
	// Loose marks skills that are in no plugin, such as a project's .claude/skills.
	Loose bool

	Manifest     *syntax.Value // as written; nil if absent or unreadable
	ManifestFile *tree.Node
	// Namespaces holds the settings of single clients, if the manifest is that of an Agent Plugins package.
	Namespaces *syntax.Value
	// Meta is metadata that the manifest gives in its client's own way, under the usual keys. It may be nil.
	Meta *syntax.Value
	// Rejected says why the client loads none of it. The components are still
	// read, so that one pass finds every fault.
	Rejected string
	// Foreign lists folders that belong to other entries of its marketplace.
	Foreign []*tree.Node

	Prompts []*Prompt
	Hooks   []*Hook
	Servers []*Server
	Options []Option
	Bundles []*syntax.Value // the paths and addresses of archives of servers, which reading never opens
	// Unsaid are the settings that the fields above have no place for, and that no key of a component or of the manifest stands for alone.
	Unsaid []Unsaid
	// Modules are the files of code that the client loads, and that may register any component.
	Modules []*tree.Node
}

// An Unsaid is a setting that only the source's own client can be given.
type Unsaid struct {
	Of   *Component
	Name string
	At   diag.Span
	// Limit says what it keeps the model from. It is empty for a setting that restricts nothing.
	Limit string
}

// Components returns every component: prompts, then hooks, then servers.
func (p *Plugin) Components() []*Component {
	all := make([]*Component, 0, len(p.Prompts)+len(p.Hooks)+len(p.Servers))
	for _, prompt := range p.Prompts {
		all = append(all, &prompt.Component)
	}
	for _, hook := range p.Hooks {
		all = append(all, &hook.Component)
	}
	for _, server := range p.Servers {
		all = append(all, &server.Component)
	}
	return all
}

// At returns the manifest's span, or the folder's if there is no manifest.
func (p *Plugin) At() diag.Span {
	switch {
	case p.Manifest != nil:
		return p.Manifest.Span
	case p.ManifestFile != nil:
		return p.ManifestFile.At()
	default:
		return p.Dir.At()
	}
}

// EntryFields returns the marketplace entry as written, or nil.
func (p *Plugin) EntryFields() *syntax.Value {
	if p.Entry == nil {
		return nil
	}
	return p.Entry.Fields
}

// An Option is a value that the user sets when installing.
type Option struct {
	Key, Title, Description string
	Default                 *syntax.Value
	Required, Sensitive     bool
	// Variable says that the plugin refers to the option as ${KEY}, like a variable of the environment.
	Variable bool
	// Exported says that every hook and server gets that variable without asking for it.
	Exported bool
}

// Option returns the option with the key, or nil.
func (p *Plugin) Option(key string) *Option {
	for i := range p.Options {
		if p.Options[i].Key == key {
			return &p.Options[i]
		}
	}
	return nil
}

// Tools yields each reference to a tool in the prompts' policies and the hooks' matchers, for a reader to change.
func (p *Plugin) Tools(yield func(*Tool) bool) {
	each := func(tools []Tool) bool {
		for i := range tools {
			if !yield(&tools[i]) {
				return false
			}
		}
		return true
	}
	for _, prompt := range p.Prompts {
		if !each(prompt.Tools.Allow) || !each(prompt.Tools.Deny) {
			return
		}
	}
	for _, hook := range p.Hooks {
		if !each(hook.Tools) {
			return
		}
	}
}

// HasServer reports whether the plugin brings an MCP server of that name.
func (p *Plugin) HasServer(name string) bool {
	return slices.ContainsFunc(p.Servers, func(s *Server) bool { return s.Kind == MCP && s.Name == name })
}

// A Marketplace is one target's reading of a list of plugins.
type Marketplace struct {
	Target   string
	Name     string
	Root     *tree.Node
	File     *tree.Node
	Fields   *syntax.Value // as written; nil if unreadable
	Entries  []*Entry
	Rejected string // why the client refuses the whole file
}

// Entry returns the first entry with the name, or nil. The marketplace may be nil.
func (m *Marketplace) Entry(name string) *Entry {
	if m != nil {
		for _, entry := range m.Entries {
			if entry.Name == name {
				return entry
			}
		}
	}
	return nil
}

// An Entry is one plugin of a marketplace. It has a Dir, a Remote, or neither
// if its source is broken.
type Entry struct {
	Marketplace *Marketplace
	Name        string
	Fields      *syntax.Value
	Dir         *tree.Node
	Remote      *Remote
	Rejected    string // why the client cannot install it
}

// A Remote is a plugin that lives elsewhere: in git, or in an npm package or archive.
type Remote struct {
	Repo     string // owner/name on GitHub, or
	URL      string // any git address
	Path     string // a folder of that repository
	Ref, SHA string
	Package  string
	Version  string // of the package
	Archive  bool
}
