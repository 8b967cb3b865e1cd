package build

import (
	"cmp"
	"maps"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// A release is one target's whole output.
type release struct {
	name, version string
	to            destination
	marketplaces  []string // the name in each of to.cataloguers()
	plugins       []*pair  // those that were built
	files         []output.File
}

// An assembly is a release being put together. It changes nothing that another target's reads, so all run at once.
type assembly struct {
	release
	layout *layout
	source *source

	plans    []output.Plan // nil if the target cannot be built
	findings []*diag.Finding
}

// assemble gathers one target's pairs, and its marketplace, into plans.
func (s *source) assemble(l *layout, to destination, pairs []*pair) *assembly {
	a := &assembly{release: release{to: to}, layout: l, source: s}
	a.addPlugins(pairs)
	if len(a.plugins) == 0 && len(pairs) > 0 {
		return a
	}
	if to.Info().SharedNames {
		a.reportClashes()
	}
	a.to.kept = keptPlugins(to, pairs)
	a.addCatalogues()
	if !a.addRepositoryFiles() {
		return a
	}
	a.dropHidingIgnoreFiles()

	plan := to.plan(to.name)
	plan.Files = a.files
	plan.Keep = slices.Collect(maps.Values(a.to.kept))
	a.plans = append(a.plans, plan)
	a.addTop()
	return a
}

func (a *assembly) report(findings ...*diag.Finding) { a.findings = append(a.findings, findings...) }

// addPlugins takes in every pair's findings, and the files of those that were built.
func (a *assembly) addPlugins(pairs []*pair) {
	folders := map[string]*pair{}
	files := 0
	for _, p := range pairs {
		folder := output.Fold(p.folder)
		if other := folders[folder]; other != nil && !p.inPlace {
			const message = "the plugin would be built into %s, as would %s"
			f := diag.New(rule.DuplicateName, p.source.At(), message, p.folder, other.source.Dir.Display())
			p.fail(f.See(other.source.At(), "the other plugin").Help("rename one of them"))
		}
		folders[folder] = p
		if !p.failed && !p.leftOut {
			a.plugins = append(a.plugins, p)
			files += len(p.files)
		}
		a.report(p.findings...)
		a.checkVersion(p, p.staleVersion)
	}
	const marketplaceFiles = 2 // room for them spares a copy of the whole list
	a.files = make([]output.File, 0, files+marketplaceFiles)
	for _, p := range a.plugins {
		a.files = append(a.files, p.files...)
	}
}

// reportClashes reports the prompts that two plugins would install under one name.
func (a *assembly) reportClashes() {
	type owner struct {
		*pair
		at diag.Span
	}
	info := a.to.Info()
	first := map[string]owner{}
	for _, p := range a.plugins {
		for _, outcome := range p.outcomes {
			isAgent := tree.Within("agents", outcome.Path)
			isSharedCommand := info.SharedCommands && tree.Within("commands", outcome.Path)
			if !tree.Within("skills", outcome.Path) && !isAgent && !isSharedCommand {
				continue
			}
			c := outcome.Component
			other, taken := first[outcome.Path]
			if !taken {
				first[outcome.Path] = owner{p, c.At}
			}
			if !taken || other.pair == p {
				continue
			}
			effect := "only one of the two loads"
			if isAgent {
				effect = cmp.Or(info.NamesakeAgents, effect)
			}
			f := diag.New(rule.DuplicateName, c.At, "the plugin %s also has the %s %s", other.name, c.Kind, read.Quoted(c.Name))
			f.For(p.target, "with both plugins installed, "+effect).See(other.at, "the other %s", c.Kind)
			a.report(f.Help("rename one of them"))
		}
	}
}
