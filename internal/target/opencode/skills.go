package opencode

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = readprompt.SkillDialect{
	Nested: true, Inner: true, AnyDepth: true, Modules: true, Top: readprompt.TopLoadsToo, Variables: []string{}, Read: readSkill,
}

const denyInSettings = "deny it under permission.skill in opencode.json, as a built package does"

// readSkills reads the skills of a package, whose data may keep some from the model.
func readSkills(p *read.Pass, plug *plugin.Plugin, data *syntax.Value) {
	readprompt.Skills(p, plug, skills, locate.Present(locate.Default(p, plug.Dir, "skills")))
	readprompt.RootSkill(p, plug, skills, false)
	readprompt.Unique(p, plug, readprompt.FirstWins, plugin.Skill)
	manual := data.Get(manualSkillsKey).Strings()
	for _, skill := range plug.Prompts {
		switch {
		case skill.Kind != plugin.Skill:
		case slices.Contains(manual, skill.Name):
			skill.ManualOnly, skill.Listed = true, false
		default:
			readprompt.IgnoresManualOnly(p, skill, denyInSettings)
		}
	}
}

func readSkill(p *read.Pass, plug *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, front, faults := open(p, plugin.Skill, file.Parent.Name, file)
	if front == nil || read.Each(read.DroppingUntranslatable(&skill.Component), faults...) {
		return skill
	}
	fields, drop := skill.Fields, read.Dropping(&skill.Component)
	if !fields.Has("name") {
		drop(check.Required(p, fields, "name", syntax.String))
	} else if !read.Each(drop, needsString(p, fields, "name")) {
		skill.Name = fields.Get("name").Text
	}
	readSkillDescription(p, skill)
	if plug.Loose && !isNamedInSettings(plug.Dir, skill.Name) {
		readprompt.IgnoresManualOnly(p, skill, denyInSettings)
	}
	return skill
}

func readSkillDescription(p *read.Pass, skill *plugin.Prompt) {
	value := skill.Fields.Get("description")
	switch {
	case value == nil:
		read.Degrade(&skill.Component, readprompt.MissingDescription(p, skill), "the model is not told of the skill")
	case value.Is(syntax.Null):
		read.Drop(&skill.Component, readprompt.MissingDescription(p, skill))
	case read.Each(read.DroppingUntranslatable(&skill.Component), needsString(p, skill.Fields, "description")):
	case strings.TrimSpace(value.Text) == "":
		read.Degrade(&skill.Component, readprompt.MissingDescription(p, skill).As(diag.Warning), "the model has only its name to go by")
		fallthrough
	default:
		readprompt.List(skill, skill.Summary)
	}
}

// isNamedInSettings reports whether a project's settings may have a rule for a skill.
func isNamedInSettings(project *tree.Node, name string) bool {
	for _, rel := range [...]string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"} {
		if file := project.Find(rel); file.IsFile() && strings.Contains(file.Blob.Text(), syntax.QuoteJSON(name)) {
			return true
		}
	}
	return false
}
