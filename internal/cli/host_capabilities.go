package cli

import (
	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/manifest"
)

// A tableFlag is Clowder's capability table, chosen on the command line.
type tableFlag struct {
	table *clowder.Table
	name  string
}

// capabilitiesFlag adds the flag that sets table, which stays nil without it.
func capabilitiesFlag(command *cobra.Command, table *clowder.Table) {
	usage := "Clowder's capability `table`: " + manifest.BaseTable + " (17 of them), " + manifest.LaterTable + " (23), or a JSON or YAML file"
	command.Flags().Var(&tableFlag{table: table}, "capabilities", usage)
}

func (f *tableFlag) Type() string { return "table" }

func (f *tableFlag) String() string { return f.name }

func (f *tableFlag) Set(name string) error {
	table, err := manifest.ReadTable(name)
	*f.table, f.name = table, name
	return err
}
