package qwen

import (
	"slices"
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	p "github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// HookProtocol returns what a hook's script gets in Qwen Code, and what its answer does.
func (Target) HookProtocol() *p.Protocol { return hookProtocol() }

// HookEvents implements target.HookRunner.
func (Target) HookEvents() []string { return hooks.Events() }

var hookProtocol = sync.OnceValue(func() *p.Protocol {
	return &p.Protocol{
		Events: hookEvents(),
		Shell:  "bash",
		Variables: append(
			p.Exported(spellings, p.Variable{Name: "QWEN_CODE_SESSION_ID", Holds: p.SessionID}),
			p.Placeholders(spellings)...,
		),
		Matching:       p.SearchOrAlias,
		Seconds:        60,
		Keys:           p.HandlerKeys{Env: "env", Background: "async"},
		Qualifies:      true,
		BareAgents:     true,
		Files:          p.FileTools{ReadsFirst: true},
		EscapesContext: true,
		Transcript: &p.Transcript{
			Prompt: p.Fields{p.Const("type", "user"), p.Const("message.role", "user"), p.At("message.parts.0.text", p.Message)},
			Reply:  p.Fields{p.Const("type", "assistant"), p.Const("message.role", "model"), p.At("message.parts", p.Message).As(p.Blocks)},
		},
		Reading:  p.Always,
		EventKey: "hookSpecificOutput.hookEventName",
	}
})

// shellReport is the text in which the model, and a hook, are told how a command ended.
func shellReport(path string, fact p.Fact, exitCode string) p.Field {
	return p.Field{
		Path: path, Fact: fact,
		Pattern: `^Command: .*?\nDirectory: [^\n]*\nOutput: (?:\(empty\)|(?<output>.*))\nError: .*?\nExit Code: ` + exitCode + `\nSignal: .*$`,
	}
}

const shellFormat = "Command: \nDirectory: (root)\nOutput: {output}\nError: (none)\nExit Code: {exitCode}\nSignal: (none)\nProcess Group PGID: (none)"

func hookEvents() []p.Event {
	mode := p.Field{
		Path: "permission_mode", Fact: p.PermissionMode,
		Words: map[string]string{"auto-edit": "acceptEdits", "auto_edit": "acceptEdits", "yolo": "bypassPermissions"},
	}
	session := p.Fields{
		p.At("session_id", p.Session), p.At("transcript_path", p.TranscriptPath), p.At("cwd", p.Folder),
		p.At("hook_event_name", p.EventName), p.At("timestamp", p.Time), mode.Or("default"), p.At("agent_id", p.AgentID),
	}
	request := session.And(p.At("tool_name", p.ToolName), p.At("tool_input", p.Input))
	call := request.And(p.At("tool_use_id", p.CallID))
	stop := session.And(p.At("stop_hook_active", p.KeptGoing), p.At("last_assistant_message", p.LastReply).Or(""))
	compact := session.And(p.At("trigger", p.Trigger).Or("auto"))
	failure := shellReport("error", p.Error, `(?<exitCode>\d+)`)
	failure.Exited = shellFormat

	const own = "hookSpecificOutput."
	decision := func(effect p.Effect, word string) p.Form { return p.Says(effect, "reason", p.Const("decision", word)) }
	permission := func(effect p.Effect, word string) p.Form {
		return p.Says(effect, own+"permissionDecisionReason", p.Const(own+"permissionDecision", word))
	}
	// "continue": false never ends a turn, as it does in other clients. At a stop it even keeps the model going.
	halts := func(effect p.Effect) p.Form {
		return p.Form{Effect: effect, Text: "stopReason", When: []p.Field{p.Const("continue", false)}, Ambiguous: true}
	}
	refusals := []p.Form{decision(p.Refuse, "block"), decision(p.Refuse, "deny"), halts(p.Refuse)}
	refusalsAnd := func(more ...p.Form) []p.Form { return slices.Concat(refusals, more) }
	exit2 := []p.Exit{{From: 2, To: 2, Effect: p.Refuse, NeedsText: true}}
	context := p.Says(p.Context, own+"additionalContext")

	return p.NamedAsNeutral([]p.Event{
		{
			Name: "SessionStart", Subject: p.Source, Fields: session.And(p.At("source", p.Source), p.At("model", p.Model)),
			Forms: []p.Form{context}, Plain: p.Context,
		},
		{
			Name: "UserPromptSubmit", Fields: session.And(p.At("prompt", p.Prompt).Or("")), Echoes: true, AfterResults: true,
			Forms: refusalsAnd(context), Exits: exit2, Plain: p.Context,
		},
		{
			Name: "PreToolUse", Subject: p.ToolName, Fields: call, Tools: hookTools(),
			Forms: refusalsAnd(permission(p.Refuse, "deny"), permission(p.Ask, "ask")), Exits: exit2,
		},
		{
			Name: "PermissionRequest", Subject: p.ToolName, Fields: request, Tools: hookTools(),
			Forms: []p.Form{
				p.Says(p.Refuse, own+"decision.message", p.Const(own+"decision.behavior", "deny")),
				p.Says(p.Approve, "", p.Const(own+"decision.behavior", "allow")),
				p.Says(p.Rewrite, own+"decision.updatedInput"),
			},
		},
		{
			Name: "PostToolUse", Subject: p.ToolName, Fields: call, Tools: hookTools(), Outcomes: []p.Outcome{p.Succeeded},
			Forms: []p.Form{context, halts(p.Replace)},
		},
		{
			Name: "PostToolUseFailure", Subject: p.ToolName, Fields: call.And(failure, p.Const("is_interrupt", false)),
			Tools: hookTools().WithoutResults(), Outcomes: []p.Outcome{p.Exited, p.Failed},
			Forms: []p.Form{context},
		},
		{Name: "Stop", Fields: stop, Forms: refusalsAnd(p.Says(p.Notify, "systemMessage")), Exits: exit2, Plain: p.Notify},
		// Its context goes only to an agent whose text has ${hook_context}.
		{Name: "SubagentStart", Subject: p.AgentType, Fields: session.And(p.At("agent_type", p.AgentType))},
		{
			Name: "SubagentStop", Subject: p.AgentType,
			Fields: stop.And(p.At("agent_type", p.AgentType), p.At("agent_transcript_path", p.AgentRecord)),
			Forms:  refusals, Exits: exit2,
		},
		{Name: "PreCompact", Subject: p.Trigger, Fields: compact},
		{Name: "PostCompact", Subject: p.Trigger, Fields: compact},
		{
			Name: "Notification", Subject: p.MessageKind,
			Fields: session.And(p.At("message", p.Message), p.At("notification_type", p.MessageKind)),
		},
		{
			Name: "SessionEnd", Subject: p.EndReason, Fields: session.And(p.At("reason", p.EndReason).Or("other")),
			NeedsTerminal: true, Caveat: "it does not fire after a run without a terminal, such as qwen -p",
		},
	})
}

func hookTools() *p.Toolset {
	const forModel, forUser = "tool_response.llmContent", "tool_response.returnDisplay"
	// A search that finds nothing exits with 1 and still counts as a success, so the code is not read.
	shell := shellReport(forModel, p.Output, `[^\n]*`)
	shell.Format = shellFormat
	display := p.At(forUser, p.Output).Or("")
	blocks := p.Fields{p.At(forModel, p.Output).As(p.Blocks), display}
	return &p.Toolset{
		Tools: []p.Tool{
			{
				Name: "run_shell_command", Neutral: plugin.Bash, Aliases: []string{"Bash", "Shell"},
				Arguments: map[string]string{"run_in_background": "is_background"}, Result: p.Fields{shell, display},
			},
			{Name: "read_file", Neutral: plugin.Read, Aliases: []string{"Read", "ReadFile"}},
			{Name: "write_file", Neutral: plugin.Write, Aliases: []string{"Write", "WriteFile"}},
			{Name: "edit", Neutral: plugin.Edit, Aliases: []string{"Edit"}},
			{Name: "grep_search", Neutral: plugin.Grep, Aliases: []string{"Grep"}},
			{Name: "glob", Neutral: plugin.Glob, Aliases: []string{"Glob"}},
			{Name: "web_fetch", Neutral: plugin.WebFetch, Aliases: []string{"WebFetch"}},
			{Name: "web_search", Neutral: plugin.WebSearch, Aliases: []string{"WebSearch"}},
			{Name: "agent", Neutral: plugin.AgentTool, Aliases: []string{"Agent", "Task"}, Result: blocks},
			{Name: "skill", Neutral: plugin.SkillTool, Aliases: []string{"Skill"}, Result: blocks},
			{Name: "todo_write", Neutral: plugin.TodoWrite, Aliases: []string{"TodoWrite", "TodoList"}},
			{Name: "ask_user_question", Neutral: plugin.AskUser, Aliases: []string{"AskUserQuestion"}},
		},
		MCP:    &p.MCP{Format: "mcp__{server}__{tool}", Keeps: "-", Result: blocks},
		Result: p.Fields{p.At(forModel, p.Output).Or(""), display},
	}
}
