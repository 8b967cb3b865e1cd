package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/eval"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/target/all"
)

type evalFlags struct {
	eval.Options
	selection eval.Selection
	clients   *clientFlags
	targets   *[]string
	format    *string
	compare   string
	dryRun    bool
	progress  bool
}

func (a *app) evalCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "eval [PATH]",
		Short: "Measure whether the model picks the right skill",
		Long: "Eval puts the prompts in each skill's evals/evals.json to a real client, and counts how often the\n" +
			"model loads the skill that the case expects. It uses the key and base URL in your environment, and\n" +
			"every run costs money: --dry-run says how many there would be.",
		Example: "  plugfest eval --dry-run\n  plugfest eval --skill deploy --max-cost 2\n" +
			"  plugfest eval --target codex --compare last.json",
		Args: cobra.MaximumNArgs(1),
	}
	f := &evalFlags{Options: eval.Defaults()}
	f.targets = targetFlag(command, "the clients to run (default "+all.DrivableNames()[0]+")", all.DrivableNames())
	f.format = formatFlag(command, formatJUnit)
	flags := command.Flags()
	flags.StringSliceVar(&f.selection.Skills, "skill", nil, "run only the cases of these skills, each a `NAME` or PLUGIN:NAME")
	flags.StringVar(&f.selection.Cases, "cases", "", "run this eval `FILE` or trigger set in place of the skill's own")
	flags.StringVar(&f.Model, "model", "", "the model, as the client names it")
	flags.BoolVar(&f.Login, "login", false, "use the client's own account or provider, and no key")
	flags.IntVar(&f.Runs, "runs", f.Runs, "samples of each case")
	flags.BoolVar(&f.AllRuns, "all-runs", false, "take every sample, even after a verdict is settled")
	flags.Float64Var(&f.Threshold, "threshold", f.Threshold, "the rate that a first move must reach")
	flags.Float64Var(&f.ChainThreshold, "chain-threshold", f.ChainThreshold, "the rate that a hand-off must exceed")
	flags.IntVar(&f.ChainTurns, "chain-max-turns", f.ChainTurns, "the model's turns in a hand-off; other cases get one")
	flags.IntVar(&f.Concurrency, "concurrency", f.Concurrency, "runs at once")
	flags.IntVar(&f.Retries, "retries", f.Retries, "further tries of a sample that errors")
	flags.IntVar(&f.MaxRuns, "max-runs", 0, "start no more runs than this, retries included")
	flags.Float64Var(&f.MaxCost, "max-cost", 0, "start no more runs once this many US dollars are spent")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the cases and count the runs, and start none")
	flags.BoolVar(&f.Resume, "resume", false, "keep the samples of the last run, if the skills and the model are the same")
	flags.StringVar(&f.compare, "compare", "", "show what changed since this JSON `REPORT`")
	flags.BoolVar(&f.progress, "progress", true, "print each verdict to standard error as it comes")
	f.clients = addClientFlags(command)
	flags.Lookup("no-isolation").Hidden = true // the clients always reach the network here
	f.clients.timeout = f.Timeout              // eval has a default of its own
	flags.Lookup("timeout").DefValue = f.Timeout.String()
	command.RunE = func(command *cobra.Command, args []string) error {
		f.selection.Path = pathArgument(args)
		if err := errors.Join(f.checkNumbers(command), f.chooseTargets()); err != nil {
			return err
		}
		return a.eval(command, f)
	}
	return command
}

func (f *evalFlags) checkNumbers(command *cobra.Command) error {
	const mostRuns = 10_000
	// Each test says what is allowed, so that NaN fails it.
	for _, check := range []struct {
		flag    string
		ok      bool
		allowed string
	}{
		{"runs", 1 <= f.Runs && f.Runs <= mostRuns, fmt.Sprint("from 1 to ", mostRuns)},
		{"threshold", 0 <= f.Threshold && f.Threshold <= 1, "from 0 to 1"},
		{"chain-threshold", 0 <= f.ChainThreshold && f.ChainThreshold < 1, "at least 0 and less than 1"},
		{"chain-max-turns", f.ChainTurns >= 2, "at least 2"},
		{"concurrency", f.Concurrency >= 1, "at least 1"},
		{"retries", f.Retries >= 0, "at least 0"},
		{"max-runs", f.MaxRuns >= 1, "at least 1"},
		{"max-cost", f.MaxCost > 0, "more than zero"},
	} {
		if !check.ok && command.Flags().Changed(check.flag) {
			return usagef("--%s must be %s", check.flag, check.allowed)
		}
	}
	return nil
}

