package build

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// check reports the settings that a target has no use for, or that do not fit the project.
func (l *layout) check(root *tree.Node) (findings []*diag.Finding) {
	for _, to := range l.configured {
		raw := to.settings.Raw
		unused := func(at *syntax.Value, key, hint string) {
			if at.Has(key) {
				findings = append(findings, diag.New(project.RuleInvalid, at.KeyAt(key), "%s has no effect on %s", key, to.name).Help("%s", hint))
			}
		}
		if to.Info().Config.Formats == nil {
			unused(raw, "format", "remove it")
		}
		if !to.Info().HasClients {
			unused(raw, "clients", "remove it")
		}
		if _, ok := to.Target.(target.Notifier); !ok && !raw.Get("updateCheck").False() {
			unused(raw, "updateCheck", "the target has no hooks; remove it")
		}
		if ownMarketplaces(to.Target) == nil {
			hint := "the target has no marketplace file of its own"
			if to.Info().HasClients {
				hint += "; move it under clients"
			}
			unused(raw, "manifest", hint)
			unused(raw, "entry", hint)
			for _, p := range to.settings.Plugins {
				unused(p.Value.Raw, "entry", hint)
			}
		}
		switch at := l.config.Raw.Get("layout").At(); {
		case !l.servesFromTop(to):
		case tree.Escapes(to.inProject):
			findings = append(findings, diag.New(project.RuleInvalid, at, "with this layout the output must be in the project, and that of %s is not", to.name))
		case root.Ignores(to.inProject):
			findings = append(findings, diag.New(project.RuleInvalid, at, "git ignores the output, which users install from with this layout").As(diag.Warning).For(to.name, "").
				Help("take it out of .gitignore, or choose another outDir"))
		}
	}
	if l.config.Targets.Named != nil {
		for _, plan := range l.leftovers() {
			findings = append(findings, diag.New(project.RuleInvalid, l.config.Raw.KeyAt("targets"), "some earlier output is no longer built").As(diag.Warning).
				For(plan.Target, "").Help("only the targets named here are built; set allTargets: true, or run plugfest prune"))
		}
	}
	return append(findings, l.checkInPlace()...)
}
