package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/contract/check"
	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
	contractversion "github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
)

func (a *app) contractCheckCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [PATH]",
		Short: "Fail if a contract's version is lower than its changes earn, or its generated files have drifted",
		Long: `Check each contract in plugfest.yaml against ` + check.LockName + `, or against a git revision.

It fails when the declared version is lower than the changes earn, and when the
schema or the generated code is not what would be made now. It runs a contract's
export command. A missing baseline is an error.`,
		Example: "  plugfest contract check\n  plugfest contract check --against origin/main\n  plugfest contract check --update",
		Args:    cobra.MaximumNArgs(1),
	}
	format, flags, options := formatFlag(command, formatGitHub), command.Flags(), check.Options{Stderr: a.stderr}
	flags.StringVar(&options.Against, "against", "",
		"compare with this git `revision` instead of the lock; for a branch, with the merge base")
	flags.BoolVar(&options.Update, "update", false, "if the version passes, rewrite what has drifted and record the schema in the lock")
	flags.BoolVar(&options.Strict, "strict", false, "also fail on a warning: a lock that is behind, or an unused waiver")
	flags.StringSliceVar(&options.Only, "contract", nil, "check only the contract with this `name` (repeatable)")
	command.RunE = func(c *cobra.Command, args []string) error {
		if flags.Changed("against") && options.Against == "" {
			return usagef("--against needs a revision")
		}
		config, contracts, err := a.listedContracts(pathArgument(args), options.Only)
		if err != nil {
			return err
		}
		options.Dir = config.Dir
		report, err := check.Run(c.Context(), contracts, options)
		switch {
		case report.Contracts == nil:
		case *format == formatJSON:
			err = errors.Join(err, diag.WriteJSON(a.stdout, report))
		case *format == formatGitHub:
			report.WriteGitHub(a.stdout)
		default:
			report.WriteText(a.stdout, a.palette)
		}
		return orFindings(err, !report.Passed)
	}
	return command
}

// listedContracts returns the contracts of the project that governs path. Those that only names must be among them.
func (a *app) listedContracts(path string, only []string) (*project.Config, []check.Contract, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, nil, err
	}
	config, findings := project.Find(path, known.Vocabulary())
	if len(findings) > 0 {
		a.printObstacles(diag.Merge(findings))
		return nil, nil, fmt.Errorf("%s cannot be used", project.FileName)
	}
	if len(config.Contracts) == 0 {
		return nil, nil, fmt.Errorf("nothing to check: no %s at or above %s lists any contracts", project.FileName, path)
	}
	for _, name := range only {
		if _, listed := config.Contracts.Get(name); !listed {
			return nil, nil, usagef("%s lists no contract %q", project.FileName, name)
		}
	}
	var contracts []check.Contract
	for _, item := range config.Contracts {
		contracts = append(contracts, contractFrom(item.Name, item.Value))
	}
	return config, contracts, nil
}

func contractFrom(name string, entry project.Contract) check.Contract {
	contract := check.Contract{
		Name: name, Schema: entry.Schema, Export: entry.Export, Coexist: entry.Coexist,
		Options: schema.Options{VersionPointer: string(entry.VersionPointer), VersionField: entry.VersionField},
		Diff:    diff.Options{Documentation: entry.DocKeywords, Requests: entry.Requests, Responses: entry.Responses},
	}
	contract.Generation = gen.Settings{
		Lenient: entry.Lenient, Roots: entry.Roots, Names: entry.Names, Raw: entry.RawNodes, Naming: gen.Naming(entry.Naming),
	}
	if declared, err := contractversion.Parse(string(entry.Version)); err == nil {
		contract.Options.Version = &declared
	}
	for _, w := range entry.Waive {
		release, _ := contractversion.Parse(string(w.Version)) // checked when the file was read
		waiver := diff.Waiver{Class: diff.Class(w.Class), Path: w.Path, Message: w.Message, Reason: string(w.Reason)}
		contract.Waivers = append(contract.Waivers, check.Waiver{Waiver: waiver, Version: release, At: w.At})
	}
	for _, output := range entry.Generate {
		contract.Outputs = append(contract.Outputs, check.Output{Language: output.Name, Out: cmp.Or(output.Value, ".")})
	}
	return contract
}
