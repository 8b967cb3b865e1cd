package copilot

import (
	"slices"
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	p "github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// HookProtocol returns what a hook's script gets in Copilot, and what its answer does.
func (Target) HookProtocol() *p.Protocol { return hookProtocol() }

// HookEvents implements target.HookRunner.
func (Target) HookEvents() []string { return hooks.Events() }

var hookProtocol = sync.OnceValue(func() *p.Protocol {
	// The name under which a hook is declared decides the spelling of its payload.
	events := slices.Concat(claudeNamedEvents(), camelCaseEvents())
	for i := range events {
		events[i].InPlugin = true
		addAnswers(&events[i])
	}
	return &p.Protocol{
		Events:    events,
		Shell:     "bash",
		Variables: p.Exported(spellings, p.Variable{Name: "COPILOT_CLI", Holds: p.Marker, Value: "1"}),
		SetsModes: true,
		Matching:  p.WholeName,
		Seconds:   30,
		Keys:      p.HandlerKeys{Folder: "cwd", Env: "env"},
		Files:     p.FileTools{NeverOverwrites: true, PatchModels: "gpt-"},
		Transcript: &p.Transcript{
			Prompt: p.Fields{p.Const("type", "user.message"), p.At("data.content", p.Message)},
			Reply:  p.Fields{p.Const("type", "assistant.message"), p.At("data.content", p.Message)},
			Clock:  "timestamp",
		},
		Reading:  p.OnSuccess,
		Progress: p.Fields{p.Const("type", "progress")},
		EventKey: "hookSpecificOutput.hookEventName",
	}
})

func startSource() p.Field {
	return p.Field{Path: "source", Fact: p.Source, Words: map[string]string{"new": "startup"}}
}

func endReason() p.Field {
	return p.Field{Path: "reason", Fact: p.EndReason, Words: map[string]string{"complete": "other"}}
}

func claudeNamedEvents() []p.Event {
	session := p.Fields{p.At("hook_event_name", p.EventName), p.At("session_id", p.Session), p.At("timestamp", p.Time), p.At("cwd", p.Folder)}
	agent := session.And(p.At("agent_id", p.AgentID), p.At("agent_type", p.AgentType))
	call := agent.And(p.At("tool_name", p.ToolName), p.At("tool_input", p.Input))
	stop := agent.And(p.At("transcript_path", p.TranscriptPath), p.Const("stop_reason", "end_turn"), p.At("stop_hook_active", p.KeptGoing))
	tools := claudeNamedTools(hookTools("tool_result.result_type", "tool_result.text_result_for_llm"))

	return p.NamedAsNeutral([]p.Event{
		{Name: "SessionStart", Fields: session.And(startSource())},
		{Name: "UserPromptSubmit", Fields: agent.And(p.At("prompt", p.Prompt))},
		{Name: "PreToolUse", Subject: p.ToolName, Fields: call, Tools: tools},
		{Name: "PermissionRequest", Fields: permissionFields(), Tools: permissionTools()},
		{Name: "PostToolUse", Subject: p.ToolName, Fields: call, Tools: tools},
		{Name: "PostToolUseFailure", Subject: p.ToolName, Fields: call.And(p.At("error", p.Error)), Tools: tools.WithoutResults()},
		{Name: "Stop", Fields: stop},
		{Name: "SubagentStop", Fields: stop.And(p.At("last_assistant_message", p.LastReply))},
		{Name: "PreCompact", Subject: p.Trigger, Fields: session.And(p.At("transcript_path", p.TranscriptPath), p.At("trigger", p.Trigger))},
		{Name: "SessionEnd", Fields: session.And(endReason())},
	})
}

func camelCaseSession() p.Fields {
	return p.Fields{p.At("sessionId", p.Session), p.At("timestamp", p.Time).As(p.Milliseconds), p.At("cwd", p.Folder)}
}

func camelCaseEvents() []p.Event {
	session := camelCaseSession()
	agent := session.And(p.At("agentId", p.AgentID), p.At("agentType", p.AgentType))
	call := agent.And(p.At("toolName", p.ToolName), p.At("toolArgs", p.Input))
	transcript := p.At("transcriptPath", p.TranscriptPath)
	stop := agent.And(transcript, p.Const("stopReason", "end_turn"), p.At("stop_hook_active", p.KeptGoing))
	agentName := p.At("agentName", p.AgentType)
	tools := hookTools("toolResult.resultType", "toolResult.textResultForLlm")

	return []p.Event{
		{Name: "sessionStart", Neutral: plugin.SessionStart, Fields: session.And(startSource())},
		{Name: "userPromptSubmitted", Neutral: plugin.UserPromptSubmit, Fields: agent.And(p.At("prompt", p.Prompt))},
		{Name: "preToolUse", Neutral: plugin.PreToolUse, Subject: p.ToolName, Fields: call, Tools: tools},
		{
			Name: "permissionRequest", Neutral: plugin.PermissionRequest, Subject: p.ToolName,
			Fields: permissionFields(), Tools: permissionTools(),
		},
		{Name: "postToolUse", Neutral: plugin.PostToolUse, Subject: p.ToolName, Fields: call, Tools: tools},
		{
			Name: "postToolUseFailure", Neutral: plugin.PostToolUseFailure, Subject: p.ToolName,
			Fields: call.And(p.At("error", p.Error)), Tools: tools.WithoutResults(),
		},
		{Name: "agentStop", Neutral: plugin.Stop, Fields: stop},
		{Name: "subagentStart", Neutral: plugin.SubagentStart, Subject: p.AgentType, Fields: agent.And(transcript, agentName)},
		{Name: "subagentStop", Neutral: plugin.SubagentStop, Fields: stop.And(agentName, p.At("response", p.LastReply))},
		{Name: "preCompact", Neutral: plugin.PreCompact, Subject: p.Trigger, Fields: session.And(transcript, p.At("trigger", p.Trigger))},
		{
			Name: "notification", Neutral: plugin.Notification, Subject: p.MessageKind,
			Fields: session.And(p.At("message", p.Message), p.At("notification_type", p.MessageKind)),
		},
		{Name: "sessionEnd", Neutral: plugin.SessionEnd, Fields: session.And(endReason())},
	}
}

// addAnswers adds what is the same under both of an event's names.
func addAnswers(e *p.Event) {
	block := p.Says(p.Refuse, "reason", p.Const("decision", "block"))
	context := p.Says(p.Context, "additionalContext")
	anyFailure := []p.Exit{{From: 1, To: 255, Effect: p.Refuse, LosesText: true}}

	// Where it refuses nothing, exit 2 is the only way to show the user a text.
	e.Exits = p.Exit2(p.Notify)
	switch e.Neutral {
	case plugin.SessionStart:
		e.Forms = []p.Form{context}
		e.Unique = []string{"initialPrompt", "initial_prompt"}
	case plugin.SubagentStart:
		e.Forms = []p.Form{context}
	case plugin.UserPromptSubmit:
		e.Forms = []p.Form{block, context}
		e.InSubagents, e.Echoes, e.LastOnly = true, true, true
		e.Unique = []string{"modifiedPrompt"}
	case plugin.PreToolUse:
		e.Forms = guardForms("", "modifiedArgs")
		if e.Name == string(e.Neutral) {
			e.Forms = append(guardForms("hookSpecificOutput.", "updatedInput"), e.Forms...)
		}
		e.Exits, e.Chains = anyFailure, true
	case plugin.PermissionRequest:
		e.Forms = []p.Form{p.Says(p.Refuse, "message", p.Const("behavior", "deny")), p.Says(p.Approve, "", p.Const("behavior", "allow"))}
		e.Exits = anyFailure
		e.Caveat = "it fires before the user's own rules are applied, so also for calls that would need no permission"
	case plugin.PostToolUse:
		e.Outcomes = []p.Outcome{p.Succeeded, p.Exited}
		e.Forms = []p.Form{
			context,
			{Effect: p.Replace, Text: "modifiedResult.textResultForLlm", When: p.Fields{p.Const("modifiedResult.resultType", "success")}},
			p.Says(p.Replace, "reason", p.Const("decision", "block")),
		}
	case plugin.PostToolUseFailure:
		e.Outcomes = []p.Outcome{p.Failed}
		e.Forms = []p.Form{context}
	case plugin.Stop:
		e.Forms = []p.Form{block}
		e.InSubagents, e.LastOnly = true, true
	case plugin.SubagentStop:
		e.Forms = []p.Form{block}
		e.LastOnly = true
	}
}

// guardForms returns the answers before a tool call, with their keys under a prefix.
func guardForms(prefix, input string) []p.Form {
	permission := func(effect p.Effect, decision string) p.Form {
		return p.Says(effect, prefix+"permissionDecisionReason", p.Const(prefix+"permissionDecision", decision))
	}
	return []p.Form{
		permission(p.Refuse, "deny"), permission(p.Ask, "ask"), permission(p.Approve, "allow"),
		p.Says(p.Rewrite, prefix+input), p.Says(p.Context, prefix+"additionalContext"),
	}
}

// hookTools returns the tools under Copilot's own names, given the paths of a result's kind and text.
func hookTools(kind, text string) *p.Toolset {
	success := p.Const(kind, "success")
	shell := p.Fields{success, {
		Path: text, Fact: p.Output,
		Pattern: `^(?<output>.*?)\n?<shellId: [^<>]* completed with exit code (?<exitCode>\d+)>$`,
		Format:  "{output}\n<shellId: 0 completed with exit code {exitCode}>",
	}}
	return &p.Toolset{
		Tools: []p.Tool{
			{Name: "bash", Neutral: plugin.Bash, Result: shell},
			{Name: "powershell", Neutral: plugin.Bash, Result: shell},
			{Name: "view", Neutral: plugin.Read, Arguments: map[string]string{"file_path": "path"}},
			{Name: "create", Neutral: plugin.Write, Arguments: map[string]string{"file_path": "path", "content": "file_text"}},
			{
				Name: "edit", Neutral: plugin.Edit,
				Arguments: map[string]string{"file_path": "path", "old_string": "old_str", "new_string": "new_str"},
			},
			// GPT models have this instead of create and edit.
			{Name: "apply_patch", Neutral: plugin.Write, Patch: p.Whole},
			{Name: "apply_patch", Neutral: plugin.Edit, Patch: p.Whole},
			{Name: "grep", Neutral: plugin.Grep, Arguments: map[string]string{"path": "paths"}},
			{Name: "rg", Neutral: plugin.Grep, Arguments: map[string]string{"path": "paths"}},
			{Name: "glob", Neutral: plugin.Glob, Arguments: map[string]string{"path": "paths"}},
			{Name: "web_fetch", Neutral: plugin.WebFetch},
			{Name: "web_search", Neutral: plugin.WebSearch},
			{Name: "task", Neutral: plugin.AgentTool, Arguments: map[string]string{"subagent_type": "agent_type"}},
			{Name: "skill", Neutral: plugin.SkillTool},
			{Name: "update_todo", Neutral: plugin.TodoWrite},
			{Name: "ask_user", Neutral: plugin.AskUser},
		},
		MCP:    &p.MCP{Format: "{server}-{tool}", Keeps: "-", Filler: "-"},
		Result: p.Fields{success, p.At(text, p.Output).Or("")},
	}
}

// claudeNamedTools renames tools as Copilot does under Claude Code's event names. Their own names still match.
func claudeNamedTools(set *p.Toolset) *p.Toolset {
	for i := range set.Tools {
		tool := &set.Tools[i]
		if tool.Neutral == plugin.SkillTool {
			continue
		}
		tool.Aliases = []string{tool.Name}
		tool.Name = string(tool.Neutral)
		if tool.Neutral == plugin.AgentTool {
			tool.Aliases = append(tool.Aliases, "Task")
		}
		if tool.Patch != "" {
			tool.Name = "Edit" // even for a new file
		}
	}
	return set
}

func permissionFields() p.Fields {
	return camelCaseSession().And(p.Const("hookName", "permissionRequest"), p.At("toolName", p.ToolName), p.At("toolInput", p.Input))
}

// permissionTools are the kinds of permission that Copilot asks for. A change of a file has its path and a diff.
func permissionTools() *p.Toolset {
	return &p.Toolset{
		Tools: []p.Tool{
			{Name: "bash", Neutral: plugin.Bash},
			{Name: "view", Neutral: plugin.Read, Arguments: map[string]string{"file_path": "path"}},
			{Name: "edit", Neutral: plugin.Edit},
			{Name: "edit", Neutral: plugin.Write},
			{Name: "web_fetch", Neutral: plugin.WebFetch},
		},
		MCP: &p.MCP{Format: "{server}/{tool}", Keeps: "-"},
	}
}
