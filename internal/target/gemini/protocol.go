package gemini

import (
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	p "github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// HookProtocol returns what a hook's script gets in Gemini, and what its answer does.
func (Target) HookProtocol() *p.Protocol { return hookProtocol() }

// HookEvents implements target.HookRunner.
func (Target) HookEvents() []string { return hooks.Events() }

var hookProtocol = sync.OnceValue(func() *p.Protocol {
	return &p.Protocol{
		Events: hookEvents(),
		Shell:  "bash",
		Variables: append(p.Exported(spellings,
			p.Variable{Name: "GEMINI_CWD", Holds: p.Project},
			p.Variable{Name: "GEMINI_SESSION_ID", Holds: p.SessionID},
		), p.Placeholders(spellings)...),
		Matching:       p.Search,
		Seconds:        60,
		Keys:           p.HandlerKeys{Env: "env"},
		Files:          p.FileTools{TakesRelative: true},
		EscapesContext: true,
		Transcript: &p.Transcript{
			Prompt: p.Fields{p.Const("type", "user"), {Path: "content", Fact: p.Message, Encoding: p.Blocks, Pattern: afterContext(p.Message)}},
			Reply:  p.Fields{p.Const("type", "gemini"), p.At("content", p.Message)},
		},
		Reading:  p.Instead,
		EventKey: "hookSpecificOutput.hookEventName",
	}
})

// afterContext returns the pattern of what the user typed, without the context that Gemini puts around it.
func afterContext(fact p.Fact) string {
	const context = `<(?:hook|session)_context>.*?</(?:hook|session)_context>`
	return `^(?:` + context + `\s*)+(?<` + string(fact) + `>.*)$`
}

func hookEvents() []p.Event {
	session := p.Fields{
		p.At("session_id", p.Session), p.At("transcript_path", p.TranscriptPath), p.At("cwd", p.Folder),
		p.At("hook_event_name", p.EventName), p.At("timestamp", p.Time),
	}
	call := session.And(
		p.At("tool_name", p.ToolName), p.At("tool_input", p.Input),
		p.At("mcp_context.server_name", p.Server), p.At("mcp_context.tool_name", p.ServerTool),
	)
	prompt := p.Field{Path: "prompt", Fact: p.Prompt, Pattern: afterContext(p.Prompt)}.Or("")

	const own = "hookSpecificOutput."
	decision := func(effect p.Effect, word string) p.Form { return p.Says(effect, "reason", p.Const("decision", word)) }
	stops := func(effect p.Effect) p.Form { return p.Says(effect, "stopReason", p.Const("continue", false)) }
	failure := func(effect p.Effect) []p.Exit { return []p.Exit{{From: 2, To: 255, Effect: effect, NeedsText: true}} }
	block, deny := decision(p.Refuse, "block"), decision(p.Refuse, "deny")
	context := p.Says(p.Context, own+"additionalContext")
	notify := p.Says(p.Notify, "systemMessage")
	// With nobody to ask, this ends the whole run, and a hook cannot tell whether there is somebody.
	ask := decision(p.Ask, "ask")
	ask.Unfit = true

	return []p.Event{
		{
			Name: "SessionStart", Neutral: plugin.SessionStart, Subject: p.Source, Fields: session.And(p.At("source", p.Source)),
			Forms: []p.Form{context, notify}, Plain: p.Notify,
		},
		{
			Name: "BeforeAgent", Neutral: plugin.UserPromptSubmit, Fields: session.And(prompt), Echoes: true,
			Forms: []p.Form{block, deny, stops(p.Refuse), context, notify}, Exits: failure(p.Refuse), Plain: p.Notify,
		},
		{
			Name: "BeforeTool", Neutral: plugin.PreToolUse, Subject: p.ToolName, Fields: call, Tools: hookTools(),
			Forms: []p.Form{
				block, deny, ask, p.Says(p.Rewrite, own+"tool_input"), stops(p.EndTurn), stops(p.Refuse), notify,
			},
			Exits: failure(p.Refuse), Plain: p.Notify,
		},
		{
			Name: "AfterTool", Neutral: plugin.PostToolUse, Subject: p.ToolName, Fields: call.And(p.At("tool_response.error.message", p.Error)),
			Tools: hookTools(), Outcomes: []p.Outcome{p.Succeeded, p.Exited, p.Failed}, DeafAfterFailure: true,
			Forms: []p.Form{context, decision(p.Replace, "block"), decision(p.Replace, "deny"), stops(p.EndTurn), notify},
			Exits: failure(p.Replace), Plain: p.Notify, Unique: []string{"tailToolCallRequest"},
		},
		{
			Name: "AfterAgent", Neutral: plugin.Stop,
			Fields: session.And(prompt, p.At("prompt_response", p.LastReply).Or(""), p.At("stop_hook_active", p.KeptGoing)),
			Forms:  []p.Form{block, deny, stops(p.EndTurn), notify}, Exits: failure(p.Refuse), Plain: p.Notify,
			Unique: []string{`"prompt"`, `'prompt'`, ".prompt ", ".prompt)", ".prompt'", ".prompt.", ".prompt;"},
		},
		{
			Name: "PreCompress", Neutral: plugin.PreCompact, Subject: p.Trigger, Fields: session.And(p.At("trigger", p.Trigger).Or("auto")),
			Forms:  []p.Form{notify},
			Caveat: "it fires whenever Gemini considers compressing, which it does before requests in a short session too",
		},
		{
			Name: "Notification", Neutral: plugin.Notification, Subject: p.MessageKind,
			Fields: session.And(
				p.Field{Path: "notification_type", Fact: p.MessageKind, Words: map[string]string{"ToolPermission": "permission_prompt"}},
				p.At("message", p.Message),
			),
			Forms: []p.Form{notify},
		},
		{
			Name: "SessionEnd", Neutral: plugin.SessionEnd, Subject: p.EndReason,
			Fields: session.And(p.Field{Path: "reason", Fact: p.EndReason, Words: map[string]string{"exit": "other"}}),
			Forms:  []p.Form{notify},
		},
	}
}

func hookTools() *p.Toolset {
	const forModel, forUser = "tool_response.llmContent", "tool_response.returnDisplay"
	display := p.At(forUser, p.Output).Or("")
	shell := p.Field{
		Path: forModel, Fact: p.Output,
		Pattern: `^(?:<untrusted_context>\n)?Output: (?:\(empty\)|(?<output>.*?))(?:\nExit Code: (?<exitCode>\d+))?` +
			`(?:\n(?:Signal|Background PIDs|Process Group PGID): [^\n]*)*(?:\n</untrusted_context>)?$`,
		Format: "Output: {output}\nProcess Group PGID: 1",
		Exited: "Output: {output}\nExit Code: {exitCode}\nProcess Group PGID: 1",
	}
	return &p.Toolset{
		Tools: []p.Tool{
			{
				Name: "run_shell_command", Neutral: plugin.Bash, Arguments: map[string]string{"run_in_background": "is_background"},
				Result: p.Fields{shell, display},
			},
			{Name: "read_file", Neutral: plugin.Read},
			{Name: "write_file", Neutral: plugin.Write},
			{Name: "replace", Neutral: plugin.Edit, Arguments: map[string]string{"replace_all": "allow_multiple"}},
			{Name: "grep_search", Neutral: plugin.Grep, Arguments: map[string]string{"path": "dir_path", "glob": "include_pattern"}},
			{Name: "glob", Neutral: plugin.Glob, Arguments: map[string]string{"path": "dir_path"}},
			{Name: "web_fetch", Neutral: plugin.WebFetch, URLsIn: "prompt"},
			{Name: "google_web_search", Neutral: plugin.WebSearch},
			{Name: "invoke_agent", Neutral: plugin.AgentTool, Arguments: map[string]string{"subagent_type": "agent_name"}},
			{Name: "activate_skill", Neutral: plugin.SkillTool, Arguments: map[string]string{"skill": "name"}},
			{Name: "write_todos", Neutral: plugin.TodoWrite},
			{Name: "ask_user", Neutral: plugin.AskUser},
		},
		MCP:    &p.MCP{Format: "mcp_{server}_{tool}", Keeps: "-.:", Result: p.Fields{display, p.At(forModel, p.Output).As(p.Blocks)}},
		Result: p.Fields{p.At(forModel, p.Output).Or(""), display},
	}
}
