package qwen

import (
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	return target.Installation{
		Commands: r.FromFolders("qwen extensions install"),
		Note: "From a git URL, Qwen Code installs only an extension at the top of the repository. " +
			"If it finds a Claude Code marketplace there, it asks which plugin you want.",
	}
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(plugin string) string {
	return "Pull your clone, if you installed from one, and run: qwen extensions update " + plugin
}

// StartReply implements target.Notifier. A start hook's message is not shown, so the model passes the notice on.
func (Target) StartReply(notice string) *syntax.Value {
	specific := syntax.NewObject().SetString("hookEventName", "SessionStart").SetString("additionalContext", target.Relayed(notice))
	return syntax.NewObject().Set("hookSpecificOutput", specific)
}
