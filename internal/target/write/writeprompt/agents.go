package writeprompt

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// An AgentStyle is what a target needs of an agent.
type AgentStyle struct {
	Folder, Ending string
	Name           func(string) string
	// Models are the target's names for Small, Medium and Large. Without them an agent takes the session's model.
	Models []string
	// Tools is the target's vocabulary; nil if an agent's tools cannot be limited by name.
	Tools *read.Tools
	Body  BodyStyle
	// Escape, if set, keeps the client from taking plain text in the body for a placeholder.
	Escape func(body string) string
	// Finish, if set, adds the target's own keys.
	Finish func(o *write.Output, agent *plugin.Prompt, fields *syntax.Value)
}

// Agents writes the source's agents.
func Agents(o *write.Output, style *AgentStyle) {
	for _, agent := range Foreign(o, plugin.Agent) {
		name := o.Claim(agent, "agents", style.Name(FlatName(agent)))
		rel := style.Folder + "/" + name + style.Ending
		fields := syntax.NewObject().SetString("name", name).SetString("description", Summary(agent))
		if style.Tools != nil {
			fields.Set("tools", toolLimit(o, agent, style.Tools))
		}
		honoured := []string{}
		if size := agent.Model; size >= plugin.Small && size <= plugin.Large && style.Models != nil {
			fields.SetString("model", style.Models[size-plugin.Small])
			honoured = append(honoured, "model")
		}
		if style.Finish != nil {
			style.Finish(o, agent, fields)
		}
		ReportFields(o, agent, honoured...)
		body := Body(o, agent, rel, style.Body)
		if style.Escape != nil {
			body = style.Escape(body)
		}
		Put(o, rel, agent, fields, body)
	}
}

// LoseToolLimit reports that an agent may use more tools here than the author allows.
func LoseToolLimit(o *write.Output, agent *plugin.Prompt) *diag.Finding {
	at := agent.Fields.Get("tools").At().Or(agent.Fields.Get("readonly").At()).Or(agent.FieldAt("disallowedTools"))
	return o.Degrade(&agent.Component, rule.RestrictionLost, at, "the agent's tool limit cannot be enforced")
}

// toolLimit returns an agent's tools by the target's names, or nil for no limit.
func toolLimit(o *write.Output, agent *plugin.Prompt, tools *read.Tools) *syntax.Value {
	allowed := agent.Tools
	if allowed == nil && agent.Disallowed == nil {
		return nil
	}
	if allowed == nil {
		allowed = read.ClaudeTools()
	}
	var native, absent []string
	for _, tool := range allowed {
		name, pattern, narrowed := strings.Cut(tool, "(")
		if slices.Contains(agent.Disallowed, name) {
			continue
		}
		counterparts := tools.Native(o.OwnServer(name))
		if counterparts == nil {
			absent = append(absent, name)
		} else if narrowed && pattern != "*)" {
			LoseToolLimit(o, agent).So("the agent may use all of " + name + ", not only " + diag.Clip(tool, 60))
		}
		for _, counterpart := range counterparts {
			if counterpart = strings.ReplaceAll(counterpart, ".*", "*"); !slices.Contains(native, counterpart) {
				native = append(native, counterpart)
			}
		}
	}
	if absent != nil && agent.Tools != nil {
		o.Degrade(&agent.Component, rule.FieldDropped, agent.FieldAt("tools"), "some of the agent's tools have no counterpart").So("it lacks " + strings.Join(absent, ", "))
	}
	return syntax.NewStrings(native...)
}

// ReadOnly reports whether an agent's limit keeps it from changing anything.
func ReadOnly(agent *plugin.Prompt) bool {
	for _, changer := range [...]string{"Write", "Edit", "Bash"} {
		allowed := agent.Tools == nil || slices.ContainsFunc(agent.Tools, func(tool string) bool {
			name, _, _ := strings.Cut(tool, "(")
			return read.Canonical(name) == changer
		})
		if allowed && !slices.Contains(agent.Disallowed, changer) {
			return false
		}
	}
	return true
}
