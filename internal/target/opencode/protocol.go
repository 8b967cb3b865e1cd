package opencode

import (
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	p "github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
)

// HookProtocol returns what a hook's script gets from the module, and what its answer does.
func (Target) HookProtocol() *p.Protocol { return hookProtocol() }

// HookEvents implements target.HookRunner.
func (Target) HookEvents() []string { return hooks.Events() }

var hookProtocol = sync.OnceValue(func() *p.Protocol {
	protocol := jsmodule.Protocol(hookTools(),
		jsmodule.Event(plugin.SessionStart, p.Context, p.Notify),
		jsmodule.Event(plugin.UserPromptSubmit, p.Refuse, p.Context, p.Notify),
		jsmodule.Event(plugin.PreToolUse, p.Refuse, p.Rewrite, p.Notify),
		jsmodule.Event(plugin.PostToolUse, p.Context, p.Replace, p.Notify),
		jsmodule.Event(plugin.Stop, p.Refuse, p.Notify),
		jsmodule.Event(plugin.SubagentStart, p.Context, p.Notify),
		jsmodule.Event(plugin.SubagentStop, p.Refuse, p.Notify),
		jsmodule.Event(plugin.PreCompact, p.Notify),
		jsmodule.Event(plugin.PostCompact, p.Notify),
		jsmodule.Event(plugin.SessionEnd, p.Notify),
	)
	protocol.Files = p.FileTools{TakesRelative: true, PatchModels: "gpt-5"}
	return protocol
})

func hookTools() *p.Toolset {
	file := map[string]string{"file_path": "filePath"}
	edit := map[string]string{"file_path": "filePath", "old_string": "oldString", "new_string": "newString", "replace_all": "replaceAll"}
	return &p.Toolset{
		Tools: []p.Tool{
			{Name: "bash", Neutral: plugin.Bash},
			{Name: "read", Neutral: plugin.Read, Arguments: file},
			{Name: "write", Neutral: plugin.Write, Arguments: file},
			{Name: "edit", Neutral: plugin.Edit, Arguments: edit},
			{Name: "apply_patch", Neutral: plugin.Write, Patch: "patchText"},
			{Name: "apply_patch", Neutral: plugin.Edit, Patch: "patchText"},
			{Name: "grep", Neutral: plugin.Grep, Arguments: map[string]string{"glob": "include"}},
			{Name: "glob", Neutral: plugin.Glob},
			{Name: "webfetch", Neutral: plugin.WebFetch},
			{Name: "websearch", Neutral: plugin.WebSearch},
			{Name: "task", Neutral: plugin.AgentTool},
			{Name: "skill", Neutral: plugin.SkillTool, Arguments: map[string]string{"skill": "name"}},
			{Name: "todowrite", Neutral: plugin.TodoWrite},
			{Name: "question", Neutral: plugin.AskUser},
		},
		MCP: &p.MCP{Format: "{server}_{tool}", Keeps: "-"},
	}
}
