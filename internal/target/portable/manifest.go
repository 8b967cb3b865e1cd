// Package portable holds the rules of Agent Plugins packages, which several
// targets read and write. Section numbers are those of the 1.0.0 specification.
package portable

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// The fixed files of a package.
const (
	ManifestPath = "plugin.json"
	ServersPath  = "mcp.json"
)

const (
	schemaHost = "https://agent-plugins.org/schemas/"
	// Version is the version of the specification that is written.
	Version = "1.0.0"
)

var metadataKeys = []string{"version", "description", "author", "homepage", "repository", "license", "keywords"}

// manifestKeys is all that the specification's closed schema allows.
var manifestKeys = keys.Table{
	keys.Schema, keys.Name, keys.Namespaces, keys.Version, keys.Description, keys.Author, keys.Homepage, keys.Repository,
	keys.License, keys.Keywords,
}

// ManifestKeys returns the keys of a package's manifest.
func ManifestKeys() keys.Table { return manifestKeys }

func schemaID(version, file string) string { return schemaHost + version + "/" + file + ".schema.json" }

// RootManifest returns a folder's plugin.json, or nil, and whether it declares itself a package's.
func RootManifest(dir *tree.Node) (manifest *syntax.Value, isPackage bool) {
	file := dir.Child(ManifestPath)
	if !file.IsFile() {
		return nil, false
	}
	manifest, err := file.Blob.JSON()
	if err != nil {
		return nil, strings.Contains(file.Blob.Text(), schemaHost)
	}
	return manifest, strings.HasPrefix(manifest.Get("$schema").Str(), schemaHost)
}

// IsPackage reports whether a folder is an Agent Plugins package, of any version.
func IsPackage(dir *tree.Node) bool {
	_, isPackage := RootManifest(dir)
	return isPackage
}

// ReadManifest reads a package's plugin.json by §5, for a client that knows those versions.
func ReadManifest(p *read.Pass, plug *plugin.Plugin, bom check.BOM, versions ...string) {
	check.Manifest(p, plug, plug.Dir.Child(ManifestPath), bom)
	manifest, reject := plug.Manifest, read.RejectingPlugin(plug)
	if manifest == nil {
		return
	}
	plug.Namespaces = manifest.Get("extensions")
	ids := make([]string, len(versions))
	for i, version := range versions {
		ids[i] = schemaID(version, "plugin")
	}
	read.Each(reject, check.Required(p, manifest, "$schema", syntax.String), check.OneOf(p, manifest, "$schema", ids...))
	if !read.Each(reject, check.Required(p, manifest, "name", syntax.String)) && write.DottedSlug(plug.Name) != plug.Name {
		reject(check.BadName(p, manifest.Get("name"), "at most 64 of a-z and 0-9, with single hyphens or dots between"))
	}
	for _, key := range [...]string{"version", "description", "homepage", "repository", "license"} {
		read.Each(reject, check.Type(p, manifest, key, syntax.String))
	}
	read.Each(reject, check.Strings(p, manifest, "keywords", syntax.Array), check.Strings(p, manifest, "author", syntax.Object))
	read.Each(reject, check.Closed(p, manifest.Get("author"), "name", "email", "url")...)
	read.Each(read.Ignoring, check.Closed(p, manifest, manifestKeys.Names()...)...)
	read.Each(read.Ignoring, check.Type(p, manifest, "extensions", syntax.Object))
	for _, m := range manifest.Get("extensions").Fields() {
		read.Each(read.Ignoring, check.Type(p, manifest.Get("extensions"), m.Key, syntax.Object))
		if !strings.Contains(m.Key, ".") {
			read.Ignoring(p.Report(rule.NameInvalid, m.KeySpan, "the namespace %s is not a reverse domain name", read.Quoted(m.Key)))
		}
	}
}

// SwitchedOff reports a part of an older layout that a package's manifest stops a client from reading.
// instead is where a package has that part, or "" if it has no place for it.
func SwitchedOff(p *read.Pass, plug *plugin.Plugin, rel, instead string) {
	old := plug.Dir.Find(rel)
	if old == nil || instead != "" && plug.Dir.Find(instead) != nil {
		return
	}
	advice := "let plugfest build write each client its own layout"
	if instead != "" {
		advice = "move it to " + instead + ", or " + advice
	}
	f := p.Report(rule.Shadowed, old.At(), "the Agent Plugins manifest at the root switches off %s", rel).
		So("nothing in it loads").
		See(read.Opening(plug.Manifest), "the Agent Plugins manifest")
	locate.MarkUnread(p, plug, rel, f)
	f.Help("%s", advice)
}

// Manifest returns a package's plugin.json: the author's own, or one made from the metadata.
func Manifest(o *write.Output) *syntax.Value {
	if manifest, isPackage := RootManifest(o.Source.Dir); isPackage && manifest != nil {
		return o.Configured(o.Only(manifest.Clone().SetString("name", o.Name), manifestKeys), metadataKeys...)
	}
	meta := o.Source.Meta
	if o.Own != nil {
		meta = syntax.Merge(meta, write.Metadata(o.Own.Manifest))
	}
	head := syntax.NewObject().SetString("$schema", schemaID(Version, "plugin")).SetString("name", o.Name)
	return syntax.Merge(head, o.Configured(meta, metadataKeys...).Pick(metadataKeys...))
}
