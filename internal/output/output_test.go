package output

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func TestUnchangedOutputIsNotTouched(t *testing.T) {
	root, source := t.TempDir(), t.TempDir()
	put(t, source, "asset", "streamed")
	p := plan("t", root, "a/b=1", "run.sh=2", "empty=")
	p.Files = append(p.Files, File{Path: "asset", From: filepath.Join(source, "asset"), Size: 8})
	apply(t, Options{}, p)
	wantFiles(t, root, "a/b=1", "asset=streamed", "empty=", "run.sh=2*")
	d := &faultyDisk{}
	result, err := run(t.Context(), []Plan{p}, Options{}, writeAndDelete, d)
	check(t, err)
	if result.Unchanged != 4 || d.steps.Load() != 0 {
		t.Errorf("%d unchanged, after %d write steps", result.Unchanged, d.steps.Load())
	}
}

func TestDryRun(t *testing.T) {
	dir := t.TempDir()
	apply(t, Options{}, version(1, dir)[:2]...)
	before := snapshot(t, dir)
	dry := apply(t, Options{DryRun: true}, version(2, dir)...)
	wantSame(t, snapshot(t, dir), before)
	if done := apply(t, Options{}, version(2, dir)...); !slices.Equal(dry.Changes, done.Changes) || len(dry.Changes) == 0 {
		t.Errorf("promised %v, did %v", dry.Changes, done.Changes)
	}
}

func TestEditsAndStrangersAreKept(t *testing.T) {
	root := t.TempDir()
	apply(t, Options{}, plan("t", root, "edited=1", "stale=1", "fine=1"))
	for _, path := range []string{"edited", "stale", "stranger", "folder/x", "file", "bystander"} {
		put(t, root, path, "mine")
	}
	next := plan("t", root, "edited=2", "fine=2", "stranger=2", "folder=2", "file/x=2")
	for range 2 {
		wantProblems(t, apply(t, Options{}, next), false, Edited, Edited, Stranger, Stranger, Stranger)
		wantFiles(t, root, "bystander=mine", "edited=mine", "file=mine", "fine=2", "folder/x=mine", "stale=mine", "stranger=mine")
	}
	wantProblems(t, apply(t, Options{Force: true}, next), false)
	wantFiles(t, root, "bystander=mine", "edited=2", "file/x=2", "fine=2", "folder=2", "stranger=2")
}

func TestPruneAndClean(t *testing.T) {
	root := t.TempDir()
	apply(t, Options{}, plan("t", root, "a=1", "old/b=1", "edited=1", "broken/c=1"), plan("u", root, "u=1"))
	put(t, root, "edited", "mine")
	next := []Plan{plan("t", root, "a=2", "new=2")}
	next[0].Keep = []string{"broken"}
	result, err := Prune(t.Context(), next, Options{})
	check(t, err)
	wantProblems(t, result, false, Edited)
	wantFiles(t, root, "a=1", "broken/c=1", "edited=mine", "u=1")
	result, err = Clean(t.Context(), next, Options{})
	check(t, err)
	wantProblems(t, result, false, Edited)
	wantFiles(t, root, "edited=mine", "u=1")
	_, err = Clean(t.Context(), append(next, plan("u", root)), Options{Force: true})
	check(t, err)
	wantSame(t, snapshot(t, root), nil)
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "out")
	put(t, dir, "src/a", "source")
	check(t, os.Symlink("src", filepath.Join(dir, "alias")))
	before := snapshot(t, dir)
	for name, c := range map[string]struct {
		kind  ProblemKind
		plans []Plan
	}{
		"case":              {Clash, []Plan{plan("a", out, "x/Read=1"), plan("b", out, "X/read=1")}},
		"unicode form":      {Clash, []Plan{plan("a", out, "\u00e9=1", "e\u0301=1")}},
		"file and folder":   {Clash, []Plan{plan("a", out, "x=1"), plan("b", out, "X/y=1")}},
		"nested roots":      {Clash, []Plan{plan("a", out, "b/x=1"), plan("b", filepath.Join(out, "b"), "x=1")}},
		"escape":            {Unsafe, []Plan{plan("a", out, "../x=1")}},
		"record":            {Unsafe, []Plan{plan("a", out, ".Plugfest/a.json=1")}},
		"git":               {Unsafe, []Plan{plan("a", out, ".git/config=1")}},
		"linked root":       {Unsafe, []Plan{{Target: "a", Base: dir, Root: filepath.Join(dir, "alias", "a")}}},
		"source file":       {Source, []Plan{plan("a", dir, "SRC/a=1")}},
		"root in source":    {Source, []Plan{plan("a", filepath.Join(dir, "src", "out"), "a=1")}},
		"source under link": {Source, []Plan{plan("a", filepath.Join(dir, "alias"), "a=1")}},
	} {
		t.Run(name, func(t *testing.T) {
			wantProblems(t, apply(t, Options{Force: true, Sources: []string{filepath.Join(dir, "src")}}, c.plans...), true, c.kind)
			wantSame(t, snapshot(t, dir), before)
		})
	}
}

