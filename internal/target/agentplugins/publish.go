package agentplugins

import (
	"github.com/plugfest/plugfest/internal/target"
)

// Install implements target.Target.
func (Target) Install(target.Release) target.Installation {
	return target.Installation{
		Note: "The specification defines no marketplace and no install command: each client installs a package in its own way.",
	}
}
