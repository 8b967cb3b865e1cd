package output

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// unknownSum stands in a record for a file that a lost record may have named. No content has it.
const unknownSum = "unknown"

// salvage reads the entries that are still whole in a record that does not
// parse. After a merge conflict those are all that either side wrote.
func salvage(data []byte, target string) *record {
	rec := newRecord(target, 0)
	rec.damaged = true
	rec.Incoming = map[string]string{}
	isWholeConflict := bytes.Contains(data, []byte("\n<<<<<<< ")) && bytes.HasSuffix(bytes.TrimSpace(data), []byte("}"))
	rec.partial = !isWholeConflict
	rec.InPlace = bytes.Contains(data, []byte(`"inPlace": true`))
	entry := regexp.MustCompile(`("(?:[^"\\\n]|\\.)+"):\s*"([0-9a-f]{64}|` + unknownSum + `)"`)
	for _, match := range entry.FindAllSubmatch(data, -1) {
		var path string
		if json.Unmarshal(match[1], &path) != nil || unsafeReason(path, Fold(path)) != "" {
			continue
		}
		if rec.Files[path] == "" {
			rec.Files[path] = string(match[2])
		} else {
			rec.Incoming[path] = string(match[2])
		}
	}
	return rec
}

// keepUnaccounted names the files that a partial record may have lost. They
// could be anybody's, so they stay, but on record: no later run overlooks them.
func (w *changeSet) keepUnaccounted(rec *record) error {
	folders, err := w.builtFolders(rec)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		paths, err := w.unplannedIn(folder)
		if err != nil {
			return err
		}
		for _, path := range paths {
			isRecorded := w.owner(path, true) != nil || w.owner(path, false) != nil
			folded := Fold(path)
			if !isRecorded && unsafeReason(path, folded) == "" && !w.sources.reaches(folded) {
				w.keepFile(Stranger, rec.Target, path, unaccountedMessage)
				w.next[rec.Target].Files[path] = unknownSum
			}
		}
	}
	return nil
}

const unaccountedMessage = "a damaged record may have named this file, which is not built now; " +
	"move it away, or run again with --force to delete it"

// builtFolders returns the top folders where a target's files are likely to lie.
// In a root that is not the build's alone, those are only the ones known to be built.
func (r *root) builtFolders(rec *record) ([]string, error) {
	known := rec.paths()
	for _, f := range r.files {
		if f.target == rec.Target {
			known = append(known, f.Path)
		}
	}
	var folders []string
	for _, path := range known {
		if top, _, nested := strings.Cut(path, "/"); nested && top[0] != '.' {
			folders = append(folders, top)
		}
	}
	entries, err := os.ReadDir(r.dir)
	isCheckout := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" })
	if r.dir != r.base && !isCheckout {
		for _, entry := range entries {
			if entry.IsDir() && entry.Name() != RecordDir {
				folders = append(folders, entry.Name())
			}
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), err
}

// unplannedIn returns the files in a top folder of the root that no plan has.
func (r *root) unplannedIn(folder string) (paths []string, err error) {
	err = filepath.WalkDir(r.abs(folder), func(file string, entry fs.DirEntry, err error) error {
		path := r.rel(file)
		if err == nil && !entry.IsDir() && path != folder && r.plannedAt(path) == nil {
			paths = append(paths, path)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return paths, nil
	}
	return paths, err
}
