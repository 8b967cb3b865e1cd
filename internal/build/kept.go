package build

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/syntax"
)

// keptNames returns the plugins that failed this time, and whose earlier output stays.
func keptNames(to destination, pairs []*pair) map[string]bool {
	names := map[string]bool{}
	for _, p := range pairs {
		if !p.failed {
			continue
		}
		if _, err := os.Stat(filepath.Join(to.root, filepath.FromSlash(p.folder))); err == nil {
			names[p.name] = true
		}
	}
	return names
}

// withKeptEntries returns a marketplace that still lists the kept plugins as its earlier file did.
func withKeptEntries(fields *syntax.Value, earlierFile string, kept map[string]bool) *syntax.Value {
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
		if name := entry.Get("name").Str(); kept[name] && !listed[name] {
			entries = slices.Insert(entries, min(i, len(entries)), entry)
		}
	}
	return fields.Clone().Set("plugins", syntax.NewArray(entries...))
}
