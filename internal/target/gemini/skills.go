package gemini

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = readprompt.SkillDialect{Top: readprompt.TopLoadsToo, Variables: []string{"extensionPath"}, Read: readSkill}

var (
	agentFrontmatter = syntax.Dialect{Refuses: syntax.WrongTag | syntax.LocalTag | syntax.Repeats}
	skillFrontmatter = syntax.Dialect{Refuses: agentFrontmatter.Refuses, ReadsUTF16: true}
)

// isString reports whether a value is a string to Gemini's parser, which also knows dates and binary numbers.
func isString(v *syntax.Value) bool {
	if !v.Is(syntax.String) || v.Text == "" || v.Text[0] > '9' || v.Span.Text() != v.Text {
		return v.Is(syntax.String)
	}
	return !check.IsBinaryInteger(v) && !check.IsDate(v.Text)
}

// description returns that field, less a blank line that Gemini takes for the closing fence's.
func description(front *syntax.Frontmatter, value *syntax.Value) string {
	if front.LastBreaks(value) > 1 && strings.HasSuffix(value.Text, "\n\n") {
		return strings.TrimSuffix(value.Text, "\n")
	}
	return value.Str()
}

// inPrompt returns text as the system prompt has it, with no two blank lines in a row.
func inPrompt(text string) string {
	for strings.Contains(text, "\n\n\n") {
		text = strings.ReplaceAll(text, "\n\n\n", "\n\n")
	}
	return text
}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, front := readprompt.Open(p, plugin.Skill, file.Parent.Name, file, skillFrontmatter)
	if front == nil {
		return skill
	}
	if front.Trouble != syntax.BadYAML && read.Each(read.DroppingUntranslatable(&skill.Component), readprompt.Trouble(p, front)...) {
		return skill
	}
	fields := skill.Fields
	if isString(fields.Get("name")) && isString(fields.Get("description")) && fields.Repeats() == nil {
		readprompt.SilentCuts(p, skill, front)
	} else {
		skill.Fields = syntax.Merge(fields.Clone().Delete("name", "description"), scan(front.Block))
		read.Each(func(f *diag.Finding) {
			f.As(diag.Note).So("a line scanner takes over, but stricter clients drop the file")
		}, readprompt.Trouble(p, front)...)
		if fields.Get("description").Is(syntax.Array, syntax.Object) {
			read.Degrade(&skill.Component, check.Type(p, fields, "description", syntax.String).
				As(diag.Warning), "the model gets its YAML as text")
		}
	}
	name, value := skill.Fields.Get("name"), skill.Fields.Get("description")
	if name != nil {
		skill.Name = strings.Map(hyphenForUnsafe, name.Text)
	}
	if name == nil {
		read.Drop(&skill.Component, check.Required(p, skill.Fields, "name", syntax.String))
	} else if skill.Name == "" {
		read.Degrade(&skill.Component, check.Required(p, skill.Fields, "name", syntax.String), "it is listed without a name")
	}
	skill.Summary = description(front, value)
	if value == nil {
		read.Drop(&skill.Component, readprompt.MissingDescription(p, skill))
	} else if skill.Summary == "" {
		read.Degrade(&skill.Component, readprompt.MissingDescription(p, skill).As(diag.Warning), "the model has only its name to go by")
	}
	readprompt.List(skill, inPrompt(skill.Summary))
	readprompt.IgnoresManualOnly(p, skill, "ship it as a command instead, as plugfest build does")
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
	var open *syntax.Value // the description, while lines may still join it
	start, openIndent := block.Start, 0
	for line := range strings.Lines(block.Text()) {
		at := block.File.Span(start, start+len(strings.TrimRight(line, "\r\n")))
		start += len(line)
		text := syntax.Lossy(strings.TrimLeft(at.Text(), " \t"))
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		key, rest, isKey := strings.Cut(text, ":")
		key = strings.ToLower(strings.TrimRight(key, " \t"))
		switch {
		case isKey && (key == "name" || key == "description"):
			value := &syntax.Value{Kind: syntax.String, Text: strings.TrimSpace(rest), Span: at}
			fields.Delete(key)
			fields.Members = append(fields.Members, syntax.Member{Key: key, KeySpan: at, Value: value})
			open = nil
			if key == "description" {
				open, openIndent = value, indent
				if slices.Contains([]string{"|", "|-", "|+", ">", ">-", ">+"}, value.Text) {
					value.Text = ""
				}
			}
		case text == "", text[0] == '#', isKey && indent <= openIndent && read.MadeOf(key, "_-"):
			open = nil
		case open != nil:
			open.Text = strings.TrimSpace(open.Text + " " + strings.TrimSpace(text))
		}
	}
	for _, m := range fields.Members {
		if text := m.Value.Text; len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
			m.Value.Text = text[1 : len(text)-1]
		}
	}
	return fields
}
