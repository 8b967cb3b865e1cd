// Package readhook reads hooks by a client's dialect, and follows their commands to the scripts.
package readhook

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// A Shell is the setting in which a client runs a hook's command.
type Shell struct {
	// Variables are the plugin variables that have a value. The first one of each meaning is the client's own.
	Variables []string
	// Placeholders are those of them that the client replaces in the command's text, and only with their braces.
	Placeholders []string
	InPlugin     bool // the command starts in the plugin's folder
	ExecForm     bool // a handler with args runs without a shell
	// SetsModes says that the client makes a script executable before it runs it.
	SetsModes bool
	// Unsure says that the vendor's docs and reports disagree about relative paths.
	Unsure bool
}

// An Event pairs a client's name for an event with Claude Code's, which may be empty.
type Event struct {
	Native  string
	Neutral plugin.Event
}

// SameEvents returns events that have Claude Code's names.
func SameEvents(names ...string) []Event {
	events := make([]Event, len(names))
	for i, name := range names {
		events[i] = Event{name, plugin.Event(name)}
	}
	return events
}

// A Fault is a way in which an entry can be malformed.
type Fault int

// The faults.
const (
	Ungrouped  Fault = iota // a handler that is not inside a group's hooks list
	Untyped                 // a handler without a type
	NotAList                // an event that holds no list of groups
	BadMatcher              // a matcher that is no string
	Malformed               // anything else
)

// Reach is how far a fault reaches.
type Reach int

// The reaches.
const (
	ReachEntry Reach = iota
	ReachNothing
	ReachEvent
	ReachFile
	ReachPlugin
)

// A Dialect is how a client reads and runs hooks.
type Dialect struct {
	Events []Event
	Tools  read.Tools
	// ToolsFor, if set, replaces Tools in reading the matchers of an event.
	ToolsFor func(event string) read.Tools
	Matching Matching
	// Instead, if set, returns the matcher that works in place of one which looks right for this client, or "".
	Instead   func(matcher string) string
	Types     []string // the handler types that it runs
	Skips     []string // those that it knows and passes over; any other makes a handler malformed
	PerSecond float64  // the unit of timeouts
	// CommandKeys are where a handler may hold its command line.
	CommandKeys  []string
	Shell        Shell
	NullIsAbsent bool // a matcher of null is the same as none
	// Reach may be nil, if every fault loses just its entry.
	Reach func(event plugin.Event, fault Fault) Reach
	// Shape, if set, returns the further faults for which the client takes a handler to be malformed.
	Shape func(p *read.Pass, handler *syntax.Value) []*diag.Finding
	// Check, if set, applies the client's own rules to a well-formed hook.
	Check func(p *read.Pass, plug *plugin.Plugin, hook *plugin.Hook)
}

// Native returns the client's name for a neutral event, or "".
func (d *Dialect) Native(neutral plugin.Event) string {
	for _, event := range d.Events {
		if event.Neutral == neutral && neutral != "" {
			return event.Native
		}
	}
	return ""
}
