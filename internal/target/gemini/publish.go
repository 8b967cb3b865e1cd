package gemini

import (
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	return target.Installation{
		Commands: r.FromFolders("gemini extensions install"),
		Note:     "Gemini has no marketplace. From a git URL it installs only an extension at the top of the repository.",
	}
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(plugin string) string {
	return "Pull your clone, if you installed from one, and run: gemini extensions update " + plugin
}

// StartReply implements target.Notifier.
func (Target) StartReply(notice string) *syntax.Value {
	return syntax.NewObject().SetString("systemMessage", notice)
}
