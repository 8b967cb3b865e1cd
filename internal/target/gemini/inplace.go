package gemini

import (
	"github.com/plugfest/plugfest/internal/target"
)

// InPlace implements target.Sharer.
//
// An extension has its components in fixed places, so Gemini gets a translated one only where the source leaves the path free.
func (Target) InPlace() *target.InPlace {
	return &target.InPlace{
		Manifest:  manifestPath,
		Home:      ".gemini-extension",
		Fixed:     []string{"commands/**/*.toml"},
		Contested: []string{hooksPath, contextPath, "agents/*.md"},
	}
}
