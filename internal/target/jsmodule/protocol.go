package jsmodule

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	p "github.com/plugfest/plugfest/internal/target/hook/protocol"
)

const answerKey = "hookSpecificOutput."

// Protocol returns how the runtime runs hooks for a client with some tools and events. It says where the tools' results are.
func Protocol(tools *p.Toolset, events ...p.Event) *p.Protocol {
	output := p.At("tool_response.output", p.Output).Or("")
	tools.Result = p.Fields{output}
	for i, tool := range tools.Tools {
		if tool.Neutral == plugin.Bash {
			tools.Tools[i].Result = p.Fields{output, p.At("tool_response.exit_code", p.ExitCode)}
		}
	}
	for i, event := range events {
		if event.Neutral.IsAboutTool() {
			events[i].Tools = tools
		}
	}
	turn := func(role string) p.Fields { return p.Fields{p.Const("role", role), p.At("text", p.Message)} }
	return &p.Protocol{
		Events:     events,
		Shell:      "sh",
		Variables:  p.Exported(Spellings),
		Matching:   p.WholeName,
		Seconds:    600,
		Transcript: &p.Transcript{Prompt: turn("user"), Reply: turn("assistant")},
		Reading:    p.OnSuccess,
	}
}

// Event returns an event at which a client's module fires hooks, and brings some effects about.
func Event(neutral plugin.Event, effects ...p.Effect) p.Event {
	event := p.Event{Name: string(neutral), Neutral: neutral}
	event.Fields, event.Subject = payload(neutral)
	objection := p.Refuse
	if neutral == plugin.PostToolUse {
		event.Outcomes, objection = []p.Outcome{p.Succeeded, p.Exited, p.Failed}, p.Context
	}
	for _, effect := range effects {
		event.Forms = append(event.Forms, form(neutral, effect))
	}
	if slices.Contains(effects, objection) {
		event.Exits = p.Exit2(objection)
	}
	return event
}

// payload returns an event's fields, and the one that the runtime tests matchers against.
func payload(event plugin.Event) (fields p.Fields, subject p.Fact) {
	session := p.Fields{
		p.At("transcript_path", p.TranscriptPath), p.At("cwd", p.Folder), p.At("hook_event_name", p.EventName),
		p.At("session_id", p.Session), p.At("model", p.Model), p.At("agent_id", p.AgentID), p.At("agent_type", p.AgentType),
	}
	call := session.And(
		p.At("tool_name", p.ToolName), p.At("tool_input", p.Input), p.At("tool_use_id", p.CallID),
		p.At("mcp_server", p.Server), p.At("mcp_tool", p.ServerTool),
	)
	switch event {
	case plugin.SessionStart:
		return session.And(p.At("source", p.Source)), p.Source
	case plugin.UserPromptSubmit:
		return session.And(p.At("prompt", p.Prompt)), ""
	case plugin.PreToolUse:
		return call, p.ToolName
	case plugin.PostToolUse:
		return call.And(p.At("tool_response.error", p.Error)), p.ToolName
	case plugin.Stop, plugin.SubagentStop:
		return session.And(p.At("stop_hook_active", p.KeptGoing), p.At("last_assistant_message", p.LastReply)), ""
	case plugin.PreCompact, plugin.PostCompact:
		return session.And(p.At("trigger", p.Trigger)), p.Trigger
	case plugin.SessionEnd:
		return session.And(p.At("reason", p.EndReason)), ""
	}
	return session, ""
}

// form returns the answer that the runtime takes for an effect.
// These are Claude Code's, so they add no dialect that the bridge must know.
func form(event plugin.Event, effect p.Effect) p.Form {
	permission := func(decision string) p.Form {
		return p.Says(effect, answerKey+"permissionDecisionReason", p.Const(answerKey+"permissionDecision", decision))
	}
	switch effect {
	case p.Refuse:
		if event == plugin.PreToolUse {
			return permission("deny")
		}
		return p.Says(effect, "reason", p.Const("decision", "block"))
	case p.Ask:
		return permission("ask")
	case p.Approve:
		return permission("allow")
	case p.Rewrite:
		return p.Says(effect, answerKey+"updatedInput")
	case p.Replace:
		return p.Says(effect, answerKey+"updatedToolOutput")
	case p.EndTurn:
		return p.Says(effect, "stopReason", p.Const("continue", false))
	case p.Notify:
		return p.Says(effect, "systemMessage")
	}
	return p.Says(effect, answerKey+"additionalContext")
}
