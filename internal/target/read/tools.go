package read

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A Tool pairs a common tool with a client's own names for it.
type Tool struct {
	Neutral plugin.ToolName
	Native  []string
	// Brings is another tool that an agent gets along with these names, or "".
	Brings plugin.ToolName
	// Alone is a name that gives the tool without the other, or "".
	Alone string
}

// Tools is a client's vocabulary of tools.
type Tools struct {
	Table []Tool
	// MCP spells an MCP tool; nil if the client has no known spelling.
	MCP func(server, tool string) string
	// ParseMCP is its inverse, where there is one.
	ParseMCP func(native string) (server, tool string, ok bool)
	// BundledServer, if set, returns the name under which the client knows a plugin's own server.
	BundledServer func(plugin, server string) string
}

// ClaudeMCP spells an MCP tool as Claude Code does.
func ClaudeMCP(server, tool string) string { return plugin.MCPPrefix + server + "__" + tool }

// Row returns the table's row for a built-in tool, which is empty if the client has no such tool.
func (t Tools) Row(tool plugin.Tool) Tool {
	for _, row := range t.Table {
		if tool.Server == "" && row.Neutral == tool.Name.Family() {
			return row
		}
	}
	return Tool{}
}

// Patterns returns the client's names for a tool, as regular expressions for a matcher. It returns nil if there are none.
func (t Tools) Patterns(tool plugin.Tool) []string {
	if tool.Server == "" || t.MCP == nil {
		return t.Row(tool).Native
	}
	pattern := func(part string) string {
		if part == plugin.Any {
			return ".*"
		}
		return part
	}
	return []string{t.MCP(pattern(tool.Server), pattern(string(tool.Name)))}
}

// Names is Patterns for a list of tools, whose wildcard is a star.
func (t Tools) Names(tool plugin.Tool) []string {
	var names []string
	for _, pattern := range t.Patterns(tool) {
		names = append(names, strings.ReplaceAll(pattern, ".*", plugin.Any))
	}
	return names
}

// Lookup returns the tools that one of the client's names stands for. An unknown name stays as it is.
func (t Tools) Lookup(native string) []plugin.Tool {
	var tools []plugin.Tool
	for _, row := range t.Table {
		if slices.Contains(row.Native, native) {
			tools = append(tools, plugin.Tool{Name: row.Neutral})
		}
	}
	if tools != nil {
		return tools
	}
	if t.ParseMCP != nil {
		if server, tool, ok := t.ParseMCP(native); ok {
			return []plugin.Tool{plugin.MCPTool(server, tool)}
		}
	}
	return []plugin.Tool{plugin.ToolNamed(native)}
}

// Knows reports whether a name is in the client's table.
func (t Tools) Knows(native string) bool {
	return slices.ContainsFunc(t.Table, func(row Tool) bool { return slices.Contains(row.Native, native) })
}

// Suggest returns the client's name for a tool that is given in another spelling, or "".
func (t Tools) Suggest(name string) string {
	if native := t.Patterns(plugin.ToolNamed(name)); native != nil && native[0] != name {
		return native[0]
	}
	for _, row := range t.Table {
		if strings.EqualFold(string(row.Neutral), name) || strings.EqualFold(row.Native[0], name) {
			return row.Native[0]
		}
	}
	return ""
}

// Parse reads a list of the client's tools, each of which may have arguments in brackets.
func (t Tools) Parse(value *syntax.Value) []plugin.Tool {
	var tools []plugin.Tool
	for _, written := range ToolNames(value) {
		name, arguments, _ := strings.Cut(written, "(")
		arguments = strings.TrimSuffix(arguments, ")")
		for _, tool := range t.Lookup(name) {
			if arguments != plugin.Any {
				tool.Arguments = arguments
			}
			tools = append(tools, tool)
		}
	}
	return tools
}

// ParseDenied is Parse for a list of tools to take away. A wildcard in it takes all that it can match, since a denial must not be lost.
func (t Tools) ParseDenied(value *syntax.Value) []plugin.Tool { return t.Expand(t.Parse(value)) }

// Expand replaces each name with a wildcard by the built-in tools that it matches. A wildcard alone stands for every server's tools too.
func (t Tools) Expand(tools []plugin.Tool) []plugin.Tool {
	var expanded []plugin.Tool
	for _, tool := range tools {
		if tool.Server != "" || !strings.Contains(string(tool.Name), plugin.Any) {
			expanded = append(expanded, tool)
			continue
		}
		matches := func(native string) bool {
			matched, _ := path.Match(string(tool.Name), native) // a bad pattern matches nothing
			return matched
		}
		before := len(expanded)
		for _, row := range t.Table {
			if slices.ContainsFunc(row.Native, matches) {
				expanded = append(expanded, plugin.Tool{Name: row.Neutral, Arguments: tool.Arguments})
			}
		}
		if tool.Name == plugin.Any {
			expanded = append(expanded, plugin.MCPTool(plugin.Any, plugin.Any))
		} else if len(expanded) == before {
			expanded = append(expanded, tool)
		}
	}
	return expanded
}

// ParseAllowed is Parse for a list of the only tools that may be used. It returns nil for no limit.
func (t Tools) ParseAllowed(value *syntax.Value) []plugin.Tool {
	names := ToolNames(value)
	if !value.Is(syntax.Array) && len(names) == 0 || slices.Contains(names, plugin.Any) {
		return nil
	}
	return append([]plugin.Tool{}, t.Parse(value)...)
}

// ToolNames splits a list of tools, or one string of them, keeping "Bash(git log:*)" whole.
func ToolNames(value *syntax.Value) []string {
	var names []string
	for _, text := range value.Strings() {
		names = append(names, SplitOutside(text, "(", ")", ", \n")...)
	}
	return names
}
