package antigravity

import (
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	how := target.Installation{
		Commands: r.FromFolders("agy plugin install"),
	}
	if r.Remote && len(how.Commands) > 1 {
		how.Note = "The docs give no way to name a folder in a repository, so agy plugin install " + syntax.QuoteShell(r.Address) +
			" would need the plugin at its top."
	}
	return how
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(string) string { return "Update it by running agy plugin install again." }

// StartReply implements target.Notifier.
func (Target) StartReply(notice string) *syntax.Value {
	return syntax.NewObject().Set("injectSteps", syntax.NewArray(syntax.NewObject().SetString("ephemeralMessage", target.Relayed(notice))))
}