func TestAnotherTargetsFileIsNotTaken(t *testing.T) {
	root := t.TempDir()
	apply(t, Options{}, plan("a", root, "x=a"))
	wantProblems(t, apply(t, Options{}, plan("b", root, "x=b", "y=b")), true, Clash)
	wantFiles(t, root, "x=a")
}

func TestLinksAreNeverFollowed(t *testing.T) {
	for _, link := range []string{"dir", "dir/file", RecordDir, stagingDir, RecordPath("t")} {
		t.Run(link, func(t *testing.T) {
			root, outside := t.TempDir(), t.TempDir()
			apply(t, Options{}, plan("t", root, "dir/file=1", "dir/stale=1"))
			put(t, outside, "file", "1")
			put(t, outside, "stale", "1")
			before, to := snapshot(t, outside), outside
			if link == "dir/file" || link == RecordPath("t") {
				to = filepath.Join(outside, "file")
			}
			check(t, os.RemoveAll(filepath.Join(root, link)))
			check(t, os.Symlink(to, filepath.Join(root, link)))
			same := plan("t", root, "dir/file=1", "dir/stale=1")
			if result := apply(t, Options{DryRun: true}, same); len(result.Problems) == 0 && link != stagingDir {
				t.Error("the link passed for the file that it leads to")
			}
			next := plan("t", root, "dir/file=2")
			if result := apply(t, Options{}, next); len(result.Problems) == 0 && link != stagingDir {
				t.Error("the link went unreported")
			}
			_, err := Clean(t.Context(), []Plan{next}, Options{})
			check(t, err)
			apply(t, Options{Force: true}, next)
			wantSame(t, snapshot(t, outside), before)
		})
	}
}

func TestRecords(t *testing.T) {
	sample, err := os.ReadFile("testdata/record-v1.json")
	check(t, err)
	for name, c := range map[string]struct {
		old, new string
		refused  bool
		kinds    []ProblemKind
	}{
		"version 1": {},
		"newer":     {`"version": 1`, `"version": 2`, true, []ProblemKind{BadRecord}},
		"not JSON":  {`{`, `<<<<<<<`, true, []ProblemKind{BadRecord}},
		"escape":    {"old/a.txt", "../outside", true, []ProblemKind{BadRecord}},
		"git":       {"old/a.txt", ".git/HEAD", true, []ProblemKind{BadRecord}},
		"source":    {"old/a.txt", "src/a", false, []ProblemKind{Source}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			root := filepath.Join(dir, "out")
			for _, path := range []string{"outside", "out/old/a.txt", "out/src/a", "out/.git/HEAD"} {
				put(t, dir, path, "a")
			}
			put(t, root, RecordPath("t"), strings.Replace(string(sample), c.old, c.new, 1))
			opts := Options{Sources: []string{filepath.Join(root, "src")}}
			wantProblems(t, apply(t, opts, plan("t", root)), c.refused, c.kinds...)
			opts.Force = true
			if result := apply(t, opts, plan("t", root)); result.Refused != (name == "newer") {
				t.Errorf("with force: %+v", result)
			}
			want := []string{"out/.git/HEAD=a", "out/old/a.txt=a", "out/src/a=a", "outside=a"}
			if c.old == "" || name == "not JSON" { // its entries are still whole
				want = slices.Delete(want, 1, 2)
			}
			wantFiles(t, dir, want...)
		})
	}
}

