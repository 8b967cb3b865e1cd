package discover

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// How far above a path its plugin or project is sought.
const maxClimb = 8

// A Place is a path on the command line, within the tree that gives it its meaning.
type Place struct {
	Root *tree.Node
	// Focus is the path itself where that is only a part of a plugin or project, and otherwise Root.
	Focus *tree.Node
}

// Locate opens a file or folder. For a part of a plugin or project it opens the whole, so that the part is read as its clients do.
func Locate(name string, overlay tree.Overlay) (Place, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Place{}, err
	}
	dir, rel := name, ""
	if !info.IsDir() {
		dir, rel = filepath.Dir(name), filepath.Base(name)
	}
	root, err := tree.OpenWith(dir, overlay)
	if err != nil {
		return Place{}, err
	}
	nearest := Place{root, root.FindIgnored(rel)}
	for range maxClimb {
		if isHome(root, rel, info.IsDir()) {
			if focus := root.FindIgnored(rel); focus != nil && (!focus.Ignored || root == nearest.Root) {
				return Place{root, focus}, nil
			}
			break
		}
		if IsRepository(dir) {
			break
		}
		dir = filepath.Join(dir, "..")
		rel = path.Join(root.Name, rel)
		root, _ = tree.OpenWith(dir, overlay) // a folder that cannot be opened gives nil, in which nothing is found
		focus := root.Find(rel)
		if focus == nil {
			break
		}
		// A file such as agents/a.md may be part of a plugin that has no manifest.
		first, _, _ := strings.Cut(rel, "/")
		inComponentFolder := !info.IsDir() && first != "skills" && isComponentFolder(first)
		if inComponentFolder && nearest.Root.Child(read.SkillFile) == nil {
			nearest = Place{root, focus}
		}
	}
	return nearest, nil
}

// isHome reports whether dir is the plugin, marketplace or project of which rel is a part.
func isHome(dir *tree.Node, rel string, isDir bool) bool {
	if isManifestFolder(dir.Name) || dir.Name == "plugin" && dir.Child("skills") == nil {
		return false // a manifest's own folder, such as .claude-plugin or .github/plugin
	}
	first, _, isNested := strings.Cut(rel, "/")
	isHidden := strings.HasPrefix(first, ".")
	switch {
	case isHidden && len(projectTargets(dir)) > 0:
		return true
	case rel != "" && isDir && !isComponentFolder(first):
		return false
	case len(owners(dir)) > 0:
		return true
	}
	// Of a marketplace, only what lies at its top or in a hidden folder is a part. The rest is its plugins'.
	return (isHidden || !isNested) && len(cataloguers(dir, marketplaceFile)) > 0
}

// Covers reports whether a path in a report is in the focus.
func (p Place) Covers(display string) bool {
	if p.Focus == p.Root || p.Focus == nil {
		return true
	}
	focus := p.Focus.Display()
	return tree.Within(focus, display) || focus == "." && !tree.Escapes(display)
}

// Touches reports whether a unit has anything in the focus.
func (p Place) Touches(unit *Unit) bool {
	if p.Focus == nil || unit.Dir.Holds(p.Focus.Path) || p.Focus.Holds(unit.Dir.Path) {
		return true
	}
	return len(unit.Entries) > 0 && unit.Entries[0].Marketplace.File == p.Focus
}

// HomeOf returns the folder of the plugin, skill or project that a file is part of, or "". It scans nothing.
func HomeOf(file string) string {
	place, err := Locate(file, nil)
	if err != nil {
		return ""
	}
	root := place.Root
	isAround := place.Focus != nil && place.Focus.Parent != root
	if !isAround && root.Child(read.SkillFile) == nil && !isHome(root, "", true) {
		return ""
	}
	// The tree's own path has its links resolved, which the caller's has not.
	home := filepath.Dir(file)
	for dir := place.Focus; dir != nil && dir.Parent != root && dir.Parent != nil; dir = dir.Parent {
		home = filepath.Dir(home)
	}
	return home
}
