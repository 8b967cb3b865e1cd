package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

// MCPPrefix starts the neutral name of an MCP tool, mcp__SERVER__TOOL.
const MCPPrefix = "mcp__"

// A Tool pairs Claude Code's name for a tool with a client's own names for it.
type Tool struct {
	Neutral string
	Native  []string
}

// Tools is a client's vocabulary of tools.
type Tools struct {
	Table []Tool
	// MCP spells an MCP tool; nil if the client has no known spelling.
	MCP func(server, tool string) string
	// ParseMCP is its inverse, where there is one.
	ParseMCP func(native string) (server, tool string, ok bool)
}

// ClaudeTools returns the tools of Claude Code that other clients have counterparts for.
func ClaudeTools() []string {
	return []string{"Bash", "Read", "Write", "Edit", "Grep", "Glob", "WebFetch", "WebSearch", "Agent", "Skill", "TodoWrite", "AskUserQuestion"}
}

// Canonical folds Claude Code's older and companion tools into ClaudeTools.
func Canonical(name string) string {
	switch name {
	case "MultiEdit", "NotebookEdit":
		return "Edit"
	case "NotebookRead":
		return "Read"
	case "LS":
		return "Glob"
	case "Task":
		return "Agent"
	}
	return name
}

// Native returns the client's names for a neutral tool; none if it has no such tool.
func (t Tools) Native(neutral string) []string {
	if rest, ok := strings.CutPrefix(neutral, MCPPrefix); ok && t.MCP != nil {
		server, tool, _ := strings.Cut(rest, "__")
		return []string{t.MCP(server, cmp.Or(tool, ".*"))}
	}
	neutral = Canonical(neutral)
	for _, tool := range t.Table {
		if tool.Neutral == neutral {
			return tool.Native
		}
	}
	return nil
}

// Neutral returns the neutral names of one of the client's tools. An unknown name stays as it is.
func (t Tools) Neutral(native string) []string {
	var names []string
	for _, tool := range t.Table {
		if slices.Contains(tool.Native, native) {
			names = append(names, tool.Neutral)
		}
	}
	if names != nil {
		return names
	}
	if t.ParseMCP != nil {
		if server, tool, ok := t.ParseMCP(native); ok {
			return []string{NeutralMCP(server, tool)}
		}
	}
	return []string{native}
}

// Knows reports whether a name is in the client's table.
func (t Tools) Knows(native string) bool {
	return slices.ContainsFunc(t.Table, func(tool Tool) bool { return slices.Contains(tool.Native, native) })
}

// Suggest returns the client's name for a tool that is given in another spelling, or "".
func (t Tools) Suggest(name string) string {
	if native := t.Native(name); native != nil && native[0] != name {
		return native[0]
	}
	for _, tool := range t.Table {
		if strings.EqualFold(tool.Neutral, name) || strings.EqualFold(tool.Native[0], name) {
			return tool.Native[0]
		}
	}
	return ""
}

// Limit converts an agent's list of tools. It returns nil for no limit.
func (t Tools) Limit(value *syntax.Value) []string {
	names := ToolNames(value)
	if !value.Is(syntax.Array) && len(names) == 0 || slices.Contains(names, "*") {
		return nil
	}
	limit := []string{}
	for _, name := range names {
		limit = append(limit, t.Neutral(name)...)
	}
	return limit
}

// ToolNames splits a list of tools, or one string of them, keeping "Bash(git log:*)" whole.
func ToolNames(value *syntax.Value) []string {
	var names []string
	for _, text := range value.Strings() {
		names = append(names, SplitOutside(text, "(", ")", ", \n")...)
	}
	return names
}

// NeutralMCP spells an MCP tool as Claude Code does.
func NeutralMCP(server, tool string) string { return MCPPrefix + server + "__" + tool }
