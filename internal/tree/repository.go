package tree

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// A gitKind is what git takes a path for.
type gitKind uint8

const (
	unlisted gitKind = iota // git neither tracks it nor would add it
	untrackedFile
	trackedFile
	trackedProgram
	trackedLink
	listedFolder
	nestedRepository // a submodule, or a repository that merely lies there
)

// A repository is git's view of one folder of a work tree. Paths start at that
// folder and have slashes. Git is asked each question once, on first use.
type repository struct {
	dir       string
	listing   func() *listing
	settings  func() gitSettings
	converted func() map[string]bool // the files whose CRLF git stores as LF
	nested    sync.Map               // by path, each *repository inside this one
}

func newRepository(dir string) *repository {
	r := &repository{dir: dir}
	r.listing = sync.OnceValue(r.askListing)
	r.settings = sync.OnceValue(r.askSettings)
	r.converted = sync.OnceValue(r.askConverted)
	return r
}

func (r *repository) abs(rel string) string { return filepath.Join(r.dir, filepath.FromSlash(rel)) }

// A listing is all that git tracks or would add.
type listing struct {
	kinds map[string]gitKind
	// sparse holds, by folder, the names that git tracks but may have left off the disk.
	sparse map[string]map[string]bool
	// byFoldedPath finds git's spelling of a path.
	byFoldedPath func() map[string]string
	err          error
}

func (r *repository) askListing() *listing {
	out, err := git(r.dir, "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	lines := records(out)
	l := &listing{kinds: make(map[string]gitKind, len(lines)), sparse: map[string]map[string]bool{}, err: err}
	for _, line := range lines {
		l.add(line)
	}
	l.byFoldedPath = sync.OnceValue(func() map[string]string {
		spellings := make(map[string]string, len(l.kinds))
		for rel := range l.kinds {
			spellings[fold(rel)] = rel
		}
		return spellings
	})
	return l
}

// add takes in "? PATH" for an untracked path, or "TAG MODE HASH STAGE\tPATH" for a tracked one.
func (l *listing) add(line string) {
	tag, rel, _ := strings.Cut(line, " ")
	kind := untrackedFile
	if tag != "?" {
		var stage string
		stage, rel, _ = strings.Cut(rel, "\t")
		kind = kindOfMode(stage)
	} else if strings.HasSuffix(rel, "/") {
		kind = nestedRepository
	}
	rel = strings.TrimSuffix(rel, "/")
	l.kinds[rel] = kind
	for dir := parentOf(rel); dir != "" && l.kinds[dir] != listedFolder; dir = parentOf(dir) {
		l.kinds[dir] = listedFolder
	}
	for ; tag == "S" && rel != ""; rel = parentOf(rel) {
		dir := parentOf(rel)
		if l.sparse[dir] == nil {
			l.sparse[dir] = map[string]bool{}
		}
		l.sparse[dir][path.Base(rel)] = true
	}
}

func kindOfMode(stage string) gitKind {
	mode, _, _ := strings.Cut(stage, " ")
	switch mode {
	case "100755":
		return trackedProgram
	case "120000":
		return trackedLink
	case "160000":
		return nestedRepository
	}
	return trackedFile
}

func parentOf(rel string) string { return rel[:max(strings.LastIndexByte(rel, '/'), 0)] }

// kindOf returns what git takes a path on disk for.
func (r *repository) kindOf(rel string) gitKind {
	l := r.listing()
	kind := l.kinds[rel]
	if kind != unlisted || runtime.GOOS == "linux" && !r.foldsCase(rel) {
		return kind
	}
	// On macOS and Windows git may know the same file in another case or Unicode form.
	spelling, found := l.byFoldedPath()[fold(rel)]
	if found && sameFile(r.abs(rel), r.abs(spelling)) {
		return l.kinds[spelling]
	}
	return unlisted
}

// foldsCase reports whether the file system seems to disregard case at a path. Few on Linux do,
// and asking spares the others an index of folded paths.
func (r *repository) foldsCase(rel string) bool {
	return exists(r.abs(strings.ToUpper(rel))) && exists(r.abs(strings.ToLower(rel)))
}

func sameFile(a, b string) bool {
	first, firstErr := os.Lstat(a)
	second, secondErr := os.Lstat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// inner returns the repository whose top is at a path of this one.
func (r *repository) inner(rel string) *repository {
	inner, _ := r.nested.LoadOrStore(rel, newRepository(r.abs(rel)))
	return inner.(*repository)
}

// owner returns the innermost repository that holds a path, and the path in it.
func (r *repository) owner(rel string) (*repository, string) {
	for dir := parentOf(rel); dir != ""; dir = parentOf(dir) {
		if r.listing().kinds[dir] == nestedRepository {
			return r.inner(dir).owner(rel[len(dir)+1:])
		}
	}
	return r, rel
}

// excludes reports whether an ignore pattern matches a path, tracked or not. A folder's path ends in a slash.
func (r *repository) excludes(rel string) bool {
	_, err := git(r.dir, "check-ignore", "--quiet", "--no-index", "--", "./"+rel)
	return err == nil
}

// gitSettings say where a checkout differs from what git stores.
type gitSettings struct {
	linksAsText  bool // core.symlinks is off
	ignoresModes bool // core.fileMode is off, so only the index knows what is executable
	autoCRLF     bool // git converts each file that looks like text
	textAsCRLF   bool // git converts the files that .gitattributes calls text
}

func (r *repository) askSettings() gitSettings {
	// A git that fails here has failed to list, which is reported.
	out, _ := git(r.dir, "config", "-z", "--type=bool-or-str", "--get-regexp", `^core\.(symlinks|filemode|autocrlf|eol)$`)
	values := map[string]string{}
	for _, record := range records(out) {
		key, value, _ := strings.Cut(record, "\n")
		values[key] = strings.ToLower(value)
	}
	return gitSettings{
		linksAsText:  values["core.symlinks"] == "false",
		ignoresModes: values["core.filemode"] == "false",
		autoCRLF:     values["core.autocrlf"] == "true" || values["core.autocrlf"] == "input",
		textAsCRLF:   values["core.eol"] == "crlf" || runtime.GOOS == "windows",
	}
}

// askConverted makes git read every file, so it asks only where git is set to convert.
func (r *repository) askConverted() map[string]bool {
	settings := r.settings()
	if !settings.autoCRLF && !settings.textAsCRLF {
		return nil
	}
	out, _ := git(r.dir, "ls-files", "-z", "--eol", "--cached", "--others", "--exclude-standard")
	converted := map[string]bool{}
	for _, record := range records(out) {
		// Each is "i/ENDINGS w/ENDINGS attr/ATTRIBUTES\tPATH", for the index and the work tree.
		facts, rel, _ := strings.Cut(record, "\t")
		has := func(fact string) bool { return strings.Contains(facts, fact) }
		switch {
		case !has("w/crlf") && !has("w/mixed"):
		case has("i/crlf"), has("i/mixed"), has("attr/-text"), has("eol=crlf"): // it has CRLF in every checkout
		case settings.autoCRLF, has("attr/text"):
			converted[rel] = true
		}
	}
	return converted
}

// executable returns the bit that a file has in git, given the one on disk.
func (r *repository) executable(kind gitKind, onDisk bool) bool {
	tracked := kind == trackedFile || kind == trackedProgram
	if tracked && onDisk != (kind == trackedProgram) && r.settings().ignoresModes {
		return !onDisk
	}
	return onDisk
}
