// Package rule lists the kinds of mistake that plugfest reports. A rule is only
// an identity: the targets' readers decide where it applies and how badly.
package rule

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
)

// All returns every rule about plugins, grouped by subject.
func All() []*diag.Rule {
	return slices.Concat(files(), fields(), prompts(), manifests(), processes(), scripts(), losses(), shipping())
}
