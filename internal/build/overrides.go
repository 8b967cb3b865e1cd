package build

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

// noteOverrides remembers where the files are that override the plugin's own.
func (p *sourcePlugin) noteOverrides(root *tree.Node) {
	for _, placement := range p.recipe.Overrides {
		if from := root.FindIgnored(placement.From); from != nil {
			p.overrides = append(p.overrides, from.Display())
		}
	}
}

func (p *sourcePlugin) isOverriding(at diag.Span) bool {
	return slices.ContainsFunc(p.overrides, func(from string) bool { return tree.Within(from, at.Path()) })
}

// rereadOverrides has a target read those of the overriding agents that are written in its own words.
// It reports whether any agent is overriding, in which case the plugin is that target's alone.
func (p *sourcePlugin) rereadOverrides(t target.Target) bool {
	isOverriding := func(prompt *plugin.Prompt) bool { return prompt.Kind == plugin.Agent && p.isOverriding(prompt.At) }
	if !slices.ContainsFunc(p.Prompts, isOverriding) {
		return false
	}
	own, _ := p.unit.Read(t)
	for i, agent := range p.Prompts {
		same := slices.IndexFunc(own.Prompts, func(theirs *plugin.Prompt) bool { return theirs.File == agent.File })
		if isOverriding(agent) && same >= 0 && understandsBetter(own.Prompts[same], agent) {
			p.Prompts[i] = own.Prompts[same]
		}
	}
	return true
}

// understandsBetter reports whether one client's reading of an agent knows all its keys, and more of its keys or tools than another's.
func understandsBetter(agent, other *plugin.Prompt) bool {
	return agent.Status != plugin.Dropped && unknownKeys(agent) == 0 && (unknownKeys(other) > 0 || commonTools(agent) > commonTools(other))
}

func unknownKeys(agent *plugin.Prompt) (count int) {
	table := all.Named(agent.Target).Info().Keys.Agent
	for _, m := range agent.Fields.Fields() {
		if _, known := table.Find(m.Key); !known {
			count++
		}
	}
	return count
}

// commonTools counts the tools in an agent's policy that other clients can have too.
func commonTools(agent *plugin.Prompt) (count int) {
	for _, tool := range slices.Concat(agent.Tools.Allow, agent.Tools.Deny) {
		if tool.Server != "" || slices.ContainsFunc(plugin.CommonTools(), tool.Overlaps) {
			count++
		}
	}
	return count
}

// setOverridesAside takes out of a plugin's findings those about the files that override its own.
// The source's client has read them, but they are meant for other targets.
func (p *sourcePlugin) setOverridesAside() {
	var rest []*diag.Finding
	for _, f := range p.findings {
		if p.isOverriding(f.Span) {
			p.inOverrides = append(p.inOverrides, f)
		} else {
			rest = append(rest, f)
		}
	}
	p.findings = rest
	p.failed = hasErrors(rest)
}

// overrideFindings returns the findings about overriding files that hold for a target which gets those files:
// the ones that its own reader has too, and the ones that leave nothing to translate.
func (p *sourcePlugin) overrideFindings(t target.Target) []*diag.Finding {
	if len(p.inOverrides) == 0 {
		return nil
	}
	_, own := p.unit.Read(t)
	var findings []*diag.Finding
	for _, f := range p.inOverrides {
		same := slices.IndexFunc(own.Findings, func(theirs *diag.Finding) bool {
			return theirs.Rule == f.Rule && theirs.Span == f.Span
		})
		switch {
		case same >= 0:
			findings = append(findings, forBuild([]*diag.Finding{own.Findings[same]})...)
		case p.leavesNothing(f):
			copied := *f
			copied.Effects = nil
			findings = append(findings, copied.For(t.Info().Name, "it cannot be translated"))
		}
	}
	return findings
}

// leavesNothing reports whether a finding is why the manifest or a component could not be understood.
func (p *sourcePlugin) leavesNothing(f *diag.Finding) bool {
	return p.Rejected == f.Message || slices.ContainsFunc(p.Components(), func(c *plugin.Component) bool {
		return c.Untranslatable && c.Reason == f.Message
	})
}
