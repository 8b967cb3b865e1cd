package output

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// faultyDisk fails one step. With dead set it fails all later ones too, so
// that no tidying runs, as when the process is killed.
type faultyDisk struct {
	steps  atomic.Int64
	failAt int64
	dead   bool
}

func (d *faultyDisk) step(do func() error) error {
	if n := d.steps.Add(1); n == d.failAt || d.dead && n > d.failAt {
		return syscall.ENOSPC
	}
	return do()
}

func (d *faultyDisk) makeDir(dir string) error {
	return d.step(func() error { return osDisk{}.makeDir(dir) })
}

func (d *faultyDisk) create(file string, content *File) error {
	if err := d.step(func() error { return writeNew(file, []byte("half"), 0o644) }); err != nil {
		return err
	}
	return d.step(func() error {
		_ = osDisk{}.removeAll(file)
		return osDisk{}.create(file, content)
	})
}

func (d *faultyDisk) rename(from, to string) error {
	return d.step(func() error { return osDisk{}.rename(from, to) })
}

func (d *faultyDisk) removeAll(path string) error {
	return d.step(func() error { return osDisk{}.removeAll(path) })
}

func (d *faultyDisk) removeDir(dir string) error {
	return d.step(func() error { return osDisk{}.removeDir(dir) })
}

// version gives plans that differ in every way: content, mode, files that come
// and go, a file and a folder that swap, and a path that changes target.
func version(n int, dir string) []Plan {
	shared, own := filepath.Join(dir, "shared"), filepath.Join(dir, "own")
	switch n {
	case 1:
		return []Plan{
			plan("a", shared, "same=s", "edit=1", "gone/deep/x=1", "swap=1", "dir/x=1", "moves=1", "only/old=1"),
			plan("b", shared, "b/run.sh=1"), plan("c", own, "c=1"),
		}
	case 2:
		return []Plan{
			plan("a", shared, "same=s", "edit=2", "new/deep/x=2", "new/y=2", "swap/x=2", "dir=2", "only/new=2"),
			plan("b", shared, "b/run.sh=2", "moves=2"), plan("c", own, "c=2"),
		}
	}
	return []Plan{plan("a", shared, "same=s", "edit=3"), plan("b", shared, "b/three=3"), plan("c", own, "d/c=3")}
}

func TestEveryFailedStepIsMendedByTheNextRun(t *testing.T) {
	testenv.Slow(t)
	clean := map[int]map[string]string{}
	for n := 1; n <= 3; n++ {
		dir := t.TempDir()
		apply(t, Options{}, version(n, dir)...)
		clean[n] = snapshot(t, dir)
	}
	for _, c := range []struct {
		before, after int
		dead          bool
	}{{0, 2, true}, {0, 3, true}, {1, 1, true}, {1, 2, true}, {1, 3, true}, {0, 2, false}, {1, 2, false}} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			for step := int64(1); ; step++ {
				dir := t.TempDir()
				if c.before > 0 {
					apply(t, Options{}, version(c.before, dir)...)
				}
				d := &faultyDisk{failAt: step, dead: c.dead}
				_, err := run(t.Context(), version(2, dir), Options{}, writeAndDelete, d)
				if d.steps.Load() < step {
					check(t, err)
					if step < 30 {
						t.Fatalf("only %d steps", step)
					}
					return
				}
				checkStopped(t, dir, clean)
				wantProblems(t, apply(t, Options{}, version(c.after, dir)...), false)
				wantSame(t, snapshot(t, dir), clean[c.after])
			}
		})
	}
}

// checkStopped wants every file whole, and Diff quiet only about perfect output.
func checkStopped(t *testing.T, dir string, clean map[int]map[string]string) {
	t.Helper()
	stopped := snapshot(t, dir)
	for path, content := range stopped {
		if !strings.Contains(path, RecordDir) && content != clean[1][path] && content != clean[2][path] {
			t.Fatalf("%s holds %q", path, content)
		}
	}
	for n := 1; n <= 2; n++ {
		differences, problems, err := Diff(t.Context(), version(n, dir), DiffOptions{})
		check(t, err)
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		if len(differences) == 0 {
			wantSame(t, stopped, clean[n])
		}
	}
}

func TestEveryFailedStepOfCleanIsMended(t *testing.T) {
	for step := int64(1); ; step++ {
		dir := t.TempDir()
		plans := version(1, dir)
		for i := range plans {
			plans[i].Base = dir
		}
		apply(t, Options{}, plans...)
		d := &faultyDisk{failAt: step, dead: true}
		_, _ = run(t.Context(), withoutFiles(plans), Options{}, deleteOnly, d)
		result, err := Clean(t.Context(), plans, Options{})
		check(t, err)
		wantProblems(t, result, false)
		wantSame(t, snapshot(t, dir), nil)
		if d.steps.Load() < step {
			return
		}
	}
}

// fullDisk has no room for a new file or folder.
type fullDisk struct{ osDisk }

func (fullDisk) makeDir(string) error { return syscall.ENOSPC }

func (fullDisk) create(string, *File) error { return syscall.ENOSPC }

func TestCleanNeedsNoFreeSpace(t *testing.T) {
	dir := t.TempDir()
	plans := []Plan{plan("a", filepath.Join(dir, "a"), "x/y=1"), plan("b", filepath.Join(dir, "b"), "z=1")}
	apply(t, Options{}, plans...)
	_, err := run(t.Context(), withoutFiles(plans), Options{}, deleteOnly, fullDisk{})
	check(t, err)
	wantSame(t, snapshot(t, dir), map[string]string{"a": "/", "b": "/"})
}
