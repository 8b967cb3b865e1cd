package opencode

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/opencode/js"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

// builtName returns the name of a skill that has been written.
func builtName(o *write.Output, skill *plugin.Prompt) string {
	return cmp.Or(o.Record(&skill.Component, write.Kept).Written.Get("name").Scalar(), skill.Name)
}

// containSamples deals with each SKILL.md that is only a file of another skill, since OpenCode loads them all. It returns the
// names to keep from the model. A sample that could take a skill's place, or that would be run, gets a blank first line.
func containSamples(o *write.Output) (hidden []string) {
	var paths, names, samples []string
	for _, outcome := range o.Outcomes {
		if path.Base(outcome.Path) == read.SkillFile {
			paths = append(paths, outcome.Path)
			names = append(names, outcome.Written.Get("name").Scalar(), outcome.Component.Name)
		}
	}
	for rel := range o.Files {
		if path.Base(rel) == read.SkillFile && tree.Within("skills", rel) && !slices.Contains(paths, rel) {
			samples = append(samples, rel)
		}
	}
	slices.Sort(samples)
	for _, rel := range samples {
		document, err := o.Files[rel].Document()
		if err != nil {
			continue
		}
		name := document.Read(dialectFor(document.File.Text)).Fields.Get("name").Str()
		at := document.File.Span(0, 0)
		switch {
		case js.IsInFrontmatter(document.File.Text), name != "" && slices.Contains(names, name):
			o.Put(rel, "\n"+document.File.Text, at)
			o.Report(rule.Shadowed, at, "the file is no skill of the plugin, but would be loaded as one").So("it gets a blank first line")
		case name != "":
			hidden = append(hidden, name)
		}
	}
	return hidden
}

// writeSkillCommands adds a command for each skill that would not work as typed. OpenCode takes a skill's text
// for a template, so it would fill in a price, and run what follows a macro's name in code.
func writeSkillCommands(o *write.Output, entries *syntax.Value) {
	for _, outcome := range o.Outcomes {
		skill := promptOf(o, outcome)
		if skill == nil || o.IsNative(skill) || path.Base(outcome.Path) != read.SkillFile {
			continue
		}
		name := builtName(o, skill)
		if typedName(o, name) == name && !isMisread(skill.Instructions()) {
			continue
		}
		var text string
		o.Trial(func(trial *write.Output) { // writing the skill has reported what its text loses
			text = typedText(trial, skill, writeprompt.Body(trial, skill, outcome.Path, templateStyle))
		})
		text = strings.TrimSpace(text) + "\n\nBase directory for this skill: " + plugin.RootVariable + "/" + path.Dir(outcome.Path)
		entry := syntax.NewObject().SetString("description", read.OneLine(writeprompt.Summary(skill))).SetString("template", text)
		entries.Set(typedName(o, name), entry)
	}
}

func promptOf(o *write.Output, outcome *write.Outcome) *plugin.Prompt {
	i := slices.IndexFunc(o.Source.Prompts, func(prompt *plugin.Prompt) bool { return &prompt.Component == outcome.Component })
	if i < 0 {
		return nil
	}
	return o.Source.Prompts[i]
}

// isMisread reports whether a skill's text has more that OpenCode acts on than the placeholder for all arguments.
func isMisread(text string) bool {
	return strings.Contains(text, writeprompt.AllArguments+"[") || strings.Contains(text, `\`+writeprompt.AllArguments) ||
		nextActive(strings.ReplaceAll(text, writeprompt.AllArguments, "")) >= 0
}

// typedText is template for a skill. One from a client that fills in nothing has no placeholders, whatever it looks like.
func typedText(o *write.Output, skill *plugin.Prompt, body string) string {
	if skill.Kind == plugin.Skill && o.DialectOf(skill.Target).Substitutes {
		return template(o, skill, body)
	}
	return strings.ReplaceAll(escape(body), `\`+writeprompt.AllArguments, writeprompt.AllArguments)
}
