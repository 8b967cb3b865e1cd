package tree

import (
	"maps"
	"slices"
	"strings"
)

// With returns the folder as it would be with some files added or replaced. The folder itself does not change.
func (n *Node) With(files Files) *Node {
	top := *n
	top.folder = layered(&top, n, files)
	return &top
}

// layered returns the content of dir: that of base, which is nil for a new folder, with files laid over it.
func layered(dir, base *Node, files Files) *folder {
	return &folder{list: func() *contents {
		children := map[string]*Node{}
		for _, entry := range base.Entries() {
			child := *entry
			child.Parent = dir
			children[child.Name] = &child
		}
		below := map[string]Files{}
		for rel, blob := range files {
			name, rest, nested := strings.Cut(rel, "/")
			if children[name] == nil {
				children[name] = &Node{Name: name, Path: join(dir.Path, name), Parent: dir, origin: dir.origin}
			}
			if !nested {
				children[name].Blob = blob
				continue
			}
			if below[name] == nil {
				below[name] = Files{}
			}
			below[name][rest] = blob
		}
		for name, child := range children {
			if child.IsDir() || below[name] != nil {
				child.folder = layered(child, find(base.Entries(), name), below[name])
			}
		}
		return &contents{all: slices.Collect(maps.Values(children)), err: base.ListError()}
	}}
}
