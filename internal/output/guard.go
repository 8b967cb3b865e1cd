package output

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/plugfest/plugfest/internal/parallel"
)

// Fold gives the same key to two paths that macOS or Windows would take for one.
func Fold(path string) string {
	for i := range len(path) {
		if path[i] >= utf8.RuneSelf {
			return strings.ToLower(strings.ToUpper(norm.NFC.String(path)))
		}
	}
	return strings.ToLower(path)
}

func foldDir(dir string) string { return Fold(filepath.ToSlash(dir)) }

// unsafeReason says why a plan or a record may not name a path, or returns "".
func unsafeReason(path, folded string) string {
	_, err := filepath.Localize(path)
	switch {
	case !utf8.ValidString(path):
		return "is not valid UTF-8"
	case err != nil || path == ".":
		return "is not a plain path inside the output folder"
	case within(folded, RecordDir):
		return "lies in " + RecordDir + ", which holds the build's records"
	case inGitFolder(folded):
		return "lies in .git"
	}
	return ""
}

func inGitFolder(folded string) bool {
	return strings.Contains(folded, ".git") && slices.Contains(strings.Split(folded, "/"), ".git")
}

// sourceSet is the part of the source that lies in one root.
type sourceSet struct {
	all   bool            // the root itself is in the source
	paths map[string]bool // folded; true for a source, false for a folder above one
}

// resolveSources gives each source's folded absolute path. A link counts
// twice: as itself and as what it points to.
func resolveSources(sources []string) ([]string, error) {
	parents := map[string]string{}
	resolved := make([]string, 0, len(sources))
	for _, source := range sources {
		dir, ok := parents[filepath.Dir(source)]
		if !ok {
			var err error
			if dir, err = Resolve(filepath.Dir(source)); err != nil {
				return nil, err
			}
			parents[filepath.Dir(source)] = dir
		}
		path := filepath.Join(dir, filepath.Base(source))
		resolved = append(resolved, foldDir(path))
		if _, err := os.Readlink(path); err != nil {
			continue
		}
		if destination, err := Resolve(path); err == nil {
			resolved = append(resolved, foldDir(destination))
		}
	}
	return resolved, nil
}

func sourcesUnder(dir string, resolved []string) sourceSet {
	dir = foldDir(dir)
	set := sourceSet{paths: map[string]bool{}}
	for _, source := range resolved {
		if within(dir, source) {
			return sourceSet{all: true}
		}
		if !within(source, dir) {
			continue
		}
		path := strings.TrimPrefix(source[len(dir):], "/")
		set.paths[path] = true
		for path = parent(path); path != "" && !set.paths[path]; path = parent(path) {
			set.paths[path] = false
		}
	}
	return set
}

// reaches reports whether replacing the folded path would harm a source: it is
// one, lies in one, or holds one.
func (s sourceSet) reaches(folded string) bool {
	if s.all || len(s.paths) == 0 {
		return s.all
	}
	_, found := s.paths[folded]
	for dir := parent(folded); !found && dir != ""; dir = parent(dir) {
		found = s.paths[dir]
	}
	return found
}

// checkPaths finds the planned paths that are unsafe, in the source, or wanted twice.
func checkPaths(roots []*root) []Problem {
	// Only roots that nest can clash, so each nest is checked apart.
	byDepth := slices.SortedStableFunc(slices.Values(roots), func(a, b *root) int { return len(a.dir) - len(b.dir) })
	var nests [][]*root
	for _, r := range byDepth {
		i := slices.IndexFunc(nests, func(nest []*root) bool { return within(foldDir(r.dir), foldDir(nest[0].dir)) })
		if i < 0 {
			nests = append(nests, []*root{r})
		} else {
			nests[i] = append(nests[i], r)
		}
	}
	return slices.Concat(parallel.Map(nests, checkNest)...)
}

// checkNest is checkPaths for a root and those that lie in it.
func checkNest(nest []*root) (problems []Problem) {
	taken := make(claims, 2*len(nest[0].files))
	for _, r := range nest {
		if r.sources.all && len(r.files) > 0 {
			const message = "the output folder is part of the source; choose another"
			problems = append(problems, problemf(Source, r.targets[0], r.name, message))
			continue
		}
		prefix := strings.TrimPrefix(foldDir(r.dir)[len(foldDir(nest[0].dir)):]+"/", "/")
		for _, f := range r.files {
			folded := Fold(f.Path)
			if reason := unsafeReason(f.Path, folded); reason != "" {
				problems = append(problems, problemf(Unsafe, f.target, r.name, "%q %s", f.Path, reason))
			} else if r.sources.reaches(folded) {
				const message = "this path is part of the source, which is never overwritten; choose another output folder"
				problems = append(problems, problemf(Source, f.target, r.shown(f.Path), message))
			} else if other := taken.claim(prefix+folded, f); other != nil {
				const message = "%s writes %s and %s writes %s, which cannot both exist where case is ignored; give them separate paths"
				clash := problemf(Clash, f.target, r.shown(f.Path), message, other.target, other.Path, f.target, f.Path)
				problems = append(problems, clash)
			}
		}
	}
	return problems
}

// claims maps each folded path to the first file that needs it, as itself or as a folder.
type claims map[string]claim

type claim struct {
	by    *planned
	isDir bool
}

// claim returns the earlier file that makes the path impossible, if any.
func (c claims) claim(folded string, f *planned) *planned {
	if other, ok := c[folded]; ok {
		return other.by
	}
	c[folded] = claim{by: f}
	for dir := parent(folded); dir != ""; dir = parent(dir) {
		if other, ok := c[dir]; ok {
			if other.isDir {
				break
			}
			return other.by
		}
		c[dir] = claim{by: f, isDir: true}
	}
	return nil
}
