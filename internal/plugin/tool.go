package plugin

import (
	"path"
	"slices"
	"strings"
)

// A ToolName names a built-in tool as Claude Code does, or a tool of an MCP server.
// A tool that only one client has keeps that client's name.
type ToolName string

// The built-in tools that several clients have.
const (
	Bash      ToolName = "Bash"
	Read      ToolName = "Read"
	Write     ToolName = "Write"
	Edit      ToolName = "Edit"
	Grep      ToolName = "Grep"
	Glob      ToolName = "Glob"
	WebFetch  ToolName = "WebFetch"
	WebSearch ToolName = "WebSearch"
	AgentTool ToolName = "Agent"
	SkillTool ToolName = "Skill"
	TodoWrite ToolName = "TodoWrite"
	AskUser   ToolName = "AskUserQuestion"
)

// The tools that only some clients have, and that only a text can name.
const (
	EnterPlanMode ToolName = "EnterPlanMode"
	ExitPlanMode  ToolName = "ExitPlanMode"
)

// Any stands for every MCP server, or for every tool of one.
const Any = "*"

// MCPPrefix starts Claude Code's name for an MCP tool, mcp__SERVER__TOOL.
const MCPPrefix = "mcp__"

// CommonTools returns the built-in tools that several clients have.
func CommonTools() []Tool {
	return BuiltIn(Bash, Read, Write, Edit, Grep, Glob, WebFetch, WebSearch, AgentTool, SkillTool, TodoWrite, AskUser)
}

// Family returns the common tool that does the work of an older or a companion tool in other clients.
func (n ToolName) Family() ToolName {
	switch n {
	case "MultiEdit", "NotebookEdit":
		return Edit
	case "NotebookRead":
		return Read
	case "LS":
		return Glob
	case "Task":
		return AgentTool
	}
	return n
}

// A Tool refers to some calls of one or more tools.
type Tool struct {
	// Server is the MCP server by the name that its plugin or the user gave it. It is empty for a built-in tool.
	Server string
	// Name is the tool. With a Server, both may hold wildcards, or patterns if they come from a hook's matcher.
	Name ToolName
	// Arguments narrows the reference to some calls, as "git log:*" does. It is empty for all calls.
	Arguments string
}

// BuiltIn returns a reference to each of the named tools.
func BuiltIn(names ...ToolName) []Tool {
	tools := make([]Tool, len(names))
	for i, name := range names {
		tools[i] = Tool{Name: name}
	}
	return tools
}

// MCPTool returns a reference to a server's tool. A part that is empty or matches everything becomes Any.
func MCPTool(server, name string) Tool {
	orAny := func(part string) string {
		if part == "" || part == ".*" {
			return Any
		}
		return part
	}
	return Tool{Server: orAny(server), Name: ToolName(orAny(name))}
}

// ToolNamed returns the tool that has this name in Claude Code.
func ToolNamed(name string) Tool {
	rest, isMCP := strings.CutPrefix(name, MCPPrefix)
	if !isMCP {
		return Tool{Name: ToolName(name)}
	}
	server, tool, _ := strings.Cut(rest, "__")
	return MCPTool(server, tool)
}

// String spells the reference as Claude Code does.
func (t Tool) String() string {
	text := string(t.Name)
	if t.Server != "" {
		text = MCPPrefix + t.Server + "__" + text
	}
	if t.Arguments != "" {
		text += "(" + t.Arguments + ")"
	}
	return text
}

// Whole returns the reference without its arguments.
func (t Tool) Whole() Tool {
	t.Arguments = ""
	return t
}

// Covers reports whether t takes in every call that other does.
func (t Tool) Covers(other Tool) bool {
	if t.Arguments != "" && t.Arguments != other.Arguments {
		return false
	}
	if t.Server == "" || other.Server == "" {
		return t.Server == other.Server && (t.Name == other.Name || t.Name == other.Name.Family())
	}
	return matches(t.Server, other.Server) && matches(string(t.Name), string(other.Name))
}

// Overlaps reports whether some call may belong to both references, in any client.
func (t Tool) Overlaps(other Tool) bool {
	if t.Server == "" || other.Server == "" {
		return t.Server == other.Server && t.Name.Family() == other.Name.Family()
	}
	return mayMeet(t.Server, other.Server) && mayMeet(string(t.Name), string(other.Name))
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a bad pattern matches only itself
	return matched || pattern == name
}

// mayMeet reports whether two patterns may match one name. If both have wildcards, it assumes that they do.
func mayMeet(a, b string) bool {
	return matches(a, b) || matches(b, a) || strings.Contains(a, Any) && strings.Contains(b, Any)
}

// JoinTools lists tools for a sentence.
func JoinTools(tools []Tool) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.String()
	}
	return strings.Join(names, ", ")
}

// A ToolPolicy says which tools may be used. The zero policy allows all of them.
type ToolPolicy struct {
	Allow []Tool // the only tools; nil allows all, and an empty list none
	Deny  []Tool // these win over Allow
}

// Limits reports whether the policy takes anything away.
func (p ToolPolicy) Limits() bool { return p.Allow != nil || len(p.Deny) > 0 }

// Denies reports whether the policy names every call of a tool as denied.
func (p ToolPolicy) Denies(tool Tool) bool {
	return slices.ContainsFunc(p.Deny, func(denied Tool) bool { return denied.Covers(tool) })
}

// Conflicts returns the denials that a grant of all of a tool would break.
func (p ToolPolicy) Conflicts(tool Tool) []Tool {
	var broken []Tool
	for _, denied := range p.Deny {
		if denied.Overlaps(tool) {
			broken = append(broken, denied)
		}
	}
	return broken
}

// Permits reports whether some call of a tool may be allowed.
func (p ToolPolicy) Permits(tool Tool) bool {
	allowed := p.Allow == nil || slices.ContainsFunc(p.Allow, tool.Overlaps)
	return allowed && !p.Denies(tool)
}

// ReadOnly reports whether the policy rules out every built-in tool that can change a file.
func (p ToolPolicy) ReadOnly() bool {
	return !slices.ContainsFunc(BuiltIn(Write, Edit, Bash), p.Permits)
}
