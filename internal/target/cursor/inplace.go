package cursor

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// InPlace implements target.Sharer.
//
// By the docs, each of these keys replaces its default place.
func (Target) InPlace() *target.InPlace {
	return &target.InPlace{
		Manifest: manifestPath,
		Home:     ".cursor-plugin",
		Pointers: []target.Pointer{
			{Kind: plugin.Skill, Key: "skills", Default: "skills", Copy: ".cursor-skills", None: syntax.NewArray()},
			{Kind: plugin.Command, Key: "commands", Default: "commands", Copy: ".cursor-commands", None: syntax.NewArray()},
			{Kind: plugin.Agent, Key: "agents", Default: "agents", Copy: ".cursor-agents", None: syntax.NewArray()},
			{Kind: plugin.Rule, Key: "rules", Default: "rules", Copy: ".cursor-rules", None: syntax.NewArray()},
			{Kind: plugin.HookKind, Key: "hooks", Default: hooksPath, Copy: ".cursor-plugin/hooks.json", None: syntax.NewObject()},
			{Kind: plugin.MCP, Key: "mcpServers", Default: serversPath, Copy: ".cursor-plugin/mcp.json", None: syntax.NewObject()},
		},
	}
}
