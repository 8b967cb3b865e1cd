package qwen

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// InPlace implements target.Sharer.
//
// Skills, agents and rules have fixed places, so Qwen Code gets a translated one only where the source leaves the path free.
func (Target) InPlace() *target.InPlace {
	return &target.InPlace{
		Manifest: manifestPath,
		Home:     ".qwen-extension",
		Pointers: []target.Pointer{
			{Kind: plugin.Command, Key: "commands", Default: "commands", Copy: ".qwen-commands", None: syntax.NewArray(), OnlyFolders: true},
			{Kind: plugin.HookKind, Key: "hooks", Default: hooksPath, Copy: ".qwen-extension/hooks.json", None: syntax.NewObject()},
		},
		Contested: []string{contextPath, "agents/*.md", "rules/*.md"},
	}
}
