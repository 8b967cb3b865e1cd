// Package check is the gate that CI runs: each contract's version covers its
// changes, and everything derived from the contract is up to date.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Contract is one entry of the project's list. Its paths are relative to the project's folder.
type Contract struct {
	Name       string
	Schema     string
	Export     []string // the command that makes the schema, if any
	Options    schema.Options
	Generation gen.Settings
	Diff       diff.Options
	Waivers    []Waiver
	Coexist    []string // older versions, each a file or REVISION:PATH
	Outputs    []Output
}

// Output is one language's generated code.
type Output struct{ Language, Out string }

// Options adjust a run.
type Options struct {
	Dir     string   // the project's folder
	Only    []string // the names of the contracts to check; nil for all
	Against string   // a git revision to compare with, instead of the lock
	Update  bool     // write what has drifted, and record what passes in the lock
	Strict  bool     // warnings fail too
	Stderr  io.Writer
}

// Run checks the contracts. One that cannot be checked does not stop the others:
// it is in the report with its error, and the error returned joins them all.
func Run(ctx context.Context, contracts []Contract, options Options) (Report, error) {
	report := Report{Version: ReportVersion, Passed: true, Contracts: []Result{}}
	lock, err := readLock(filepath.Join(options.Dir, LockName))
	if err != nil && (options.Against == "" || options.Update) {
		return Report{}, err
	}
	var against base
	if options.Against != "" {
		against = findBase(ctx, options.Dir, options.Against)
	}
	var names []string
	for _, contract := range contracts {
		names = append(names, contract.Name)
	}
	var errs []error
	for _, contract := range contracts {
		if len(options.Only) > 0 && !slices.Contains(options.Only, contract.Name) {
			continue
		}
		c := &checker{Contract: contract, run: options, lock: lock, against: against, neighbours: names}
		c.result = Result{
			Name: contract.Name, Schema: syntax.DisplayPath(c.path(c.Schema)),
			Changes: []diff.Change{}, Problems: []Problem{}, Written: []string{},
		}
		if err := c.check(ctx); err != nil {
			errs = append(errs, fmt.Errorf("contract %s: %w", contract.Name, err))
			c.result.Error = err.Error()
		}
		c.result.Passed = c.result.Error == "" && !c.failed
		report.Passed = report.Passed && c.result.Passed
		report.Contracts = append(report.Contracts, c.result)
	}
	if against.doubt != nil && report.Passed {
		fmt.Fprintf(options.Stderr, "warning: %v\n", against.doubt)
	}
	if options.Update {
		errs = append(errs, lock.save())
	}
	return report, errors.Join(errs...)
}

type checker struct {
	Contract
	run        Options
	lock       *lock
	against    base
	neighbours []string // the names of all the project's contracts
	result     Result
	failed     bool
	wanted     []gen.File // what Update would write
	warned     []gen.Warning
}

func (c *checker) path(relative string) string {
	if filepath.IsAbs(relative) {
		return relative
	}
	return filepath.Join(c.run.Dir, filepath.FromSlash(relative))
}

func (c *checker) problem(p Problem) {
	c.failed = c.failed || p.severity == diag.Error || c.run.Strict
	c.result.Problems = append(c.result.Problems, p)
}

func (c *checker) check(ctx context.Context) error {
	source, err := c.export(ctx)
	if err != nil {
		return err
	}
	current, err := schema.Load(source, c.Options)
	if err != nil {
		return err
	}
	if current.Version == nil {
		const hint = "give it a protocolVersion or a version, or set versionPointer or version in the contract's entry"
		return fmt.Errorf("%s declares no version: %s", c.result.Schema, hint)
	}
	c.result.Declared = current.Version.String()
	if err := c.checkVersion(ctx, current); err != nil {
		return err
	}
	// Nothing is written for a change whose version was refused.
	update := c.run.Update && !c.failed
	if err := c.generate(ctx, current); err != nil {
		return err
	}
	if update {
		return c.update(current)
	}
	return nil
}

// checkVersion holds the declared version against the least one that the change allows.
func (c *checker) checkVersion(ctx context.Context, current *schema.Document) error {
	baseline, err := c.baseline(ctx)
	if err != nil || baseline == nil {
		return err
	}
	changes, err := diff.Compare(baseline, current, c.Diff)
	if err != nil {
		return err
	}
	from := *baseline.Version
	c.waive(&changes, from)
	c.result.Baseline, c.result.Least = changes.OldVersion, changes.LeastVersion
	c.result.Bump, c.result.Changes = changes.Bump, changes.Changes
	for _, file := range baseline.Files {
		c.result.baselineFiles = append(c.result.baselineFiles, file.Span.Path())
	}

	at := current.VersionAt.Span
	switch {
	case from.Allows(*current.Version, changes.Bump):
		if *current.Version != from && c.run.Against == "" && !c.run.Update {
			c.problem(newProblem(LockBehind, diag.Warning, at,
				"the lock still holds %s, so further changes can hide behind %s; record it with --update", from, current.Version))
		}
		return nil
	case changes.Bump == version.None:
		c.problem(newProblem(VersionTooLow, diag.Error, at,
			"version %s is lower than the baseline's; the least version that passes is %s", current.Version, from))
	default:
		c.problem(newProblem(VersionTooLow, diag.Error, at,
			"version %s is too low: the change from %s earns a %s bump; the least version that passes is %s",
			current.Version, from, changes.Bump, changes.LeastVersion))
	}
	// If the baseline may be the wrong commit, the changes may be someone else's, so the verdict is in doubt.
	return c.against.doubt
}

