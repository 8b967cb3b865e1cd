package validate

import (
	"runtime"

	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// readAhead reads the Markdown of plugins on every core, if there are too few plugins to keep those busy.
// One worker checks a plugin, and would otherwise spend half its time on reading.
func readAhead(families []family) {
	if len(families) >= runtime.GOMAXPROCS(0) {
		return
	}
	var components []*tree.Node
	for _, f := range families {
		for _, folder := range f.dir.Children() {
			if plugin.KindAt(folder.Name) != "" {
				components = append(components, folder.Children()...)
			}
		}
	}
	parallel.Map(components, readMarkdown)
}

// readMarkdown leaves a fault to the check that needs the file.
func readMarkdown(n *tree.Node) struct{} {
	if n.IsFile() && syntax.IsMarkdown(n.Name) {
		_, _ = n.Blob.Read()
	}
	if n.Name[0] != '.' && n.Name != "node_modules" && n.Link == nil {
		for _, child := range n.Children() {
			readMarkdown(child)
		}
	}
	return struct{}{}
}
