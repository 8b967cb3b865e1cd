package antigravity

import (
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	p "github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// HookProtocol returns what a hook's script gets in Antigravity, and what its answer does.
// It follows the vendor's docs and other projects' captures, and was not run.
func (Target) HookProtocol() *p.Protocol { return hookProtocol() }

// HookEvents implements target.HookRunner.
func (Target) HookEvents() []string { return hooks.Events() }

var hookProtocol = sync.OnceValue(func() *p.Protocol {
	return &p.Protocol{
		Events:  hookEvents(),
		Shell:   "sh",
		Seconds: 30,
		Transcript: &p.Transcript{
			Prompt: p.Fields{
				p.Const("type", "USER_INPUT"), {Path: "content", Fact: p.Message, Pattern: `<USER_REQUEST>\n?(?<message>.*?)\n?</USER_REQUEST>`},
			},
			Reply: p.Fields{p.Const("type", "PLANNER_RESPONSE"), p.At("content", p.Message)},
		},
		Reading: p.OnSuccess,
	}
})

func hookEvents() []p.Event {
	session := p.Fields{p.At("conversationId", p.Session), p.At("workspacePaths.0", p.Folder), p.At("transcriptPath", p.TranscriptPath)}
	call := session.And(p.At("toolCall.name", p.ToolName), p.At("toolCall.args", p.Input))
	decision := func(effect p.Effect, word string) p.Form { return p.Says(effect, "reason", p.Const("decision", word)) }
	// In another client's script, this word could as well mean that all is fine.
	goOn := decision(p.Refuse, "continue")
	goOn.Ambiguous = true

	return p.NamedAsNeutral([]p.Event{
		{Name: "SessionStart", InPlugin: true, Fields: session, Forms: []p.Form{p.Says(p.Context, "injectSteps.0.ephemeralMessage")}},
		{
			Name: "PreToolUse", InPlugin: true, Subject: p.ToolName, Fields: call, Tools: hookTools(),
			// Only force_ask asks even where the user has chosen to always allow.
			Forms: []p.Form{decision(p.Refuse, "deny"), decision(p.Ask, "force_ask"), decision(p.Ask, "ask")},
			Exits: []p.Exit{{From: 1, To: 255, Effect: p.Refuse, LosesText: true}},
			// A decision is required, and this one leaves the call to the user's own policy.
			Quiet: p.Fields{p.Const("decision", "allow")},
		},
		{
			Name: "PostToolUse", InPlugin: true, Subject: p.ToolName, Fields: call.And(p.At("error", p.Error)), Tools: hookTools(),
			Outcomes: []p.Outcome{p.Succeeded, p.Exited, p.Failed},
		},
		{
			Name: "Stop", InPlugin: true, Fields: session.And(p.Const("terminationReason", "NO_TOOL_CALL"), p.Const("fullyIdle", true)),
			// The vendor's two pages disagree. The first is what published hooks use.
			Forms: []p.Form{goOn, decision(p.Refuse, "block")},
		},
	})
}

// hookTools lists the file tools of the docs first, and then those that agy 1.5 was seen to call.
func hookTools() *p.Toolset {
	type names = map[string]string
	return &p.Toolset{Tools: []p.Tool{
		{Name: "run_command", Neutral: plugin.Bash, Arguments: names{"command": "CommandLine"}},
		{Name: "view_file", Neutral: plugin.Read, Arguments: names{"file_path": "AbsolutePath"}},
		{Name: "write_to_file", Neutral: plugin.Write, Arguments: names{"file_path": "TargetFile", "content": "CodeContent"}},
		{Name: "replace_file_content", Neutral: plugin.Edit, Arguments: names{
			"file_path": "TargetFile", "old_string": "TargetContent", "new_string": "ReplacementContent", "replace_all": "AllowMultiple",
		}},
		{Name: "multi_replace_file_content", Neutral: plugin.Edit, Arguments: names{
			"file_path": "TargetFile", "old_string": "ReplacementChunks.*.TargetContent", "new_string": "ReplacementChunks.*.ReplacementContent",
		}},
		{Name: "read_file", Neutral: plugin.Read, Arguments: names{"file_path": "Path"}},
		{Name: "write_file", Neutral: plugin.Write, Arguments: names{"file_path": "Path", "content": "Content"}},
		{Name: "edit_file", Neutral: plugin.Edit, Arguments: names{"file_path": "Path"}},
		{Name: "grep_search", Neutral: plugin.Grep, Arguments: names{"pattern": "Query", "path": "SearchPath"}},
		{Name: "find_by_name", Neutral: plugin.Glob, Arguments: names{"pattern": "Pattern", "path": "SearchDirectory"}},
		{Name: "read_url_content", Neutral: plugin.WebFetch, Arguments: names{"url": "Url"}},
		{Name: "search_web", Neutral: plugin.WebSearch},
		{Name: "invoke_subagent", Neutral: plugin.AgentTool},
	}}
}
