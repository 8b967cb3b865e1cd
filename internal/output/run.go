package output

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// Apply makes each root match its plans: it writes what differs, and deletes
// what an earlier run wrote and the plan no longer has. An error means that the
// file system failed; what the user must resolve is in the Result.
func Apply(ctx context.Context, plans []Plan, opts Options) (*Result, error) {
	return run(ctx, plans, opts, writeAndDelete, osDisk{})
}

// Prune deletes what Apply would delete, and writes no built file.
func Prune(ctx context.Context, plans []Plan, opts Options) (*Result, error) {
	return run(ctx, plans, opts, deleteOnly, osDisk{})
}

// Clean deletes all that was written for the plans' targets and roots. It does
// not look at their Files.
func Clean(ctx context.Context, plans []Plan, opts Options) (*Result, error) {
	return Prune(ctx, withoutFiles(plans), opts)
}

func withoutFiles(plans []Plan) []Plan {
	empty := make([]Plan, len(plans))
	for i, p := range plans {
		empty[i] = Plan{Target: p.Target, Root: p.Root, Base: p.Base, InPlace: p.InPlace}
	}
	return empty
}

type mode int

const (
	writeAndDelete mode = iota
	deleteOnly
)

func run(ctx context.Context, plans []Plan, opts Options, m mode, d disk) (*Result, error) {
	roots, refusals, err := prepare(plans, opts.Sources)
	if err != nil || len(refusals) > 0 {
		return refuse(refusals, err)
	}
	unlock, err := lockAll(ctx, roots, !opts.DryRun && m == writeAndDelete, opts.Waiting)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if !opts.DryRun {
		defer func() {
			for _, r := range roots {
				r.removeIfEmpty(d)
			}
		}()
	}
	refusals, err = surveyAll(ctx, roots, m, opts.Force)
	if err != nil {
		return nil, err
	}
	work := make([]*changeSet, len(roots))
	err = each(ctx, len(roots), func(i int) (err error) {
		work[i], err = roots[i].decide(m, opts.Force)
		return err
	})
	if err != nil {
		return nil, err
	}
	result := &Result{}
	for _, w := range work {
		refusals = append(refusals, w.refusals...)
		result.Changes = append(result.Changes, w.changes...)
		result.Problems = append(result.Problems, w.kept...)
		result.Unchanged += w.unchanged
	}
	if len(refusals) > 0 {
		return refuse(refusals, nil)
	}
	if opts.DryRun {
		return result, nil
	}
	commit := commitAll
	if m == deleteOnly {
		commit = commitDeletions
	}
	if err := commit(ctx, work, d); err != nil {
		return nil, err
	}
	return result, nil
}

func refuse(problems []Problem, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	return &Result{Problems: problems, Refused: true}, nil
}

// each calls do for every index, on all cores, and stops at the first error.
func each(ctx context.Context, n int, do func(i int) error) error {
	var (
		next atomic.Int64
		wg   sync.WaitGroup
	)
	errs := make([]error, min(n, runtime.GOMAXPROCS(0)))
	for worker := range errs {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				errs[worker] = errors.Join(ctx.Err(), do(i))
				if errs[worker] != nil {
					next.Store(int64(n)) // so that no worker takes another
				}
			}
		})
	}
	wg.Wait()
	return cmp.Or(errs...)
}

// batchSize is how many neighbouring files one worker takes at a time. They
// share folders, which it then checks or creates only once.
const batchSize = 128

// eachBatch is each over runs of neighbouring items. It deals out the lists in
// turn, so that workers seldom wait for the same folder's lock in the kernel.
func eachBatch[T any](ctx context.Context, lists [][]T, do func(list int, batch []T) error) error {
	type batch struct{ list, start int }
	var batches []batch
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list))
	}
	for start := 0; start < longest; start += batchSize {
		for i, list := range lists {
			if start < len(list) {
				batches = append(batches, batch{i, start})
			}
		}
	}
	return each(ctx, len(batches), func(i int) error {
		b := batches[i]
		list := lists[b.list]
		return do(b.list, list[b.start:min(b.start+batchSize, len(list))])
	})
}
