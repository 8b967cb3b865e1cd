package copilot

import (
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	return target.Installation{
		Commands: r.FromMarketplace("copilot plugin marketplace add", "copilot plugin install"),
	}
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(string) string {
	return "Update it with copilot plugin update."
}

// StartReply implements target.Notifier.
func (Target) StartReply(notice string) *syntax.Value {
	return syntax.NewObject().SetString("additionalContext", target.Relayed(notice))
}
