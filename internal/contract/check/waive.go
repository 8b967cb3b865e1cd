package check

import (
	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

// Waiver excuses one change in one release.
type Waiver struct {
	diff.Waiver
	// Version is the release that brings the change. Once the baseline has reached it,
	// the waiver is only a record, and cannot excuse a later change at the same place.
	Version version.Version
	At      diag.Span
}

func (c *checker) waive(changes *diff.Report, baseline version.Version) {
	for _, w := range c.Waivers {
		if w.Version.Compare(baseline) <= 0 {
			continue
		}
		fitting := changes.Waive(w.Waiver)
		switch {
		case fitting == 0:
			c.problem(newProblem(WaiverUnused, diag.Warning, w.At, "no breaking change since %s is %s %s", baseline, w.Class, w.Path))
		case fitting > 1:
			c.problem(newProblem(WaiverUnused, diag.Warning, w.At,
				"%d changes are %s %s, and a waiver is for one: give it that change's message", fitting, w.Class, w.Path))
		}
	}
}
