package build

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/syntax"
)

// keptPlugins returns the earlier output that stays because its source failed this time: each plugin's folder, by its name.
func keptPlugins(to destination, pairs []*pair) map[string]string {
	kept, wanted := map[string]string{}, map[string]bool{}
	var unnamed *pair
	for _, p := range pairs {
		wanted[p.folder] = true
		if !p.failed {
			continue
		}
		if _, err := os.Stat(filepath.Join(to.root, p.folder)); err == nil {
			kept[p.name] = p.folder
		} else if p.source.Manifest == nil && p.source.Entry == nil && p.source.listedAs == "" {
			unnamed = p
		}
	}
	if unnamed == nil {
		return kept
	}
	// Its name was in the manifest that cannot be read, so any folder that no other plugin wants may be its own.
	dir := path.Dir(unnamed.folder)
	entries, _ := os.ReadDir(filepath.Join(to.root, dir)) // without the folder there is nothing to keep
	for _, entry := range entries {
		if folder := path.Join(dir, entry.Name()); entry.IsDir() && !wanted[folder] {
			kept[entry.Name()] = folder
		}
	}
	return kept
}

// withKeptEntries returns a marketplace that still lists the kept plugins as its earlier file did.
func withKeptEntries(fields *syntax.Value, earlierFile string, kept map[string]string) *syntax.Value {
	if len(kept) == 0 {
		return fields
	}
	file, err := syntax.ReadFile(earlierFile)
	if err != nil {
		return fields // nothing was listed
	}
	earlier, _ := syntax.ParseJSON(file)
	entries := slices.Clone(fields.Get("plugins").List())
	listed := map[string]bool{}
	for _, entry := range entries {
		listed[entry.Get("name").Str()] = true
	}
	for i, entry := range earlier.Get("plugins").List() {
		if name := entry.Get("name").Str(); kept[name] != "" && !listed[name] {
			entries = slices.Insert(entries, min(i, len(entries)), entry)
		}
	}
	return fields.Clone().Set("plugins", syntax.NewArray(entries...))
}
