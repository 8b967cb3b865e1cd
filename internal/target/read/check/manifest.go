package check

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// BOM says what a client does with a byte order mark in a JSON file.
type BOM bool

// What a client can do with one.
const (
	SkipsBOM   BOM = false
	RejectsBOM BOM = true
)

// JSON reads a file that must hold an object. With a finding, the client does
// not load the file; the object is still returned if the cause is only a BOM.
func JSON(p *read.Pass, n *tree.Node, bom BOM) (*syntax.Value, *diag.Finding) {
	if f := locate.Unreadable(p, n); f != nil {
		return nil, f
	}
	value, err := n.Blob.JSON()
	switch {
	case err != nil && err.Limit:
		return nil, p.Add(err.Finding(rule.UnreadableFile))
	case err != nil:
		return nil, p.Add(err.Finding(rule.InvalidJSON))
	case value.Kind != syntax.Object:
		return nil, p.Report(rule.FieldType, value.Span, "the file holds %s, not an object", value.Kind)
	}
	if err := syntax.BOMError(value.Span.File); err != nil && bom == RejectsBOM {
		return value, p.Add(err.Finding(rule.ByteOrderMark))
	}
	return value, nil
}

// Manifest reads a plugin's manifest, takes its name, and rejects the plugin if it cannot be read.
func Manifest(p *read.Pass, plug *plugin.Plugin, file *tree.Node, bom BOM) {
	var fault *diag.Finding
	plug.ManifestFile = file
	plug.Manifest, fault = JSON(p, file, bom)
	if fault != nil {
		read.RejectPlugin(plug, fault)
	}
	if name := plug.Manifest.Get("name").Str(); name != "" {
		plug.Name = name
	}
}

// NeedManifest rejects a plugin that lacks the manifest at rel, unless the site is bare.
func NeedManifest(p *read.Pass, plug *plugin.Plugin, site read.Site, rel string) {
	if site.Bare {
		return
	}
	if other := site.Dir.FindFold(rel); other != nil && site.Dir.Rel(other) != rel {
		read.RejectPlugin(plug, locate.WrongCase(p, other, site.Dir.Rel(other), rel))
		return
	}
	read.RejectPlugin(plug, p.Report(rule.ManifestMissing, site.Dir.At(), "there is no %s", rel).Help("plugfest build writes one"))
}

// ForCatalogue reports each key that a catalogue demands and the plugin's manifest lacks.
func ForCatalogue(p *read.Pass, plug *plugin.Plugin, keys ...string) {
	for _, key := range keys {
		if plug.Manifest != nil && !plug.Manifest.Has(key) {
			p.Report(rule.CatalogueDemand, read.Opening(plug.Manifest), "the manifest has no %s", key).So("the catalogue demands it")
		}
	}
}
