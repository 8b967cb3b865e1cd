package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree/ignore"
)

// Links to folders multiply: twenty folders with two links each hold a million paths.
const maxFolderLinks = 10_000

// The faults of a node.
var (
	ErrLinkLoop     = errors.New("a symbolic link loop")
	ErrLinkDangling = errors.New("a symbolic link to nothing")
	ErrLinkOutside  = errors.New("a symbolic link to a file outside the source")
	errTooManyLinks = fmt.Errorf("more symbolic links to folders than the limit of %d", maxFolderLinks)
	ErrTooDeep      = fmt.Errorf("folders are nested deeper than the limit of %d levels", syntax.MaxDepth)
)

type dirEntry struct {
	name string
	mode fs.FileMode
}

type disk struct {
	root        string // absolute, with links resolved
	workFolder  string
	overlay     Overlay
	added       map[string][]dirEntry // by folder, the files that only the overlay has
	git         *repository
	inherited   *ignore.Stack // the rules from above the root
	folderLinks atomic.Int32
}

// A place is where a folder really is, and how it was reached.
type place struct {
	path    string
	above   *place
	depth   int
	ignores *ignore.Stack
	matched bool // an ignore pattern matches it, and so all that is in it
}

// Open returns the tree of a folder on disk. Nothing is read until it is asked for.
func Open(dir string) (*Node, error) { return OpenWith(dir, nil) }

// An Overlay holds blobs that stand in for files on disk, by their absolute path with links resolved.
// A nil blob hides the file.
type Overlay map[string]*Blob

// newFiles returns, by folder, the overlay's files that are not on disk.
func (o Overlay) newFiles() map[string][]dirEntry {
	added := map[string][]dirEntry{}
	for path, blob := range o {
		if blob == nil {
			continue
		}
		if _, err := os.Lstat(path); err != nil {
			dir := filepath.Dir(path)
			added[dir] = append(added[dir], dirEntry{name: filepath.Base(path)})
		}
	}
	return added
}

// OpenWith is Open for a folder as it would be after some edits.
func OpenWith(dir string, overlay Overlay) (*Node, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: withoutPath(err)}
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	d := &disk{root: resolved, overlay: overlay, added: overlay.newFiles()}
	d.workFolder, _ = os.Getwd() // without it, paths are merely longer
	var ignores *ignore.Stack
	d.git, ignores = findRepository(resolved)
	root := &Node{Name: filepath.Base(absolute), origin: &origin{syntax.DisplayPath(dir), d}}
	d.inherited = ignores
	d.makeFolder(root, &place{path: resolved, ignores: ignores})
	return root, nil
}

// DiskPath returns the node's absolute path, or "" for a tree in memory.
func (n *Node) DiskPath() string {
	if n.origin.disk == nil {
		return ""
	}
	return filepath.Join(n.origin.disk.root, filepath.FromSlash(n.Path))
}

// shortest undoes a detour such as ../plugin/skills, seen from inside plugin.
func (d *disk) shortest(display string) string {
	if d == nil || d.workFolder == "" {
		return display
	}
	if rel, err := filepath.Rel(d.workFolder, filepath.Join(d.workFolder, display)); err == nil {
		return filepath.ToSlash(rel)
	}
	return display
}

func (d *disk) makeFolder(n *Node, at *place) {
	if at.depth > syntax.MaxDepth {
		n.Fault = ErrTooDeep
		return
	}
	n.folder = &folder{list: func() ([]*Node, error) { return d.list(n, at) }}
}

func (d *disk) list(dir *Node, at *place) ([]*Node, error) {
	entries, err := readFolder(at.path)
	entries = append(entries, d.added[at.path]...)
	ignores := at.ignores
	for _, entry := range entries {
		if entry.name == ".gitignore" && entry.mode.IsRegular() {
			ignores = d.git.push(ignores, d.git.path(dir.Path), filepath.Join(at.path, entry.name))
		}
	}
	nodes, children := make([]Node, len(entries)), make([]*Node, 0, len(entries))
	for i, entry := range entries {
		path, mode := at.path+string(filepath.Separator)+entry.name, entry.mode
		if blob, overlaid := d.overlay[path]; entry.name == ".git" || overlaid && blob == nil {
			continue
		}
		n := &nodes[i]
		*n = Node{Name: entry.name, Path: join(dir.Path, entry.name), Parent: dir, origin: dir.origin}
		matched := at.matched || ignores != nil && ignores.Ignored(d.git.path(n.Path), entry.mode.IsDir())
		n.Ignored = matched && !d.git.forced()[n.Path]
		if mode&fs.ModeSymlink != 0 {
			path, mode, n.Fault = d.resolve(n, path, at)
		}
		switch {
		case n.Fault != nil:
		case mode.IsDir():
			d.makeFolder(n, &place{path, at, at.depth + 1, ignores, matched})
		case mode.IsRegular():
			n.Blob = &Blob{Display: n.origin.displayOf(n.Path), Disk: path}
			if edited := d.overlay[path]; edited != nil {
				n.Blob = Generated(n.Blob.Display, edited.Text(), edited.Executable(), diag.Span{})
			}
		default:
			n.Fault = syntax.ErrNotRegular
		}
		children = append(children, n)
	}
	return children, withoutPath(err)
}

func (d *disk) resolve(n *Node, link string, at *place) (string, fs.FileMode, error) {
	n.Link = &Link{}
	n.Link.Text, _ = os.Readlink(link) // only for messages
	info, err := os.Stat(link)
	if errors.Is(err, fs.ErrNotExist) {
		return "", 0, ErrLinkDangling
	} else if errors.Is(err, fs.ErrPermission) {
		return "", 0, withoutPath(err)
	}
	path, resolveErr := filepath.EvalSymlinks(link)
	if err != nil || resolveErr != nil {
		return "", 0, ErrLinkLoop
	}
	n.Link.Path, n.Link.Outside = relative(d.root, path)
	if !info.IsDir() {
		// Findings quote files, so a stranger's link must not reach the user's own.
		if n.Link.Outside && !strings.HasSuffix(path, ".md") {
			return "", 0, ErrLinkOutside
		}
		return path, info.Mode(), nil
	}
	for above := at; above != nil; above = above.above {
		if _, outside := relative(path, above.path); !outside {
			return "", 0, ErrLinkLoop
		}
	}
	if d.folderLinks.Add(1) > maxFolderLinks {
		return "", 0, errTooManyLinks
	}
	return path, info.Mode(), nil
}

// relative returns the slash path from dir to path, unless path lies outside dir.
func relative(dir, path string) (rel string, outside bool) {
	rel, err := filepath.Rel(dir, path)
	if rel = filepath.ToSlash(rel); err != nil || Escapes(rel) {
		return "", true
	}
	if rel == "." {
		return "", false
	}
	return rel, false
}

func join(dir, name string) string {
	if dir == "" || name == "" {
		return dir + name
	}
	return dir + "/" + name
}
