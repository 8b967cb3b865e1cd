package cli

import (
	"fmt"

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
	usage := fmt.Sprintf("Clowder's capability `table`: %s, %s, or a JSON or YAML file", manifest.BaseTable, manifest.LaterTable)
	command.Flags().Var(&tableFlag{table: table}, "capabilities", usage)
}

func (f *tableFlag) Type() string { return "table" }

func (f *tableFlag) String() string { return f.name }

func (f *tableFlag) Set(name string) error {
	table, err := manifest.ReadTable(name)
	*f.table, f.name = table, name
	return err
}
