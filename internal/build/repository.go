package build

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
)

// addRepositoryFiles copies the target's repositoryFiles to the top of its output. It reports false on an error.
func (a *assembly) addRepositoryFiles() bool {
	if a.to.settings.RepositoryFiles == nil || a.to.inPlace {
		return true
	}
	composed := a.source.compose(project.Recipe{Source: a.to.settings.RepositoryFiles}, shipment{}, a.to.name)
	findings := composed.findings
	for _, f := range a.files {
		if blob := composed.files[f.Path]; blob != nil {
			const message = "repositoryFiles would put this file at %s, which the build writes"
			findings = append(findings, diag.New(rule.OutputConflict, diag.At(blob.Display), message, f.Path).For(a.to.name, ""))
		}
	}
	for rel, blob := range composed.files {
		a.files = append(a.files, outputFile(rel, blob))
	}
	a.report(findings...)
	return !hasErrors(findings)
}

func isPluginFile(path string) bool { return !isMarketplaceFile(path) }

// addTop plans a target's marketplace files at the project's top, which lead
// into its output. Without that layout, it removes those of an earlier build.
func (a *assembly) addTop() {
	l, s, to := a.layout, a.source, a.to
	plan := l.top.plan(to.name)
	if !l.servesFromTop(to) {
		earlier := l.recorded[to.name]
		fromLayout := len(earlier) > 0 && !slices.ContainsFunc(earlier, isPluginFile) || l.wasBuiltInPlace(to.name)
		if fromLayout && l.opts.OutDir == "" && to.inProject != "." {
			a.plans = append(a.plans, plan)
		}
		return
	}
	for _, client := range to.cataloguers() {
		files, written := a.catalogue(client, l.top) // its findings are those of the target's own folder
		if len(files) > 0 {
			a.checkTakeover(client, written)
		}
		for _, file := range files {
			i := slices.IndexFunc(s.marketplaces, func(m *plugin.Marketplace) bool { return m.File.Path == file.Path })
			if i >= 0 {
				a.checkListedVersions(s.marketplaces[i], client)
			}
			if authored := s.root.Find(file.Path); slices.Contains(s.marketplaceFiles, authored) {
				a.report(keptMarketplace(authored, to))
			} else {
				plan.Files = append(plan.Files, file)
			}
		}
	}
	a.plans = append(a.plans, plan)
}
