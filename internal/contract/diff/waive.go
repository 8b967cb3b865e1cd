package diff

import (
	"github.com/plugfest/plugfest/internal/contract/version"
)

// Waiver excuses one breaking change that somebody has reviewed.
type Waiver struct {
	Class   Class
	Path    string
	Message string // needed only where two changes have the same class and path
	Reason  string
}

// Waive makes compatible the breaking change that a waiver names, and returns how many it fits.
// One that fits several excuses none of them: it cannot have been written for them all.
func (r *Report) Waive(w Waiver) int {
	var fitting []*Change
	messages := map[string]bool{}
	for i, c := range r.Changes {
		if (c.Breaking || c.Waived != "") && c.Class == w.Class && c.Path == w.Path && (w.Message == "" || c.Message == w.Message) {
			fitting = append(fitting, &r.Changes[i])
			messages[c.Message] = true
		}
	}
	if len(messages) == 1 {
		for _, c := range fitting {
			c.setImpact(version.Compatible)
			c.Waived = w.Reason
		}
		r.settle()
	}
	return len(messages)
}
