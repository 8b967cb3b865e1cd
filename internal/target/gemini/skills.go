package gemini

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = read.SkillDialect{Top: read.TopLoadsToo, Read: readSkill}

var frontmatter = syntax.Dialect{Closing: syntax.LineStart}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, front := p.Prompt(plugin.Skill, file.Parent.Name, file, frontmatter)
	if front == nil || front.Trouble != syntax.BadYAML && read.Each(read.Losing(&skill.Component), p.Trouble(front)...) {
		return skill
	}
	fields := skill.Fields
	if fields.Get("name").Is(syntax.String) && fields.Get("description").Is(syntax.String) && fields.Repeats() == nil {
		p.SilentCuts(skill, front)
	} else {
		skill.Fields = syntax.Merge(fields, scan(front.Block))
		read.Each(func(f *diag.Finding) {
			f.As(diag.Note).So("a line scanner takes over, but stricter clients drop the file")
		}, p.Trouble(front)...)
		if fields.Get("description").Is(syntax.Array, syntax.Object) {
			read.Degrade(&skill.Component, p.Type(fields, "description", syntax.String).As(diag.Warning), "the model gets its YAML as text")
		}
	}
	name, description := skill.Fields.Get("name"), skill.Fields.Get("description")
	if name.Str() == "" {
		read.Drop(&skill.Component, p.Required(skill.Fields, "name", syntax.String))
	} else if skill.Name = name.Text; strings.ContainsAny(name.Text, unsafeInName) {
		skill.Name = strings.Map(hyphenForUnsafe, name.Text)
	}
	if skill.Summary = description.Str(); !description.Is(syntax.String) {
		read.Drop(&skill.Component, p.MissingDescription(skill))
	} else if skill.Summary == "" {
		read.Degrade(&skill.Component, p.MissingDescription(skill).As(diag.Warning), "the model has only its name to go by")
	}
	read.List(skill, skill.Summary)
	p.IgnoresManualOnly(skill, "ship it as a command instead, as plugfest build does")
	return skill
}

const unsafeInName = `:\/<>*?"|`

func hyphenForUnsafe(r rune) rune {
	if strings.ContainsRune(unsafeInName, r) {
		return '-'
	}
	return r
}

// scan is Gemini's fallback for frontmatter that is not clean YAML: it finds name and description line by line.
func scan(block diag.Span) *syntax.Value {
	fields := &syntax.Value{Kind: syntax.Object, Span: block}
	var description *syntax.Value
	start := block.Start
	for line := range strings.Lines(block.Text()) {
		at := block.File.Span(start, start+len(strings.TrimRight(line, "\r\n")))
		start += len(line)
		line = string([]rune(strings.TrimSpace(line)))
		key, rest, isKey := strings.Cut(line, ":")
		isKey = isKey && read.Made(strings.TrimSpace(key), "_-")
		switch key = strings.ToLower(strings.TrimSpace(key)); {
		case isKey && (key == "name" || key == "description"):
			value := &syntax.Value{Kind: syntax.String, Text: strings.TrimSpace(rest), Span: at}
			fields.Delete(key)
			fields.Members = append(fields.Members, syntax.Member{Key: key, KeySpan: at, Value: value})
			if description = nil; key == "description" {
				description = value
			}
		case line == "" || line[0] == '#' || isKey:
			description = nil
		case description != nil:
			description.Text = strings.TrimSpace(description.Text + " " + line)
		}
	}
	for _, m := range fields.Members {
		if text := m.Value.Text; len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
			m.Value.Text = text[1 : len(text)-1]
		}
	}
	return fields
}