func TestAdopt(t *testing.T) {
	root := t.TempDir()
	put(t, root, "theirs", "1")
	put(t, root, "edited", "1")
	rejected, err := Adopt(t.Context(), root, "t", map[string]string{"theirs": "", "edited": strings.Repeat("0", 64), "../x": ""})
	check(t, err)
	if !slices.Equal(rejected, []string{"../x"}) {
		t.Errorf("rejected %q", rejected)
	}
	wantProblems(t, apply(t, Options{}, plan("t", root, "ours=2")), false, Edited)
	wantFiles(t, root, "edited=1", "ours=2")
}

func TestConcurrentRunsAreSerialised(t *testing.T) {
	dir := t.TempDir()
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			if result, err := Apply(t.Context(), version(1+i%2, dir), Options{}); err != nil || len(result.Problems) > 0 {
				t.Errorf("%+v, %v", result, err)
			}
		})
	}
	wg.Wait()
	winner, clean := 1, t.TempDir()
	if snapshot(t, dir)["own/c"] == "2" {
		winner = 2
	}
	apply(t, Options{}, version(winner, clean)...)
	wantSame(t, snapshot(t, dir), snapshot(t, clean))
}

func TestDiffGivesAPatchThatGitApplies(t *testing.T) {
	for _, withRecord := range []bool{true, false} {
		root := t.TempDir()
		apply(t, Options{}, plan("t", root, "p/edit=a\nb\n", "p/stale=x\n", "p/run.sh=x\n", "ignored=1"))
		put(t, root, "README", "mine")
		check(t, os.Chmod(filepath.Join(root, "p/run.sh"), 0o644))
		if !withRecord {
			check(t, os.RemoveAll(filepath.Join(root, RecordDir)))
		}
		next := plan("t", root, "p/edit=a\nc", "p/new.sh=n\n", "p/run.sh=x\n", "ignored=2")
		differences, _, err := Diff(t.Context(), []Plan{next}, DiffOptions{
			Ignored: func(_, path string) bool { return path == "ignored" },
			Label:   func(file string) string { return file[len(root)+1:] },
		})
		check(t, err)
		var patch, drifts string
		for _, d := range differences {
			patch += d.Patch
			drifts += string(d.Drift) + " "
		}
		if drifts != "modified missing mode stale " {
			t.Errorf("drifts: %s", drifts)
		}
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "git"), "apply")
		cmd.Dir, cmd.Stdin = root, strings.NewReader(patch)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s\n%s", err, out, patch)
		}
		wantFiles(t, root, "README=mine", "ignored=1", "p/edit=a\nc", "p/new.sh=n\n*", "p/run.sh=x\n*")
	}
}

func TestPackIsReproducible(t *testing.T) {
	files := plan("", "", "b/run.sh=1", "a=2").Files
	var packed []map[string]string
	root := ""
	for range 2 {
		root = t.TempDir()
		slices.Reverse(files)
		archives := []Archive{{Name: "x.tar.gz", Files: files}, {Name: "x.zip", Files: files}}
		_, err := Pack(t.Context(), Plan{Target: "pack", Root: root}, archives, Options{})
		check(t, err)
		packed = append(packed, snapshot(t, root))
	}
	wantSame(t, packed[0], packed[1])
	unpacked := t.TempDir()
	for _, args := range [][]string{{"sha256sum", "-c", ChecksumFile}, {"tar", "-xzf", "x.tar.gz", "-C", unpacked}} {
		cmd := exec.CommandContext(t.Context(), testenv.Tool(t, args[0]), args[1:]...)
		cmd.Dir = root
		check(t, cmd.Run())
	}
	wantFiles(t, unpacked, "a=2", "b/run.sh=1*")
}

func BenchmarkApply(b *testing.B) {
	var files []File
	for i := range 1000 {
		files = append(files, File{Path: fmt.Sprintf("plugins/p%d/skills/s%d/SKILL.md", i/10, i%10), Data: make([]byte, 6500)})
	}
	plans := func(dir string) (plans []Plan) {
		for target := range strings.SplitSeq("abcdefg", "") {
			plans = append(plans, Plan{Target: target, Root: filepath.Join(dir, target), Files: files})
		}
		return plans
	}
	b.Run("fresh", func(b *testing.B) {
		for b.Loop() {
			apply(b, Options{}, plans(b.TempDir())...)
		}
	})
	b.Run("unchanged", func(b *testing.B) {
		same := plans(b.TempDir())
		apply(b, Options{}, same...)
		for b.Loop() {
			apply(b, Options{}, same...)
		}
	})
}
