package validate

import (
	"slices"

	"github.com/plugfest/plugfest/internal/clowder/manifest"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/eval/evalfile"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Rules returns every rule that validate and build report.
func Rules() []*diag.Rule {
	ofProjects := []*diag.Rule{project.RuleInvalid, project.RulePartial, project.RuleMarker, scenario.RuleInvalid}
	return slices.Concat(rule.All(), evalfile.Rules(), ofProjects, manifest.Rules())
}

// RuleIDs returns the ids of Rules.
func RuleIDs() []string {
	var ids []string
	for _, r := range Rules() {
		ids = append(ids, r.ID)
	}
	return ids
}

// unknownRules reports the ids in the configuration that no rule has.
func unknownRules(config *project.Config) []*diag.Finding {
	levels := config.Validate.Rules
	for _, paths := range config.Validate.Paths {
		levels = slices.Concat(levels, paths.Rules)
	}
	if len(levels) == 0 {
		return nil
	}
	ids := RuleIDs()
	var findings []*diag.Finding
	for _, level := range levels {
		if slices.Contains(ids, level.Name) {
			continue
		}
		f := diag.New(project.RuleInvalid, level.At, "there is no rule %s", read.Quoted(level.Name)).
			Help("plugfest explain lists the rules")
		if near := diag.Nearest(level.Name, ids); near != "" {
			f.Help("did you mean %s?", near)
		}
		findings = append(findings, f)
	}
	return findings
}

// applyLevels gives findings the severities of the profile and then of the configuration, and removes those that are off.
func applyLevels(findings []*diag.Finding, config *project.Config, profile string) []*diag.Finding {
	for _, f := range findings {
		if profile == ProfilePublish && f.Rule == rule.CatalogueDemand {
			f.As(diag.Error)
		}
	}
	return gate.Grade(findings, config)
}
