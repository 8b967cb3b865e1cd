package writeprompt

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// A ToolList is how a target limits an agent by the names of its tools.
type ToolList struct {
	Tools *read.Tools
	// DenyKey lists tools to take away. It is "" if the target has only a list of the tools to give.
	DenyKey string
	// Always are the tools that an agent gets whatever its list says.
	Always []plugin.ToolName
}

// Limit is an AgentStyle's Limit. Where the list cannot say just what the
// policy does, a denial wins: the agent gets less, and its author is told.
func (list ToolList) Limit(o *write.Output, agent *plugin.Prompt, fields *syntax.Value) {
	if list.DenyKey != "" {
		list.copyPolicy(o, agent, fields)
		return
	}
	policy := agent.Tools
	candidates := policy.Allow
	if candidates == nil {
		candidates = everyTool(o.Source.Plugin)
	}
	var names []string
	var absent, withheld, denials []plugin.Tool
	for _, tool := range candidates {
		native, conflicts := list.grant(o, policy, tool)
		switch {
		case policy.Denies(tool):
		case native == nil:
			absent = append(absent, tool.Whole())
		case conflicts != nil:
			withheld = append(withheld, tool.Whole())
			denials = append(denials, conflicts...)
		default:
			names = append(names, native...)
			list.reportWiderGrant(o, agent, tool)
		}
	}
	fields.Set("tools", syntax.NewStrings(write.Distinct(names)...))
	ReportWithheld(o, agent, withheld, denials)
	if policy.Allow != nil {
		ReportAbsent(o, agent, absent)
	}
	for _, tool := range plugin.BuiltIn(list.Always...) {
		if policy.Conflicts(tool) != nil {
			ReportToolLimit(o, agent, "every agent gets "+tool.String()+", whatever its list says")
		}
	}
}

// ReportWithheld reports the tools that an agent loses, since some of its denials cannot be kept in any other way.
func ReportWithheld(o *write.Output, agent *plugin.Prompt, withheld, denials []plugin.Tool) {
	if withheld == nil {
		return
	}
	at := valueOf(o, agent, keys.DeniedTools).At()
	o.Degrade(&agent.Component, rule.ToolWithheld, at, "%s cannot be denied alone", plugin.JoinTools(write.Distinct(denials))).
		So("the agent does not get " + plugin.JoinTools(write.Distinct(withheld)) + " at all").
		Help("list under tools just what the agent may use, or refuse those calls in a hook")
}

// reportWiderGrant reports an allowed tool whose name in the target allows more.
func (list ToolList) reportWiderGrant(o *write.Output, agent *plugin.Prompt, tool plugin.Tool) {
	ReportWholeTool(o, agent, tool)
	// A tool that can replace a whole file gains nothing from one that changes a part.
	row := list.Tools.Row(tool)
	if row.Brings != "" && row.Neutral != plugin.Write && !agent.Tools.Permits(plugin.Tool{Name: row.Brings}) {
		ReportToolLimit(o, agent, string(row.Neutral)+" comes with "+string(row.Brings))
	}
}

// ReportWholeTool reports a tool that is allowed only with some arguments, for a target that gives it with any.
func ReportWholeTool(o *write.Output, agent *plugin.Prompt, tool plugin.Tool) {
	if tool.Arguments != "" && !slices.Contains(agent.Tools.Allow, tool.Whole()) {
		ReportToolLimit(o, agent, "the agent may use all of "+tool.Whole().String()+", not only "+diag.Clip(tool.String(), 60))
	}
}

// copyPolicy writes a policy for a target that can say all of it.
func (list ToolList) copyPolicy(o *write.Output, agent *plugin.Prompt, fields *syntax.Value) {
	spell := func(tools []plugin.Tool) *syntax.Value {
		var names []string
		for _, tool := range tools {
			names = append(names, o.Qualified(list.Tools, tool).String())
		}
		return syntax.NewStrings(write.Distinct(names)...)
	}
	fields.Set(list.DenyKey, spell(agent.Tools.Deny).OrNil())
	if agent.Tools.Allow == nil {
		return
	}
	var known, absent []plugin.Tool
	for _, tool := range agent.Tools.Allow {
		if agent.Target == o.Target || list.Tools.Names(tool) != nil {
			known = append(known, tool)
		} else {
			absent = append(absent, tool)
		}
	}
	fields.Set("tools", spell(known))
	ReportAbsent(o, agent, absent)
}

// ReportAbsent reports the tools that an agent may use, and that the target does not have.
func ReportAbsent(o *write.Output, agent *plugin.Prompt, absent []plugin.Tool) {
	if absent != nil {
		o.Degrade(&agent.Component, rule.FieldDropped, agent.FieldAt("tools"), "some of the agent's tools have no counterpart").
			So("it lacks " + plugin.JoinTools(absent))
	}
}

// grant returns the target's names for a tool, and the denials that listing them would break.
func (list ToolList) grant(o *write.Output, policy plugin.ToolPolicy, tool plugin.Tool) (names []string, broken []plugin.Tool) {
	names = list.Tools.Names(o.Qualified(list.Tools, tool))
	broken = policy.Conflicts(tool)
	row := list.Tools.Row(tool)
	if row.Brings == "" {
		return names, broken
	}
	brought := policy.Conflicts(plugin.Tool{Name: row.Brings})
	if brought != nil && row.Alone != "" {
		return []string{row.Alone}, broken
	}
	return names, append(broken, brought...)
}

// everyTool returns all that can be listed for an agent that names only what it denies.
func everyTool(plug *plugin.Plugin) []plugin.Tool {
	tools := plugin.CommonTools()
	for _, server := range plug.Servers {
		if server.Kind == plugin.MCP && !server.Untranslatable {
			tools = append(tools, plugin.MCPTool(server.Name, plugin.Any))
		}
	}
	return tools
}

// ReportToolLimit reports that an agent may use more tools here than its author allows.
func ReportToolLimit(o *write.Output, agent *plugin.Prompt, effect string) {
	message := "the agent's tool limit cannot be enforced"
	list := valueOf(o, agent, keys.AllowedTools)
	if len(agent.Tools.Deny) > 0 {
		list = valueOf(o, agent, keys.DeniedTools)
		denied := diag.Clip(strings.Join(read.ToolNames(list), ", "), 120)
		message = "the agent's tool limit, which denies " + denied + ", cannot be enforced"
	}
	o.Degrade(&agent.Component, rule.RestrictionLost, list.At(), "%s", message).So(effect)
}

// valueOf returns what a prompt's frontmatter gives for a feature, in its client's spelling, or nil.
func valueOf(o *write.Output, prompt *plugin.Prompt, feature keys.Key) *syntax.Value {
	for _, m := range prompt.Fields.Fields() {
		if meaning := o.MeaningOf(&prompt.Component, m.Key); meaning.Feature == feature.Feature && !meaning.Borrowed {
			return m.Value
		}
	}
	return nil
}
