package opencode

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	commands := r.FromFolders("opencode plugin --global")
	for _, command := range commands {
		if last := len(command) - 1; command[0] == "opencode" {
			command[last] = specOf(command[last])
		}
	}
	return target.Installation{
		Commands: commands,
		Note:     "OpenCode has no marketplace. It loads a folder where it is, and from git only a package at the top of the repository.",
	}
}

// specOf returns what OpenCode must be given for a git address or a folder.
// It saves a relative path as it is, and later follows it from the folder of its settings.
func specOf(address string) string {
	switch {
	case strings.HasPrefix(address, "git@"):
		return "git+ssh://" + strings.Replace(address, ":", "/", 1)
	case read.IsURL(address):
		return "git+" + address
	case filepath.IsAbs(address):
		return address
	}
	return target.WorkingFolder + path.Clean(address)
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(string) string {
	return "Pull your clone, or run opencode plugin --global --force with the package's new version."
}

// StartReply implements target.Notifier.
func (Target) StartReply(notice string) *syntax.Value {
	return syntax.NewObject().SetString("systemMessage", notice)
}