func (f *evalFlags) chooseTargets() (err error) {
	names := *f.targets
	if len(names) == 0 {
		names = all.DrivableNames()[:1]
	} else if i := slices.Index(names, "all"); i >= 0 {
		// A run costs money and needs a key, so a newcomer takes part only if it is named.
		established := slices.DeleteFunc(all.DrivableNames(), func(name string) bool { return all.Named(name).Info().Newcomer })
		names = slices.Concat(names[:i], established, names[i+1:])
	}
	if f.Targets, err = chosenTargets(names); err != nil {
		return err
	}
	for _, t := range f.Targets {
		evaluator, err := eval.Evaluator(t)
		if err != nil {
			return usageError{err}
		}
		if f.MaxCost > 0 && !evaluator.EvalInfo().TellsCost {
			return usagef("%s does not tell what a run costs, so --max-cost cannot hold; use --max-runs", t.Info().Name)
		}
	}
	return nil
}

func (a *app) eval(command *cobra.Command, f *evalFlags) error {
	plan, err := a.planEval(f)
	if err != nil {
		return err
	}
	var earlier *eval.Report
	if f.compare != "" {
		if earlier, err = eval.ReadReport(f.compare); err != nil {
			return err
		}
	}
	ctx, stop := interruptible(command)
	defer stop()
	if !f.dryRun {
		if err := plan.Connect(ctx); err != nil {
			return err
		}
	}
	fmt.Fprintln(a.stderr, plan)
	if !f.dryRun {
		if err := plan.Run(ctx); err != nil {
			return err
		}
	}
	report := plan.Report(f.dryRun)
	if earlier != nil {
		report.Compare(earlier)
	}
	if err := a.writeCases(report, *f.format); err != nil || f.dryRun {
		return err
	}
	return a.evalOutcome(report)
}

func (a *app) planEval(f *evalFlags) (*eval.Plan, error) {
	config, findings := project.Find(f.selection.Path, known.Vocabulary())
	suite, err := eval.Load(f.selection, config)
	if errors.Is(err, eval.ErrSelection) {
		return nil, usageError{err}
	}
	if err != nil {
		return nil, err
	}
	if f.Clients, err = f.clients.selection(config, all.DrivableNames()); err != nil {
		return nil, err
	}
	findings = append(findings, suite.Findings...)
	a.printObstacles(findings)
	if count := diag.Count(findings).Errors; count > 0 {
		return nil, fmt.Errorf("nothing was run, because of %s above", diag.Plural(count, "error"))
	}
	if suite.Empty() {
		eval.WriteSkipped(a.stderr, suite.Skipped)
		return nil, errors.New("there is no case to run")
	}
	f.Timeout = f.clients.timeout
	f.Warn = func(message string) { fmt.Fprintln(a.stderr, "warning:", diag.Safe(message)) }
	if f.progress {
		f.Progress = func(c eval.Case, done, total int) { fmt.Fprintf(a.stderr, "[%d/%d] %s\n", done, total, c) }
	}
	return eval.NewPlan(suite, f.Options)
}

// evalOutcome lets a failed case decide the exit code, whatever else was left open.
func (a *app) evalOutcome(report *eval.Report) error {
	var open error
	if report.Stopped != "" {
		open = fmt.Errorf("the run stopped early: %s; --resume goes on from here", report.Stopped)
	} else if report.Has(eval.Errored) {
		open = errors.New("errors left cases without a verdict; --resume tries them again")
	}
	if !report.Has(eval.Failed) {
		return open
	}
	if open != nil {
		fmt.Fprintln(a.stderr, "plugfest:", open)
	}
	return errFindings
}
