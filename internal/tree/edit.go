package tree

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
)

// standIn gives a node the overlay's content for a path, and notes the node for Edit.
func (d *disk) standIn(n *Node, path string) {
	n.take(d.overlay[path])
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.overlaid == nil {
		d.overlaid = map[string][]*Node{}
	}
	isForgotten := func(old *Node) bool { return old.Path == n.Path }
	d.overlaid[path] = append(slices.DeleteFunc(d.overlaid[path], isForgotten), n)
}

func (n *Node) take(edited *Blob) {
	n.Blob = Generated(n.origin.displayOf(n.Path), edited.Text(), edited.Executable(), diag.Span{})
}

// Edit gives new text to a file of the overlay with which the tree was opened, and keeps all else that has been read.
// It returns the nodes that have changed, of which links can make several. Nothing else may be using the tree at the time.
func (n *Node) Edit(path, text string) []*Node {
	d := n.origin.disk
	old := d.overlay[path]
	if old == nil {
		return nil
	}
	d.overlay[path] = Generated(old.Display, text, old.Executable(), diag.Span{})
	for _, node := range d.overlaid[path] {
		node.take(d.overlay[path])
	}
	return d.overlaid[path]
}
