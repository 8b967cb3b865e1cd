package driver

import (
	"fmt"
	"strconv"
	"unicode/utf16"

	"github.com/plugfest/plugfest/internal/client"
)

// OwnAgents are Qwen Code's own, each of which hides an extension's of the same name.
var OwnAgents = []string{"general-purpose", "Explore", "statusline-setup", "review-agent", "claude-code", "codex"}

// OwnCommands are Qwen Code's own commands and skills. An extension's command of the same name becomes EXTENSION.NAME.
var OwnCommands = []string{
	"advisor", "agents", "approval-mode", "arena", "auth", "branch", "btw", "bug", "cd", "clear", "compress", "compress-fast", "config",
	"context", "copy", "curator", "delete", "diff", "directory", "docs", "doctor", "dream", "editor", "effort", "export", "extensions",
	"forget", "fork", "goal", "help", "history", "hooks", "ide", "import-config", "init", "insight", "language", "learn", "mcp", "memory",
	"model", "output-style", "peers", "permissions", "plan", "quit", "recap", "reload-plugins", "remember", "rename", "restore", "resume",
	"rewind", "settings", "setup-github", "skills", "stats", "status", "statusline", "summary", "tasks", "terminal-setup", "theme",
	"tools", "trust", "update", "vim", "voice",

	"batch", "browser-use", "computer-use", "coordinate", "dataviz", "extension-creator", "goal-draft", "loop", "new-app", "qc-helper",
	"review", "simplify", "stuck", "workflow-authoring", "workflow-creator", "zvec-grep-install",
}

// ServerTool returns the model's name for a tool of an MCP server. One that a model's API might refuse is respelt, and ends in a hash.
func ServerTool(server, tool string) string {
	const longest, hashDigits = 63, 7
	name := "mcp__" + server + "__" + tool
	safe := client.ToolName(name, "-")
	if safe == name && len(name) <= longest {
		return name
	}
	hash := uint32(2166136261) // FNV-1a, over UTF-16 units and not bytes
	for _, unit := range utf16.Encode([]rune(name)) {
		hash = (hash ^ uint32(unit)) * 16777619
	}
	suffix := fmt.Sprintf("_%0*s", hashDigits, strconv.FormatUint(uint64(hash), 36))
	return safe[:min(len(safe), longest-len(suffix))] + suffix
}
