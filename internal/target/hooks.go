package target

import "github.com/plugfest/plugfest/internal/target/hook/protocol"

// A HookRunner is a target whose client runs hooks.
type HookRunner interface {
	HookProtocol() *protocol.Protocol
	// HookEvents names all of its events, with those that the protocol leaves out.
	HookEvents() []string
}
