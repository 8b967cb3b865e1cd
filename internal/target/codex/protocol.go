package codex

import (
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	p "github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// HookProtocol returns what a hook's script gets in Codex, and what its answer does.
func (Target) HookProtocol() *p.Protocol { return hookProtocol() }

// HookEvents implements target.HookRunner.
func (Target) HookEvents() []string { return hooks.Events() }

var hookProtocol = sync.OnceValue(func() *p.Protocol {
	return &p.Protocol{
		Events:    hookEvents(),
		Shell:     "bash",
		Variables: p.Exported(spellings),
		Seconds:   600,
		Files:     p.FileTools{PatchModels: "gpt-", PatchesInShell: true},
		Transcript: &p.Transcript{
			Prompt: p.Fields{p.Const("payload.item.type", "UserMessage"), p.At("payload.item.content", p.Message).As(p.Blocks)},
			Reply:  p.Fields{p.Const("payload.role", "assistant"), p.At("payload.content", p.Message).As(p.Blocks)},
			Exit: p.Fields{
				p.Const("payload.item.type", "CommandExecution"), p.At("payload.item.id", p.CallID), p.At("payload.item.exit_code", p.ExitCode),
			},
		},
		Reading:       p.OnSuccess,
		EventKey:      "hookSpecificOutput.hookEventName",
		NeedsEventKey: true,
		Closed:        true,
		Tolerates:     []string{"continue", "stopReason", "suppressOutput"},
	}
})

func hookEvents() []p.Event {
	session := p.Fields{
		p.At("session_id", p.Session), p.At("transcript_path", p.TranscriptPath), p.At("cwd", p.Folder), p.At("hook_event_name", p.EventName),
	}
	turn := session.And(p.At("model", p.Model), p.At("permission_mode", p.PermissionMode).Or("default"))
	agent := turn.And(p.At("agent_id", p.AgentID), p.At("agent_type", p.AgentType))
	request := agent.And(p.At("tool_name", p.ToolName), p.At("tool_input", p.Input))
	call := request.And(p.At("tool_use_id", p.CallID))
	stop := agent.And(p.At("stop_hook_active", p.KeptGoing), p.At("last_assistant_message", p.LastReply).Or(""))
	compact := session.And(p.At("trigger", p.Trigger).Or("auto"))

	const own = "hookSpecificOutput."
	// Codex takes no refusal without a reason.
	withText := func(effect p.Effect, text string, when p.Field) p.Form {
		return p.Form{Effect: effect, Text: text, When: p.Fields{when}, NeedsText: true}
	}
	exit2 := func(effect p.Effect) []p.Exit { return []p.Exit{{From: 2, To: 2, Effect: effect, NeedsText: true}} }
	block := withText(p.Refuse, "reason", p.Const("decision", "block"))
	ends := p.Says(p.EndTurn, "stopReason", p.Const("continue", false))
	context := p.Says(p.Context, own+"additionalContext")
	notify := p.Says(p.Notify, "systemMessage")

	events := []p.Event{
		{
			Name: "SessionStart", Subject: p.Source, Fields: turn.And(p.At("source", p.Source)),
			Forms: []p.Form{context, ends, notify}, Plain: p.Context,
		},
		{
			Name: "UserPromptSubmit", Fields: agent.And(p.At("prompt", p.Prompt)), InSubagents: true,
			Forms: []p.Form{block, context, notify}, Exits: exit2(p.Refuse), Plain: p.Context,
		},
		{
			Name: "PreToolUse", Subject: p.ToolName, Fields: call, Tools: hookTools(),
			Forms: []p.Form{
				withText(p.Refuse, own+"permissionDecisionReason", p.Const(own+"permissionDecision", "deny")), block,
				withText(p.Rewrite, own+"updatedInput", p.Const(own+"permissionDecision", "allow")), context, notify,
			},
			Exits: exit2(p.Refuse),
		},
		{
			Name: "PermissionRequest", Subject: p.ToolName, Fields: request, Tools: hookTools(),
			Forms: []p.Form{
				p.Says(p.Refuse, own+"decision.message", p.Const(own+"decision.behavior", "deny")),
				p.Says(p.Approve, "", p.Const(own+"decision.behavior", "allow")), notify,
			},
			Exits: exit2(p.Refuse),
		},
		{
			Name: "PostToolUse", Subject: p.ToolName, Fields: call, Tools: hookTools(), Outcomes: []p.Outcome{p.Succeeded, p.Exited},
			Forms: []p.Form{
				context, withText(p.Replace, "reason", p.Const("decision", "block")),
				withText(p.Replace, "stopReason", p.Const("continue", false)), notify,
			},
			Exits: exit2(p.Replace),
		},
		{Name: "Stop", Fields: stop, Forms: []p.Form{block, ends, notify}, Exits: exit2(p.Refuse)},
		{Name: "SubagentStart", Subject: p.AgentType, Fields: agent, Forms: []p.Form{context, notify}},
		{
			Name: "SubagentStop", Subject: p.AgentType, Fields: stop.And(p.At("agent_transcript_path", p.AgentRecord)),
			Forms: []p.Form{block, notify}, Exits: exit2(p.Refuse),
		},
		{Name: "PreCompact", Subject: p.Trigger, Fields: compact, Forms: []p.Form{notify}},
		{Name: "PostCompact", Subject: p.Trigger, Fields: compact, Forms: []p.Form{notify}},
		{Name: "SessionEnd", Subject: p.EndReason, Fields: session.And(p.At("reason", p.EndReason).Or("other")), MaxSeconds: 3},
	}
	return p.NamedAsNeutral(events)
}

func hookTools() *p.Toolset {
	return &p.Toolset{
		Tools: []p.Tool{
			{Name: "Bash", Neutral: plugin.Bash},
			{Name: "spawn_agent", Neutral: plugin.AgentTool, Arguments: map[string]string{"prompt": "message", "subagent_type": "agent_type"}},
			{Name: "apply_patch", Neutral: plugin.Write, Aliases: []string{"Write", "Edit"}, Patch: "command"},
			{Name: "apply_patch", Neutral: plugin.Edit, Aliases: []string{"Write", "Edit"}, Patch: "command"},
		},
		MCP:    &p.MCP{Format: "mcp__{server}__{tool}", Result: p.Fields{p.At("tool_response.content", p.Output).As(p.Blocks)}},
		Result: p.Fields{p.At("tool_response", p.Output).Or("")},
	}
}
