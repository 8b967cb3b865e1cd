// Package write holds what the targets' writers have in common: translating
// prompts, hooks and servers, and keeping account of what is lost.
package write

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// Fate is what became of a component in one target.
type Fate int

// The fates, from best to worst.
const (
	Kept Fate = iota
	Translated
	Degraded
	Dropped
)

func (f Fate) String() string { return [...]string{"kept", "translated", "degraded", "dropped"}[f] }

// An Outcome is the fate of one component of the source.
type Outcome struct {
	Component *plugin.Component
	Fate      Fate
	Path      string // of the prompt that it became, for reading back
	// Doomed marks one that is written as the author asked, though the client will skip it.
	Doomed bool
}

// An Output is one plugin being written for one target, in memory.
type Output struct {
	read.Pass
	Options
	Source *Source
	// Own is this target's reading of a manifest that the author wrote for it, or nil.
	Own     *plugin.Plugin
	Name    string // of the plugin in this target
	Display string // its folder, as reports show it

	Files    tree.Files
	Outcomes []*Outcome

	byComponent map[*plugin.Component]*Outcome
	taken       map[string]bool // names given out, with their folder
}

// Start fills an Output with the source's files, less those that describe it
// to a client: the manifests given, and the files of its hooks and servers.
func (o *Output) Start(manifests []string) {
	o.Files = maps.Clone(o.Source.Files)
	o.byComponent, o.taken = map[*plugin.Component]*Outcome{}, map[string]bool{}
	o.Remove(manifests...)
	for _, hook := range o.Source.Hooks {
		o.Remove(o.pathOf(hook.At))
	}
	for _, server := range o.Source.Servers {
		o.Remove(o.pathOf(server.At))
	}
}

// pathOf returns which of the source's files a span is in, or "".
func (o *Output) pathOf(at diag.Span) string {
	for rel, blob := range o.Source.Files {
		if blob.Display == at.Path() {
			return rel
		}
	}
	return ""
}

// Trial returns what writing part of the plugin would lose, without keeping any of it.
func (o *Output) Trial(part func(*Output)) []*diag.Finding {
	trial := *o
	trial.Findings, trial.Outcomes, trial.Files, trial.byComponent = nil, nil, tree.Files{}, map[*plugin.Component]*Outcome{}
	part(&trial)
	return slices.DeleteFunc(trial.Findings, func(f *diag.Finding) bool { return f.Severity == diag.Note })
}

// Remove leaves files out.
func (o *Output) Remove(paths ...string) {
	for _, rel := range paths {
		delete(o.Files, rel)
	}
}

// Put adds a generated file, which stands for origin in the source.
func (o *Output) Put(rel, text string, origin diag.Span) {
	o.Files[rel] = tree.Generated(o.Display+"/"+rel, text, strings.HasPrefix(text, "#!"), origin)
}

// PutJSON is Put for JSON. Where the source has that file with the same content, its bytes are kept.
func (o *Output) PutJSON(rel string, value *syntax.Value, origin diag.Span) {
	if blob := o.Source.Files[rel]; blob != nil {
		if held, _ := blob.JSON(); held.Equal(value) && syntax.BOMError(held.Span.File) == nil {
			o.Files[rel] = blob
			return
		}
	}
	o.Put(rel, value.JSON(), origin)
}

// PutManifest writes the plugin's manifest.
func (o *Output) PutManifest(rel string, manifest *syntax.Value) {
	origin := o.Source.At()
	if o.Own != nil {
		origin = o.Own.At()
	}
	o.PutJSON(rel, syntax.Merge(manifest, o.Patch), o.Patch.At().Or(origin))
}

// Manifest starts a manifest: the author's own for this target, or else those keys of the metadata.
func (o *Output) Manifest(keys ...string) *syntax.Value {
	if o.Own != nil && o.Own.Manifest != nil {
		return o.Configured(o.Own.Manifest.Clone().SetString("name", o.Name), keys...)
	}
	return syntax.Merge(syntax.NewObject().SetString("name", o.Name), o.Meta().Pick(keys...))
}

