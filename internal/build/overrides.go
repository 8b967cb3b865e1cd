package build

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// setOverridesAside takes out of a plugin's findings those about the files that override its own.
// The source's client has read them, but they are meant for other targets.
func (p *sourcePlugin) setOverridesAside(root *tree.Node) {
	overriding := func(f *diag.Finding) bool {
		return slices.ContainsFunc(p.recipe.Overrides, func(placement project.Placement) bool {
			from := root.FindIgnored(placement.From)
			return from != nil && (f.Span.Path() == from.Display() || strings.HasPrefix(f.Span.Path(), from.Display()+"/"))
		})
	}
	var rest []*diag.Finding
	for _, f := range p.findings {
		if overriding(f) {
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
