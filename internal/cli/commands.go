package cli

import "github.com/spf13/cobra"

// The help lists commands in the order that they are added, which is the order that an author needs them in.
func init() { cobra.EnableCommandSorting = false }

// A group is the commands that the help lists together, under a title.
type group struct {
	title    string
	commands []namedCommand
}

type namedCommand struct {
	name   string
	create func() *cobra.Command
}

func (a *app) groups() []group {
	return []group{
		{"Write and check a plugin", []namedCommand{
			{"init", a.initCommand},
			{"validate", a.validateCommand},
			{"inspect", a.inspectCommand},
			{"explain", a.explainCommand},
			{"lsp", a.lspCommand},
			{"import", a.importCommand},
		}},
		{"Build it for every client", []namedCommand{
			{"build", a.buildCommand},
			{"report", a.reportCommand},
			{"diff", a.diffCommand},
			{"prune", a.pruneCommand},
			{"clean", a.cleanCommand},
		}},
		{"Prove that it works", []namedCommand{
			{"test", a.testCommand},
			{"probe", a.probeCommand},
			{"eval", a.evalCommand},
			{"install", a.installCommand},
			{"uninstall", a.uninstallCommand},
			{"evidence", a.evidenceCommand},
		}},
		{"Publish it", []namedCommand{
			{"bump", a.bumpCommand},
			{"install-info", a.installInfoCommand},
			{"pack", a.packCommand},
		}},
		{"For authors of plugin hosts", []namedCommand{
			{"contract", a.contractCommand},
			{"host", a.hostCommand},
		}},
	}
}

// addCommands adds the command that the arguments start with, or else all of them.
// Making the others would be a tenth of a short run.
func (a *app) addCommands(root *cobra.Command, args []string) {
	groups := a.groups()
	for _, g := range groups {
		for _, command := range g.commands {
			if len(args) > 0 && args[0] == command.name {
				root.AddCommand(command.create())
				return
			}
		}
	}
	for _, g := range groups {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title + ":"})
		for _, command := range g.commands {
			created := command.create()
			created.GroupID = g.title
			root.AddCommand(created)
		}
	}
	root.AddCommand(a.completionCommand())
}
