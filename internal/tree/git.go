package tree

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree/ignore"
)

// A repository places a tree in the git work tree around it. Outside git, the
// tree's own .gitignore files still count.
type repository struct {
	prefix string // from the work tree's top to the tree's root
	// forced holds the tracked files that match an ignore pattern, and their
	// folders. Git does not ignore those. It is asked only once a pattern matches.
	forced func() map[string]bool
}

// findRepository also returns the ignore rules that the root inherits. A root
// that is itself ignored, such as dist, was asked for by name and inherits none.
func findRepository(root string) (*repository, *ignore.Stack) {
	alone := &repository{forced: func() map[string]bool { return nil }}
	top := root
	for {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if filepath.Dir(top) == top {
			return alone, nil
		}
		top = filepath.Dir(top)
	}
	r := &repository{forced: sync.OnceValue(func() map[string]bool { return forcedFiles(root) })}
	r.prefix, _ = relative(top, root)
	ignores := r.push(nil, "", filepath.Join(top, ".git", "info", "exclude"))
	dir := ""
	for name := range strings.SplitSeq(r.prefix, "/") {
		if name == "" {
			break
		}
		ignores = r.push(ignores, dir, filepath.Join(top, dir, ".gitignore"))
		if dir = join(dir, name); ignores.Ignored(dir, true) {
			return alone, nil
		}
	}
	return r, ignores
}

func (r *repository) path(rel string) string { return join(r.prefix, rel) }

func (r *repository) push(ignores *ignore.Stack, dir, file string) *ignore.Stack {
	patterns, err := syntax.ReadFile(file)
	if err != nil {
		return ignores // as git does
	}
	return ignores.Push(dir, []byte(patterns.Text))
}

func forcedFiles(root string) map[string]bool {
	// A repository's own configuration could name a monitor program for git to start.
	git := exec.Command("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	git.Dir = root
	out, err := git.Output()
	if err != nil {
		return nil // without git, the patterns alone decide
	}
	forced := map[string]bool{}
	for file := range strings.SplitSeq(string(out), "\x00") {
		for ; file != "" && file != "."; file = path.Dir(file) {
			forced[file] = true
		}
	}
	return forced
}

// Ignores reports whether git would ignore a folder below the root n, which need not exist yet.
func (n *Node) Ignores(folder string) bool {
	d := n.origin.disk
	ignores, dir := d.inherited, ""
	for name := range strings.SplitSeq(folder, "/") {
		ignores = d.git.push(ignores, d.git.path(dir), filepath.Join(d.root, dir, ".gitignore"))
		if dir = join(dir, name); ignores.Ignored(d.git.path(dir), true) {
			return true
		}
	}
	return false
}
