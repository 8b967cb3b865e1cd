package validate

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
)

// withoutEchoesOfMarkers drops the YAML errors at or below a faulty marker, which are the same mistake.
func withoutEchoesOfMarkers(findings []*diag.Finding) []*diag.Finding {
	var first map[string]int // the offset of each file's first faulty marker
	for _, f := range findings {
		if f.Rule != project.RuleMarker {
			continue
		}
		if first == nil {
			first = map[string]int{}
		}
		if _, known := first[f.Span.Path()]; !known {
			first[f.Span.Path()] = f.Span.Start
		}
	}
	if first == nil {
		return findings
	}
	return slices.DeleteFunc(findings, func(f *diag.Finding) bool {
		start, isMarked := first[f.Span.Path()]
		return isMarked && f.Rule == rule.FrontmatterYAML && f.Span.End > start
	})
}
