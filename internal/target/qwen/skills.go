package qwen

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = readprompt.SkillDialect{DotFolders: true, Top: readprompt.TopIgnored, Variables: []string{}, Read: readSkill}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, ok := openWithFields(p, plugin.Skill, file.Parent.Name, file)
	if !ok {
		return skill
	}
	fields, drop := skill.Fields, read.Dropping(&skill.Component)
	if identify(p, skill) && !isWord(skill.Name, "_:.-") {
		drop(check.BadName(p, fields.Get("name"), "letters, digits, hyphens, underscores, dots and colons"))
	}
	read.Each(drop, check.Type(p, fields, "model", syntax.String), check.Type(p, fields, "allowedTools", syntax.Array), checkPaths(p, fields))
	checkModel(p, skill)
	skill.ManualOnly = fields.Get(read.ManualOnlyKey).Scalar() == "true"
	if when := fields.Get("when_to_use").Str(); when != "" {
		skill.Summary += " — " + when
	}
	readprompt.List(skill, skill.Summary)
	if !skill.ManualOnly {
		readprompt.IgnoresManualOnly(p, skill, "write true")
	} else if fields.Get("user-invocable").Scalar() == "false" {
		read.Degrade(&skill.Component, readprompt.Unreachable(p, skill), "nobody can use it")
	}
	// The model is told of such a skill only when it touches a file that matches.
	skill.Listed = skill.Listed && strings.TrimSpace(strings.ReplaceAll(readprompt.JSString(fields.Get("paths")), ",", "")) == ""
	return skill
}

func checkPaths(p *read.Pass, fields *syntax.Value) *diag.Finding {
	if f := check.Type(p, fields, "paths", syntax.Array); f != nil {
		return f
	}
	for _, pattern := range fields.Get("paths").List() {
		text := strings.ReplaceAll(strings.TrimSpace(pattern.Text), `\`, "/")
		if strings.HasPrefix(text, "/") || slices.Contains(strings.Split(text, "/"), "..") {
			return p.Report(rule.FieldValue, pattern.Span, "the pattern %s leads out of the project", read.Shown(pattern))
		}
	}
	return nil
}
