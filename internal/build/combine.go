package build

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/tree"
)

// holderKind returns the kind of component that some target looks for in the file at rel, or "".
func holderKind(rel string) plugin.Kind {
	for _, t := range all.Targets() {
		for _, holder := range t.Info().Keys.Paths {
			if holder.Name == rel && holder.Holds != "" {
				return holder.Holds
			}
		}
	}
	return ""
}

// usualPlaces returns the manifest key and the path of a kind, in the first target that has both.
func usualPlaces(kind plugin.Kind) (key, rel string) {
	holdsIt := func(k keys.Key) bool { return k.Holds == kind }
	for _, t := range all.Targets() {
		tables := t.Info().Keys
		inManifest, inFolder := slices.IndexFunc(tables.Manifest, holdsIt), slices.IndexFunc(tables.Paths, holdsIt)
		if inManifest >= 0 && inFolder >= 0 {
			return tables.Manifest[inManifest].Name, tables.Paths[inFolder].Name
		}
	}
	return "", ""
}

// combined returns the file at rel when two sources have one. The files that
// list a plugin's parts are merged, and any other must be the same in both.
func combined(rel string, first, second *tree.Blob) (*tree.Blob, *diag.Finding) {
	if first == nil || first == second {
		return second, nil
	}
	text, err := first.Read()
	if err == nil && text.Text == second.Text() && first.Executable() == second.Executable() {
		return first, nil
	}
	clash := func(at, other diag.Span, what string) (*tree.Blob, *diag.Finding) {
		f := diag.New(project.RuleInvalid, at, "two sources of one plugin have %s: this one, and %s", what, first.Display)
		return first, f.See(other, "the other source").Help("rename or exclude one, or move the one that should win to overrides")
	}
	listsServers := holderKind(rel) == plugin.MCP
	_, hooksFile := usualPlaces(plugin.HookKind)
	if !listsServers && rel != hooksFile && !slices.Contains(clientFiles(), rel) {
		return clash(diag.At(second.Display), diag.At(first.Display), rel)
	}
	a, aErr := first.JSON()
	b, bErr := second.JSON()
	if err := cmp.Or(aErr, bErr); err != nil {
		return first, err.Finding(project.RuleInvalid)
	}
	servers := func(file *syntax.Value) *syntax.Value {
		if listsServers && !file.Has("mcpServers") {
			return file
		}
		return file.Get("mcpServers")
	}
	for _, m := range servers(b).Fields() {
		if other := servers(a).Get(m.Key); other != nil && !other.Equal(m.Value) {
			return clash(m.KeySpan, servers(a).KeyAt(m.Key), "the server "+m.Key)
		}
	}
	merged := syntax.Merge(a, syntax.Merge(b, a)).Clone() // a's values win, and its keys come first
	if listsServers {
		merged = merged.Pick("$schema").Set("mcpServers", syntax.Merge(servers(a), servers(b)).Clone().Delete("$schema"))
	}
	joinLists(merged, a, b)
	return rewritten(first, merged), nil
}

// joinLists gives merged the hooks and the paths of both a and b, where merging has kept only those of a.
func joinLists(merged, a, b *syntax.Value) {
	for _, event := range a.Get("hooks").Fields() {
		more := b.Get("hooks").Get(event.Key)
		if event.Value.Is(syntax.Array) && more.Is(syntax.Array) {
			both := syntax.NewArray(slices.Concat(event.Value.Items, more.Items)...)
			merged.Set("hooks", merged.Get("hooks").Clone().Set(event.Key, both))
		}
	}
	for _, key := range [...]string{"skills", "agents", "commands"} {
		paths := slices.Concat(a.Get(key).Strings(), b.Get(key).Strings())
		if a.Has(key) && b.Has(key) && paths != nil {
			slices.Sort(paths)
			merged.Set(key, syntax.NewStrings(slices.Compact(paths)...))
		}
	}
}

func rewritten(blob *tree.Blob, value *syntax.Value) *tree.Blob {
	return tree.GeneratedJSON(blob.Display, value, diag.At(blob.Display))
}

// unshippedKeys returns the keys by which a manifest would lead to a kind that is left out.
func unshippedKeys(s project.Selection) (unshipped []string) {
	kinds := [...]plugin.Kind{plugin.Skill, plugin.Agent, plugin.Command, plugin.Rule, plugin.HookKind, plugin.MCP, plugin.LSP}
	for _, kind := range kinds {
		if key, rel := usualPlaces(kind); !s.ShipsKind(rel) {
			unshipped = append(unshipped, key)
		}
	}
	return unshipped
}

// undeclare takes the kinds that are left out from the manifests among files, and from copies of the entries.
func undeclare(s project.Selection, files tree.Files, entries []*plugin.Entry) []*plugin.Entry {
	unshipped := unshippedKeys(s)
	for _, rel := range clientFiles() {
		if blob := files[rel]; blob != nil && unshipped != nil {
			if manifest, _ := blob.JSON(); slices.ContainsFunc(unshipped, manifest.Has) {
				files[rel] = rewritten(blob, manifest.Clone().Delete(unshipped...))
			}
		}
	}
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if slices.ContainsFunc(unshipped, entry.Fields.Has) {
			entries[i] = new(*entry)
			entries[i].Fields = entry.Fields.Clone().Delete(unshipped...)
		}
	}
	return entries
}
