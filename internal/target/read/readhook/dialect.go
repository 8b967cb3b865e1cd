// Package readhook reads hooks by a client's dialect, and follows their commands to the scripts.
package readhook

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/read"
)

// A Shell is what a client's protocol does not say of how it runs a hook's command.
type Shell struct {
	ExecForm bool // a handler with args runs without a shell
	// Unsure says that the vendor's docs and reports disagree about relative paths.
	Unsure bool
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

// Reach is how much a client loses because of a fault.
type Reach int

// The reaches.
const (
	ReachEntry   Reach = iota // the faulty group or handler
	ReachNothing              // the client accepts it
	ReachEvent                // every hook of that event
	ReachFile                 // every hook of that file
	ReachPlugin               // the whole plugin
)

// A Dialect is how a client reads and runs hooks.
type Dialect struct {
	// Protocol has the client's events, their tools, and its variables.
	Protocol func() *protocol.Protocol
	// OtherEvents are those that no other client has, and that its protocol leaves out.
	OtherEvents []string
	// Neutral says that their names are Claude Code's.
	Neutral bool
	// ClosedEvents says that an unknown event makes the client drop the whole file.
	ClosedEvents bool
	// Tools says how it names the tools of MCP servers.
	Tools read.Tools
	// Instead, if set, returns the matcher that works in place of one which looks right for this client, or "".
	Instead   func(matcher string) string
	Types     []string // the handler types that it runs
	Skips     []string // those that it knows and passes over; any other makes a handler malformed
	PerSecond float64  // the unit of timeouts
	// MillisecondsFrom, if set, is the number from which on a timeout is in milliseconds after all.
	MillisecondsFrom float64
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
	if event := d.Protocol().For(neutral); event != nil {
		return event.Name
	}
	if d.Neutral && slices.Contains(d.OtherEvents, string(neutral)) {
		return string(neutral)
	}
	return ""
}

// Events returns the names of all the client's events.
func (d *Dialect) Events() []string {
	var names []string
	for _, event := range d.Protocol().Events {
		names = append(names, event.Name)
	}
	return append(names, d.OtherEvents...)
}

// neutral returns Claude Code's name for one of the client's events, which may be empty.
func (d *Dialect) neutral(name string) (event plugin.Event, known bool) {
	if event := d.Protocol().Named(name); event != nil {
		return event.Neutral, true
	}
	known = slices.Contains(d.OtherEvents, name)
	if known && d.Neutral {
		return plugin.Event(name), true
	}
	return "", known
}

// Variables returns the plugin variables that have a value in a command. The first one of each meaning is the client's own.
func (d *Dialect) Variables() []string {
	var names []string
	for _, variable := range d.Protocol().Variables {
		if plugin.MeaningOf(variable.Name) != plugin.Environment {
			names = append(names, variable.Name)
		}
	}
	return names
}

// toolsAt returns the names by which a matcher selects tools at an event.
func (d *Dialect) toolsAt(name string) read.Tools {
	event := d.Protocol().Named(name)
	if event == nil || event.Subject != protocol.ToolName || event.Tools.Only {
		event = d.Protocol().For(plugin.PreToolUse)
	}
	tools := d.Tools
	tools.Table = nil
	for _, tool := range event.Tools.Tools {
		i := slices.IndexFunc(tools.Table, func(row read.Tool) bool { return row.Neutral == tool.Neutral })
		if i < 0 {
			i = len(tools.Table)
			tools.Table = append(tools.Table, read.Tool{Neutral: tool.Neutral})
		}
		row := &tools.Table[i]
		row.Native = append(row.Native, tool.Name)
		row.Native = append(row.Native, tool.Aliases...)
	}
	return tools
}
