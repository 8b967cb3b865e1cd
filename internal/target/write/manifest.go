package write

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
)

// PutManifest writes the plugin's manifest.
func (o *Output) PutManifest(rel string, manifest *syntax.Value) {
	origin := o.Source.At()
	if o.Own != nil {
		origin = o.Own.At()
	}
	o.whole.Written = syntax.Merge(manifest, o.Patch)
	o.PutJSON(rel, o.whole.Written, o.Patch.At().Or(origin))
}

// Manifest starts a manifest: the author's own for this target, or else those keys of the metadata.
func (o *Output) Manifest(metadata ...string) *syntax.Value {
	if o.Own != nil && o.Own.Manifest != nil {
		return o.Configured(o.Own.Manifest.Clone().SetString("name", o.Name), metadata...)
	}
	return syntax.Merge(syntax.NewObject().SetString("name", o.Name), o.Meta().Pick(metadata...))
}

// Only takes out of a manifest the keys that a closed schema forbids.
func (o *Output) Only(manifest *syntax.Value, allowed keys.Table) *syntax.Value {
	manifest.Members = slices.DeleteFunc(manifest.Members, func(m syntax.Member) bool {
		if _, known := allowed.Find(m.Key); known {
			return false
		}
		o.Carry(nil, keys.Key{Name: m.Key})
		o.Report(rule.FieldDropped, m.KeySpan.Or(o.Source.At()), "the schema has no key %s", read.Quoted(m.Key)).So("it is left out")
		return true
	})
	return manifest
}

// Point makes a manifest key lead to rel, where this build put something, and removes it otherwise.
func (o *Output) Point(manifest *syntax.Value, key, rel string) {
	switch {
	case !o.Has(path.Clean(rel)):
		manifest.Delete(key)
	case path.Clean(manifest.Get(key).Str()) != path.Clean(rel):
		manifest.SetString(key, rel)
	}
}
