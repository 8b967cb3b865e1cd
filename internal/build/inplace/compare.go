package inplace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// A loss is one way in which the shared folder gives the client less than the ordinary output.
type loss struct {
	component *plugin.Component // of the source; nil for the plugin as a whole
	fate      write.Fate
	rule      *diag.Rule
	at        diag.Span
	cause     string
	effect    string
	// wantedPath is a file of the source that stands where the client needs its own, or "".
	wantedPath string
}

// compare returns what a reading of the shared folder lacks.
func (f *fitting) compare(got *plugin.Plugin) []loss {
	if got.Rejected != "" && f.Loaded.Rejected == "" {
		return []loss{{
			fate: write.Degraded, rule: rule.FeatureLost, at: f.Source.At(),
			cause: "in place, the plugin does not load", effect: got.Rejected,
		}}
	}
	return slices.Concat(f.comparePrompts(got), f.surplusPrompts(got), f.compareHooks(got), f.compareServers(got))
}

func lossOf(c *plugin.Component, fate write.Fate, r *diag.Rule, effect string) loss {
	subject := c.Kind.Noun() + " " + read.Quoted(c.Name)
	if c.Kind == plugin.HookKind {
		subject = c.Name + " hook"
	}
	cause := "in place, there is no room for a translation of the " + subject
	return loss{component: c, fate: fate, rule: r, at: c.At, cause: cause, effect: effect}
}

// leftOut words the effect on a component that does not load. seen is the client's reading of the source's own, or nil.
func leftOut(kind plugin.Kind, seen *plugin.Component) string {
	effect := "the " + kind.Noun() + " is left out"
	if seen != nil && seen.Reason != "" {
		effect += ", since as it stands " + seen.Reason
	}
	return effect
}

// contested returns the path if the client needs its own file there and the author has one, and otherwise "".
func (f *fitting) contested(rel string) string {
	isNeeded := f.places.IsContested(rel)
	for _, pointer := range f.places.Pointers {
		isNeeded = isNeeded || pointer.Default == rel && pointer.None == nil
	}
	if !isNeeded || !f.canAdd() || f.folder.Dir.Find(rel) == nil {
		return ""
	}
	return rel
}

func (f *fitting) comparePrompts(got *plugin.Plugin) []loss {
	var losses []loss
	loaded := byFile(got)
	for _, p := range f.prompts {
		seen, isTranslation := f.counterpart(p, loaded)
		var l loss
		switch {
		case seen == nil:
			l = lossOf(&p.source.Component, write.Dropped, rule.ComponentDropped, leftOut(p.source.Kind, nil))
		case seen.Status == plugin.Dropped:
			l = lossOf(&p.source.Component, write.Dropped, rule.ComponentDropped, leftOut(p.source.Kind, &seen.Component))
		case isTranslation:
			continue
		default:
			how := f.unlike(p.wanted, seen)
			if how == "" {
				continue
			}
			r := rule.FeatureLost
			if restriction := f.lostRestriction(p.wanted, seen); restriction != "" {
				r, how = rule.RestrictionLost, restriction
			}
			l = lossOf(&p.source.Component, write.Degraded, r, "it loads as it stands, so "+how)
		}
		if p.source.Kind == plugin.Agent {
			l.wantedPath = f.contested(p.outcome.Path)
		}
		losses = append(losses, l)
	}
	return losses
}

// counterpart returns what the client reads in the shared folder for a prompt, or nil.
func (f *fitting) counterpart(p *prompt, loaded map[string]*plugin.Prompt) (seen *plugin.Prompt, isTranslation bool) {
	for _, rel := range [...]string{p.copied, p.outcome.Path} {
		if f.added[rel] != nil && loaded[rel] != nil {
			return loaded[rel], true
		}
	}
	return loaded[p.original], false
}

// unlike says how the client's reading of a source file differs from its reading of the translation. It returns "" if it does not.
func (f *fitting) unlike(wanted, seen *plugin.Prompt) string {
	// Where the author gave no description, the client's own stand-in is as good as the build's.
	isDescribed := seen.Fields != nil || strings.TrimSpace(seen.Summary) == ""
	switch {
	case seen.Status > wanted.Status:
		return seen.Reason
	case seen.Kind != wanted.Kind || seen.Name != wanted.Name:
		return fmt.Sprintf("it is the %s %s", seen.Kind, read.Quoted(seen.Name))
	case seen.ManualOnly != wanted.ManualOnly || seen.Listed != wanted.Listed:
		return "the model is not told of it as the author meant"
	case isDescribed && read.OneLine(seen.Summary) != read.OneLine(wanted.Summary):
		return "it has another description"
	}
	if differing := f.differingKeys(wanted, seen); differing != nil {
		return differing[0].Name + " is not translated"
	}
	if strings.TrimSpace(seen.Instructions()) != strings.TrimSpace(wanted.Instructions()) {
		return "its text is not the one for this client"
	}
	if wanted.Kind != plugin.Skill {
		return ""
	}
	folder := wanted.File.Parent
	for _, rel := range filesIn(folder) {
		inner := strings.TrimPrefix(rel, folder.Path+"/")
		if inner != wanted.File.Name && !isSame(seen.File.Parent.Find(inner), f.Files[rel]) {
			return "its file " + inner + " is not the one for this client"
		}
	}
	return ""
}

