package writeprompt

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// OtherTexts rewrites the references in the texts that a writer leaves alone: the prompts
// that were written for this very target, and the other Markdown files of each skill.
// It also reports what the client would substitute in any prompt.
func OtherTexts(o *write.Output) {
	moved := o.MovedFiles()
	for _, prompt := range o.Source.Prompts {
		if prompt.Untranslatable || prompt.File == nil {
			continue
		}
		reportAccidents(o, prompt)
		rel := o.SourcePath(prompt)
		if o.IsNative(prompt) && prompt.Text == "" && o.Files[rel] == prompt.File.Blob {
			rewriteNative(o, prompt, rel)
		}
		for _, file := range reference.SkillTexts(prompt, o.Source.Plugin) {
			from := o.Source.Dir.Rel(file)
			for _, to := range [...]string{from, moved[from]} {
				if o.Files[to] == file.Blob {
					rewriteSkillText(o, prompt, file, to)
				}
			}
		}
	}
}

// reportAccidents reports what the target would substitute against the author's will. Another client's $1 has been escaped.
func reportAccidents(o *write.Output, prompt *plugin.Prompt) {
	if !o.Dialect().Substitutes {
		return
	}
	source := o.DialectOf(prompt.Target)
	for _, f := range o.Source.Scan(prompt.Instructions(), source).Accidents(prompt, o.Target) {
		if source.Substitutes || f.Rule != rule.ReplacedInCode {
			o.Findings = append(o.Findings, f)
		}
	}
}

func rewriteNative(o *write.Output, prompt *plugin.Prompt, rel string) {
	if prompt.Body.File == nil {
		return
	}
	r := newPromptRewriter(o, prompt, rel, BodyStyle{})
	r.rewriteReferences()
	r.putInPlace(prompt.File.Blob, r.edited())
}

func rewriteSkillText(o *write.Output, skill *plugin.Prompt, file *tree.Node, rel string) {
	document, err := file.Blob.Document()
	if err != nil {
		return // it is too large to read, and is copied
	}
	body := document.Exact().Body
	if body.File == nil {
		return
	}
	r := newRewriter(o, skill, body.Text())
	r.file, r.body, r.style = file, body, BodyStyle{Located: true}
	r.from, r.to = o.Source.Dir.Rel(file), rel
	r.isTemplate = reference.IsTemplate(skill.File.Parent.Rel(file))
	r.rewriteReferences()
	text := r.edited()
	if !r.isTemplate && r.notes.items() != nil {
		text = r.withNotes(text)
		if body.Start <= len(diag.BOM) { // there is no frontmatter to set the notes apart from
			text = strings.TrimLeft(text, "\r\n")
		}
	}
	r.putInPlace(file.Blob, text)
}

// putInPlace writes a file with a new body, and with all else as it is.
func (r *rewriter) putInPlace(blob *tree.Blob, body string) {
	file := r.body.File
	if body == r.text.Text || file.Text != blob.Text() { // a file in another encoding was read from a copy
		return
	}
	text := file.Text[:r.body.Start] + body + file.Text[r.body.End:]
	r.o.Files[r.to] = tree.Generated(r.o.Display+"/"+r.to, text, blob.Executable(), file.Span(0, 0))
	r.o.Record(&r.prompt.Component, write.Translated)
}
