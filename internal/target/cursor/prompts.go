package cursor

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = readprompt.SkillDialect{DotFolders: true, Read: readSkill}

// Cursor's parser is unknown, and its own plugins have unquoted colons, so
// invalid YAML is read as leniently as any client does and only warned of.
var frontmatter = syntax.Dialect{Repairs: []syntax.Repair{syntax.EachLine(func(line string) string {
	if key, value, ok := strings.Cut(line, ": "); ok && read.MadeOf(key, "-_") && !syntax.ValidYAML(line) {
		return key + ": " + syntax.QuoteYAML(strings.TrimSpace(value))
	}
	return line
})}}

func readPrompts(p *read.Pass, plug *plugin.Plugin, fields *syntax.Value) {
	var folders []*tree.Node
	for _, place := range places(p, plug, fields, "skills") {
		folders = append(folders, skillFolder(place))
	}
	readprompt.Skills(p, plug, skills, folders)
	readprompt.RootSkill(p, plug, skills, !fields.Has("skills"))
	for _, kind := range [...]plugin.Kind{plugin.Command, plugin.Agent, plugin.Rule} {
		endings := []string{".md", ".mdc", ".markdown"}
		if kind == plugin.Command {
			endings = append(endings, ".txt")
		}
		for _, found := range locate.Files(p, places(p, plug, fields, string(kind)+"s"), endings...) {
			plug.Prompts = append(plug.Prompts, readPrompt(p, kind, found))
		}
	}
	for _, kind := range promptKinds {
		checkPatterns(p, plug, fields, kind)
	}
}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, ok := readprompt.OpenStrictly(p, plugin.Skill, file.Parent.Name, file, frontmatter)
	if ok {
		skill.ManualOnly = read.Truthy(skill.Fields.Get(read.ManualOnlyKey))
		describe(p, skill)
	}
	return skill
}

// describe reads the two keys that the docs require of a skill or an agent.
func describe(p *read.Pass, prompt *plugin.Prompt) {
	if f := check.Required(p, prompt.Fields, "name", syntax.String); f != nil {
		read.Degrade(&prompt.Component, f.As(diag.Warning), "the docs require one")
	} else {
		prompt.Name = prompt.Fields.Get("name").Text
	}
	readprompt.Describe(p, prompt, syntax.String, syntax.Number, syntax.Bool)
}

func readPrompt(p *read.Pass, kind plugin.Kind, found locate.Listed) *plugin.Prompt {
	prompt, front := readprompt.Open(p, kind, strings.ReplaceAll(found.Stem, "/", ":"), found.File, frontmatter)
	if front == nil {
		return prompt
	}
	mayLackFrontmatter := kind != plugin.Agent && front.Trouble == syntax.Absent
	if !mayLackFrontmatter && read.Each(read.DroppingUntranslatable(&prompt.Component), readprompt.Trouble(p, front)...) {
		return prompt
	}
	readprompt.SilentCuts(p, prompt, front)
	prompt.Summary = prompt.Fields.Get("description").Scalar()
	prompt.Description = prompt.Summary
	switch kind {
	case plugin.Command:
		prompt.ManualOnly = true // only the user can call a command
	case plugin.Agent:
		describe(p, prompt)
		if prompt.Fields.Get("readonly").True() || prompt.Fields.Get("permissionMode").Str() == "readonly" {
			prompt.Tools.Allow = plugin.BuiltIn(plugin.Read, plugin.Grep, plugin.Glob, plugin.WebFetch, plugin.WebSearch)
		}
		if prompt.Fields.Get("model").Str() == "fast" {
			prompt.Model = plugin.Small
		}
	case plugin.Rule:
		read.Each(read.Ignoring,
			check.Type(p, prompt.Fields, "alwaysApply", syntax.Bool),
			check.Type(p, prompt.Fields, "globs", syntax.String, syntax.Array, syntax.Null),
		)
		check.Misspelt(p, prompt.Fields, tables.Rule.Names()...)
		readprompt.Trigger(prompt)
		if prompt.Fields.Has("trigger") && !prompt.Fields.Has("alwaysApply") {
			f := p.Report(rule.FieldIgnored, prompt.Fields.KeyAt("trigger"), "trigger is Antigravity's key").
				Help("use alwaysApply and globs")
			read.Degrade(&prompt.Component, f, "it is ignored")
		}
	}
	return prompt
}
