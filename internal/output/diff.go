package output

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Drift is how a path on disk differs from the plan.
type Drift string

// The kinds of drift.
const (
	Missing    Drift = "missing"    // planned, and not on disk
	Stale      Drift = "stale"      // on disk, and no longer planned
	Modified   Drift = "modified"   // other content, or not a regular file
	ModeOnly   Drift = "mode"       // only the executable bit differs
	Unfinished Drift = "unfinished" // a run was stopped part-way
)

// Difference is one path where the disk and the plan disagree.
type Difference struct {
	Target string
	Root   string // as the plan gave it
	Path   string
	Drift  Drift
	// Patch turns the file on disk into the planned one, in git's format.
	Patch string
}

// DiffOptions adjust Diff.
type DiffOptions struct {
	// Ignored, if set, picks the paths to leave out.
	Ignored func(target, path string) bool
	// Label, if set, gives the name that a patch uses for a file.
	Label   func(file string) string
	Waiting func(root string)
}

// Diff compares each root with its plans and changes nothing. To compare with
// another folder, give that as the Root. Problems keep it from comparing.
func Diff(ctx context.Context, plans []Plan, opts DiffOptions) ([]Difference, []Problem, error) {
	roots, problems, err := prepare(plans, nil)
	if err != nil || len(problems) > 0 {
		return nil, problems, err
	}
	unlock, err := lockAll(ctx, roots, false, opts.Waiting)
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	problems, err = surveyAll(ctx, roots, writeAndDelete, false)
	if err != nil || len(problems) > 0 {
		return nil, problems, err
	}
	found := make([][]Difference, len(roots))
	err = each(ctx, len(roots), func(i int) (err error) {
		found[i], err = roots[i].diff(opts)
		return err
	})
	return slices.Concat(found...), nil, err
}

func (r *root) diff(opts DiffOptions) ([]Difference, error) {
	candidates, err := r.staleFiles()
	if err != nil {
		return nil, err
	}
	for _, f := range r.files {
		if !f.current() {
			candidates = append(candidates, f)
		}
	}
	differences := r.unfinished()
	for _, f := range candidates {
		if opts.Ignored != nil && opts.Ignored(f.target, f.Path) {
			continue
		}
		label := filepath.ToSlash(r.shown(f.Path))
		if opts.Label != nil {
			label = opts.Label(r.shown(f.Path))
		}
		patch, err := f.patch(r.abs(f.Path), label)
		if err != nil {
			return nil, err
		}
		differences = append(differences, Difference{f.target, r.name, f.Path, f.drift(), patch})
	}
	slices.SortFunc(differences, func(a, b Difference) int { return cmp.Compare(a.Path, b.Path) })
	return differences, nil
}

// drift tells a stale file by its lack of a digest: nothing is planned for it.
func (f *planned) drift() Drift {
	switch {
	case f.digest == nil:
		return Stale
	case f.found.kind == absent:
		return Missing
	case f.sameContent():
		return ModeOnly
	}
	return Modified
}

func (r *root) unfinished() (differences []Difference) {
	for _, target := range r.targets {
		if rec := r.records[target]; rec != nil && rec.Unfinished {
			differences = append(differences, Difference{Target: target, Root: r.name, Path: RecordPath(target), Drift: Unfinished})
		}
	}
	if r.hasStaging && len(differences) == 0 {
		differences = append(differences, Difference{Target: r.targets[0], Root: r.name, Path: stagingDir, Drift: Unfinished})
	}
	return differences
}

func (r *root) staleFiles() (stale []*planned, err error) {
	look := looker{root: r}
	for _, target := range r.targets {
		paths := r.unplanned(target)
		if len(r.records) == 0 && !r.inPlace[target] {
			if paths, err = r.extraFiles(target); err != nil {
				return nil, err
			}
		}
		for _, path := range paths {
			found, err := look.at(path, nil)
			if err != nil {
				return nil, err
			}
			if (found.kind == regular || found.kind == other) && r.owner(path, false) == nil {
				stale = append(stale, &planned{File: &File{Path: path}, target: target, found: found})
			}
		}
	}
	return stale, nil
}

// extraFiles stands in for a record in a copy that was published without one.
// It takes the folders that hold a target's plugins to be wholly built; hidden
// folders and the top level also hold the repository's own files.
func (r *root) extraFiles(target string) (paths []string, err error) {
	firstUser := map[string]string{}
	for _, f := range r.files {
		top, _, nested := strings.Cut(f.Path, "/")
		if !nested || top[0] == '.' || firstUser[top] != "" {
			continue
		}
		firstUser[top] = f.target
		if f.target != target || f.found.gap == top {
			continue
		}
		extra, err := r.unplannedIn(top)
		if err != nil {
			return nil, err
		}
		paths = append(paths, extra...)
	}
	return paths, nil
}
