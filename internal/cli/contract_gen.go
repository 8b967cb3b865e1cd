package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

func (a *app) contractGenCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "gen SCHEMA --lang LANG --out DIR",
		Short: "Generate types, decoders and encoders that enforce a contract",
		Long: `Generate one self-contained source file with a contract's types, decoders, encoders,
version gate and NDJSON reader. SCHEMA is a file, or REVISION:PATH in git.`,
		Example: "  plugfest contract gen wire.schema.json --lang go --out internal/wire\n" +
			"  plugfest contract gen wire.schema.json --lang python --out src --coexist v0.2.0:wire.schema.json",
		Args: cobra.ExactArgs(1),
	}
	format, options, flags := formatFlag(command), schemaFlags(command, "version"), command.Flags()
	language := choiceFlag(command, "lang", "", "the language to generate", append(gen.Languages(), "ts", "rs", "py")...)
	var request gen.Request
	flags.StringVar(&request.Out, "out", "", "the `folder` to write to")
	flags.StringVar(&request.Name, "name", "", "the `name` of the file and package (default from the schema's file name)")
	flags.BoolVar(&request.Lenient, "lenient", false, "keep unknown fields through a round trip")
	flags.StringSliceVar(&request.Roots, "root", nil, "generate only this `definition` and what it uses (repeatable)")
	flags.StringArrayVar(&request.Raw, "raw", nil, "take this `node` as unchecked JSON: a type, TYPE.FIELD or a JSON pointer (repeatable)")
	flags.StringToStringVar(&request.Names, "rename", nil, "give a type, field or variant another name, as `NODE=NAME` (repeatable)")
	naming := choiceFlag(command, "naming", "",
		"how to name variants (default: as the file being replaced does, else stable)", gen.Namings()...)
	coexist := flags.StringArray("coexist", nil,
		"an older, incompatible `schema` to generate too; each name then ends in its version (repeatable)")
	command.RunE = func(c *cobra.Command, args []string) error {
		if *language == "" || request.Out == "" {
			return usagef("--lang and --out are both needed")
		}
		request.Language, request.Naming = *language, gen.Naming(*naming)
		request.Name = cmp.Or(request.Name, gen.NameFor(schema.Locate(c.Context(), ".", args[0]).Name))
		for _, spec := range append(args, *coexist...) {
			doc, err := loadSchema(c, spec, *options)
			if err != nil {
				return err
			}
			request.Versions = append(request.Versions, doc)
			options.Version = nil // --version is SCHEMA's alone
		}
		files, err := gen.Plan(request)
		if err == nil {
			err = gen.Save(files)
		}
		if err != nil {
			return err
		}
		return a.writeGenerated(files, *format)
	}
	return command
}

func (a *app) writeGenerated(files []gen.File, format string) error {
	report := gen.Report{Version: gen.ReportVersion}
	for _, file := range files {
		report.Files = append(report.Files, syntax.DisplayPath(file.Path))
		report.Warnings = append(report.Warnings, file.Warnings...)
	}
	if format == formatJSON {
		return diag.WriteJSON(a.stdout, report)
	}
	for _, warning := range report.Warnings {
		fmt.Fprintln(a.stderr, warning)
	}
	for _, path := range report.Files {
		fmt.Fprintf(a.stdout, "generated %s\n", diag.Safe(path))
	}
	return nil
}
