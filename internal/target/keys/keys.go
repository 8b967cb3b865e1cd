// Package keys describes the keys and folders that a client knows. Each target
// declares its own tables. A build reports whatever of the source's it did not
// carry, by its class, and an editor can offer their names and help.
package keys

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A Class says how much it matters when a key is lost.
type Class int

// The classes, from least to most serious.
const (
	Metadata    Class = iota // describes or tunes; the plugin does the same job without it
	Behaviour                // changes what happens
	Restriction              // keeps something from happening
)

// A Type is the kind of value that a key takes, in words.
type Type string

// The types.
const (
	Text   Type = "text"
	Number Type = "number"
	Switch Type = "true or false"
	List   Type = "list"
	Object Type = "object"
	Paths  Type = "path, or list of paths"
	Files  Type = "files"
)

// A Key is one key of a manifest, of frontmatter, of a hook or of a server, or one path in a plugin.
type Key struct {
	Name  string // for files, a pattern
	Type  Type
	Class Class
	// Help says what the key does, as the end of a sentence that starts with "it".
	Help string
	// Feature is the same for keys that mean the same in different clients. It is empty for a client's own key.
	Feature string
	// Default is the value that means the same as leaving the key out, if that is not false or empty.
	Default string
	// Holds is the kind of component that the key or path leads to. Those are accounted for one by one.
	Holds plugin.Kind
}

// NoEffect starts the Help of a key that its client accepts and ignores.
const NoEffect = "has no effect"

// IsInert reports whether the key's client accepts and ignores it.
func (k Key) IsInert() bool { return strings.HasPrefix(k.Help, NoEffect) }

// Own returns a key that has no counterpart in other clients.
func Own(class Class, name string, valueType Type, help string) Key {
	return Key{Name: name, Type: valueType, Class: class, Help: help}
}

// Place returns a manifest key that says where components are.
func Place(kind plugin.Kind, name string) Key {
	return Key{Name: name, Type: Paths, Class: Behaviour, Holds: kind, Help: "says where the " + kind.Noun() + "s are"}
}

// Holder returns a file or folder in which a client looks for components.
func Holder(kind plugin.Kind, path string) Key {
	return Key{Name: path, Type: Files, Class: Behaviour, Holds: kind, Help: "holds " + kind.Noun() + "s"}
}

// Spelt returns the key under a client's own name for it.
func (k Key) Spelt(name string) Key {
	k.Name = name
	return k
}

// Variant returns a client's own way to say what k says.
func (k Key) Variant(name string, valueType Type, help string) Key {
	return Key{Name: name, Type: valueType, Class: k.Class, Help: help, Feature: k.ID()}
}

// ByDefault returns the key with the value that it has when it is left out.
func (k Key) ByDefault(value string) Key {
	k.Default = value
	return k
}

// ID is what a writer marks when it has carried the key.
func (k Key) ID() string { return cmp.Or(k.Feature, k.Name) }

// LimitsTools reports whether the key is a list of allowed or of denied tools.
func (k Key) LimitsTools() bool {
	return k.Feature == AllowedTools.Feature || k.Feature == DeniedTools.Feature
}

// Idle reports whether a value asks for nothing, so that nothing is lost with it.
func (k Key) Idle(value *syntax.Value) bool {
	switch value.Kind {
	case syntax.Null:
		return true
	case syntax.Array:
		return slices.Equal(value.Strings(), strings.Fields(k.Default)) && len(value.Items) == len(value.Strings())
	case syntax.Object:
		return len(value.Members) == 0
	}
	return value.Text == k.Default || k.Default == "" && value.Text == "false"
}

// A Table holds the keys that a client knows in one place.
type Table []Key

// Find returns the key with a name.
func (t Table) Find(name string) (Key, bool) {
	for i := range t {
		if t[i].Name == name {
			return t[i], true
		}
	}
	return Key{}, false
}

// Counterparts returns the keys that mean what another client's key does.
func (t Table) Counterparts(other Key) Table {
	var same Table
	for i := range t {
		if other.Feature != "" && t[i].Feature == other.Feature {
			same = append(same, t[i])
		}
	}
	return same
}

// Names returns the keys' names.
func (t Table) Names() []string {
	names := make([]string, len(t))
	for i := range t {
		names[i] = t[i].Name
	}
	return names
}

// Tables are all the keys of one client. A client that lacks a kind of component has no table for it.
type Tables struct {
	Manifest Table
	Paths    Table

	Skill, Command, Agent, Rule Table
	Hook                        Table // of a handler, and of the group around it
	Server, LanguageServer      Table
}

// Of returns the table for a kind of component, or for the manifest if kind is empty.
func (t *Tables) Of(kind plugin.Kind) Table {
	switch kind {
	case "":
		return t.Manifest
	case plugin.Skill:
		return t.Skill
	case plugin.Command:
		return t.Command
	case plugin.Agent:
		return t.Agent
	case plugin.Rule:
		return t.Rule
	case plugin.HookKind:
		return t.Hook
	case plugin.MCP:
		return t.Server
	case plugin.LSP:
		return t.LanguageServer
	}
	return nil
}
