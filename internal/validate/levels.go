package validate

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/clowder/manifest"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/eval/evalfile"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Rules returns every rule that validate and build report.
func Rules() []*diag.Rule {
	return slices.Concat(rule.All(), evalfile.Rules(), []*diag.Rule{project.RuleInvalid, project.RulePartial, project.RuleMarker, scenario.RuleInvalid}, manifest.Rules())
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
	var findings []*diag.Finding
	for _, level := range levels {
		if ids := RuleIDs(); !slices.Contains(ids, level.Name) {
			f := diag.New(project.RuleInvalid, level.At, "there is no rule %s", read.Quoted(level.Name)).Help("plugfest explain lists the rules")
			if near := diag.Nearest(level.Name, ids); near != "" {
				f.Help("did you mean %s?", near)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// applyLevels gives findings the severities of the profile and then of the configuration, and removes those that are off.
func applyLevels(findings []*diag.Finding, config *project.Config, profile string) []*diag.Finding {
	return slices.DeleteFunc(findings, func(f *diag.Finding) bool {
		if profile == ProfilePublish && f.Rule == rule.CatalogueDemand {
			f.As(diag.Error)
		}
		switch configuredLevel(f, config) {
		case "off":
			return true
		case "note":
			f.As(diag.Note)
		case "warning":
			f.As(diag.Warning)
		case "error":
			f.As(diag.Error)
		}
		return false
	})
}

func configuredLevel(f *diag.Finding, config *project.Config) project.Level {
	var level project.Level
	take := func(levels project.Named[project.Level]) {
		for _, item := range levels {
			if item.Name == f.Rule.ID {
				level = item.Value
			}
		}
	}
	take(config.Validate.Rules)
	for _, paths := range config.Validate.Paths {
		file := relativeTo(config.Dir, f.Span.Path())
		if slices.ContainsFunc(paths.Match, func(glob project.Glob) bool { return glob.Matches(file) }) {
			take(paths.Rules)
		}
	}
	return level
}

// relativeTo returns a report's path as seen from dir.
func relativeTo(dir, display string) string {
	from, err := filepath.Abs(dir)
	if err != nil {
		return display
	}
	to, _ := filepath.Abs(filepath.FromSlash(display)) // it fails only where the first call has
	rel, err := filepath.Rel(from, to)
	if err != nil {
		return display
	}
	return filepath.ToSlash(rel)
}
