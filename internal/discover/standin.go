package discover

import (
	"os"
	"path"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// FileFor returns the file on which to show a finding about a path, for viewers that can open only files.
// For a folder, or for what is missing, that is the nearest file that says what the folder is. It is "" if there is none.
func FileFor(display string) string {
	for range maxClimb {
		info, err := os.Stat(filepath.FromSlash(display))
		if err == nil && !info.IsDir() {
			return display
		}
		dir, err := tree.Open(filepath.FromSlash(display))
		if err == nil {
			if file := FileOf(dir); file != nil {
				return path.Join(display, file.Path)
			}
		}
		if display == "." || path.Base(display) == ".." {
			break
		}
		display = path.Dir(display)
	}
	return ""
}

// FileOf returns a folder's manifest, marketplace or SKILL.md, or else its first file.
// It returns nil if there is no file in or below it.
func FileOf(dir *tree.Node) *tree.Node {
	var paths []string
	for _, t := range all.Targets() {
		paths = append(paths, t.Info().Manifests...)
		if c, ok := t.(target.Cataloguer); ok {
			_, own := c.MarketplaceFiles()
			paths = append(paths, own...)
		}
	}
	if file := dir.First(append(paths, read.SkillFile)...); file.IsFile() {
		return file
	}
	for _, child := range dir.Children() {
		if child.IsFile() {
			return child
		}
	}
	for _, child := range dir.Children() {
		if child.IsDir() && child.Link == nil {
			if file := FileOf(child); file != nil {
				return file
			}
		}
	}
	return nil
}
