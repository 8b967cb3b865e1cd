// Package tree is a read-only view of a folder, on disk or in memory. Each
// folder is listed once and each file is read and parsed once, on first use,
// whichever target asks. It is safe for concurrent use.
package tree

import (
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/plugfest/plugfest/internal/diag"
)

// A Node is a file or folder. The methods that look things up accept nil.
type Node struct {
	Name   string
	Path   string // from the tree's root, with slashes; "" for the root
	Parent *Node
	Blob   *Blob // a regular file's content; nil for anything else

	Ignored bool  // git ignores it, so an install from git lacks it
	Link    *Link // set if it is a symbolic link
	// Fault says why it is neither a usable file nor a usable folder.
	Fault error

	origin *origin
	folder *folder // nil unless it is a folder
}

// A Link says where a symbolic link leads.
type Link struct {
	Text    string // as stored in the link
	Outside bool   // it leads out of the tree
	Path    string // otherwise, where it leads in the tree
}

type folder struct {
	list  func() *contents
	mu    sync.Mutex // held while listing
	known atomic.Pointer[contents]
}

// contents is what a folder holds.
type contents struct {
	all     []*Node // sorted by name, once the folder knows them
	visible []*Node
	err     error

	gitFailure *GitFailure
	incomplete error
}

// origin is what all nodes of a tree share.
type origin struct {
	display string // the root's path as the user sees it
	disk    *disk  // nil in memory
}

// IsDir reports whether the node is a folder.
func (n *Node) IsDir() bool { return n != nil && n.folder != nil }

// IsFile reports whether the node is a regular file.
func (n *Node) IsFile() bool { return n != nil && n.Blob != nil }

// Display returns the node's path as reports show it.
func (n *Node) Display() string {
	if n.Blob != nil {
		return n.Blob.Display
	}
	return n.origin.displayOf(n.Path)
}

func (o *origin) displayOf(rel string) string {
	switch {
	case rel == "":
		return o.display
	case o.display == ".":
		return rel
	case strings.HasPrefix(o.display, ".."):
		return o.disk.shortest(o.display + "/" + rel)
	default:
		return o.display + "/" + rel
	}
}

// displayWithin is displayOf, given the path on disk, from which the result can mostly be cut.
func (o *origin) displayWithin(path, rel string) string {
	if strings.HasPrefix(o.display, ".") {
		return o.displayOf(rel)
	}
	return joinWithin(path, o.display, rel)
}

// At returns a span for a finding about the node as a whole.
func (n *Node) At() diag.Span { return diag.At(n.Display()) }

// nothing is what a file holds, as a folder.
var nothing contents

func (n *Node) listed() *contents {
	if !n.IsDir() {
		return &nothing
	}
	if known := n.folder.known.Load(); known != nil {
		return known
	}
	return n.folder.learn()
}

func (f *folder) learn() *contents {
	f.mu.Lock()
	defer f.mu.Unlock()
	if known := f.known.Load(); known != nil {
		return known
	}
	found := f.list()
	slices.SortFunc(found.all, func(a, b *Node) int { return strings.Compare(a.Name, b.Name) })
	found.visible = found.all
	if slices.ContainsFunc(found.all, isIgnored) {
		found.visible = slices.DeleteFunc(slices.Clone(found.all), isIgnored)
	}
	f.known.Store(found)
	return found
}

func isIgnored(n *Node) bool { return n.Ignored }

// Children returns a folder's entries by name, without those that git ignores.
func (n *Node) Children() []*Node { return n.listed().visible }

// Entries is Children with those that git ignores.
func (n *Node) Entries() []*Node { return n.listed().all }

// GitFailure returns why git could not say which of a folder's entries it ignores, or nil.
func (n *Node) GitFailure() *GitFailure { return n.listed().gitFailure }

// Incomplete returns why a folder lacks files that git tracks in it, or nil.
func (n *Node) Incomplete() error { return n.listed().incomplete }

// ListError returns why a folder could not be listed.
func (n *Node) ListError() error { return n.listed().err }

// Child returns the entry with exactly that name, unless git ignores it.
func (n *Node) Child(name string) *Node {
	if !n.IsDir() {
		return nil
	}
	return find(n.listed().visible, name)
}

func find(nodes []*Node, name string) *Node {
	// In a short list most names differ in their length, which is quicker to compare than their order.
	const short = 16
	if len(nodes) <= short {
		for _, n := range nodes {
			if n.Name == name {
				return n
			}
		}
		return nil
	}
	byName := func(n *Node, name string) int { return strings.Compare(n.Name, name) }
	if i, ok := slices.BinarySearchFunc(nodes, name, byName); ok {
		return nodes[i]
	}
	return nil
}

// Find follows a relative path with slashes. It returns nil for what is
// missing, ignored by git, or above the tree's root.
func (n *Node) Find(rel string) *Node { return n.follow(rel, (*Node).Child) }

// FindIgnored is Find that also sees what git ignores.
func (n *Node) FindIgnored(rel string) *Node {
	return n.follow(rel, func(dir *Node, name string) *Node { return find(dir.listed().all, name) })
}

// FindFold is Find that disregards letter case, as macOS and Windows do.
func (n *Node) FindFold(rel string) *Node {
	return n.follow(rel, func(dir *Node, name string) *Node {
		for _, child := range dir.Children() {
			if strings.EqualFold(child.Name, name) {
				return child
			}
		}
		return nil
	})
}

func (n *Node) follow(rel string, step func(dir *Node, name string) *Node) *Node {
	for rel != "" && n != nil {
		var name string
		name, rel, _ = strings.Cut(rel, "/")
		switch name {
		case "", ".":
		case "..":
			n = n.Parent
		default:
			n = step(n, name)
		}
	}
	return n
}

// First returns the first of the paths that exists.
func (n *Node) First(rels ...string) *Node {
	for _, rel := range rels {
		if found := n.Find(rel); found != nil {
			return found
		}
	}
	return nil
}

// Rel returns the path from the folder n to a node inside it.
func (n *Node) Rel(inner *Node) string {
	return strings.TrimPrefix(inner.Path[len(n.Path):], "/")
}

// Holds reports whether a path from the tree's root is n or lies inside it.
func (n *Node) Holds(rel string) bool { return Within(n.Path, rel) }

// Within reports whether the slash path rel is dir or lies inside it.
func Within(dir, rel string) bool {
	return dir == "" || strings.HasPrefix(rel, dir) && (len(rel) == len(dir) || rel[len(dir)] == '/')
}

// Escapes reports whether a path with slashes is absolute or climbs out of its folder.
func Escapes(rel string) bool {
	return strings.HasPrefix(rel, "/") || Within("..", path.Clean(rel))
}

// Walk visits everything below n in order. It enters a folder if visit returns true.
func (n *Node) Walk(visit func(*Node) bool) {
	for _, child := range n.Children() {
		if visit(child) && child.IsDir() {
			child.Walk(visit)
		}
	}
}

// LinkBelow returns the outermost symbolic link on the way from dir to n, or nil.
func (n *Node) LinkBelow(dir *Node) *Node {
	var link *Node
	for ; n != nil && n != dir; n = n.Parent {
		if n.Link != nil {
			link = n
		}
	}
	return link
}

// Forget lets go of all that was read below a folder on disk, to keep a long run in little memory.
// The old nodes stay usable, but a later look at the folder lists it again and finds new ones.
func (n *Node) Forget() {
	if n.IsDir() && n.origin.disk != nil {
		n.folder.known.Store(nil)
	}
}