// baseline returns the contract as it was. Only an update may find none, which is how a contract enters the lock.
func (c *checker) baseline(ctx context.Context) (*schema.Document, error) {
	if c.run.Against == "" {
		baseline, err := c.lock.baseline(c.Name, c.Options)
		if err == nil && baseline == nil && !c.run.Update {
			err = fmt.Errorf("no baseline in %s: record one with --update, or compare --against a git revision",
				syntax.DisplayPath(c.lock.path))
		}
		return baseline, err
	}
	if c.against.revision == "" {
		return nil, c.against.doubt
	}
	options := c.Options
	if options.Version != nil {
		// The version is not in the schema, so only the lock of that time knows it.
		return lockedInGit(ctx, c.against.revision, filepath.Join(c.run.Dir, LockName), c.Name, options)
	}
	baseline, err := schema.Load(schema.InGit(ctx, c.against.revision, c.path(c.Schema)), options)
	if err == nil && baseline.Version == nil {
		err = fmt.Errorf("%s declares no version", baseline.VersionAt.Span.Path())
	}
	if err != nil {
		return nil, fmt.Errorf("no baseline: %w", err)
	}
	return baseline, nil
}

func (c *checker) generate(ctx context.Context, current *schema.Document) error {
	versions := []*schema.Document{current}
	for _, spec := range c.Coexist {
		options := c.Options
		options.Version = nil
		older, err := schema.Load(schema.Locate(ctx, c.run.Dir, spec), options)
		if err != nil {
			return err
		}
		versions = append(versions, older)
	}
	for _, output := range c.Outputs {
		request := gen.Request{
			Name: c.Name, Language: output.Language, Out: c.path(output.Out),
			Settings: c.Generation, Versions: versions, Neighbours: c.neighbours,
		}
		files, err := gen.Plan(request)
		if err == nil && c.run.Update {
			err = gen.RefuseStrangers(files)
		}
		if err != nil {
			return err
		}
		for _, file := range append(files, gen.Leftovers(request, files)...) {
			patch, err := file.Patch()
			if err != nil {
				return err
			}
			c.generatedDrift(file, patch)
		}
	}
	return nil
}

// generatedDrift reports a generated file that differs. One that an older plugfest wrote for this very
// contract is only noted, so that upgrading plugfest fails no build.
func (c *checker) generatedDrift(file gen.File, patch string) {
	sameContract := len(c.result.Changes) == 0 && c.result.Declared == c.result.Baseline && !c.Generation.Customised()
	if !c.run.Update && file.Text != "" && sameContract && file.FromFirstRelease() {
		const older = "the file was written by an older plugfest; --update rewrites it and keeps its names"
		at := diag.At(syntax.DisplayPath(file.Path))
		c.result.Problems = append(c.result.Problems, newProblem(GeneratedDrift, diag.Warning, at, older))
		return
	}
	if c.run.Update && patch != "" {
		for _, warning := range file.Warnings {
			c.warnOnce(warning)
		}
	}
	c.drift(GeneratedDrift, file, patch, "is not what the schema generates")
}

// warnOnce prints a warning, unless another language has given it already.
func (c *checker) warnOnce(warning gen.Warning) {
	if !slices.Contains(c.warned, warning) {
		c.warned = append(c.warned, warning)
		fmt.Fprintln(c.run.Stderr, warning)
	}
}

// drift deals with a file that differs by patch: an update will write it, and any other run fails.
func (c *checker) drift(kind ProblemKind, file gen.File, patch, why string) {
	switch {
	case patch == "":
	case c.run.Update:
		c.wanted = append(c.wanted, file)
	default:
		p := newProblem(kind, diag.Error, diag.At(syntax.DisplayPath(file.Path)), "the file %s; --update mends it", why)
		p.Diff = patch
		c.problem(p)
	}
}

func (c *checker) update(current *schema.Document) error {
	for _, file := range c.wanted {
		if err := file.Write(); err != nil {
			return err
		}
		c.result.Written = append(c.result.Written, syntax.DisplayPath(file.Path))
	}
	if c.lock.record(c.Name, filepath.Base(c.Schema), current) {
		c.result.Written = append(c.result.Written, syntax.DisplayPath(c.lock.path))
	}
	return nil
}
