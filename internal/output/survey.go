package output

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"
)

type kind uint8

const (
	absent kind = iota
	regular
	folder
	other // a link, pipe or device, which is never followed or read
)

// finding is what lies at a path.
type finding struct {
	kind       kind
	executable bool
	size       int64
	sum        string // of a regular file
	lfSum      string // the same with each CRLF as LF, unless the file is as planned
	// gap is the highest folder above the path that is not a real folder, and
	// gapKind is what lies there instead. The path itself is then absent.
	gap     string
	gapKind kind
}

// current reports whether the file on disk needs no change.
func (f *planned) current() bool { return f.sameContent() && f.sameMode() }

func (f *planned) sameContent() bool { return f.found.sum == f.digest.sum }

func (f *planned) sameMode() bool {
	return f.found.executable == f.Executable || runtime.GOOS == "windows"
}

// surveyAll reads each root's records and looks at every planned path.
func surveyAll(ctx context.Context, roots []*root, m mode, force bool) ([]Problem, error) {
	refusals := make([][]Problem, len(roots))
	err := each(ctx, len(roots), func(i int) (err error) {
		refusals[i], err = roots[i].readRecords(force)
		return err
	})
	if err != nil || m == deleteOnly {
		return slices.Concat(refusals...), err
	}
	if err := digestAll(ctx, roots); err != nil {
		return nil, err
	}
	lists := make([][]*planned, len(roots))
	for i, r := range roots {
		lists[i] = r.files
	}
	err = eachBatch(ctx, lists, func(i int, batch []*planned) error { return roots[i].survey(batch) })
	return slices.Concat(refusals...), err
}

// survey notes what lies at the paths of some neighbouring files.
func (r *root) survey(batch []*planned) error {
	look := looker{root: r}
	for _, f := range batch {
		found, err := look.at(f.Path, f)
		if err != nil {
			return err
		}
		f.found = found
		r.seeAsGit(f)
	}
	return nil
}

// looker inspects paths without following a link at any level. Given sorted
// paths, it checks each folder once.
type looker struct {
	root    *root
	dir     string // the folder last found to be real, with all above it
	gap     string
	gapKind kind
	buffer  []byte
}

// at inspects a path. If the file there has want's content, which is cheaper to
// compare than to hash, it takes want's hash.
func (l *looker) at(path string, want *planned) (finding, error) {
	file := l.root.abs(path)
	if found, isPlanned := l.asPlanned(file, want); isPlanned {
		return found, nil
	}
	if err := l.enter(parent(path)); err != nil || l.gap != "" {
		return finding{gap: l.gap, gapKind: l.gapKind}, err
	}
	found, err := inspect(file)
	if err != nil || found.kind != regular {
		return found, err
	}
	if want != nil && !want.streamed() && found.size == want.size() {
		l.buffer = slices.Grow(l.buffer[:0], len(want.Data))[:len(want.Data)]
		n, err := readInto(l.buffer, file)
		if err != nil || bytes.Equal(l.buffer[:n], want.Data) {
			found.sum = want.digest.sum
			return found, err
		}
	}
	if want != nil && want.streamed() && found.size == want.size() {
		found.sum, err = hashFile(file) // a large file is mostly unchanged, and one hash tells
		if err != nil || found.sum == want.digest.sum {
			return found, err
		}
	}
	found.sum, found.lfSum, err = hashBothWays(file)
	return found, err
}

// asPlanned is a shortcut for the usual case, a file that has not changed. Where it does not apply, at finds out why.
func (l *looker) asPlanned(file string, want *planned) (found finding, isPlanned bool) {
	if want == nil || want.streamed() || l.gap != "" && within(want.Path, l.gap) {
		return finding{}, false
	}
	l.buffer = slices.Grow(l.buffer[:0], len(want.Data))[:len(want.Data)]
	found, ok := readWithoutLinks(l.buffer, file)
	found.sum = want.digest.sum
	return found, ok && bytes.Equal(l.buffer, want.Data)
}

// enter checks the folders down to dir, and sets gap if one is not real.
func (l *looker) enter(dir string) error {
	if l.gap != "" && within(dir, l.gap) {
		return nil
	}
	l.gap, l.gapKind = "", absent
	l.dir = commonDir(l.dir, dir)
	for l.dir != dir {
		next := childToward(l.dir, dir)
		found, err := inspect(l.root.abs(next))
		if err != nil || found.kind != folder {
			l.gap, l.gapKind = next, found.kind
			return err
		}
		l.dir = next
	}
	return nil
}

// commonDir returns the deepest folder that is or holds both a and b.
func commonDir(a, b string) string {
	for a != "" && !within(b, a) {
		a = parent(a)
	}
	return a
}

// childToward returns the folder one level below dir on the way to path.
func childToward(dir, path string) string {
	if i := strings.IndexByte(path[len(dir)+1:], '/'); i >= 0 {
		return path[:len(dir)+1+i]
	}
	return path
}
