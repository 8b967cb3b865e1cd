package opencode

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

// The actions of a permission.
const (
	allow = "allow"
	ask   = "ask"
	deny  = "deny"
)

// editKey is the one permission for every tool that changes a file.
const editKey = "edit"

// otherPermissions are those that stand for no tool.
var otherPermissions = []string{"external_directory", "doom_loop"}

// readPermissions gives an agent its policy, and notes the limits that a policy cannot say.
func readPermissions(plug *plugin.Plugin, agent *plugin.Prompt, permission *syntax.Value) {
	agent.Tools = policyOf(plug, permission)
	if !agent.Tools.Limits() {
		return // a build then reports the whole key
	}
	for _, m := range permission.Fields() {
		actions := []string{m.Value.Str()}
		for _, pattern := range m.Value.Fields() {
			actions = append(actions, pattern.Value.Str())
		}
		unsaid := plugin.Unsaid{Of: &agent.Component, Name: "the permission " + read.Quoted(m.Key), At: m.KeySpan}
		switch {
		case slices.Contains(actions, ask):
			unsaid.Limit = "makes the agent ask the user first"
		case slices.Contains(actions, deny) && slices.Contains(otherPermissions, m.Key):
			unsaid.Limit = "refuses some calls of any tool"
		default:
			continue
		}
		plug.Unsaid = append(plug.Unsaid, unsaid)
	}
}

// policyOf reads an agent's permissions, of which the last that fits a call wins.
func policyOf(plug *plugin.Plugin, permission *syntax.Value) (policy plugin.ToolPolicy) {
	if permission.Str() == deny {
		return plugin.ToolPolicy{Allow: []plugin.Tool{}}
	}
	for _, m := range permission.Fields() {
		if m.Key == plugin.Any && m.Value.Str() == deny {
			policy = plugin.ToolPolicy{Allow: []plugin.Tool{}}
			continue
		}
		for _, tool := range toolsOf(plug, m.Key) {
			if m.Value.Is(syntax.String) {
				decide(&policy, tool, m.Value.Text)
			}
			for _, pattern := range m.Value.Fields() {
				if tool.Arguments = pattern.Key; pattern.Key == plugin.Any {
					tool = tool.Whole()
				}
				decide(&policy, tool, pattern.Value.Str())
			}
		}
	}
	return policy
}

// decide adds one rule to a policy. An exception to a denial makes a list of the only tools, since a policy's denials always win.
func decide(policy *plugin.ToolPolicy, tool plugin.Tool, action string) {
	if action == deny {
		policy.Deny = append(policy.Deny, tool)
		return
	}
	if denied := slices.Index(policy.Deny, tool.Whole()); denied >= 0 {
		policy.Deny = slices.Delete(policy.Deny, denied, denied+1)
		if policy.Allow == nil && tool.Arguments != "" {
			policy.Allow = append(plugin.CommonTools(), plugin.MCPTool(plugin.Any, plugin.Any))
		}
		policy.Allow = slices.DeleteFunc(policy.Allow, func(other plugin.Tool) bool { return other == tool.Whole() })
	}
	if policy.Allow != nil {
		policy.Allow = append(policy.Allow, tool)
	}
}

// toolsOf returns the tools that a key of the permissions stands for.
func toolsOf(plug *plugin.Plugin, key string) []plugin.Tool {
	switch {
	case key == editKey:
		return plugin.BuiltIn(plugin.Edit, plugin.Write)
	case key == plugin.Any, slices.Contains(otherPermissions, key):
		return nil
	}
	for _, server := range plug.Servers {
		if tool, isOwn := strings.CutPrefix(key, reference.ToolSafe(server.Name, "-")+"_"); isOwn {
			return []plugin.Tool{plugin.MCPTool(server.Name, tool)}
		}
	}
	return tools.Expand(tools.Lookup(key))
}

// permissionOfTools returns the permissions that the older key, tools, stands for.
func permissionOfTools(switches *syntax.Value) *syntax.Value {
	permission := syntax.NewObject()
	for _, m := range switches.Fields() {
		key, action := m.Key, deny
		if key == "write" || key == "patch" {
			key = editKey
		}
		if m.Value.True() {
			action = allow
		}
		permission.SetString(key, action)
	}
	return permission
}

// permissionFaults holds an agent's permissions to OpenCode's schema.
func permissionFaults(p *read.Pass, fields *syntax.Value) []*diag.Finding {
	permission := fields.Get("permission")
	if !permission.Is(syntax.Object) {
		return []*diag.Finding{check.OneOf(p, fields, "permission", allow, ask, deny)}
	}
	var faults []*diag.Finding
	for _, m := range permission.Members {
		takesPatterns := !slices.Contains([]string{"todowrite", "question", "webfetch", "websearch", "doom_loop"}, m.Key)
		if !takesPatterns || !m.Value.Is(syntax.Object) {
			faults = append(faults, check.OneOf(p, permission, m.Key, allow, ask, deny))
			continue
		}
		for _, pattern := range m.Value.Members {
			faults = append(faults, check.OneOf(p, m.Value, pattern.Key, allow, ask, deny))
		}
	}
	return faults
}
