package target

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/write"
)

// A Release is a target's output as its users reach it.
type Release struct {
	// Address is a git URL if Remote, and otherwise a folder.
	Address     string
	Remote      bool
	Marketplace string
	Plugins     []Released
}

// A Released plugin lies at Path from the release's address.
type Released struct{ Name, Path string }

// An Installation tells a user how to install a release.
type Installation struct {
	Commands [][]string
	URL      string // for a client that is given an address in its settings
	Note     string
}

// WorkingFolder may begin a word of a command, for a client that needs a full path. The user's shell fills it in.
const WorkingFolder = `"$PWD"/`

// A Notifier is a target whose start hook can reach the user or the model.
type Notifier interface {
	// UpdateAdvice says how to update a plugin.
	UpdateAdvice(plugin string) string
	// StartReply returns what a start hook prints to deliver a notice.
	StartReply(notice string) *syntax.Value
}

// Relayed words a notice for a client whose hooks reach only the model.
func Relayed(notice string) string { return "Tell the user this once, briefly: " + notice }

// FromMarketplace returns the commands that add the marketplace and install each plugin.
func (r Release) FromMarketplace(add, install string) [][]string {
	commands := [][]string{command(add, r.Address)}
	for _, p := range r.Plugins {
		commands = append(commands, command(install, p.Name+"@"+r.Marketplace))
	}
	return commands
}

// FromFolders returns the commands for a client that installs a folder, or the
// top of a repository. Plugins deeper in a repository need a clone.
func (r Release) FromFolders(install string) (commands [][]string) {
	top := r.Address
	if r.Remote {
		if len(r.Plugins) == 1 && r.Plugins[0].Path == "." {
			return [][]string{command(install, r.Address)}
		}
		top = write.Slug(path.Base(strings.TrimSuffix(r.Address, ".git")))
		commands = append(commands, append(command("git clone", r.Address), top))
		top = "./" + top
	}
	for _, p := range r.Plugins {
		commands = append(commands, command(install, strings.TrimSuffix(top, "/")+strings.TrimSuffix("/"+p.Path, "/.")))
	}
	return commands
}

func command(words, operand string) []string {
	if strings.HasPrefix(operand, "-") {
		words += " --"
	}
	return append(strings.Fields(words), operand)
}
