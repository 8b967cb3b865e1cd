package output

// An InPlaceFile is a file that a record of the in-place layout names.
type InPlaceFile struct {
	Target string
	Path   string

	root   *root
	record *record
}

// RecordedInPlace returns what earlier runs wrote among the source in dir.
// It passes over what it cannot read, which the next run will report.
func RecordedInPlace(dir string) []InPlaceFile {
	r := recordedRoot(dir)
	var files []InPlaceFile
	for target, rec := range r.records {
		if !rec.InPlace {
			continue
		}
		for _, path := range rec.paths() {
			files = append(files, InPlaceFile{Target: target, Path: path, root: r, record: rec})
		}
	}
	return files
}

// Edited reports whether the path now holds a file that no run wrote.
func (f InPlaceFile) Edited() bool {
	look := looker{root: f.root}
	found, err := look.at(f.Path, nil)
	return err != nil || found.kind != absent && f.record.wrote(f.Path, found) == ""
}

// isInPlace reports whether a target's files lie among the source: by this run's plan, or else by its record.
func (r *root) isInPlace(target string) bool {
	for _, f := range r.files {
		if f.target == target {
			return r.inPlace[target]
		}
	}
	return r.inPlace[target] || r.records[target] != nil && r.records[target].InPlace
}
