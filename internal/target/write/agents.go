package write

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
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
	Finish func(o *Output, agent *plugin.Prompt, fields *syntax.Value)
}

// Agents writes the source's agents.
func (o *Output) Agents(style *AgentStyle) {
	for _, agent := range o.Foreign(plugin.Agent) {
		name := o.Claim(agent, "agents", style.Name(FlatName(agent)))
		rel := style.Folder + "/" + name + style.Ending
		fields := syntax.NewObject().SetString("name", name).SetString("description", Summary(agent))
		if style.Tools != nil {
			fields.Set("tools", o.toolLimit(agent, style.Tools))
		}
		honoured := []string{}
		if size := agent.Model; size >= plugin.Small && size <= plugin.Large && style.Models != nil {
			fields.SetString("model", style.Models[size-plugin.Small])
			honoured = append(honoured, "model")
		}
		if style.Finish != nil {
			style.Finish(o, agent, fields)
		}
		o.ReportFields(agent, honoured...)
		body := o.Body(agent, rel, style.Body)
		if style.Escape != nil {
			body = style.Escape(body)
		}
		o.PutPrompt(rel, agent, fields, body)
	}
}

// LoseToolLimit reports that an agent may use more tools here than the author allows.
func (o *Output) LoseToolLimit(agent *plugin.Prompt) *diag.Finding {
	at := agent.Fields.Get("tools").At().Or(agent.Fields.Get("readonly").At()).Or(agent.FieldAt("disallowedTools"))
	return o.Weaken(&agent.Component, rule.RestrictionLost, at, "the agent's tool limit cannot be enforced")
}

// toolLimit returns an agent's tools by the target's names, or nil for no limit.
func (o *Output) toolLimit(agent *plugin.Prompt, tools *read.Tools) *syntax.Value {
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
		counterparts := tools.Native(o.ownServer(name))
		if counterparts == nil {
			absent = append(absent, name)
		} else if narrowed && pattern != "*)" {
			o.LoseToolLimit(agent).So("the agent may use all of " + name + ", not only " + diag.Clip(tool, 60))
		}
		for _, counterpart := range counterparts {
			if counterpart = strings.ReplaceAll(counterpart, ".*", "*"); !slices.Contains(native, counterpart) {
				native = append(native, counterpart)
			}
		}
	}
	if absent != nil && agent.Tools != nil {
		o.Weaken(&agent.Component, rule.FieldDropped, agent.FieldAt("tools"), "some of the agent's tools have no counterpart").So("it lacks " + strings.Join(absent, ", "))
	}
	return syntax.NewStrings(native...)
}

// ownServer takes Claude Code's plugin prefix out of the name of an MCP tool, and names all tools if none is given.
func (o *Output) ownServer(tool string) string {
	rest, isMCP := strings.CutPrefix(tool, read.MCPPrefix)
	if !isMCP {
		return tool
	}
	if rest = strings.TrimPrefix(rest, "plugin_"+o.Source.Name+"_"); !strings.Contains(rest, "__") {
		rest += "__.*"
	}
	if server, ok := strings.CutSuffix(rest, "__*"); ok {
		rest = server + "__.*"
	}
	return read.MCPPrefix + rest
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
