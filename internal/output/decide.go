package output

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// changeSet is what a run has decided to do in one root.
type changeSet struct {
	*root
	force bool

	writes      []write           // sorted by path
	deletes     map[string]bool   // stale files, and obstacles that Force clears
	staleByFold map[string]string // the stale files by their folded path, made on first use
	vacated     []string          // paths whose folders may be left empty
	// during and next are each target's record while files move, and afterwards.
	during, next map[string]*record

	changes   []Change
	unchanged int
	kept      []Problem
	refusals  []Problem
	reported  map[string]bool
}

// write is a file to stage. It moves into place with its unit: the highest
// folder that is new, or else the file alone.
type write struct {
	*planned
	unit string
	slot int // the unit's name in the staging folder
}

func newChangeSet(r *root) *changeSet {
	w := &changeSet{
		root:     r,
		deletes:  map[string]bool{},
		reported: map[string]bool{},
		during:   map[string]*record{},
		next:     map[string]*record{},
	}
	for _, target := range r.targets {
		next := newRecord(target, len(r.files)/len(r.targets))
		next.InPlace = r.isInPlace(target)
		w.next[target] = next

		during := newRecord(target, 0)
		during.InPlace = next.InPlace
		during.Unfinished = true
		during.Incoming = map[string]string{}
		w.during[target] = during
	}
	return w
}

