package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

// Names lists what a manifest is usually called. The contract fixes no name.
func Names() []string { return []string{"manifest.json", "plugin.json", "plugin.yaml", "plugin.yml"} }

// Recognizes reports whether a parsed file is meant as a Clowder manifest,
// however wrong. A usual name needs less proof than any other.
func Recognizes(name string, root *syntax.Value) bool {
	signs := 0
	for _, sign := range []bool{
		root.Has("pluginId"), root.Has("contractVersion"),
		root.Get("features").Is(syntax.Array), root.Get("runtime").Has("transport"),
	} {
		if sign {
			signs++
		}
	}
	return signs >= 2 || root.Has("pluginId") && slices.Contains(Names(), path.Base(name))
}

// Resembles is a rougher Recognizes, which needs no parsing.
func Resembles(text string) bool {
	return strings.Contains(text, "pluginId") && strings.Contains(text, "contractVersion")
}

// IsYAML reports whether a manifest of this name is in YAML, as later ones usually are.
func IsYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }
