package claude

import (
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	return target.Installation{
		Commands: r.FromMarketplace("claude plugin marketplace add", "claude plugin install"),
		Note:     "Inside a session, /plugin marketplace add and /plugin install do the same; the second first asks for a scope.",
	}
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(string) string { return "Update it with /plugin." }

// StartReply implements target.Notifier.
func (Target) StartReply(notice string) *syntax.Value {
	return syntax.NewObject().SetString("systemMessage", notice)
}
