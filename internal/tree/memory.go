package tree

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Files is a folder's content by slash path.
type Files map[string]*Blob

// Paths returns the paths in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// RemoveAll removes a file, or a folder with all in it.
func (f Files) RemoveAll(dir string) {
	maps.DeleteFunc(f, func(rel string, _ *Blob) bool { return Within(dir, rel) })
}

// Tree returns the files as a tree whose root has the given name and is shown as display.
func (f Files) Tree(name, display string) *Node {
	root := &Node{Name: name, origin: &origin{display: display}}
	type filling struct {
		dir *Node
		contents
	}
	folders := map[string]*filling{}
	makeFolder := func(n *Node) *filling {
		filled := &filling{dir: n}
		n.folder = &folder{list: func() *contents { return &filled.contents }}
		folders[n.Path] = filled
		return filled
	}
	var add func(rel string) *Node
	add = func(rel string) *Node {
		dir, name := path.Split(rel)
		dir = strings.TrimSuffix(dir, "/")
		parent := folders[dir]
		if parent == nil {
			parent = makeFolder(add(dir))
		}
		n := &Node{Name: name, Path: rel, Parent: parent.dir, origin: root.origin}
		parent.all = append(parent.all, n)
		return n
	}
	makeFolder(root)
	for rel, blob := range f {
		add(rel).Blob = blob
	}
	return root
}
