package copilot

import (
	"cmp"
	"path"
	"strings"
	"unicode/utf16"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = readprompt.SkillDialect{Nested: true, AnyDepth: true, Modules: true, Variables: []string{}, Read: readSkill}

var frontmatter = syntax.Dialect{Refuses: syntax.LibYAML | syntax.WrongTag | syntax.Repeats, IgnoresMerges: true}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, front := readprompt.Open(p, plugin.Skill, file.Parent.Name, file, frontmatter)
	if front == nil || read.Each(read.DroppingUntranslatable(&skill.Component), readprompt.Trouble(p, front)...) {
		return skill
	}
	readInvocable(p, skill, front)
	read.Each(read.Dropping(&skill.Component), check.Type(p, skill.Fields, "user-invocable", syntax.Bool))
	if strings.TrimSpace(skill.Fields.Get("description").Scalar()) == "" && skill.Status != plugin.Dropped && !skill.ManualOnly {
		f := readprompt.MissingDescription(p, skill).As(diag.Warning)
		read.Degrade(&skill.Component, f, "the model has at most its first lines to go by")
	}
	return skill
}

// needsString reports a key that is there and is no string to Copilot's parser.
func needsString(p *read.Pass, fields *syntax.Value, key string) *diag.Finding {
	value := fields.Get(key)
	if check.IsPaddedInteger(value) {
		return nil
	}
	isBareTagged := value != nil && value.Marks&syntax.BareTag != 0 && value.Plain
	if check.IsBinaryInteger(value) || isBareTagged && syntax.YAMLValue(value.Text).Is(syntax.Number, syntax.Bool) {
		return p.Report(rule.FieldType, value.Span, "%s is a number", key).
			Help("it must be a string: quote it").Fixed(syntax.Quote(value.Span))
	}
	return check.Type(p, fields, key, syntax.String)
}

// description returns that field, less a line break that Copilot takes for the closing fence's.
func description(front *syntax.Frontmatter) string {
	value := front.Fields.Get("description")
	if breaks := front.LastBreaks(value); breaks == 1 || breaks > 1 && strings.HasSuffix(value.Text, "\n\n") {
		return strings.TrimSuffix(value.Text, "\n")
	}
	return value.Scalar()
}

// readInvocable reads what skills and commands share.
func readInvocable(p *read.Pass, prompt *plugin.Prompt, front *syntax.Frontmatter) {
	fields, drop := prompt.Fields, read.Dropping(&prompt.Component)
	readprompt.SilentCuts(p, prompt, front)
	readName(p, prompt)
	read.Each(drop, check.Repeated(p, fields, check.AnyKey)...)
	read.Each(drop, needsString(p, fields, "description"), check.Type(p, fields, read.ManualOnlyKey, syntax.Bool))
	if !fields.Get("argument-hint").Is(syntax.Null) {
		read.Each(drop, needsString(p, fields, "argument-hint"))
	}
	if !fields.Get("allowed-tools").Is(syntax.Array) {
		read.Each(drop, check.Type(p, fields, "allowed-tools", syntax.String, syntax.Array))
	} else {
		read.Each(drop, check.Strings(p, fields, "allowed-tools", syntax.Array))
	}
	text := description(front)
	if !fields.Has("description") {
		text = firstLines(prompt.Body.Text())
	}
	prompt.ManualOnly, prompt.Summary = read.Truthy(fields.Get(read.ManualOnlyKey)), strings.TrimSpace(text)
	if len(text) > portable.MaxDescription {
		readprompt.DropLongDescription(p, prompt, read.UTF16Length(text), portable.MaxDescription)
	}
	readprompt.List(prompt, text)
}

func readName(p *read.Pass, prompt *plugin.Prompt) {
	if read.Each(read.Dropping(&prompt.Component), needsString(p, prompt.Fields, "name")) {
		return
	}
	name := prompt.Name
	if prompt.Fields.Has("name") {
		// A command's file must have a good name even so.
		if prompt.Kind == plugin.Command && !allowName(p, prompt, name, prompt.At) {
			return
		}
		name = strings.TrimSpace(prompt.Fields.Get("name").Text)
	}
	allowName(p, prompt, name, prompt.FieldAt("name"))
	prompt.Name = cmp.Or(strings.ReplaceAll(read.OneLine(name), " ", "-"), prompt.Name)
}

func allowName(p *read.Pass, prompt *plugin.Prompt, name string, at diag.Span) bool {
	if len(name) <= portable.MaxName && read.MadeOf(name, "-_.: ") && read.MadeOf(name[:1], "") {
		return true
	}
	f := p.Report(rule.NameInvalid, at, "the name %s is not allowed", read.Quoted(name))
	read.Drop(&prompt.Component,
		f.Help("use at most %d ASCII letters, digits and hyphens, and start with a letter or digit", portable.MaxName))
	return false
}

// firstLines stands in for a description: three lines that are neither blank nor headings.
func firstLines(body string) string {
	var lines []string
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			lines = append(lines, syntax.Lossy(line))
			if len(lines) == 3 {
				break
			}
		}
	}
	text := strings.Join(lines, " ")
	if len(text) <= portable.MaxDescription {
		return text
	}
	units := utf16.Encode([]rune(text))
	return string(utf16.Decode(units[:min(len(units), portable.MaxDescription)]))
}

func readCommands(p *read.Pass, plug *plugin.Plugin, places []*tree.Node) {
	locate.MarkdownOnly(p, plug, plugin.Command, places)
	for _, found := range locate.Files(p, places, ".md") {
		command, front := readprompt.Open(p, plugin.Command, path.Base(found.Stem), found.File, frontmatter)
		plug.Prompts = append(plug.Prompts, command)
		readprompt.TopLevel(p, command, found)
		switch {
		case front == nil:
		case front.Trouble == syntax.NoTrouble:
			readInvocable(p, command, front)
		case strings.HasPrefix(strings.TrimSpace(front.Body.File.Text), "---"):
			read.Each(read.DroppingUntranslatable(&command.Component), readprompt.Trouble(p, front)...)
		default: // all of the file is its text
			command.Body = front.Body.File.Span(0, front.Body.End)
			if front.Trouble != syntax.Absent {
				read.Each(func(f *diag.Finding) {
					read.Degrade(&command.Component, f, "its frontmatter is read as text")
				}, readprompt.Trouble(p, front)...)
			}
			readInvocable(p, command, front)
		}
	}
}
