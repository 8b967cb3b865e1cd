package opencode

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// writeAgents writes each agent's text, and adds its entry to those given.
func writeAgents(o *write.Output, entries *syntax.Value) {
	for _, name := range builtInAgents {
		o.FreeName("agents", name, "")
	}
	for _, agent := range writeprompt.Foreign(o, plugin.Agent) {
		name := o.Claim(agent, "agents", writeprompt.FlatName(agent))
		rel := "agents/" + name + ".md"
		entry := syntax.NewObject().SetString(fileKey, rel).SetString("description", writeprompt.Summary(agent))
		if agent.Tools.Limits() {
			o.Carry(&agent.Component, keys.AllowedTools, keys.DeniedTools)
			entry.Set("permission", permissionOf(o, agent).OrNil())
		}
		if agent.ManualOnly {
			entry.Set(read.ManualOnlyKey, syntax.NewBool(true))
		}
		writeprompt.CopyPlainKeys(o, agent, entry)
		putText(o, rel, agent, writeprompt.Body(o, agent, rel, filledStyle)).Written = entry
		entries.Set(name, entry)
	}
}

// permissionOf returns the permissions that give an agent no more than its policy does, and reports where they cannot.
func permissionOf(o *write.Output, agent *plugin.Prompt) *syntax.Value {
	policy, permission := agent.Tools, syntax.NewObject()
	if policy.Allow != nil {
		permission.SetString(plugin.Any, deny)
	}
	var absent []plugin.Tool
	for _, tool := range policy.Allow {
		key, pattern := ruleFor(tool)
		switch {
		case policy.Denies(tool):
		case key == "":
			absent = append(absent, tool.Whole())
		default:
			addRule(permission, key, pattern, allow)
			reportWiderGrant(o, agent, tool, pattern)
		}
	}
	writeprompt.ReportAbsent(o, agent, absent)
	var withheld, denials []plugin.Tool
	for _, tool := range policy.Deny {
		key, pattern := ruleFor(tool)
		if key == "" {
			continue
		}
		addRule(permission, key, pattern, deny)
		if lost := lostWith(policy, tool, pattern); lost != nil {
			withheld, denials = append(withheld, lost...), append(denials, tool)
		}
	}
	writeprompt.ReportWithheld(o, agent, withheld, denials)
	return permission
}

// ruleFor returns the key of a tool's permission, which is "" if OpenCode has no such tool, and the pattern of its calls.
// Only a shell command's arguments mean the same here, so any other tool gets the pattern of all calls.
func ruleFor(tool plugin.Tool) (key, pattern string) {
	if tool.Server != "" {
		return tools.MCP(reference.ToolSafe(tool.Server, "-*"), reference.ToolSafe(string(tool.Name), "-*")), plugin.Any
	}
	switch row := tools.Row(tool); {
	case row.Native == nil:
		return "", ""
	case row.Neutral == plugin.Write:
		return editKey, plugin.Any
	case row.Neutral != plugin.Bash || tool.Arguments == "":
		return row.Native[0], plugin.Any
	}
	if prefix, isPrefix := strings.CutSuffix(tool.Arguments, ":*"); isPrefix {
		return "bash", prefix + " *"
	}
	return "bash", tool.Arguments
}

// addRule adds a rule that wins over the earlier ones.
func addRule(permission *syntax.Value, key, pattern, action string) {
	earlier := permission.Get(key)
	switch {
	case pattern == plugin.Any:
		permission.Delete(key).SetString(key, action)
	case earlier.Str() == action:
	case earlier.Is(syntax.String):
		permission.Set(key, syntax.NewObject().Set(plugin.Any, earlier).SetString(pattern, action))
	case earlier != nil || action == allow || !permission.Has(plugin.Any): // or else the agent lacks the tool anyway
		permission.Set(key, earlier.Clone().Delete(pattern).SetString(pattern, action))
	}
}

// reportWiderGrant reports an allowed tool whose permission allows more.
func reportWiderGrant(o *write.Output, agent *plugin.Prompt, tool plugin.Tool, pattern string) {
	policy := agent.Tools
	if tool.Arguments != "" && pattern == plugin.Any && !slices.Contains(policy.Allow, tool.Whole()) {
		writeprompt.ReportToolLimit(o, agent, "the agent may use all of "+tool.Whole().String()+", not only "+diag.Clip(tool.String(), 60))
	}
	// A tool that can replace a whole file gains nothing from one that changes a part.
	whole := plugin.Tool{Name: plugin.Write}
	if tool.Name.Family() == plugin.Edit && !policy.Permits(whole) && !policy.Denies(whole) {
		writeprompt.ReportToolLimit(o, agent, "Edit comes with Write")
	}
}

// lostWith returns what the policy permits, and the rule for one of its denials takes away.
func lostWith(policy plugin.ToolPolicy, denied plugin.Tool, pattern string) []plugin.Tool {
	covered := []plugin.Tool{denied.Whole()}
	if key, _ := ruleFor(denied); key == editKey {
		covered = plugin.BuiltIn(plugin.Edit, plugin.Write)
	} else if denied.Arguments == "" || pattern != plugin.Any {
		return nil
	}
	if covered = slices.DeleteFunc(covered, func(tool plugin.Tool) bool { return !policy.Permits(tool) }); len(covered) > 0 {
		return covered
	}
	return nil
}
