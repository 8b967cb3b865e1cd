package pi

import (
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	p "github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
)

var hooks = jsmodule.HookDialect(hookProtocol, tools)

// HookProtocol returns what a hook's script gets from our module in pi, and what its answer does.
func (Target) HookProtocol() *p.Protocol { return hookProtocol() }

// HookEvents implements target.HookRunner.
func (Target) HookEvents() []string { return hooks.Events() }

var hookProtocol = sync.OnceValue(func() *p.Protocol {
	protocol := jsmodule.Protocol(hookTools(),
		jsmodule.Event(plugin.SessionStart, p.Context, p.Notify),
		jsmodule.Event(plugin.UserPromptSubmit, p.Refuse, p.Context, p.Notify),
		// pi asks about no call, so to approve one takes nothing.
		jsmodule.Event(plugin.PreToolUse, p.Refuse, p.Ask, p.Approve, p.Rewrite, p.Context, p.EndTurn, p.Notify),
		jsmodule.Event(plugin.PostToolUse, p.Context, p.Replace, p.EndTurn, p.Notify),
		jsmodule.Event(plugin.Stop, p.Refuse, p.EndTurn, p.Notify),
		jsmodule.Event(plugin.PreCompact, p.Refuse, p.Notify),
		jsmodule.Event(plugin.PostCompact, p.Notify),
		jsmodule.Event(plugin.SessionEnd),
	)
	protocol.Files.TakesRelative = true
	return protocol
})

func hookTools() *p.Toolset {
	file := map[string]string{"file_path": "path"}
	replacement := map[string]string{"file_path": "path", "old_string": "oldText", "new_string": "newText"}
	return &p.Toolset{
		Tools: []p.Tool{
			{Name: "bash", Neutral: plugin.Bash},
			{Name: "read", Neutral: plugin.Read, Arguments: file},
			{Name: "write", Neutral: plugin.Write, Arguments: file},
			// The module asks about each replacement of an edit in turn.
			{Name: "edit", Neutral: plugin.Edit, Arguments: replacement},
			{Name: "grep", Neutral: plugin.Grep},
			{Name: "find", Neutral: plugin.Glob},
			// pi has no such tool. The module takes the reading of a skill's file for a call of it.
			{Name: "skill", Neutral: plugin.SkillTool, Arguments: map[string]string{"skill": "name"}},
		},
		MCP: &p.MCP{Format: "mcp__{server}__{tool}"},
	}
}
