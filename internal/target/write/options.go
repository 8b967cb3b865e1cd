package write

import (
	"github.com/plugfest/plugfest/internal/syntax"
)

// Options are the choices that the configuration makes for a plugin in a target.
type Options struct {
	Format string // a layout, for a target that has several; "" or "auto" lets it choose
	// Defaults is metadata for what a manifest lacks, and Stamp replaces what it has.
	Defaults, Stamp *syntax.Value
	// Patch is merged into the finished manifest.
	Patch *syntax.Value
	// StartScript is a file of the plugin that sh is to run when a session starts, or "".
	StartScript string
	// InPlace says that the source's files stay where they are, and that a translated prompt goes into another folder of the same depth.
	InPlace bool
	// HookFolder, if set, holds the scripts that the build adds to the hooks. It is two levels below the plugin's top.
	HookFolder string
	// NoBridge leaves the scripts of hooks to the target's own protocol.
	NoBridge bool
	// PackageAgents, if set, writes a package's agents for the client that loads them.
	PackageAgents func(*Output)
}

// Meta returns the source's metadata, with the configuration's.
func (o *Output) Meta() *syntax.Value {
	return o.Configured(o.Source.Meta, "displayName", "version", "description", "license", "category", "logo", "author", "homepage",
		"repository", "keywords", "tags")
}

// Configured returns fields with the configuration's metadata for those keys.
func (o *Output) Configured(fields *syntax.Value, keys ...string) *syntax.Value {
	if o.Defaults == nil && o.Stamp == nil {
		return fields
	}
	fields = fields.Clone()
	for _, key := range keys {
		if !fields.Has(key) {
			fields.Set(key, o.Defaults.Get(key))
		}
		fields.Set(key, o.Stamp.Get(key))
	}
	return fields
}
