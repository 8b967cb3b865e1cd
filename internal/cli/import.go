package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/project/pluginpack"
	"github.com/plugfest/plugfest/internal/syntax"
)

type importReport struct {
	Version     string            `json:"version"`
	File        string            `json:"file"`
	Written     bool              `json:"written"`
	Config      string            `json:"config"`
	Records     int               `json:"records"`
	NotCarried  []string          `json:"notCarried"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
}

func (a *app) importCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import [PATH]",
		Short: "Turn a pluginpack project into a plugfest one",
		Long: "Turn a pluginpack project into a plugfest one: write plugfest.yaml and take over the records of built files.\n" +
			"No source file moves. The pluginpack config is a program, and import runs it with your Node.js.",
		Example: "  plugfest import --dry-run\n  plugfest import && plugfest build",
		Args:    cobra.MaximumNArgs(1),
	}
	dryRun := command.Flags().Bool("dry-run", false, "print plugfest.yaml and write nothing")
	force := command.Flags().Bool("force", false, "replace an existing plugfest.yaml")
	format := formatFlag(command)
	command.RunE = func(c *cobra.Command, args []string) error {
		dir := pathArgument(args)
		result, err := a.convertPluginpack(c, dir, *force || *dryRun)
		if err != nil {
			return err
		}
		written := !*dryRun && len(result.Findings) == 0
		if written {
			if err := result.Write(c.Context()); err != nil {
				return err
			}
		}
		findings := diag.Merge(result.Findings)
		report := importReport{
			Version: "1.1.0", File: configIn(dir), Written: written, Config: result.YAML, Records: result.Records(),
			NotCarried: append([]string{}, result.NotCarried...), Diagnostics: diag.Diagnostics(findings),
		}
		if *format == formatJSON {
			err = diag.WriteJSON(a.stdout, report)
		} else {
			a.printImport(report, findings)
		}
		return orFindings(err, len(findings) > 0)
	}
	return command
}

func configIn(dir string) string { return syntax.DisplayPath(filepath.Join(dir, project.FileName)) }

// convertPluginpack runs the pluginpack config, unless a plugfest.yaml is in the way.
func (a *app) convertPluginpack(c *cobra.Command, dir string, mayExist bool) (*pluginpack.Import, error) {
	if _, err := os.Lstat(configIn(dir)); err == nil && !mayExist {
		exists := diag.New(project.RuleInvalid, diag.At(configIn(dir)), "the file exists already").Help("use --force to replace it")
		return &pluginpack.Import{Findings: []*diag.Finding{exists}}, nil
	}
	config, err := pluginpack.FindConfig(dir)
	if err != nil {
		return nil, err
	}
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, errors.New("import needs Node.js to evaluate the pluginpack config, and node is not on PATH")
	}
	fmt.Fprintf(a.stderr, "Running %s with your Node.js (%s) to read its settings.\n", diag.Safe(config), diag.Safe(node))
	ctx, stop := interruptible(c)
	defer stop()
	value, err := pluginpack.Evaluate(ctx, node, config)
	if err != nil {
		return nil, err
	}
	return pluginpack.Convert(dir, config, value, known.Vocabulary())
}

func (a *app) printImport(report importReport, findings []*diag.Finding) {
	switch {
	case len(findings) > 0:
		a.printFindings(findings)
		fmt.Fprintln(a.stdout, "Nothing was written.")
	case report.Written:
		fmt.Fprintf(a.stdout, "Wrote %s and took over %s.\n", diag.Safe(report.File), diag.Plural(report.Records, "record"))
		a.printNotCarried("", report.NotCarried)
		fmt.Fprintln(a.stdout, "Next: plugfest diff shows what will change, and plugfest build writes it.")
	default:
		fmt.Fprint(a.stdout, diag.SafeLines(report.Config))
		a.printNotCarried("# ", report.NotCarried) // as comments, so that a dry run's output is the file
	}
}

func (a *app) printNotCarried(prefix string, notes []string) {
	if len(notes) > 0 {
		fmt.Fprintf(a.stdout, "%sNot carried over:\n", prefix)
	}
	for _, note := range notes {
		fmt.Fprintf(a.stdout, "%s  - %s\n", prefix, diag.Safe(note))
	}
}