// Only takes out of a manifest the keys that a closed schema forbids.
func (o *Output) Only(manifest *syntax.Value, keys ...string) *syntax.Value {
	manifest.Members = slices.DeleteFunc(manifest.Members, func(m syntax.Member) bool {
		if !slices.Contains(keys, m.Key) {
			o.Report(rule.FieldDropped, m.KeySpan.Or(o.Source.At()), "the schema has no key %s", read.Quoted(m.Key)).So("it is left out")
		}
		return !slices.Contains(keys, m.Key)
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

// PointAtPrompts is Point for the folder of a kind. Places that the author
// declared for this target stay, and the folder joins them if it is needed too.
func (o *Output) PointAtPrompts(manifest *syntax.Value, kind plugin.Kind) {
	key := string(kind) + "s"
	declared := manifest.Get(key)
	if !slices.ContainsFunc(o.Prompts(kind), o.isNative) || declared == nil {
		o.Point(manifest, key, "./"+key+"/")
		return
	}
	named := slices.ContainsFunc(declared.Strings(), func(rel string) bool { return path.Clean(rel) == key })
	moved := slices.ContainsFunc(o.Outcomes, func(out *Outcome) bool { return out.Fate > Kept && tree.Within(key, out.Path) })
	if moved && !named {
		manifest.Set(key, syntax.NewStrings(append(declared.Strings(), "./"+key+"/")...))
	}
}

// Has reports whether the output has a file, or a folder with files, at rel.
func (o *Output) Has(rel string) bool {
	if o.Files[rel] != nil {
		return true
	}
	for held := range o.Files {
		if tree.Within(rel, held) {
			return true
		}
	}
	return false
}

// Record notes a component's fate. The worst one that it is given stays.
func (o *Output) Record(c *plugin.Component, fate Fate) *Outcome {
	outcome := o.byComponent[c]
	if outcome == nil {
		outcome = &Outcome{Component: c}
		o.byComponent[c], o.Outcomes = outcome, append(o.Outcomes, outcome)
	}
	outcome.Fate = max(outcome.Fate, fate)
	return outcome
}

// Weaken reports that a component works less well in this target. A rule that is only a note leaves it translated.
func (o *Output) Weaken(c *plugin.Component, r *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	if r.Severity == diag.Note {
		o.Record(c, Kept)
	} else {
		o.Record(c, Degraded)
	}
	return o.Report(r, at.Or(c.At), format, args...)
}

// Drop reports that a component is left out of this target.
func (o *Output) Drop(c *plugin.Component, r *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	o.Record(c, Dropped).Path = ""
	return o.Report(r, at.Or(c.At), format, args...).So("the " + c.Kind.Noun() + " is left out")
}

// Unsupported drops a component of a kind that the target does not have.
func (o *Output) Unsupported(c *plugin.Component) *diag.Finding {
	return o.Drop(c, rule.ComponentDropped, c.At, "the %s %s has no counterpart", c.Kind.Noun(), read.Quoted(c.Name))
}

// claim returns a name that nothing in folder has yet: name itself, or name with the suffix.
func (o *Output) claim(folder, name, suffix string) string {
	const maxName = 64
	free := name
	for n := 1; o.taken[folder+"/"+strings.ToLower(free)]; n++ {
		ending := "-" + suffix
		if n > 1 {
			ending = fmt.Sprintf("%s-%d", ending, n)
		}
		free = strings.TrimRight(name[:min(len(name), maxName-len(ending))], "-") + ending
	}
	o.taken[folder+"/"+strings.ToLower(free)] = true
	return free
}

// Claim gives a prompt a name in a folder, and says so if another had the one it wanted.
func (o *Output) Claim(prompt *plugin.Prompt, folder, name string) string {
	free := o.claim(folder, name, string(prompt.Kind))
	if free != name {
		o.Record(&prompt.Component, Translated)
		o.Report(rule.Renamed, prompt.At, "the name %s of this %s clashes with another component's", read.Quoted(name), prompt.Kind).
			So("it is named " + read.Quoted(free)).Help("rename one of them to choose for yourself")
	}
	return free
}
