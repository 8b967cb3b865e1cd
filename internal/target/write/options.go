package write

import (
	"github.com/plugfest/plugfest/internal/plugin"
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
	// PackageAgents, if set, writes a package's agents for the client that loads them.
	PackageAgents func(*Output)
}

// Meta returns the source's metadata, with the configuration's.
func (o *Output) Meta() *syntax.Value {
	return o.Configured(o.Source.Meta, "displayName", "version", "description", "license", "category", "logo", "author", "homepage", "repository", "keywords", "tags")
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

// addStartHook adds the hook that runs StartScript. It is none of the author's
// components, and its script speaks the client's dialect, so nothing is reported of it.
func (o *Output) addStartHook(style *HookStyle, events *syntax.Value) {
	hook := &plugin.Hook{
		Event: "SessionStart", Matcher: "startup|resume", Type: "command", Seconds: 15,
		Command: syntax.NewString(`sh "${CLAUDE_PLUGIN_ROOT}/` + o.StartScript + `"`),
	}
	o.Trial(func(trial *Output) { trial.addHook(style, events, hook, nil) })
}
