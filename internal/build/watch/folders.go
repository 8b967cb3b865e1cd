package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"github.com/plugfest/plugfest/internal/tree"
)

// cover watches each folder where an input could be, as the operating system's watches are not recursive.
func (w *watcher) cover() error {
	root, err := tree.Open(w.dir)
	if err != nil {
		return err
	}
	// Git's index and excludes say what is ignored.
	git := filepath.Join(root.DiskPath(), ".git")
	folders := append(w.foldersFrom(root, root), git, filepath.Join(git, "info"))
	for _, folder := range folders {
		err := w.events.Add(folder)
		// In a linked worktree or a submodule, .git is a file.
		isAbsent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
		if err != nil && !isAbsent && !errors.Is(err, fs.ErrPermission) {
			return fmt.Errorf("watch %s: %w", folder, err)
		}
	}
	return nil
}

func (w *watcher) foldersFrom(dir, root *tree.Node) []string {
	folders := []string{dir.DiskPath()}
	for _, n := range dir.Entries() {
		if n.IsDir() && n.Link == nil && w.mayHoldInputs(n, root) {
			folders = append(folders, w.foldersFrom(n, root)...)
		}
	}
	return folders
}

func (w *watcher) mayHoldInputs(dir, root *tree.Node) bool {
	leadsToNamed := slices.ContainsFunc(w.scope.Also, dir.Holds)
	inNamed := slices.ContainsFunc(w.scope.Also, func(named string) bool {
		return named != "" && tree.Within(named, dir.Path)
	})
	switch {
	case leadsToNamed:
		return true
	case dir.Name == "node_modules" || slices.Contains(w.scope.Skip, dir.Path):
		return false
	}
	// A folder also counts as ignored while all its files are, and that can change.
	return inNamed || !dir.Ignored || !root.Ignores(dir.Path)
}

// mayMatter spares a plan for what is written to a file that is known to be no input.
func (w *watcher) mayMatter(event fsnotify.Event) bool {
	dir, name := filepath.Split(event.Name)
	if strings.HasSuffix(filepath.ToSlash(dir), "/.git/") {
		return name == "index"
	}
	isIgnoreFile := name == ".gitignore" || name == "exclude"
	comesOrGoes := event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename | fsnotify.Chmod)
	return !w.logs[event.Name] && (comesOrGoes || isIgnoreFile || w.scope.Inputs[event.Name])
}
