package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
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

// laterDialect returns the first thing that only later contracts have. Their
// contractVersion often still says 0.1.0, so that cannot tell.
func laterDialect(root *syntax.Value) (what string, at diag.Span, found bool) {
	for _, m := range root.Fields() {
		switch m.Key {
		case "signals", "configuration", "configurationVariants", "contributions", "icon", "steps", "test", "permissions", "projectOutputs", "call":
			return "the field " + m.Key, m.KeySpan, true
		}
	}
	if description := root.Get("description"); len(description.Fields()) > 0 {
		return "a localised description", description.Span, true
	}
	if m := root.Get("runtime").Member("dataDirectory"); m != nil {
		return "the field runtime.dataDirectory", m.KeySpan, true
	}
	for _, feature := range root.Get("features").List() {
		if m := feature.Member("contributions"); m != nil {
			return "a feature's contributions", m.KeySpan, true
		}
		for _, capability := range feature.Get("capabilities").List() {
			switch capability.Str() {
			case "media.read", "thread.write", "task.read", "task.write", "data.directory", "cloud.conversation.host":
				return "the capability " + capability.Text, capability.Span, true
			}
		}
	}
	return "", diag.Span{}, false
}
