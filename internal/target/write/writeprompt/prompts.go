// Package writeprompt translates skills, commands, agents and rules into a target's style.
package writeprompt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// PointAt is Point for the folder of a kind. Places that the author
// declared for this target stay, and the folder joins them if it is needed too.
func PointAt(o *write.Output, manifest *syntax.Value, kind plugin.Kind) {
	key := string(kind) + "s"
	declared := manifest.Get(key)
	if !slices.ContainsFunc(OfKind(o, kind), o.IsNative) || declared == nil {
		o.Point(manifest, key, "./"+key+"/")
		return
	}
	named := slices.ContainsFunc(declared.Strings(), func(rel string) bool { return path.Clean(rel) == key })
	moved := slices.ContainsFunc(o.Outcomes, func(out *write.Outcome) bool { return out.Fate > write.Kept && tree.Within(key, out.Path) })
	if moved && !named {
		manifest.Set(key, syntax.NewStrings(append(declared.Strings(), "./"+key+"/")...))
	}
}

// OfKind returns the prompts of a kind that are to be written: the source's,
// unless the author's manifest for this target points at others.
func OfKind(o *write.Output, kind plugin.Kind) []*plugin.Prompt {
	prompts := translatable(o.Source.Plugin, kind)
	if o.Own == nil || o.Own == o.Source.Plugin || !o.Own.Manifest.Has(string(kind)+"s") {
		return prompts
	}
	own := translatable(o.Own, kind)
	for _, prompt := range own {
		shared := slices.ContainsFunc(prompts, func(other *plugin.Prompt) bool { return other.File == prompt.File })
		if !shared && prompt.Status != plugin.Dropped {
			o.Supersede(kind)
			return own
		}
	}
	return prompts
}

func translatable(plug *plugin.Plugin, kind plugin.Kind) []*plugin.Prompt {
	var prompts []*plugin.Prompt
	for _, prompt := range plug.Prompts {
		if prompt.Kind == kind && !prompt.Untranslatable {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

// Foreign returns the prompts of a kind that need translating. It keeps the
// others as they are, and takes the files of these out of the output.
func Foreign(o *write.Output, kind plugin.Kind) []*plugin.Prompt {
	var foreign []*plugin.Prompt
	for _, prompt := range OfKind(o, kind) {
		if o.IsNative(prompt) {
			o.KeepNative(&prompt.Component).Path = o.SourcePath(prompt)
			o.FreeName(string(kind)+"s", prompt.Name, "")
		} else {
			foreign = append(foreign, prompt)
		}
	}
	return Take(o, kind, foreign)
}

// Take takes the files of prompts out of the output, with those of the kind
// that the source's client does not load, which another client might.
func Take(o *write.Output, kind plugin.Kind, prompts []*plugin.Prompt) []*plugin.Prompt {
	for _, prompt := range o.Source.Prompts {
		if prompt.Kind == kind && prompt.Untranslatable && prompt.Target != o.Target {
			o.Remove(o.SourcePath(prompt))
		}
	}
	for _, prompt := range prompts {
		o.Remove(o.SourcePath(prompt))
	}
	return prompts
}

// KeepReferred puts a prompt's original file back if another file refers to it
// by path. It is for a target that would not load the file from there.
func KeepReferred(o *write.Output, prompt *plugin.Prompt) {
	if rel := o.SourcePath(prompt); rel != "" && o.Files[rel] == nil && o.Source.Files[rel] != nil && o.Source.References()[rel] {
		o.Files[rel] = o.Source.Files[rel]
	}
}

// Summary returns a prompt's description, or what stands in for one.
func Summary(prompt *plugin.Prompt) string {
	return cmp.Or(strings.TrimSpace(prompt.Summary), diag.Clip(readprompt.FirstLine(prompt.Instructions()), 200), prompt.Name)
}

// Put writes a prompt as Markdown. Frontmatter that already says the same keeps its bytes.
func Put(o *write.Output, rel string, prompt *plugin.Prompt, fields *syntax.Value, body string) {
	if prompt.File != nil && prompt.Text == "" {
		document, _ := prompt.File.Blob.Document() // it was read without error, or the prompt would be lost
		exact := document.Exact()
		if document.Uniform() && exact.Fields.Equal(fields) {
			putUnderOwnFrontmatter(o, rel, prompt, exact.Body, body)
			return
		}
	}
	front := "---\n" + fields.YAML() + "---\n"
	if line, _, _ := strings.Cut(body, "\n"); strings.HasSuffix(line, "\r") {
		front = strings.ReplaceAll(front, "\n", "\r\n")
	}
	PutTranslation(o, rel, prompt, front+strings.ToValidUTF8(body, "\ufffd")).Written = fields
}

func putUnderOwnFrontmatter(o *write.Output, rel string, prompt *plugin.Prompt, written diag.Span, body string) {
	if body == written.Text() {
		Keep(o, rel, prompt)
		return
	}
	front := written.File.Text[:written.Start]
	if !strings.HasSuffix(front, "\n") {
		front += "\n"
	}
	PutTranslation(o, rel, prompt, front+strings.ToValidUTF8(body, "\ufffd")).Written = prompt.Fields
}

// PutTranslation writes the text that a prompt became.
func PutTranslation(o *write.Output, rel string, prompt *plugin.Prompt, text string) *write.Outcome {
	o.Put(rel, text, prompt.At)
	return Place(o, rel, prompt, write.Translated)
}

// Place notes the file that holds a prompt. Every client has some way to name and describe one.
func Place(o *write.Output, rel string, prompt *plugin.Prompt, fate write.Fate) *write.Outcome {
	o.Carry(&prompt.Component, keys.Name, keys.Description)
	outcome := o.Record(&prompt.Component, fate)
	outcome.Path = rel
	return outcome
}

// Keep writes a prompt's own file at rel.
func Keep(o *write.Output, rel string, prompt *plugin.Prompt) {
	fate := write.Kept
	if rel != o.SourcePath(prompt) {
		fate = write.Translated
	}
	o.Files[rel] = prompt.File.Blob
	Place(o, rel, prompt, fate).Written = prompt.Fields
}

// FlatName returns a prompt's name as one file name: "git:sync" becomes "git-sync".
func FlatName(prompt *plugin.Prompt) string {
	return write.PlainName(strings.NewReplacer(":", "-", "/", "-").Replace(strings.TrimSuffix(prompt.Name, ".agent")))
}

// NestedName returns a prompt's name with each of its parts made plain, and with a separator in place of each colon.
func NestedName(prompt *plugin.Prompt, separator string) string {
	parts := strings.Split(prompt.Name, ":")
	for i, part := range parts {
		parts[i] = write.PlainName(part)
	}
	return strings.Join(parts, separator)
}

// CarryTrigger marks the keys that say when a rule applies, for a writer that has translated its Trigger.
func CarryTrigger(o *write.Output, rule *plugin.Prompt) {
	o.Carry(&rule.Component, keys.Trigger, keys.Globs)
}
