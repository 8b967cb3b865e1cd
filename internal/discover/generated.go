package discover

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

// Generated returns an overlay that hides what builds have written in place, in the project
// that a file or folder is part of. The files of the targets named in except stay visible.
func Generated(name string, except []string) tree.Overlay {
	hidden := tree.Overlay{}
	dir, err := output.Resolve(name)
	for ; err == nil; dir = filepath.Dir(dir) {
		for _, file := range output.RecordedInPlace(dir) {
			if !slices.Contains(except, file.Target) && IsGenerated(file) {
				hidden[filepath.Join(dir, filepath.FromSlash(file.Path))] = nil
			}
		}
		if IsRepository(dir) || dir == filepath.Dir(dir) {
			break
		}
	}
	hideEmptied(hidden)
	return hidden
}

// hideEmptied also hides the folders that hold nothing else, so that the source looks as it did before the first build.
func hideEmptied(hidden tree.Overlay) {
	for level := slices.Collect(maps.Keys(hidden)); len(level) > 0; {
		parents := map[string]bool{}
		for _, path := range level {
			parents[filepath.Dir(path)] = true
		}
		level = nil
		for dir := range parents {
			entries, err := os.ReadDir(dir)
			isVisible := func(entry os.DirEntry) bool {
				_, isHidden := hidden[filepath.Join(dir, entry.Name())]
				return !isHidden
			}
			if err == nil && !slices.ContainsFunc(entries, isVisible) {
				hidden[dir] = nil
				level = append(level, dir)
			}
		}
	}
}

// SearchSource locates and scans a path as its author wrote it, without what builds have written in place.
// The files of the targets asked for stay, since the question is then what those clients load.
func SearchSource(name string, overlay tree.Overlay, asked []target.Target) (Place, *Scan, error) {
	hidden := Generated(name, target.Names(asked))
	resolved, _ := output.Resolve(name) // Locate reports any error
	if _, isGenerated := hidden[resolved]; isGenerated {
		return searchWithout(nil, name, overlay, asked)
	}
	place, scan, err := searchWithout(hidden, name, overlay, asked)
	if err != nil {
		return place, nil, err
	}
	// Projects further down show only in a scan.
	known := len(hidden)
	for _, dir := range scan.inPlace {
		maps.Copy(hidden, Generated(dir.DiskPath(), target.Names(asked)))
	}
	if len(hidden) == known {
		return place, scan, nil
	}
	return searchWithout(hidden, name, overlay, asked)
}

func searchWithout(hidden tree.Overlay, name string, overlay tree.Overlay, asked []target.Target) (Place, *Scan, error) {
	both := tree.Overlay{}
	maps.Copy(both, overlay)
	maps.Copy(both, hidden)
	place, err := Locate(name, both)
	if err != nil {
		return place, nil, err
	}
	return place, SearchAuthored(place.Root, asked), nil
}

// IsGenerated reports whether a recorded file is the build's. A record can
// be edited, so it is believed only of paths that a build would write for its target.
func IsGenerated(file output.InPlaceFile) bool {
	client, ok := all.Named(file.Target).(target.Sharer)
	if !ok {
		return false
	}
	if cataloguer, ok := client.(target.Cataloguer); ok {
		_, own := cataloguer.MarketplaceFiles()
		if slices.Contains(own, file.Path) {
			return true
		}
	}
	// The record does not say where the plugin's folder ends.
	places := client.InPlace()
	for rel := file.Path; rel != ""; _, rel, _ = strings.Cut(rel, "/") {
		if places.Owns(rel) {
			return true
		}
		if places.IsContested(rel) {
			return !file.Edited()
		}
	}
	return false
}

// holdsOutput reports whether a folder with records is the output of a build, and not a source with some files built in place.
func holdsOutput(dir *tree.Node) bool {
	return dir.DiskPath() == "" || output.RecordedInPlace(dir.DiskPath()) == nil
}
