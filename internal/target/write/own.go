package write

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Components returns what the prompts, hooks or servers have in common.
func Components[C interface{ Base() *plugin.Component }](parts []C) []*plugin.Component {
	all := make([]*plugin.Component, len(parts))
	for i, part := range parts {
		all[i] = part.Base()
	}
	return all
}

// OwnReplaces reports whether the author gave this target hooks or servers of
// its own, and not merely a manifest that leads to the source's file.
func (o *Output) OwnReplaces(key string, source, own []*plugin.Component) bool {
	if o.Own == nil || o.Own == o.Source.Plugin {
		return false
	}
	if len(own) == 0 {
		return o.Own.Manifest.Get(key).Is(syntax.Object, syntax.Array)
	}
	// In a file that both read, an entry that only this target understands was written for it.
	return slices.ContainsFunc(own, func(theirs *plugin.Component) bool {
		return !theirs.Untranslatable && !slices.ContainsFunc(source, func(c *plugin.Component) bool {
			return !c.Untranslatable && c.At.Path() == theirs.At.Path() && c.Name == theirs.Name
		})
	})
}

// Supersede says that the author's own components for this target stand in for the source's of that kind, which are then no loss.
func (o *Output) Supersede(kind plugin.Kind) { o.superseded = append(o.superseded, kind) }

// KeepNative notes that a component was written for this very target, and stands as it is.
func (o *Output) KeepNative(c *plugin.Component) *Outcome {
	outcome := o.Record(c, Kept)
	outcome.native = true
	return outcome
}

// KeepOwn puts back the files of hooks or servers that the author wrote for this target.
func (o *Output) KeepOwn(own []*plugin.Component) {
	for _, c := range own {
		o.KeepNative(c)
		inManifest := o.Own.ManifestFile != nil && c.At.Path() == o.Own.ManifestFile.Display()
		if rel := o.pathOf(c.At); rel != "" && !inManifest {
			o.Files[rel] = o.Source.Files[rel]
		}
	}
}

// IsNative reports whether this very target already loads a prompt where it is.
func (o *Output) IsNative(prompt *plugin.Prompt) bool {
	return prompt.Target == o.Target && prompt.Status != plugin.Dropped && o.Own != nil
}
