package output

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// root is one output folder with all that the run wants of it.
type root struct {
	name     string // as the plan gave it, for messages
	dir      string // absolute, with links resolved
	base     string // likewise; empty folders below it may be removed
	targets  []string
	files    []*planned // sorted by path
	keep     []string
	inPlace  map[string]bool // by target
	sources  sourceSet
	checkout Checkout // nil outside git

	// Found by the survey.
	records    map[string]*record // by target, this run's or not
	hasStaging bool
}

// planned is a file of a plan, and what the survey found at its path.
type planned struct {
	*File
	target string
	digest *digest
	found  finding
}

func (r *root) abs(path string) string {
	return r.dir + string(filepath.Separator) + filepath.FromSlash(path)
}

// rel undoes abs.
func (r *root) rel(file string) string { return filepath.ToSlash(file[len(r.dir)+1:]) }

func (r *root) shown(path string) string { return filepath.Join(r.name, filepath.FromSlash(path)) }

// prepare groups plans by folder and makes the checks that need no lock.
func prepare(plans []Plan, sources []string) ([]*root, []Problem, error) {
	var (
		roots    []*root
		refusals []Problem
	)
	for _, p := range plans {
		dir, base, link, err := locate(p)
		if err != nil {
			return nil, nil, err
		}
		if link != "" {
			const message = "the output folder is a link, which is not followed; remove it, or name its destination with --out-dir"
			refusals = append(refusals, problemf(Unsafe, p.Target, link, message))
			continue
		}
		if inGitFolder(foldDir(dir)) {
			refusals = append(refusals, problemf(Unsafe, p.Target, p.Root, "the output folder lies in .git; choose another"))
			continue
		}
		i := slices.IndexFunc(roots, func(r *root) bool { return r.dir == dir })
		if i < 0 {
			i = len(roots)
			roots = append(roots, &root{name: p.Root, dir: dir, base: base, checkout: p.Checkout, inPlace: map[string]bool{}})
		}
		roots[i].add(p)
	}
	// One order for every process, so that two runs cannot each hold what the other needs.
	slices.SortFunc(roots, func(a, b *root) int { return cmp.Compare(a.dir, b.dir) })
	resolved, err := resolveSources(sources)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range roots {
		slices.SortStableFunc(r.files, func(a, b *planned) int { return cmp.Compare(a.Path, b.Path) })
		r.sources = sourcesUnder(r.dir, resolved)
	}
	return roots, append(refusals, checkPaths(roots)...), nil
}

func (r *root) add(p Plan) {
	if !slices.Contains(r.targets, p.Target) {
		r.targets = append(r.targets, p.Target)
	}
	r.inPlace[p.Target] = r.inPlace[p.Target] || p.InPlace
	r.keep = append(r.keep, p.Keep...)
	files := make([]planned, len(p.Files))
	for i := range files {
		files[i] = planned{File: &p.Files[i], target: p.Target}
		r.files = append(r.files, &files[i])
	}
}

// locate resolves a plan's folders, or names the link between Base and Root.
func locate(p Plan) (dir, base, link string, err error) {
	dir, err = Resolve(p.Root)
	if err != nil || p.Base == "" {
		return dir, dir, "", err
	}
	below, err := filepath.Rel(p.Base, p.Root)
	if err != nil || !filepath.IsLocal(below) {
		return dir, dir, "", err
	}
	for ; below != "."; below = filepath.Dir(below) {
		path := filepath.Join(p.Base, below)
		if info, err := os.Lstat(path); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			link = path
		}
	}
	base, err = Resolve(p.Base)
	return dir, base, link, err
}

// Resolve returns path as an absolute path without links. It need not exist.
func Resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	for rest := ""; ; {
		resolved, err := filepath.EvalSymlinks(path)
		if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			return filepath.Join(resolved, rest), err
		}
		rest = filepath.Join(filepath.Base(path), rest)
		path = filepath.Dir(path)
	}
}

// removeIfEmpty leaves no trace of a root that holds nothing. It is tidying
// only, so a folder that will not go is no error.
func (r *root) removeIfEmpty(d disk) {
	if len(r.records) > 0 || r.sources.all {
		return
	}
	_ = d.removeDir(r.abs(RecordDir))
	for dir := r.dir; len(dir) > len(r.base); dir = filepath.Dir(dir) {
		if d.removeDir(dir) != nil {
			return
		}
	}
}

// within reports whether the slash path is dir or lies inside it.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(dir, "/"))
}

// parent is path.Dir for a clean relative path, with "" for the root.
func parent(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }
