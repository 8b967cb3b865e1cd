package cli

import (
	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/schema"
	contractversion "github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

func (a *app) contractCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "contract",
		Short:   "Keep a JSON Schema wire contract compatible, and generate code that enforces it",
		Example: "  plugfest contract diff main:wire.schema.json wire.schema.json\n  plugfest contract check",
	}
	command.AddCommand(a.contractDiffCommand(), a.contractCheckCommand(), a.contractGenCommand(), a.contractDecodeCommand())
	return command
}

// A versionFlag is a contract's version, given on the command line.
type versionFlag struct{ value **contractversion.Version }

func (f versionFlag) Type() string { return "X.Y.Z" }

func (f versionFlag) String() string {
	if *f.value == nil {
		return ""
	}
	return (*f.value).String()
}

func (f versionFlag) Set(text string) error {
	parsed, err := contractversion.Parse(text)
	*f.value = &parsed
	return err
}

// schemaFlags adds the flags that say where a contract's version is. The one named versionName gives it outright.
func schemaFlags(command *cobra.Command, versionName string) *schema.Options {
	options, flags := &schema.Options{}, command.Flags()
	flags.Var(versionFlag{&options.Version}, versionName, "the schema's version, instead of the one that it declares")
	flags.StringVar(&options.VersionPointer, "version-pointer", "",
		"JSON `pointer` to the schema's version (default /protocolVersion, then /version)")
	flags.StringVar(&options.VersionField, "version-field", "",
		"`field` that carries the version in a message, or none (default protocolVersion, then version)")
	return options
}

func loadSchema(command *cobra.Command, spec string, options schema.Options) (*schema.Document, error) {
	return schema.Load(schema.Locate(command.Context(), ".", spec), options)
}

func (a *app) contractDiffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List the changes between two schemas, and the version bump that they earn",
		Long: `List the changes between two schemas, and the version bump that they earn.

OLD and NEW are each a file, or REVISION:PATH in git. A bare revision as OLD means
NEW's file at that revision. The exit code is 1 when the changes earn any bump,
and 0 when there are none or they are only documentation.

With --request and --response, a change is judged for the side that answers:
accepting more in a request, or promising more in a response, is compatible.`,
		Example: "  plugfest contract diff v1.schema.json v2.schema.json\n" +
			"  plugfest contract diff HEAD wire.schema.json --request Request --response Response --doc-keyword 'x-*'",
		Args: cobra.ExactArgs(2),
	}
	format, options := formatFlag(command), schemaFlags(command, "new-version")
	var oldVersion *contractversion.Version
	command.Flags().Var(versionFlag{&oldVersion}, "old-version", "the same for OLD, which decides whether the rules for 0.x apply")
	var judging diff.Options
	flags := command.Flags()
	flags.StringSliceVar(&judging.Documentation, "doc-keyword", nil,
		"a `keyword` of your own, or a glob such as x-*, whose changes are only documentation (repeatable)")
	flags.StringSliceVar(&judging.Requests, "request", nil, "a `type`, or a glob, that the side which answers reads (repeatable)")
	flags.StringSliceVar(&judging.Responses, "response", nil, "a `type`, or a glob, that the side which answers writes (repeatable)")
	command.RunE = func(c *cobra.Command, args []string) error {
		pauseCollector()
		oldSide := diff.Side{Source: schema.LocateOld(c.Context(), args[0], args[1]), Options: *options}
		oldSide.Options.Version = oldVersion
		old, next, err := diff.Load(oldSide, diff.Side{Source: schema.Locate(c.Context(), ".", args[1]), Options: *options})
		if err != nil {
			return err
		}
		report, err := diff.Compare(old, next, judging)
		if err != nil {
			return usageError{err}
		}
		if *format == formatJSON {
			err = diag.WriteJSON(a.stdout, report)
		} else {
			report.WriteText(a.stdout, a.palette)
		}
		return orFindings(err, report.Bump != contractversion.None)
	}
	return command
}
