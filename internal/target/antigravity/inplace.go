package antigravity

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
)

// InPlace implements target.Sharer.
//
// By the docs, the hidden manifest wins over one at the root, and its key skills adds to the default folder.
func (Target) InPlace() *target.InPlace {
	return &target.InPlace{
		Manifest:  hiddenPath,
		Home:      ".antigravity-plugin",
		Pointers:  []target.Pointer{{Kind: plugin.Skill, Key: "skills", Default: "skills", Copy: ".antigravity-skills"}},
		Fixed:     []string{serversPath},
		Contested: []string{hooksPath},
	}
}
