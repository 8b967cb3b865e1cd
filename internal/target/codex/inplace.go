package codex

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// InPlace implements target.Sharer.
//
// A package manifest would switch off much of the source in Copilot, so the layout is the legacy one.
// The writer makes a skill of each command, so the key commands only keeps Codex from making a second.
func (Target) InPlace() *target.InPlace {
	return &target.InPlace{
		Format:   "legacy",
		Manifest: legacyManifestPath,
		Home:     ".codex-plugin",
		Pointers: []target.Pointer{
			{Kind: plugin.Skill, Key: "skills", Default: "skills", Copy: ".codex-skills", None: syntax.NewArray()},
			{Kind: plugin.Command, Key: "commands", Default: "commands", None: syntax.NewArray()},
			{Kind: plugin.HookKind, Key: "hooks", Default: hooksPath, Copy: ".codex-plugin/hooks.json", None: syntax.NewObject()},
			{Kind: plugin.MCP, Key: "mcpServers", Default: legacyServersPath, Copy: ".codex-plugin/mcp.json", None: syntax.NewObject()},
		},
		OpensFiles: true,
	}
}
