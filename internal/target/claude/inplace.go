package claude

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// InPlace implements target.Sharer.
//
// This is for a source that was written for another client. Only commands and agents replace their default folders.
func (Target) InPlace() *target.InPlace {
	return &target.InPlace{
		Manifest: manifestPath,
		Home:     ".claude-plugin",
		Pointers: []target.Pointer{
			{Kind: plugin.Skill, Key: "skills", Default: "skills", Copy: ".claude-skills"},
			{Kind: plugin.Command, Key: "commands", Default: "commands", Copy: ".claude-commands", None: syntax.NewArray()},
			{Kind: plugin.Agent, Key: "agents", Default: "agents", Copy: ".claude-agents", None: syntax.NewArray(), ListsFiles: true},
			{Kind: plugin.HookKind, Key: "hooks", Default: hooksPath, Copy: ".claude-plugin/claude-hooks.json"},
			{Kind: plugin.MCP, Key: "mcpServers", Default: serversPath, Copy: ".claude-plugin/claude-mcp.json"},
		},
	}
}
