// Package gate decides which findings count: by the severities that plugfest.yaml sets,
// by a baseline of those that are known, and by sparing the newer targets that nobody has named.
package gate

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
)

// Off is the severity of a finding whose rule is switched off.
const Off diag.Severity = 0

// Severity returns the severity that the configuration gives a finding. configured is false if it has its own.
func Severity(f *diag.Finding, config *project.Config) (severity diag.Severity, configured bool) {
	switch configuredLevel(f, config) {
	case "off":
		return Off, true
	case "note":
		return diag.Note, true
	case "warning":
		return diag.Warning, true
	case "error":
		return diag.Error, true
	}
	return f.Severity, false
}

// Grade gives findings the severities of the configuration, and removes those that are off. It reuses its argument.
func Grade(findings []*diag.Finding, config *project.Config) []*diag.Finding {
	for _, f := range findings {
		severity, configured := Severity(f, config)
		if configured {
			f.As(severity)
		}
	}
	return slices.DeleteFunc(findings, func(f *diag.Finding) bool { return f.Severity == Off })
}

func configuredLevel(f *diag.Finding, config *project.Config) project.Level {
	level, _ := config.Validate.Rules.Get(f.Rule.ID)
	for _, paths := range config.Validate.Paths {
		narrower, set := paths.Rules.Get(f.Rule.ID)
		if set && project.AnyMatches(paths.Match, RelativeTo(config.Dir, f.Span.Path())) {
			level = narrower
		}
	}
	return level
}

// RelativeTo returns a report's path as seen from dir.
func RelativeTo(dir, display string) string {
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
