package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/evidence"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

const maxAgeFlag = "max-age"

type evidenceFlags struct {
	check, verify bool
	maxAge        int
	targets       *[]string
	format        *string
	clients       *clientFlags
}

func (a *app) evidenceCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "evidence [PATH...]",
		Short: "List the facts that plugfest rests on, check their age, or measure them again",
		Long: "Evidence lists each claim about a client with its URL or measured version, and its date,\n" +
			"and then the rules that are only assumed to hold for a client.\n" +
			"--check judges those dates, and the Verified-at lines of each SOURCE.md under PATH. It uses no network.\n" +
			"--verify runs each measured fact's tiny plugin in the installed client, against a stub model.",
		Example: "  plugfest evidence --target codex\n  plugfest evidence --check vendor/schemas\n" +
			"  plugfest evidence --verify --target claude",
	}
	f := &evidenceFlags{
		targets: targetFlag(command, "only the facts of these", all.Names()),
		format:  formatFlag(command),
		clients: addClientFlags(command),
	}
	command.Flags().BoolVar(&f.check, "check", false, "fail on a date that is too old, in the future or invalid")
	command.Flags().BoolVar(&f.verify, "verify", false, "measure the facts again in the installed clients")
	command.Flags().IntVar(&f.maxAge, maxAgeFlag, 0,
		fmt.Sprintf("the `days` after which a date is too old (default: from plugfest.yaml, or %d)", evidence.DefaultMaxAgeDays))
	command.RunE = func(_ *cobra.Command, paths []string) error {
		switch limited := command.Flags().Changed(maxAgeFlag); {
		case !f.check && (len(paths) > 0 || limited):
			return usagef("PATH and --%s need --check", maxAgeFlag)
		case limited && f.maxAge < 1:
			return usagef("--%s must be at least 1", maxAgeFlag)
		}
		return a.runEvidence(command, f, paths)
	}
	return command
}

func (a *app) runEvidence(command *cobra.Command, f *evidenceFlags, paths []string) error {
	targets, err := chosenTargets(*f.targets)
	if err != nil {
		return err
	}
	if targets == nil {
		targets = all.Targets()
	}
	facts, err := target.Facts(targets)
	if err != nil {
		return err
	}
	config, findings := project.Find(pathArgument(paths), known.Vocabulary())
	if len(findings) > 0 && (f.check || f.verify) {
		a.printObstacles(findings)
		return errFindings
	}
	report := evidence.List(facts)
	report.Assumptions, err = target.Assumptions(targets, all.Targets())
	if err != nil {
		return err
	}
	maxAge := cmp.Or(f.maxAge, config.Evidence.MaxAgeDays, evidence.DefaultMaxAgeDays)
	calendar := evidence.Calendar{Now: time.Now(), MaxAgeDays: maxAge}
	if f.check {
		err = report.Check(calendar, paths)
	}
	if f.verify {
		opts, usageErr := a.verifyOptions(f, config)
		if usageErr != nil {
			return usageErr
		}
		ctx, stop := interruptible(command)
		defer stop()
		err = errors.Join(err, withIsolationHint(report.Verify(ctx, targets, opts)))
	}
	err = errors.Join(err, a.writeEvidence(report, f, calendar))
	if err == nil && !report.Failed() && report.HasChanges() {
		a.tell("Only newer targets have facts that changed, which count once they are named with --target.")
	}
	return orFindings(err, report.Failed())
}

func (a *app) verifyOptions(f *evidenceFlags, config *project.Config) (opts evidence.VerifyOptions, err error) {
	opts.Session = f.clients.options()
	opts.Required = len(*f.targets) > 0 && !slices.Contains(*f.targets, "all")
	opts.Starting = func(name, version string, trials int) {
		fmt.Fprintf(a.stderr, "%s %s: running %s\n", name, diag.Safe(version), diag.Plural(trials, "trial"))
	}
	opts.Clients, err = f.clients.selection(config, all.DrivableNames())
	opts.Spared = sparedClients(config, *f.targets, opts.Clients)
	return opts, err
}

func (a *app) writeEvidence(report *evidence.Report, f *evidenceFlags, calendar evidence.Calendar) error {
	if *f.format == formatJSON {
		return diag.WriteJSON(a.stdout, report)
	}
	if f.check {
		report.WriteDates(a.stdout, a.palette, calendar)
	}
	if f.verify {
		report.WriteResults(a.stdout, a.palette)
	}
	if !f.check && !f.verify {
		report.WriteList(a.stdout, a.palette)
	}
	return nil
}
