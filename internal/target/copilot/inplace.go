package copilot

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// InPlace implements target.Sharer.
//
// Antigravity reads a manifest at the root too, so this one goes in .github. A .mcp.json hides whatever the manifest names.
func (Target) InPlace() *target.InPlace {
	return &target.InPlace{
		Format:   "legacy",
		Manifest: githubManifestPath,
		Home:     ".copilot-plugin",
		Pointers: []target.Pointer{
			{Kind: plugin.Skill, Key: "skills", Default: "skills", Copy: ".copilot-skills", None: syntax.NewArray()},
			{Kind: plugin.Command, Key: "commands", Default: "commands", Copy: ".copilot-commands", None: syntax.NewArray()},
			{Kind: plugin.Agent, Key: "agents", Default: "agents", Copy: ".copilot-agents", None: syntax.NewArray()},
			{Kind: plugin.HookKind, Key: "hooks", Default: hooksPath, Copy: ".copilot-plugin/hooks.json", None: syntax.NewObject()},
			{Kind: plugin.MCP, Key: "mcpServers", Default: legacyServersPath, Copy: ".copilot-plugin/mcp.json"},
		},
		Fixed: []string{lspPath},
	}
}
