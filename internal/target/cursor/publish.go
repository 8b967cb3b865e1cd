package cursor

import (
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	how := target.Installation{
		Note: "Cursor has no install command. To try a plugin, copy its folder from " + r.Address + " into ~/.cursor/plugins/local/.",
	}
	if r.Remote {
		how.URL = r.Address
		how.Note = "In the Cursor dashboard, open Plugins & MCPs, then Team Marketplaces, and paste the URL into Import from Repo."
	}
	return how
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(string) string { return "Update it from Cursor's list of plugins." }

// StartReply implements target.Notifier.
func (Target) StartReply(notice string) *syntax.Value {
	return syntax.NewObject().SetString("additional_context", target.Relayed(notice))
}
