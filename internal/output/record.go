package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// RecordDir is the folder, directly under a root, that holds its records.
const RecordDir = ".plugfest"

const (
	stagingDir    = RecordDir + "/staging"
	recordVersion = 1
	// maxRecordSize is above the limit for other parsed files because a record
	// grows with the output. It allows for about 400,000 files.
	maxRecordSize = 64 << 20
)

// record lists what was written for one target in one root.
type record struct {
	Version int    `json:"version"`
	Target  string `json:"target"`
	// InPlace says that the files lie among the source.
	InPlace bool `json:"inPlace,omitzero"`
	// Files maps each path to the SHA-256 of its content.
	Files map[string]string `json:"files"`
	// Unfinished is set while files are moved and deleted. A path may then
	// hold the content in Files or the content in Incoming.
	Unfinished bool              `json:"unfinished,omitzero"`
	Incoming   map[string]string `json:"incoming,omitempty"`

	damaged bool // could not be read in full, so it must be written again
	partial bool // it may have named more files than could be read
}

func newRecord(target string, size int) *record {
	return &record{Version: recordVersion, Target: target, Files: make(map[string]string, size)}
}

// RecordPath returns where a target's record lies in a root.
func RecordPath(target string) string { return RecordDir + "/" + target + ".json" }

func (rec *record) names(path string) bool { return rec.Files[path] != "" || rec.Incoming[path] != "" }

// wrote returns the hash on record that fits what was found at a path, or "".
// A file that git gave other line endings is still the one that was written.
func (rec *record) wrote(path string, found finding) string {
	for _, sum := range [...]string{found.sum, found.lfSum} {
		if sum != "" && (rec.Files[path] == sum || rec.Incoming[path] == sum) {
			return sum
		}
	}
	return ""
}

func (rec *record) encode() ([]byte, error) {
	data, err := json.Marshal(rec, json.Deterministic(true), jsontext.WithIndent("  "))
	if len(data) >= maxRecordSize {
		return nil, fmt.Errorf("the record of %s would be over the limit of %d MiB", rec.Target, maxRecordSize>>20)
	}
	return append(data, '\n'), err
}

var errNewerRecord = errors.New("a newer plugfest wrote this record; upgrade plugfest")

// readRecord always returns a record. With an error, it holds the safe part.
func readRecord(file, target string) (*record, error) {
	unread := newRecord(target, 0)
	unread.damaged, unread.partial = true, true
	found, err := inspect(file)
	switch {
	case err != nil:
		return unread, err
	case found.kind != regular:
		return unread, errors.New("it is not a regular file")
	case found.size > maxRecordSize:
		return unread, fmt.Errorf("it is over the limit of %d MiB", maxRecordSize>>20)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return unread, err
	}
	rec := &record{}
	// A newer format may not decode, but its version comes first and is kept.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), rec)
	switch {
	case rec.Version > recordVersion:
		return unread, fmt.Errorf("%w (it has format %d, and this one reads %d)", errNewerRecord, rec.Version, recordVersion)
	case err != nil && bytes.Contains(data, []byte("<<<<<<< ")):
		return salvage(data, target), errors.New("it has a merge conflict")
	case err != nil || rec.Version != recordVersion || rec.Target != target:
		return salvage(data, target), fmt.Errorf("it is not a record of target %s", target)
	}
	return rec, rec.dropUnsafe()
}

// dropUnsafe takes out the paths that no record may name, and reports the first of them.
func (rec *record) dropUnsafe() error {
	var unsafe []string
	for _, files := range []map[string]string{rec.Files, rec.Incoming} {
		for path := range files {
			if reason := unsafeReason(path, Fold(path)); reason != "" {
				unsafe = append(unsafe, fmt.Sprintf("it names %q, which %s", path, reason))
				delete(files, path)
			}
		}
	}
	if unsafe == nil {
		return nil
	}
	rec.damaged = true
	return errors.New(slices.Min(unsafe))
}

// readRecords loads every record in the root, and reports on those of the run's targets.
func (r *root) readRecords(force bool) ([]Problem, error) {
	r.records = map[string]*record{}
	found, err := inspect(r.abs(RecordDir))
	if err != nil || found.kind == absent {
		return nil, err
	}
	if found.kind != folder {
		const message = "the build's records go here, so it must be a real folder; remove it"
		return []Problem{problemf(Unsafe, r.targets[0], r.shown(RecordDir), message)}, nil
	}
	entries, err := os.ReadDir(r.abs(RecordDir))
	if err != nil {
		return nil, err
	}
	var refusals []Problem
	for _, entry := range entries {
		if RecordDir+"/"+entry.Name() == stagingDir {
			r.hasStaging = true
		}
		target, ok := strings.CutSuffix(entry.Name(), ".json")
		if !ok {
			continue
		}
		rec, err := readRecord(r.abs(RecordPath(target)), target)
		ours := slices.Contains(r.targets, target)
		if err == nil || ours || len(rec.Files) > 0 {
			r.records[target] = rec
		}
		if err == nil || !ours {
			continue
		}
		if _, isIO := errors.AsType[*fs.PathError](err); isIO {
			return nil, err
		}
		file := r.shown(RecordPath(target))
		if errors.Is(err, errNewerRecord) {
			refusals = append(refusals, problemf(BadRecord, target, file, "%v", err))
		} else if !force {
			const message = "the record cannot be trusted: %v; restore it, or use --force to write a new one"
			refusals = append(refusals, problemf(BadRecord, target, file, message, err))
		}
	}
	return refusals, nil
}

// paths returns every path that the record names, sorted.
func (rec *record) paths() []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(rec.Files)), maps.Keys(rec.Incoming))
	slices.Sort(paths)
	return slices.Compact(paths)
}

// recordedRoot returns a root with the records that can be read in dir, for a caller that runs nothing there.
func recordedRoot(dir string) *root {
	r := &root{dir: filepath.Clean(dir), targets: []string{""}} // no record is that target's, so none stops the reading
	_, _ = r.readRecords(false)
	return r
}

// Recorded returns, by target, the paths that earlier runs wrote under dir.
// It passes over what it cannot read, which the next run will report.
func Recorded(dir string) map[string][]string {
	paths := map[string][]string{}
	for target, rec := range recordedRoot(dir).records {
		paths[target] = rec.paths()
	}
	return paths
}
