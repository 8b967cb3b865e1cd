package plugin

// An Event is a moment of a session at which hooks run, by Claude Code's name for it.
// The empty Event stands for one that only another client has.
type Event string

// The events that more than one client has, and those about tools.
const (
	SessionStart       Event = "SessionStart"
	SessionEnd         Event = "SessionEnd"
	UserPromptSubmit   Event = "UserPromptSubmit"
	PreToolUse         Event = "PreToolUse"
	PermissionRequest  Event = "PermissionRequest"
	PermissionDenied   Event = "PermissionDenied"
	PostToolUse        Event = "PostToolUse"
	PostToolUseFailure Event = "PostToolUseFailure"
	Stop               Event = "Stop"
	SubagentStart      Event = "SubagentStart"
	SubagentStop       Event = "SubagentStop"
	PreCompact         Event = "PreCompact"
	PostCompact        Event = "PostCompact"
	Notification       Event = "Notification"
)

// IsAboutTool reports whether the event's matcher selects tools.
func (e Event) IsAboutTool() bool {
	switch e {
	case PreToolUse, PermissionRequest, PermissionDenied, PostToolUse, PostToolUseFailure:
		return true
	}
	return false
}

// Guards reports whether a hook on the event can stop something from happening.
func (e Event) Guards() bool {
	return e == PreToolUse || e == PermissionRequest || e == UserPromptSubmit
}
