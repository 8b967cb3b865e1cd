package clowder

import "maps"

// Capability names something that a host may grant to a plugin instance.
type Capability string

// The capabilities that gate messaging. [Capabilities] lists the rest.
const (
	CapSend      Capability = "messaging.send"
	CapAppend    Capability = "messaging.appendElements"
	CapSubscribe Capability = "message.event.subscribe"
	CapOnMessage Capability = "onMessage"
)

// Layer groups capabilities by what they put at risk.
type Layer string

// The layers. Only L1 may be granted by the first-party preset.
const (
	L0 Layer = "L0" // the plugin's own configuration and state
	L1 Layer = "L1" // acting in the host
	L2 Layer = "L2" // reading what is the user's
)

// Table is a closed list of capabilities, each with its layer.
type Table map[Capability]Layer

// Capabilities returns a new copy of the table of contract 0.1.0.
func Capabilities() Table {
	return Table{
		"plugin.config.read": L0,
		"plugin.state.get":   L0,
		"plugin.state.set":   L0,

		CapSend:             L1,
		CapAppend:           L1,
		"schedule.register": L1,
		"events.publish":    L1,

		CapOnMessage:          L2,
		CapSubscribe:          L2,
		"secret.read":         L2,
		"thread.listMetadata": L2,
		"thread.readContent":  L2,
		"memory.query":        L2,
		"memory.append":       L2,
		"memory.retrieve":     L2,
		"windows.create":      L2,
		"whisper.extend":      L2,
	}
}

// LaterCapabilities returns a new copy of the table that contracts after 0.1.0-beta.11 have: six more than [Capabilities].
func LaterCapabilities() Table {
	table := Capabilities()
	maps.Copy(table, Table{
		"media.read": L1,

		"thread.write":            L2,
		"task.read":               L2,
		"task.write":              L2,
		"data.directory":          L2,
		"cloud.conversation.host": L2,
	})
	return table
}
