package write

import (
	"cmp"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// A SkillStyle is what a target needs of a skill.
type SkillStyle struct {
	// Dialect is the target's own reader. A file that it reads as the source's client does keeps its bytes.
	Dialect        *read.SkillDialect
	NameIsFolder   bool // the name must be the folder's, and in kebab-case
	MaxDescription int
	Body           BodyStyle
	Honours        []string // the keys of Claude Code that have their effect here
	// Trim, if set, takes out what the target's frontmatter may not hold.
	Trim func(o *Output, prompt *plugin.Prompt, fields *syntax.Value)
	// Manual, if set, keeps the skill in dir from the model, where the frontmatter cannot.
	Manual func(o *Output, prompt *plugin.Prompt, dir string)
}

// Skills writes the source's skills, each to skills/NAME.
func (o *Output) Skills(style *SkillStyle) {
	skills := o.Foreign(plugin.Skill)
	folders := make([]string, len(skills))
	// Those already in place keep their folder, as does whatever else is in skills/.
	for _, child := range o.Source.Dir.Child("skills").Children() {
		if !hasSkills(child) {
			o.taken["skills/"+strings.ToLower(child.Name)] = true
		}
	}
	for i, skill := range skills {
		if name := skill.File.Parent.Name; o.SourcePath(skill) == "skills/"+name+"/"+read.SkillFile && style.folder(name) == name {
			folders[i] = o.Claim(skill, "skills", name)
		}
	}
	for i, skill := range skills {
		if folders[i] == "" {
			folders[i] = o.Claim(skill, "skills", style.folder(ownName(skill, o.Source.Dir)))
		}
	}
	for i, skill := range skills {
		o.moveResources(skill, "skills/"+folders[i])
	}
	for i, skill := range skills {
		o.putSkill(style, skill, folders[i])
	}
}

func hasSkills(dir *tree.Node) bool {
	found := dir.Child(read.SkillFile) != nil
	if !found {
		dir.Walk(func(n *tree.Node) bool {
			found = found || n.Name == read.SkillFile
			return !found
		})
	}
	return found
}

func (style *SkillStyle) folder(name string) string {
	if style.NameIsFolder {
		return Slug(name)
	}
	return PlainName(name)
}

// ownName names a skill by its folder, unless it has none to itself.
func ownName(skill *plugin.Prompt, root *tree.Node) string {
	switch dir := skill.File.Parent; {
	case !strings.EqualFold(skill.File.Name, read.SkillFile):
		return strings.TrimSuffix(skill.File.Name, ".md")
	case dir == root || dir.Name == "skills" && dir.Parent == root:
		return cmp.Or(skill.Fields.Get("name").Scalar(), root.Name)
	default:
		return dir.Name
	}
}

// moveResources brings the other files of a skill's folder to dir.
func (o *Output) moveResources(skill *plugin.Prompt, dir string) {
	from := o.Source.Dir.Rel(skill.File.Parent)
	if from == dir || !strings.EqualFold(skill.File.Name, read.SkillFile) {
		return
	}
	// Hooks and servers may run scripts from the old place.
	keepOld := from == "" && (len(o.Source.Hooks)+len(o.Source.Servers) > 0 || o.Source.Manifest != nil) || from != "" && o.Source.references()[from]
	skill.File.Parent.Walk(func(n *tree.Node) bool {
		if n.IsDir() {
			return !o.isSkillFolder(n)
		}
		if rel := o.Source.Dir.Rel(n); o.Files[rel] != nil {
			if o.Files[path.Join(dir, skill.File.Parent.Rel(n))] = o.Files[rel]; !keepOld {
				o.Remove(rel)
			}
		}
		return false
	})
}

func (o *Output) isSkillFolder(dir *tree.Node) bool {
	for _, prompt := range o.Source.Prompts {
		if prompt.Kind == plugin.Skill && prompt.File.Parent == dir {
			return true
		}
	}
	return false
}

func (o *Output) putSkill(style *SkillStyle, skill *plugin.Prompt, folder string) {
	dir := "skills/" + folder
	rel := dir + "/" + read.SkillFile
	name := skill.Fields.Get("name").Str()
	if name != folder && (style.NameIsFolder || PlainName(name) != name || o.claim("skills", name, "") != name) {
		name = folder
	}
	if folder != skill.Name && folder != skill.File.Parent.Name && style.folder(skill.Name) == folder {
		o.Report(rule.Renamed, skill.At, "the skill's name %s is not allowed", read.Quoted(skill.Name)).So("it is named " + read.Quoted(folder))
	}
	o.ReportFields(skill, style.Honours...)
	description, body := o.Fit(skill, Summary(skill), o.Body(skill, rel, style.Body), style.MaxDescription)
	if o.readsAlike(style, skill, name, description) && body == skill.Body.Text() {
		o.KeepPrompt(rel, skill)
	} else {
		o.putSkillFile(style, skill, rel, name, description, body)
	}
	if skill.ManualOnly && style.Manual != nil {
		style.Manual(o, skill, dir)
	}
}

// readsAlike asks the target's reader whether the file is good as it stands.
func (o *Output) readsAlike(style *SkillStyle, skill *plugin.Prompt, name, description string) bool {
	pass := read.Pass{Target: o.Target}
	seen := style.Dialect.Read(&pass, o.Source.Plugin, skill.File)
	if style.Trim != nil {
		trimmed := seen.Fields.Clone()
		o.Trial(func(trial *Output) { style.Trim(trial, skill, trimmed) })
		if !trimmed.Equal(seen.Fields) {
			return false
		}
	}
	// YAML that only a repair pass reads is rewritten, since such passes come and go.
	document, _ := skill.File.Blob.Document()
	return document.Exact().Fields != nil && seen.Status != plugin.Dropped && seen.Fields.Get("name").Str() == name && (seen.ManualOnly == skill.ManualOnly || style.Manual != nil) &&
		read.OneLine(seen.Summary) == read.OneLine(description)
}

func (o *Output) putSkillFile(style *SkillStyle, prompt *plugin.Prompt, rel, name, description, body string) {
	fields := Portable(prompt, description)
	if prompt.Kind != plugin.Skill {
		fields = fields.Pick("description", "argument-hint", "allowed-tools", read.ManualOnlyKey, "license")
	}
	fields = syntax.Merge(syntax.NewObject().SetString("name", name), fields).SetString("name", name)
	if style.Trim != nil {
		style.Trim(o, prompt, fields)
	}
	o.PutPrompt(rel, prompt, fields, body)
}

// AsSkills writes every prompt of a kind that the target lacks as a skill.
func (o *Output) AsSkills(style *SkillStyle, kind plugin.Kind) {
	for _, prompt := range o.Take(kind, o.Prompts(kind)) {
		dir := "skills/" + o.Claim(prompt, "skills", Slug(FlatName(prompt)))
		rel := dir + "/" + read.SkillFile
		body, description := o.Body(prompt, rel, style.Body), Summary(prompt)
		switch kind {
		case plugin.Command:
			body = o.SpellOutArguments(prompt, body)
			o.ReportFields(prompt, style.Honours...)
		case plugin.Agent:
			o.reportAgentAsSkill(prompt)
			body = toolAdvice(prompt) + body
		default:
			description = ruleDescription(prompt)
			o.Weaken(&prompt.Component, rule.BecomesSkill, prompt.At, "the rule %s becomes a skill", read.Quoted(prompt.Name)).So("the model decides whether to read it")
		}
		description, body = o.Fit(prompt, description, body, style.MaxDescription)
		o.putSkillFile(style, prompt, rel, path.Base(dir), description, body)
		if o.KeepReferred(prompt); prompt.ManualOnly && style.Manual != nil {
			style.Manual(o, prompt, dir)
		}
	}
}

func (o *Output) reportAgentAsSkill(agent *plugin.Prompt) {
	o.Weaken(&agent.Component, rule.BecomesSkill, agent.At, "the agent %s becomes a skill", read.Quoted(agent.Name)).
		So("it runs in the main conversation, with that conversation's model")
	if agent.Tools != nil || agent.Disallowed != nil {
		o.LoseToolLimit(agent).So("the skill asks the model to keep to it, but nothing enforces that")
	}
}

func toolAdvice(agent *plugin.Prompt) string {
	switch {
	case len(agent.Tools) > 0:
		return "\nWhile you follow these instructions, use only these tools or their counterparts: " + strings.Join(agent.Tools, ", ") + ".\n"
	case agent.Tools != nil:
		return "\nWhile you follow these instructions, use no tools.\n"
	case agent.Disallowed != nil:
		return "\nWhile you follow these instructions, do not use these tools or their counterparts: " + strings.Join(agent.Disallowed, ", ") + ".\n"
	}
	return ""
}

func ruleDescription(prompt *plugin.Prompt) string {
	switch prompt.Trigger {
	case plugin.Always:
		return "Read this before any task. " + Summary(prompt)
	case plugin.OnGlob:
		return "Read this before working on files that match " + strings.Join(prompt.Globs, ", ") + ". " + Summary(prompt)
	default:
		return Summary(prompt)
	}
}

// RulesAsSkills is AsSkills for rules. Where the source's own client does not
// read them either, they were meant for other targets, and stay plain files.
func (o *Output) RulesAsSkills(style *SkillStyle) {
	rules := o.Prompts(plugin.Rule)
	if len(rules) > 0 && rules[0].Target == o.Source.Target {
		o.AsSkills(style, plugin.Rule)
		return
	}
	for _, prompt := range rules {
		o.Unsupported(&prompt.Component)
	}
}