// differingKeys returns the keys that mean something to the client, and have another value in the source's frontmatter.
func (f *fitting) differingKeys(wanted, seen *plugin.Prompt) []keys.Key {
	var differing []keys.Key
	for _, key := range f.Keys().Of(wanted.Kind) {
		ours, theirs := wanted.Fields.Get(key.Name), seen.Fields.Get(key.Name)
		switch {
		case key.Name == keys.Name.Name || key.Name == keys.Description.Name:
		case ours == nil && theirs == nil, ours != nil && theirs != nil && ours.Equal(theirs):
		case ours == nil && key.Idle(theirs):
		default:
			differing = append(differing, key)
		}
	}
	return differing
}

// lostRestriction is unlike for the differences that let the model do more.
func (f *fitting) lostRestriction(wanted, seen *plugin.Prompt) string {
	if seen.Listed && !wanted.Listed {
		return "the model may use it unasked"
	}
	for _, key := range f.differingKeys(wanted, seen) {
		if key.Class == keys.Restriction {
			return "its limit under " + key.Name + " is not translated"
		}
	}
	return ""
}

// surplusPrompts returns the prompts that the client finds in the shared folder, and that the ordinary output does not give it.
func (f *fitting) surplusPrompts(got *plugin.Plugin) []loss {
	loaded := byFile(got)
	accounted := map[*plugin.Prompt]bool{}
	sources := map[string]*plugin.Prompt{}
	for _, p := range f.prompts {
		seen, _ := f.counterpart(p, loaded)
		accounted[seen] = true
		sources[p.original] = p.source
	}
	var losses []loss
	ordinary := byFile(f.Loaded)
	for rel, extra := range loaded {
		isOrdinary := ordinary[rel] != nil && sources[rel] == nil || f.added[rel] != nil
		if accounted[extra] || isOrdinary || extra.Status == plugin.Dropped {
			continue
		}
		l := loss{
			fate: write.Degraded, rule: rule.FeatureLost, at: extra.At,
			cause:  fmt.Sprintf("in place, the %s %s cannot be hidden", extra.Kind, read.Quoted(extra.Name)),
			effect: "it loads, though it is not built for this client",
		}
		if source := sources[rel]; source != nil {
			l.component, l.effect = &source.Component, "it loads as it stands, beside its translation"
		}
		if sources[rel] != nil && sources[rel].ManualOnly && extra.Listed {
			l.rule, l.effect = rule.RestrictionLost, "the model may use it unasked"
		}
		losses = append(losses, l)
	}
	return losses
}

// unplacedFiles returns the plain files that overrides, partials or markers change for this client, and that it does not get.
func (f *fitting) unplacedFiles() []loss {
	var losses []loss
	for _, rel := range f.Source.Files.Paths() {
		blob := f.Source.Files[rel]
		if f.Files[rel] != blob || f.placed[rel] || isSame(f.folder.Dir.Find(rel), blob) || f.isComponentFile(rel) {
			continue
		}
		losses = append(losses, loss{
			fate: write.Degraded, rule: rule.FeatureLost, at: diag.At(blob.Display),
			cause: "in place, a client cannot get its own " + rel, effect: "it gets what the plugin's folder has",
		})
	}
	return losses
}

// isComponentFile reports whether a file of the ordinary output is compared as part of a component or the manifest.
func (f *fitting) isComponentFile(rel string) bool {
	blob := f.Files[rel]
	holds := func(p *prompt) bool { return tree.Within(placeOf(p.wanted.Kind, p.outcome.Path), rel) }
	declares := func(c *plugin.Component) bool { return c.At.Path() == blob.Display }
	isManifest := f.Loaded.ManifestFile != nil && f.Loaded.ManifestFile.Blob == blob
	return isManifest || slices.ContainsFunc(f.prompts, holds) || slices.ContainsFunc(f.Loaded.Components(), declares)
}
