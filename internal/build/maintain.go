package build

import (
	"context"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A writer is one of package output's ways to change the disk.
type writer func(context.Context, []output.Plan, output.Options) (*output.Result, error)

func (r *Result) write(ctx context.Context, with writer, plans []output.Plan, opts output.Options) (*output.Result, error) {
	opts.Sources = r.Sources
	applied, err := with(ctx, plans, opts)
	if err == nil {
		r.addProblems(applied.Problems)
	}
	return applied, err
}

// Apply writes the plans. After an error it writes nothing and returns nil, unless told to keep going.
func (r *Result) Apply(ctx context.Context, opts output.Options, keepGoing bool) (*output.Result, error) {
	if r.misconfigured || r.Failed() && !keepGoing {
		return nil, nil
	}
	applied, err := r.write(ctx, output.Apply, r.layout.withCheckouts(r.Plans), opts)
	if err == nil && !applied.Refused && !opts.DryRun {
		r.checkCommit()
	}
	return applied, err
}

// Prune deletes the built files that are not in the plans. After an error, when
// that cannot be told, it deletes nothing and returns nil.
func (r *Result) Prune(ctx context.Context, opts output.Options) (*output.Result, error) {
	r.keepErrors()
	if r.Failed() {
		return nil, nil
	}
	return r.write(ctx, output.Prune, slices.Concat(r.Plans, r.layout.leftovers()), opts)
}

// Clean deletes every built file, whatever state the source is in. If the
// configuration has an error, it deletes nothing and returns nil.
func (r *Result) Clean(ctx context.Context, opts output.Options) (*output.Result, error) {
	if r.misconfigured {
		return nil, nil
	}
	l := r.layout
	plans := l.leftovers()
	for _, to := range l.chosen {
		plans = append(plans, to.plan(to.name))
		if l.opts.OutDir == "" {
			plans = append(plans, l.top.plan(to.name))
		}
	}
	if l.opts.Targets == nil {
		plans = append(plans, l.archives())
	}
	r.Findings = nil
	return r.write(ctx, output.Clean, plans, opts)
}

// Diff compares the output with the plans, and lists what is left of targets that are built elsewhere now.
// After an error it compares nothing.
func (r *Result) Diff(ctx context.Context, waiting func(root string)) ([]output.Difference, error) {
	r.keepErrors()
	if r.Failed() {
		return nil, nil
	}
	plans := slices.Concat(r.layout.withCheckouts(r.Plans), r.layout.leftovers())
	differences, problems, err := output.Diff(ctx, plans, output.DiffOptions{
		Label: syntax.DisplayPath, Waiting: waiting,
		Ignored: func(target, path string) bool {
			return project.AnyMatches(r.layout.config.Target(target).IgnoredDiffPaths, path)
		},
	})
	for i := range differences {
		differences[i].Patch = diag.MaskPatch(differences[i].Patch)
	}
	r.addProblems(problems)
	return differences, err
}

// Remedies says what to do about the differences that a build would not end.
func (r *Result) Remedies(differences []output.Difference) (remedies []string) {
	var unlisted []string
	leftover := false
	for _, d := range differences {
		planned := slices.ContainsFunc(r.Plans, func(plan output.Plan) bool {
			return plan.Target == d.Target && plan.Root == d.Root
		})
		switch {
		case !planned:
			leftover = true
		case r.layout.opts.Targets == nil && !r.layout.config.Builds(d.Target) && !slices.Contains(unlisted, d.Target):
			unlisted = append(unlisted, d.Target)
		}
	}
	if unlisted != nil {
		remedies = append(remedies, project.FileName+" does not name "+strings.Join(unlisted, ", ")+
			". Set allTargets: true to keep that output current, or delete it with plugfest prune.")
	}
	if leftover {
		remedies = append(remedies, "Some of the output is no longer built. plugfest prune deletes it.")
	}
	return remedies
}
