// Package watch repeats a job whenever a project's files change.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/plugfest/plugfest/internal/tree"
)

// settle is how long files must rest, since one save is often several events.
const settle = 75 * time.Millisecond

// Scope adjusts what counts as a change, which is otherwise anything in the
// project that git does not ignore. Paths have slashes and start at the project.
type Scope struct {
	// Skip lists files and folders that never count: the job's own output.
	Skip []string
	// Also lists files that count even if git ignores them.
	Also []string
}

func (s Scope) skips(path string) bool {
	return slices.ContainsFunc(s.Skip, func(dir string) bool { return tree.Within(dir, path) })
}

// Run calls job at once and after each change under dir, until ctx ends.
func Run(ctx context.Context, dir string, job func() Scope) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	var scope Scope
	for {
		// Before the job, so that a change made while it runs is not missed.
		if err := cover(watcher, dir, scope); err != nil {
			return err
		}
		scope = job()
		if err := cover(watcher, dir, scope); err != nil {
			return err
		}
		if err := awaitChange(ctx, watcher, dir, scope); err != nil || ctx.Err() != nil {
			return err
		}
	}
}

// cover watches each folder, as the operating system's watches are not recursive.
func cover(watcher *fsnotify.Watcher, dir string, scope Scope) error {
	root, err := tree.Open(dir)
	if err != nil {
		return err
	}
	folders := []*tree.Node{root}
	root.Walk(func(n *tree.Node) bool {
		wanted := n.IsDir() && n.Link == nil && n.Name != "node_modules" && !scope.skips(n.Path)
		if wanted {
			folders = append(folders, n)
		}
		return wanted
	})
	for _, path := range scope.Also {
		for n := root.FindIgnored(path); n != nil && n.Ignored; n = n.Parent {
			folders = append(folders, n.Parent)
		}
	}
	for _, folder := range folders {
		if err := watcher.Add(folder.DiskPath()); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return fmt.Errorf("watch %s: %w", folder.Display(), err)
		}
	}
	return nil
}

func awaitChange(ctx context.Context, watcher *fsnotify.Watcher, dir string, scope Scope) error {
	var (
		changed []string
		rested  <-chan time.Time
	)
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if !slices.Contains(changed, event.Name) {
				changed, rested = append(changed, event.Name), time.After(settle)
			}
		case err := <-watcher.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				return nil // something changed, though we cannot tell what
			}
			return err
		case <-rested:
			root, err := tree.Open(dir)
			if err != nil || slices.ContainsFunc(changed, func(file string) bool { return scope.counts(root, file) }) {
				return err
			}
			changed = nil
		}
	}
}

func (s Scope) counts(root *tree.Node, file string) bool {
	rel, err := filepath.Rel(root.DiskPath(), file)
	path := filepath.ToSlash(rel)
	holds := func(inner string) bool { return tree.Within(path, inner) }
	switch n := root.FindIgnored(path); {
	case err != nil || slices.ContainsFunc(s.Also, holds):
		return true
	case s.skips(path) || tree.Within(".git", path) || n != nil && n.Ignored:
		return false
	case n.IsDir() && slices.ContainsFunc(s.Skip, holds):
		// The job made this folder for its output, unless more than that has come with it.
		return slices.ContainsFunc(n.Children(), func(child *tree.Node) bool { return s.counts(root, child.DiskPath()) })
	}
	return true
}
