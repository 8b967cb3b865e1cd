package jsmodule

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// PackageName returns the nearest name that npm accepts, without any scope.
func PackageName(name string) string {
	if _, bare, scoped := strings.Cut(name, "/"); scoped && strings.HasPrefix(name, "@") {
		name = bare
	}
	if len(name) <= 64 && read.MadeOf(name, "-_.") && name == strings.ToLower(name) && !strings.ContainsAny(name[:1], "-_.") {
		return name
	}
	return write.Slug(name)
}

// startManifest returns the source's package.json with the plugin's metadata. Its other keys stay,
// since type, imports and dependencies decide how the plugin's own scripts load.
func startManifest(o *write.Output) *syntax.Value {
	var given *syntax.Value
	if blob := o.Files[ManifestPath]; blob != nil && strings.TrimSpace(blob.Text()) != "" {
		var err *syntax.Error
		if given, err = blob.JSON(); err != nil && o.Own == nil { // or else the target's reader has reported it
			o.Add(err.Finding(rule.InvalidJSON)).As(diag.Warning).So("the package gets a new one, without any of its keys")
		}
	}
	// The output holds only what ships, and the author's list of files lacks those that the build adds.
	given = given.Clone().Delete("files")
	metadata := ManifestKeys[1:].Names()
	var manifest *syntax.Value
	if o.Own != nil {
		// The author publishes under this name, which may have a scope.
		manifest = o.Configured(given.SetString("name", cmp.Or(given.Get("name").Str(), o.Name)), metadata...)
	} else {
		manifest = o.Manifest(metadata...)
		manifest = syntax.Merge(manifest, given.Delete(slices.Collect(maps.Keys(manifest.ByKey()))...))
	}
	if manifest.Get("version").Str() == "" {
		manifest.SetString("version", cmp.Or(o.Meta().Get("version").Str(), "0.0.0"))
	}
	return manifest
}

// Disown takes out of another target's output what makes the source a package for this module's client.
// An author's package.json that serves several clients is left as it is.
func (m *Module) Disown(o *write.Output) {
	isBuilt := m.IsOurs(o.Source.Dir, o.Source.Dir.Find(m.Entry()))
	if !isBuilt && o.Source.Target != m.Client {
		return
	}
	if isBuilt {
		for rel := range m.code() {
			o.Remove(rel)
		}
		o.Remove(m.DataPath())
	}
	blob := o.Files[ManifestPath]
	if blob == nil {
		return
	}
	manifest, err := blob.JSON()
	if err != nil {
		return
	}
	manifest = manifest.Clone()
	isHandWritten := o.Source.Target == m.Client && o.Source.Modules != nil
	for _, entryKey := range m.EntryKeys {
		key, _, isClientsOwn := strings.Cut(entryKey, ".")
		// A key of npm's own may also name the author's code, which the plugin's scripts import.
		var rest *syntax.Value
		if isBuilt && !isHandWritten && !isClientsOwn {
			rest = m.withoutEntry(manifest.Get(key))
		}
		if rest == nil {
			manifest.Delete(key)
		} else {
			manifest.Set(key, rest)
		}
		o.Carry(nil, keys.Key{Name: key}) // what it leads to is accounted for one by one
	}
	if o.Source.Target == m.Client {
		carryNpmKeys(o, manifest)
	}
	o.PutJSON(ManifestPath, manifest, o.Source.At())
}

// withoutEntry returns a path, or an object of paths, without our module's. It returns nil if nothing else is left.
func (m *Module) withoutEntry(value *syntax.Value) *syntax.Value {
	if !value.Is(syntax.Object) {
		if path.Clean(value.Str()) == m.Entry() {
			return nil
		}
		return value
	}
	rest := syntax.NewObject()
	for _, member := range value.Fields() {
		rest.Set(member.Key, m.withoutEntry(member.Value))
	}
	return rest.OrNil()
}

// carryNpmKeys notes that the keys which npm or a runtime reads are no loss, since the file stays.
func carryNpmKeys(o *write.Output, manifest *syntax.Value) {
	for _, key := range [...]string{
		"type", "private", "main", "exports", "imports", "bin", "files", "scripts", "engines", "bugs", "funding", "packageManager",
		"dependencies", "devDependencies", "peerDependencies", "optionalDependencies", "publishConfig", "workspaces",
	} {
		if manifest.Has(key) {
			o.Carry(nil, keys.Key{Name: key})
		}
	}
}
