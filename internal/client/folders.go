package client

import (
	"os"
	"path/filepath"
)

// PluginsIn returns the wanted plugins one level below a staged folder, or else that folder itself.
// It is for a client without marketplaces. A plugin is a folder that has one of the manifests.
func PluginsIn(dir string, source Source, manifests ...string) []string {
	isPlugin := func(dir string) bool {
		_, file := readManifest(dir, manifests)
		return file != ""
	}
	var wanted []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if sub := filepath.Join(dir, entry.Name()); isPlugin(sub) && source.Wants(PluginName(sub, manifests...)) {
			wanted = append(wanted, sub)
		}
	}
	if isPlugin(dir) || len(wanted) == 0 {
		return []string{dir}
	}
	return wanted
}
