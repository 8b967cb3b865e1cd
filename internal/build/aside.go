package build

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/tree"
)

// asides knows what lies among the source without being part of any plugin.
type asides struct {
	// folders are absolute paths: the configured output, the overrides and the like.
	folders []string
	// recorded holds, for each folder node with records, the paths that they name and the folders of those.
	recorded sync.Map
}

func newAsides(root *tree.Node, l *layout) *asides {
	_, others := placements(l.config)
	rels := l.outputs()
	for _, p := range others {
		rels = append(rels, p.From)
	}
	a := &asides{}
	for _, rel := range rels {
		a.folders = append(a.folders, filepath.Join(root.DiskPath(), filepath.FromSlash(rel)))
	}
	return a
}

// isAside reports whether a whole folder is set aside.
func (a *asides) isAside(dir *tree.Node) bool {
	path := dir.DiskPath()
	leadsThere := func(aside string) bool {
		return aside == path || dir.Link != nil && dir.Link.Outside && strings.HasPrefix(aside, path+string(filepath.Separator))
	}
	// Output that is built into a repository of its own is published from there.
	return slices.ContainsFunc(a.folders, leadsThere) || hasRecords(dir) && discover.IsRepository(path)
}

func hasRecords(dir *tree.Node) bool { return dir.FindIgnored(output.RecordDir) != nil }

// isBuilt reports whether a record in a folder between top and n names n, or a file in it.
// The folder of an --out-dir may hold source files too, so only its records tell.
func (a *asides) isBuilt(n, top *tree.Node) bool {
	for dir := n; dir != top && dir != nil; dir = dir.Parent {
		if dir.IsDir() && hasRecords(dir) && a.recordedIn(dir)[dir.Rel(n)] {
			return true
		}
	}
	return false
}

func (a *asides) recordedIn(dir *tree.Node) map[string]bool {
	if known, found := a.recorded.Load(dir); found {
		return known.(map[string]bool)
	}
	paths := map[string]bool{"": true}
	for _, recorded := range output.Recorded(dir.DiskPath()) {
		for _, rel := range recorded {
			for ; rel != "." && !paths[rel]; rel = path.Dir(rel) {
				paths[rel] = true
			}
		}
	}
	a.recorded.Store(dir, paths)
	return paths
}

// holdsAside reports whether a plugin's folder lies in what is set aside, or in earlier output.
func (a *asides) holdsAside(plugin, root *tree.Node) bool {
	for dir := plugin; dir != root; dir = dir.Parent {
		if slices.Contains(a.folders, dir.DiskPath()) {
			return true
		}
	}
	return a.isBuilt(plugin, root)
}