func (r *root) decide(m mode, force bool) (*changeSet, error) {
	w := newChangeSet(r)
	w.force = force
	if err := w.decideStale(m); err != nil || m == deleteOnly {
		return w, err
	}
	for _, f := range r.files {
		if err := w.decidePlanned(f); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// plannedAt returns the file that the run wants at a path, or nil.
func (r *root) plannedAt(path string) *planned {
	byPath := func(f *planned, path string) int { return cmp.Compare(f.Path, path) }
	if i, ok := slices.BinarySearchFunc(r.files, path, byPath); ok {
		return r.files[i]
	}
	return nil
}

// owner returns the record that names path, among the run's targets or among the others.
func (r *root) owner(path string, inRun bool) (owner *record) {
	for target, rec := range r.records {
		if rec.names(path) && slices.Contains(r.targets, target) == inRun && (owner == nil || target < owner.Target) {
			owner = rec
		}
	}
	return owner
}

// unplanned returns, sorted, the paths that a target's record names and no plan has.
func (r *root) unplanned(target string) []string {
	rec := r.records[target]
	if rec == nil {
		return nil
	}
	var paths []string
	for _, files := range []map[string]string{rec.Files, rec.Incoming} {
		for path := range files {
			if r.plannedAt(path) == nil {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (w *changeSet) decideStale(m mode) error {
	look := looker{root: w.root}
	for _, target := range w.targets {
		rec := w.records[target]
		if rec == nil {
			continue
		}
		paths := w.unplanned(target)
		if m == deleteOnly {
			paths = rec.paths()
		}
		for _, path := range paths {
			if w.sources.reaches(Fold(path)) {
				w.keepFile(Source, target, path, "the record names this source file, which is never deleted")
				continue
			}
			found, err := look.at(path, nil)
			if err != nil {
				return err
			}
			w.decideRecorded(rec, path, found, look.dir)
		}
		if rec.partial && !rec.InPlace && !w.inPlace[target] {
			if err := w.keepUnaccounted(rec); err != nil {
				return err
			}
		}
	}
	return nil
}

// decideRecorded settles a recorded path that is not being written. realDir is
// the deepest real folder above it.
func (w *changeSet) decideRecorded(rec *record, path string, found finding, realDir string) {
	switch {
	case found.gapKind == other:
		if !w.force {
			w.keepFile(Stranger, rec.Target, found.gap,
				"this link replaces a built folder and is not followed; remove it, or use --force to forget what was built there")
			w.carry(rec, path, found)
		}
	case found.kind == absent || found.kind == folder:
		w.vacated = append(w.vacated, realDir)
		w.during[rec.Target].Files[path] = cmp.Or(rec.Files[path], rec.Incoming[path])
	case w.plannedAt(path) != nil || slices.ContainsFunc(w.keep, func(dir string) bool { return within(path, dir) }):
		w.carry(rec, path, found)
	case w.owner(path, false) != nil || w.deletes[path]: // another target's record answers for it
	case rec.wrote(path, found) != "" || w.force:
		w.deletes[path] = true
		w.vacated = append(w.vacated, realDir)
		w.during[rec.Target].Files[path] = recordedSum(rec, path, found)
		w.changes = append(w.changes, Change{rec.Target, w.name, path, Delete})
	case rec.Files[path] == unknownSum:
		w.keepFile(Stranger, rec.Target, path, unaccountedMessage)
		w.carry(rec, path, found)
	default:
		w.keepFile(Edited, rec.Target, path,
			"this built file was edited by hand, so it is kept; remove it, or use --force to delete it")
		w.carry(rec, path, found)
	}
}

// recordedSum picks, of the one or two hashes on record, the one to remember.
func recordedSum(rec *record, path string, found finding) string {
	return cmp.Or(rec.wrote(path, found), rec.Files[path], rec.Incoming[path])
}

// carry keeps a path on record that the run leaves as it is.
func (w *changeSet) carry(rec *record, path string, found finding) {
	w.next[rec.Target].Files[path] = recordedSum(rec, path, found)
}

func (w *changeSet) keepFile(kind ProblemKind, target, path, message string) {
	if !w.reported[path] {
		w.reported[path] = true
		w.kept = append(w.kept, Problem{kind, target, w.shown(path), message})
	}
}

func (w *changeSet) decidePlanned(f *planned) error {
	rec := w.owner(f.Path, true)
	if rival := w.owner(f.Path, false); rival != nil && rec == nil && !w.force {
		const message = "%s was built into this folder and has this path too; " +
			"give %s its own folder, or first run clean --target %[1]s"
		w.refusals = append(w.refusals, problemf(Clash, f.target, w.shown(f.Path), message, rival.Target, f.target))
		return nil
	}
	renamed := w.renamedInCase(f)
	if f.current() && !renamed {
		w.next[f.target].Files[f.Path] = f.digest.sum
		w.unchanged++
		if rec != nil && rec.Target != f.target {
			w.journal(f, rec)
		}
		return nil
	}
	free, err := w.makeWay(f, rec, renamed)
	if rec != nil && !free {
		w.carry(rec, f.Path, f.found)
	}
	if err != nil || !free {
		return err
	}
	action := Create
	if f.found.kind == regular {
		action = Update
	}
	w.journal(f, rec)
	w.next[f.target].Files[f.Path] = f.digest.sum
	w.changes = append(w.changes, Change{f.target, w.name, f.Path, action})
	next := write{planned: f, unit: cmp.Or(f.found.gap, f.Path), slot: len(w.writes)}
	if n := len(w.writes); n > 0 && w.writes[n-1].unit == next.unit {
		next.slot = w.writes[n-1].slot
	}
	w.writes = append(w.writes, next)
	return nil
}

// journal notes that f's path may soon hold f. When the path passes from one
// target to another, both records say so, as they cannot change at once.
func (w *changeSet) journal(f *planned, rec *record) {
	w.during[f.target].Incoming[f.Path] = f.digest.sum
	if rec == nil {
		return
	}
	for _, target := range []string{rec.Target, f.target} {
		w.during[target].Files[f.Path] = recordedSum(rec, f.Path, f.found)
		w.during[target].Incoming[f.Path] = f.digest.sum
	}
}

// renamedInCase reports whether the file found at f's path is really a stale
// file whose name differs in case, as happens on macOS and Windows.
func (w *changeSet) renamedInCase(f *planned) bool {
	if f.found.kind != regular || len(w.deletes) == 0 || w.owner(f.Path, true) != nil {
		return false
	}
	if w.staleByFold == nil {
		w.staleByFold = map[string]string{}
		for path := range w.deletes {
			w.staleByFold[Fold(path)] = path
		}
	}
	path, isStale := w.staleByFold[Fold(f.Path)]
	if !isStale {
		return false
	}
	stale, staleErr := os.Lstat(w.abs(path))
	found, foundErr := os.Lstat(w.abs(f.Path))
	return staleErr == nil && foundErr == nil && os.SameFile(stale, found)
}

// wayOut ends the message about something that only Force replaces.
const wayOut = "; move it away, or use --force to replace it"

// makeWay reports whether f may be written, and clears or reports what is in its way.
func (w *changeSet) makeWay(f *planned, rec *record, renamed bool) (bool, error) {
	found := f.found
	switch {
	case found.gapKind != absent:
		if !w.deletes[found.gap] && !w.force {
			w.keepFile(Stranger, f.target, found.gap,
				"a folder is to be built here, but this is a link or a file, so it is kept"+wayOut)
			return false, nil
		}
		if w.sources.reaches(Fold(found.gap)) {
			w.keepFile(Source, f.target, found.gap, "this leads to the source, so it is never replaced")
			return false, nil
		}
		w.deletes[found.gap] = true
	case found.kind == folder:
		return w.clearFolder(f)
	case found.kind == absent, renamed, w.force:
	case f.sameContent(), found.lfSum == f.digest.sum: // only its mode or its line endings differ
	case rec != nil && rec.wrote(f.Path, found) != "": // an earlier run wrote it
	case rec != nil:
		w.keepFile(Edited, f.target, f.Path,
			"this built file was edited by hand, so it is kept; make the change in the source, then use --force to replace it")
		return false, nil
	default:
		w.keepFile(Stranger, f.target, f.Path, "plugfest did not write this file, so it is kept"+wayOut)
		return false, nil
	}
	return true, nil
}

// clearFolder makes way for a file where a folder stands.
func (w *changeSet) clearFolder(f *planned) (bool, error) {
	var strangers, repository bool
	err := filepath.WalkDir(w.abs(f.Path), func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if strings.EqualFold(entry.Name(), ".git") {
			repository = true
		}
		if !entry.IsDir() && !w.deletes[w.rel(file)] {
			strangers = true
		}
		return nil
	})
	switch {
	case err != nil:
		return false, err
	case repository:
		w.keepFile(Stranger, f.target, f.Path,
			"a file is to be built here, but this folder holds a git repository, so it is kept; move it away")
	case strangers && !w.force:
		w.keepFile(Stranger, f.target, f.Path, "a file is to be built here, but this folder holds other files, so it is kept"+wayOut)
	default:
		w.deletes[f.Path] = true
	}
	return w.deletes[f.Path], nil
}
