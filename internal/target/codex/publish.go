package codex

import (
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	return target.Installation{
		Commands: r.FromMarketplace("codex plugin marketplace add", "codex plugin add"),
		Note:     "Codex skips a plugin's hooks until the user has trusted them.",
	}
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(string) string { return "Update it with: codex plugin marketplace upgrade" }

// StartReply implements target.Notifier. A systemMessage was not seen to reach anyone.
func (Target) StartReply(notice string) *syntax.Value {
	return syntax.NewObject().Set("hookSpecificOutput",
		syntax.NewObject().SetString("hookEventName", "SessionStart").SetString("additionalContext", target.Relayed(notice)))
}
