package write

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Prompts returns the prompts of a kind that are to be written: the source's,
// unless the author's manifest for this target points at others.
func (o *Output) Prompts(kind plugin.Kind) []*plugin.Prompt {
	prompts := ofKind(o.Source.Plugin, kind)
	if o.Own == nil || o.Own == o.Source.Plugin || !o.Own.Manifest.Has(string(kind)+"s") {
		return prompts
	}
	own := ofKind(o.Own, kind)
	for _, prompt := range own {
		if !slices.ContainsFunc(prompts, func(other *plugin.Prompt) bool { return other.File == prompt.File }) && prompt.Status != plugin.Dropped {
			return own
		}
	}
	return prompts
}

func ofKind(plug *plugin.Plugin, kind plugin.Kind) []*plugin.Prompt {
	var prompts []*plugin.Prompt
	for _, prompt := range plug.Prompts {
		if prompt.Kind == kind && !prompt.Lost {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

// isNative reports whether this very target already loads a prompt where it is.
func (o *Output) isNative(prompt *plugin.Prompt) bool {
	return prompt.Target == o.Target && prompt.Status != plugin.Dropped && o.Own != nil
}

// Foreign returns the prompts of a kind that need translating. It keeps the
// others as they are, and takes the files of these out of the output.
func (o *Output) Foreign(kind plugin.Kind) []*plugin.Prompt {
	var foreign []*plugin.Prompt
	for _, prompt := range o.Prompts(kind) {
		if o.isNative(prompt) {
			o.Record(&prompt.Component, Kept).Path = o.SourcePath(prompt)
			o.claim(string(kind)+"s", prompt.Name, "")
		} else {
			foreign = append(foreign, prompt)
		}
	}
	return o.Take(kind, foreign)
}

// Take takes the files of prompts out of the output, with those of the kind
// that the source's client does not load, which another client might.
func (o *Output) Take(kind plugin.Kind, prompts []*plugin.Prompt) []*plugin.Prompt {
	for _, prompt := range o.Source.Prompts {
		if prompt.Kind == kind && prompt.Lost && prompt.Target != o.Target {
			o.Remove(o.SourcePath(prompt))
		}
	}
	for _, prompt := range prompts {
		o.Remove(o.SourcePath(prompt))
	}
	return prompts
}

// SourcePath returns where a prompt's file is in the plugin, or "".
func (o *Output) SourcePath(prompt *plugin.Prompt) string {
	if prompt.File == nil {
		return ""
	}
	return o.Source.Dir.Rel(prompt.File)
}

// KeepReferred puts a prompt's original file back if another file refers to it
// by path. It is for a target that would not load the file from there.
func (o *Output) KeepReferred(prompt *plugin.Prompt) {
	if rel := o.SourcePath(prompt); rel != "" && o.Files[rel] == nil && o.Source.Files[rel] != nil && o.Source.references()[rel] {
		o.Files[rel] = o.Source.Files[rel]
	}
}

// Summary returns a prompt's description, or what stands in for one.
func Summary(prompt *plugin.Prompt) string {
	return cmp.Or(strings.TrimSpace(prompt.Summary), diag.Clip(read.FirstLine(prompt.Instructions()), 200), prompt.Name)
}

// PutPrompt writes a prompt as Markdown. A file that already says the same keeps its bytes.
func (o *Output) PutPrompt(rel string, prompt *plugin.Prompt, fields *syntax.Value, body string) {
	if prompt.File != nil && prompt.Text == "" {
		document, _ := prompt.File.Blob.Document() // it was read without error, or the prompt would be lost
		exact := document.Exact()
		if document.Uniform() && exact.Fields.Equal(fields) && body == exact.Body.Text() {
			o.KeepPrompt(rel, prompt)
			return
		}
	}
	front := "---\n" + fields.YAML() + "---\n"
	if line, _, _ := strings.Cut(body, "\n"); strings.HasSuffix(line, "\r") {
		front = strings.ReplaceAll(front, "\n", "\r\n")
	}
	o.PutTranslation(rel, prompt, front+strings.ToValidUTF8(body, "\ufffd"))
}

// PutTranslation writes the text that a prompt became.
func (o *Output) PutTranslation(rel string, prompt *plugin.Prompt, text string) {
	o.Put(rel, text, prompt.At)
	o.Record(&prompt.Component, Translated).Path = rel
}

// KeepPrompt writes a prompt's own file at rel.
func (o *Output) KeepPrompt(rel string, prompt *plugin.Prompt) {
	fate := Kept
	if rel != o.SourcePath(prompt) {
		fate = Translated
	}
	o.Files[rel] = prompt.File.Blob
	o.Record(&prompt.Component, fate).Path = rel
}

// Portable returns a prompt's frontmatter with the description that the
// source's client gives it, and with each shared key in the type that the
// strictest client wants.
func Portable(prompt *plugin.Prompt, description string) *syntax.Value {
	fields := prompt.Fields.Clone().Delete("when_to_use")
	if !fields.Has("description") {
		fields = syntax.Merge(fields.Pick("name").SetString("description", description), fields)
	}
	fields.SetString("description", description)
	if hint := fields.Get("argument-hint"); hint.Is(syntax.Null) {
		fields.Delete("argument-hint")
	} else if hint != nil && hint.Kind != syntax.String {
		fields.SetString("argument-hint", hintText(hint))
	}
	if prompt.ManualOnly || fields.Has(read.ManualOnlyKey) {
		fields.Set(read.ManualOnlyKey, syntax.NewBool(prompt.ManualOnly))
	}
	if value := fields.Get("user-invocable"); value != nil {
		fields.Set("user-invocable", syntax.NewBool(read.Truthy(value)))
	}
	if tools := fields.Get("allowed-tools"); !tools.Is(syntax.String, syntax.Array) {
		fields.Delete("allowed-tools")
	}
	if !fields.Get("metadata").Is(syntax.Object) {
		fields.Delete("metadata")
	}
	return fields
}

// hintText gives back the text that YAML took for a list.
func hintText(hint *syntax.Value) string {
	if raw := hint.Span.Text(); hint.Kind != syntax.Array || strings.HasPrefix(raw, "[") {
		return raw
	}
	return strings.Join(hint.Strings(), " ")
}

// Fit shortens a description to a limit, which 0 lifts, and moves the whole of it into the body.
func (o *Output) Fit(prompt *plugin.Prompt, description, body string, limit int) (shortened, newBody string) {
	if limit == 0 || read.UTF16Length(description) <= limit {
		return description, body
	}
	o.Weaken(&prompt.Component, rule.DescriptionShortened, prompt.FieldAt("description"), "the description is over %d characters long", limit).
		So("it is shortened, and the whole text opens the body").Help("shorten it yourself, to choose what the model sees")
	return shorten(description, limit), "\n" + description + "\n" + body
}

// ReportFields reports the keys of a prompt that change its behaviour in the
// source's client and not in this target, which honours the keys given.
func (o *Output) ReportFields(prompt *plugin.Prompt, honoured ...string) {
	if prompt.Target == o.Target {
		return
	}
	for _, m := range prompt.Fields.Fields() {
		if slices.Contains(honoured, m.Key) {
			continue
		}
		switch m.Key {
		case "allowed-tools", "hooks":
			if prompt.Kind != plugin.Agent {
				o.Weaken(&prompt.Component, rule.RestrictionLost, m.KeySpan, "%s has no counterpart", m.Key).So("the session's own settings apply")
			}
		case "context", "agent", "model", "effort", "user-invocable", "color", "skills", "maxTurns", "memory", "background", "is_background", "isolation", "initialPrompt", "arguments":
			if !slices.Contains([]string{"inherit", "true"}, m.Value.Text) || m.Key != "model" && m.Key != "user-invocable" {
				o.Weaken(&prompt.Component, rule.FieldDropped, m.KeySpan, "%s has no counterpart", m.Key).So("it has no effect")
			}
		}
	}
}

// FlatName returns a prompt's name as one file name: "git:sync" becomes "git-sync".
func FlatName(prompt *plugin.Prompt) string {
	return PlainName(strings.NewReplacer(":", "-", "/", "-").Replace(strings.TrimSuffix(prompt.Name, ".agent")))
}

// Up returns the way from a folder of the plugin to the plugin's root.
func Up(dir string) string {
	if dir = path.Clean(dir); dir == "." {
		return dir
	}
	return path.Clean(strings.Repeat("../", strings.Count(dir, "/")+1))
}
