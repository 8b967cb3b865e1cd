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
		findings = append(findings, to.unusedSettings()...)
		if f := l.checkServedFromTop(to, root); f != nil {
			findings = append(findings, f)
		}
	}
	if l.config.Targets.Named != nil {
		for _, plan := range l.leftovers() {
			f := diag.New(project.RuleInvalid, l.config.Raw.KeyAt("targets"), "some earlier output is no longer built")
			f.Help("only the targets named here are built; set allTargets: true, or run plugfest prune")
			findings = append(findings, f.As(diag.Warning).For(plan.Target, ""))
		}
	}
	return append(findings, l.checkInPlace()...)
}

func (to destination) unusedSettings() (findings []*diag.Finding) {
	unused := func(at *syntax.Value, key, hint string) {
		if at.Has(key) {
			f := diag.New(project.RuleInvalid, at.KeyAt(key), "%s has no effect on %s", key, to.name)
			findings = append(findings, f.Help("%s", hint))
		}
	}
	raw, info := to.settings.Raw, to.Info()
	if info.Config.Formats == nil {
		unused(raw, "format", "remove it")
	}
	if !info.HasClients {
		unused(raw, "clients", "remove it")
	}
	if _, ok := to.Target.(target.Notifier); !ok && !raw.Get("updateCheck").False() {
		unused(raw, "updateCheck", "the target has no hooks; remove it")
	}
	if ownMarketplaces(to.Target) == nil {
		hint := "the target has no marketplace file of its own"
		if info.HasClients {
			hint += "; move it under clients"
		}
		unused(raw, "manifest", hint)
		unused(raw, "entry", hint)
		for _, p := range to.settings.Plugins {
			unused(p.Value.Raw, "entry", hint)
		}
	}
	return findings
}

// checkServedFromTop says why users could not reach the output that a marketplace at the top leads into, or returns nil.
func (l *layout) checkServedFromTop(to destination, root *tree.Node) *diag.Finding {
	at := l.config.Raw.Get("layout").At()
	switch {
	case !l.servesFromTop(to):
	case tree.Escapes(to.inProject):
		const message = "with this layout the output must be in the project, and that of %s is not"
		return diag.New(project.RuleInvalid, at, message, to.name)
	case root.Ignores(to.inProject):
		f := diag.New(project.RuleInvalid, at, "git ignores the output, which users install from with this layout")
		return f.As(diag.Warning).For(to.name, "").Help("take it out of .gitignore, or choose another outDir")
	}
	return nil
}
