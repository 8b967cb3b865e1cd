package protocol

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
)

// A Toolset is the tools of an event, as its payload names them.
type Toolset struct {
	Tools []Tool `json:"tools,omitempty"`
	MCP   *MCP   `json:"mcp,omitempty"`
	// Result is where the result of a tool is, unless the tool says otherwise.
	Result []Field `json:"result,omitempty"`
	// Only says that the event fires for no tool beyond these. Its payload may then not name the tool.
	Only bool `json:"only,omitempty"`
}

// A Tool is one of a client's tools. A name that does the jobs of two neutral tools is listed for each.
type Tool struct {
	Name    string          `json:"name"`
	Neutral plugin.ToolName `json:"neutral"`
	// Aliases are further names by which a matcher selects it.
	Aliases []string `json:"aliases,omitempty"`
	// Arguments maps Claude Code's names of arguments to paths in the input, where they differ.
	Arguments map[string]string `json:"arguments,omitempty"`
	// Patch is the path in the input of a patch, which can write and edit several files. See Whole.
	Patch string `json:"patch,omitempty"`
	// URLsIn is the argument whose prose names the addresses to fetch, for a tool that takes no url.
	URLsIn string `json:"urlsIn,omitempty"`
	// Result is where its result is in the payload after a call.
	Result []Field `json:"result,omitempty"`
}

// IsCalled reports whether a matcher selects the tool by a name.
func (t Tool) IsCalled(name string) bool { return t.Name == name || slices.Contains(t.Aliases, name) }

// Whole is the path of the input itself.
const Whole = "."

// MCP is how a client names the tools of MCP servers.
type MCP struct {
	// Format has {server} and {tool}.
	Format string `json:"format"`
	// Own replaces Format for a server of the plugin itself. It also has {plugin}.
	Own string `json:"own,omitempty"`
	// Keeps lists the punctuation that stays in a name. Any other becomes Filler, which by default is an underscore.
	Keeps  string  `json:"keeps"`
	Filler string  `json:"filler,omitempty"`
	Result []Field `json:"result,omitempty"`
}

// parts returns what a name has before the server, and between the server and the tool.
func (m *MCP) parts() (prefix, joint string) {
	prefix, joint, _ = strings.Cut(strings.TrimSuffix(m.Format, "{tool}"), "{server}")
	return prefix, joint
}

// SplitsClearly reports whether a name shows where its server ends. One joining character could be part of either.
func (m *MCP) SplitsClearly() bool {
	if m == nil {
		return false
	}
	_, joint := m.parts()
	return len(joint) > 1
}

// MayName reports whether a name, or a pattern, looks like that of an MCP tool.
func (m *MCP) MayName(name string) bool {
	if m == nil {
		return false
	}
	prefix, joint := m.parts()
	if prefix != "" {
		return strings.HasPrefix(name, strings.TrimRight(prefix, "_:"))
	}
	return strings.Contains(name, joint) || strings.HasSuffix(name, ".*")
}

// Respell returns the name of a server, a tool or a plugin as it stands in the client's name for a tool.
func (m *MCP) Respell(name string) string {
	var respelt strings.Builder
	for _, r := range name {
		if isWordCharacter(r) || strings.ContainsRune(m.Keeps, r) {
			respelt.WriteRune(r)
		} else {
			respelt.WriteString(cmp.Or(m.Filler, "_"))
		}
	}
	return respelt.String()
}

func isWordCharacter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_'
}

// WithoutResults returns a copy for an event whose payload has no result.
func (t *Toolset) WithoutResults() *Toolset {
	bare := &Toolset{Only: t.Only}
	for _, tool := range t.Tools {
		tool.Result = nil
		bare.Tools = append(bare.Tools, tool)
	}
	if t.MCP != nil {
		mcp := *t.MCP
		mcp.Result = nil
		bare.MCP = &mcp
	}
	return bare
}
