package build

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
)

// addRepositoryFiles copies a target's repositoryFiles to the top of its plan. It reports false on an error.
func (r *Result) addRepositoryFiles(s *source, to destination, plan *output.Plan) bool {
	if to.settings.RepositoryFiles == nil || to.inPlace {
		return true
	}
	composed := s.compose(project.Recipe{Source: to.settings.RepositoryFiles}, shipment{}, to.name)
	files, findings := composed.files, composed.findings
	for _, f := range plan.Files {
		if blob := files[f.Path]; blob != nil {
			findings = append(findings, diag.New(rule.OutputConflict, diag.At(blob.Display), "repositoryFiles would put this file at %s, which the build writes", f.Path).For(to.name, ""))
		}
	}
	for rel, blob := range files {
		plan.Files = append(plan.Files, outputFile(rel, blob))
	}
	r.Findings = append(r.Findings, findings...)
	return diag.Count(findings).Errors == 0
}

func isPluginFile(path string) bool { return !isMarketplaceFile(path) }

// addTop plans a target's marketplace files at the project's top, which lead
// into its output. Without that layout, it removes those of an earlier build.
func (r *Result) addTop(s *source, to destination, built []*pair) {
	l := r.layout
	plan := l.top.plan(to.name)
	if !l.servesFromTop(to) {
		earlier := l.recorded[to.name]
		fromLayout := len(earlier) > 0 && !slices.ContainsFunc(earlier, isPluginFile) || l.wasBuiltInPlace(to.name)
		if fromLayout && l.opts.OutDir == "" && to.inProject != "." {
			r.Plans = append(r.Plans, plan)
		}
		return
	}
	for _, client := range to.cataloguers() {
		files, written := r.catalogue(s, to, client, l.top, built) // its findings are those of the target's own folder
		if len(files) > 0 {
			r.checkTakeover(s, to, client, written)
		}
		for _, file := range files {
			i := slices.IndexFunc(s.marketplaces, func(m *plugin.Marketplace) bool { return m.File.Path == file.Path })
			if i >= 0 {
				r.checkListedVersions(s.marketplaces[i], client, built)
			}
			if authored := s.root.Find(file.Path); slices.Contains(s.marketplaceFiles, authored) {
				r.Findings = append(r.Findings, keptMarketplace(authored, to))
			} else {
				plan.Files = append(plan.Files, file)
			}
		}
	}
	r.Plans = append(r.Plans, plan)
}
