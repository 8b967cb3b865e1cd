package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// commitAll stages every root before it changes any, so that a full disk
// leaves the earlier output as it was.
func commitAll(ctx context.Context, work []*changeSet, d disk) (err error) {
	work = slices.DeleteFunc(slices.Clone(work), (*changeSet).idle)
	defer func() {
		for _, w := range work {
			err = errors.Join(err, d.removeAll(w.abs(stagingDir)))
		}
	}()
	if err := each(ctx, len(work), func(i int) error { return work[i].stageRecords(d) }); err != nil {
		return err
	}
	lists := make([][]write, len(work))
	for i, w := range work {
		lists[i] = w.writes
	}
	if err := eachBatch(ctx, lists, func(i int, batch []write) error { return work[i].stage(batch, d) }); err != nil {
		return err
	}
	// From here on only renames and deletions are left, which are worth finishing.
	return each(context.WithoutCancel(ctx), len(work), func(i int) error { return work[i].publish(d) })
}

// commitDeletions is commitAll for a run that writes no built file. It deletes
// before it needs any space, so it can free a full disk. No journal is needed:
// a record may name files that are gone.
func commitDeletions(ctx context.Context, work []*changeSet, d disk) error {
	work = slices.DeleteFunc(slices.Clone(work), (*changeSet).idle)
	if err := each(ctx, len(work), func(i int) error { return work[i].deleteAndForget(d) }); err != nil {
		return err
	}
	return commitAll(ctx, work, d)
}

// deleteAndForget makes the deletions, and removes the records that they leave empty.
func (w *changeSet) deleteAndForget(d disk) error {
	if err := errors.Join(w.deleteStale(d), d.removeAll(w.abs(stagingDir))); err != nil {
		return err
	}
	w.deletes, w.vacated, w.hasStaging = nil, nil, false
	for _, target := range w.targets {
		clear(w.during[target].Files)
		if len(w.next[target].Files) > 0 {
			continue
		}
		if err := w.finishRecord(target, d); err != nil {
			return err
		}
	}
	return nil
}

func (w *changeSet) movesFiles() bool { return len(w.writes)+len(w.deletes)+len(w.vacated) > 0 }

func (w *changeSet) idle() bool {
	return !w.movesFiles() && !w.hasStaging && !slices.ContainsFunc(w.targets, w.recordChanges)
}

func (w *changeSet) recordChanges(target string) bool {
	earlier, next := w.records[target], w.next[target]
	if earlier == nil {
		return len(next.Files) > 0
	}
	return earlier.Unfinished || earlier.damaged || len(earlier.Files) == 0 || !maps.Equal(earlier.Files, next.Files)
}

// journals reports whether a target's record must be marked unfinished while files move.
func (w *changeSet) journals(target string) bool {
	return len(w.during[target].Files)+len(w.during[target].Incoming) > 0
}

func (w *changeSet) staged(name string) string { return w.abs(stagingDir + "/" + name) }

func (w *changeSet) stageRecords(d disk) error {
	if w.hasStaging {
		if err := d.removeAll(w.abs(stagingDir)); err != nil {
			return err
		}
	}
	if err := errors.Join(d.makeDir(w.abs(RecordDir)), d.makeDir(w.abs(stagingDir))); err != nil {
		return err
	}
	for _, target := range w.targets {
		if err := w.stageRecord(target+".next", w.next[target], d); err != nil {
			return err
		}
		if !w.journals(target) {
			continue
		}
		during := w.during[target]
		for path, sum := range w.next[target].Files {
			if during.Incoming[path] == "" {
				during.Files[path] = sum
			}
		}
		if err := w.stageRecord(target+".during", during, d); err != nil {
			return err
		}
	}
	return nil
}

func (w *changeSet) stageRecord(name string, rec *record, d disk) error {
	data, err := rec.encode()
	if err != nil {
		return err
	}
	return d.create(w.staged(name), &File{Data: data})
}

// stage writes some neighbouring files to the staging folder, each under the number of its unit.
func (w *changeSet) stage(batch []write, d disk) error {
	made := "" // the folder that was made last, with all above it
	for _, f := range batch {
		path := strconv.Itoa(f.slot) + f.Path[len(f.unit):]
		dir := parent(path)
		made = commonDir(made, dir)
		for made != dir {
			made = childToward(made, dir)
			if err := d.makeDir(w.staged(made)); err != nil {
				return w.failed(f.Path, err)
			}
		}
		if err := d.create(w.staged(path), f.File); err != nil {
			return w.failed(f.Path, err)
		}
		if err := f.digest.checkUnchanged(); err != nil {
			return err
		}
	}
	return nil
}

// failed names the file that the user knows in place of its staged copy.
func (w *changeSet) failed(path string, err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok && within(filepath.ToSlash(pathErr.Path), filepath.ToSlash(w.abs(stagingDir))) {
		err = pathErr.Err
	}
	return fmt.Errorf("write %s: %w", w.shown(path), err)
}

// publish notes in the records what is about to happen, moves the files, and then finishes the records.
func (w *changeSet) publish(d disk) error {
	for _, target := range w.targets {
		if w.journals(target) {
			if err := d.rename(w.staged(target+".during"), w.abs(RecordPath(target))); err != nil {
				return err
			}
			w.records[target] = w.during[target]
		}
	}
	if err := w.deleteStale(d); err != nil {
		return err
	}
	if err := w.moveIn(d); err != nil {
		return err
	}
	for _, target := range w.targets {
		if err := w.finishRecord(target, d); err != nil {
			return err
		}
	}
	return nil
}

func (w *changeSet) deleteStale(d disk) error {
	for _, path := range slices.Sorted(maps.Keys(w.deletes)) {
		if err := d.removeAll(w.abs(path)); err != nil {
			return err
		}
	}
	slices.Sort(w.vacated)
	for _, dir := range slices.Backward(slices.Compact(w.vacated)) {
		if err := w.removeEmptyFolders(dir, d); err != nil {
			return err
		}
	}
	return nil
}

// removeEmptyFolders removes dir and the folders above it, up to the first that still holds something.
func (w *changeSet) removeEmptyFolders(dir string, d disk) error {
	for ; dir != ""; dir = parent(dir) {
		err := d.removeDir(w.abs(dir))
		if errors.Is(err, fs.ErrExist) { // it is not empty
			return nil
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (w *changeSet) moveIn(d disk) error {
	for i, f := range w.writes {
		if f.slot != i {
			continue // it moved with the first file of its unit
		}
		from, to := w.staged(strconv.Itoa(f.slot)), w.abs(f.unit)
		err := d.rename(from, to)
		if errors.Is(err, fs.ErrNotExist) { // its folder held only stale files, and went with them
			err = os.MkdirAll(filepath.Dir(to), dirMode)
			if err == nil {
				err = d.rename(from, to)
			}
		}
		if err != nil {
			return w.failed(f.unit, err)
		}
	}
	return nil
}

func (w *changeSet) finishRecord(target string, d disk) error {
	file := w.abs(RecordPath(target))
	switch {
	case !w.recordChanges(target):
		return nil
	case len(w.next[target].Files) == 0:
		delete(w.records, target)
		return d.removeAll(file)
	default:
		w.records[target] = w.next[target]
		return d.rename(w.staged(target+".next"), file)
	}
}
