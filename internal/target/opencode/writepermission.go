package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// A ruleWriter turns the tool policies of one plugin's agents into permissions.
type ruleWriter struct {
	*write.Output
	agentNames map[string]string // from the source's to the built ones
}

// permissionOf returns the permissions that give an agent no more than its policy does, and reports where they cannot.
func (w ruleWriter) permissionOf(agent *plugin.Prompt) *syntax.Value {
	policy, permission := agent.Tools, syntax.NewObject()
	if policy.Allow != nil {
		permission.SetString(plugin.Any, deny)
	}
	var absent, withheld, denials []plugin.Tool
	for _, tool := range policy.Allow {
		switch {
		case policy.Denies(tool):
		case keyOf(tool) == "":
			absent = append(absent, tool.Whole())
		default:
			patterns := w.patternsOf(tool)
			addRules(permission, keyOf(tool), patterns, allow)
			w.reportWiderGrant(agent, tool, patterns)
		}
	}
	w.shutOutNamesakes(permission, policy)
	for _, tool := range policy.Deny {
		if keyOf(tool) == "" {
			continue
		}
		patterns := w.patternsOf(tool)
		addRules(permission, keyOf(tool), patterns, deny)
		if lost := lostWith(policy, tool, patterns); len(lost) > 0 {
			withheld, denials = append(withheld, lost...), append(denials, tool)
		}
	}
	writeprompt.ReportAbsent(w.Output, agent, absent)
	writeprompt.ReportWithheld(w.Output, agent, withheld, denials)
	return permission
}

// shutOutNamesakes denies each of the plugin's servers that an allowed one would bring in, as db_* brings in the tools of db_admin.
func (w ruleWriter) shutOutNamesakes(permission *syntax.Value, policy plugin.ToolPolicy) {
	for _, server := range w.Source.Servers {
		whole := plugin.MCPTool(server.Name, plugin.Any)
		bringsIn := func(allowed plugin.Tool) bool {
			prefix, isPattern := strings.CutSuffix(keyOf(allowed), plugin.Any)
			return isPattern && allowed.Server != "" && strings.HasPrefix(keyOf(whole), prefix) && !allowed.Overlaps(whole)
		}
		if !slices.ContainsFunc(policy.Allow, bringsIn) {
			continue
		}
		addRules(permission, keyOf(whole), nil, deny)
		for _, tool := range policy.Allow {
			if tool.Overlaps(whole) {
				addRules(permission, keyOf(tool), nil, allow)
			}
		}
	}
}

// keyOf returns the key of a tool's permission, or "" if OpenCode has no such tool.
func keyOf(tool plugin.Tool) string {
	if tool.Server != "" {
		return tools.MCP(reference.ToolSafe(tool.Server, "-*"), reference.ToolSafe(string(tool.Name), "-*"))
	}
	switch row := tools.Row(tool); {
	case row.Native == nil:
		return ""
	case row.Neutral == plugin.Write:
		return editKey
	default:
		return row.Native[0]
	}
}

// patternsOf returns the patterns of a tool's arguments. It returns nil for all calls, and where arguments mean something else here.
func (w ruleWriter) patternsOf(tool plugin.Tool) (patterns []string) {
	switch {
	case tool.Arguments == "":
	case tool.Name == plugin.Bash && strings.HasSuffix(tool.Arguments, ":*"):
		patterns = append(patterns, strings.TrimSuffix(tool.Arguments, ":*")+" *")
	case tool.Name == plugin.Bash:
		patterns = append(patterns, tool.Arguments)
	case tool.Name.Family() == plugin.AgentTool:
		for _, name := range read.SplitOutside(tool.Arguments, "", "", ",") {
			patterns = append(patterns, w.agentPatterns(name)...)
		}
	}
	return patterns
}

// agentPatterns returns the names that an agent can have here. It gets its plugin's as a prefix if another has its own.
func (w ruleWriter) agentPatterns(written string) []string {
	if builtIn := textDialect.Counterpart(w.DialectOf(w.Source.Target), written); builtIn != "" {
		return []string{builtIn}
	}
	owner, name, isQualified := strings.Cut(written, ":")
	if !isQualified {
		owner, name = w.Source.Name, written
	}
	if owner == w.Source.Name {
		owner, name = w.Name, cmp.Or(w.agentNames[name], name)
	}
	return []string{name, owner + ":" + name}
}

// addRules adds rules that win over the earlier ones: one for each pattern, or with none, one for all calls.
func addRules(permission *syntax.Value, key string, patterns []string, action string) {
	rules := permission.Get(key)
	switch {
	case patterns == nil:
		permission.Delete(key).SetString(key, action)
		return
	case rules.Str() == action, rules == nil && action == deny && permission.Has(plugin.Any):
		return // that holds for all calls already
	case rules.Is(syntax.String):
		rules = syntax.NewObject().Set(plugin.Any, rules)
	}
	rules = rules.Clone().Delete(patterns...)
	for _, pattern := range patterns {
		rules.SetString(pattern, action)
	}
	permission.Set(key, rules)
}

// reportWiderGrant reports an allowed tool whose permission allows more.
func (w ruleWriter) reportWiderGrant(agent *plugin.Prompt, tool plugin.Tool, patterns []string) {
	policy := agent.Tools
	if patterns == nil {
		writeprompt.ReportWholeTool(w.Output, agent, tool)
	}
	// A tool that can replace a whole file gains nothing from one that changes a part.
	whole := plugin.Tool{Name: plugin.Write}
	if tool.Name.Family() == plugin.Edit && !policy.Permits(whole) && !policy.Denies(whole) {
		writeprompt.ReportToolLimit(w.Output, agent, "Edit comes with Write")
	}
}

// lostWith returns what a policy permits, and the rules for one of its denials take away.
func lostWith(policy plugin.ToolPolicy, denied plugin.Tool, patterns []string) []plugin.Tool {
	var covered []plugin.Tool
	if keyOf(denied) == editKey {
		covered = plugin.BuiltIn(plugin.Edit, plugin.Write)
	} else if denied.Arguments != "" && patterns == nil {
		covered = []plugin.Tool{denied.Whole()}
	}
	return slices.DeleteFunc(covered, func(tool plugin.Tool) bool { return !policy.Permits(tool) })
}
