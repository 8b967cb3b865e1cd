package codex

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

// A command is skipped if the skill made of it would be larger, in bytes.
const maxCommandSkill = 4000

var commandFrontmatter = syntax.Dialect{
	Fences: syntax.LineStart, RejectBOM: true, Refuses: syntax.LibYAML | syntax.WrongTag | syntax.Repeats, IgnoresMerges: true,
}

// readCommands follows the install step that turns simple commands into skills.
func readCommands(p *read.Pass, plug *plugin.Plugin, places []*tree.Node) {
	locate.MarkdownOnly(p, plug, plugin.Command, places)
	first, uses := len(plug.Prompts), map[string]int{}
	var fatal *diag.Finding
	for _, found := range locate.Files(p, places, ".md") {
		command, front := readprompt.Open(p, plugin.Command, strings.ReplaceAll(found.Stem, "/", ":"), found.File, commandFrontmatter)
		plug.Prompts = append(plug.Prompts, command)
		if front == nil {
			continue
		}
		if err := syntax.InvalidUTF8Error(front.Body.File.Span(0, front.Body.End)); err != nil && found.File.LinkBelow(plug.Dir) == nil {
			fatal = p.Add(err.Finding(rule.FileEncoding)).So("none of the plugin's commands becomes a skill")
		}
		migrate(p, plug, command, found.Stem)
		if command.Listed {
			uses[command.Name]++
		}
	}
	for _, command := range plug.Prompts[first:] {
		if fatal != nil {
			command.Lower(plugin.Dropped, fatal.Span.Path()+" is not UTF-8, which stops every command from becoming a skill")
		} else if uses[command.Name] > 1 {
			skip(p, plug, command, "would share its name with another")
		}
	}
}

// migrate lists a command under the name of the skill that Codex makes of it, or says why Codex makes none.
func migrate(p *read.Pass, plug *plugin.Plugin, command *plugin.Prompt, stem string) {
	value := command.Fields.Get("description")
	if value != nil && value.Marks&(syntax.LocalTag|syntax.BareTag) == 0 && command.Fields.Repeats() == nil {
		command.Summary = strings.TrimSpace(serdeText(value))
	}
	words := strings.FieldsFunc(stem, func(r rune) bool { return !read.MadeOf(string(r), "") })
	name := strings.ToLower(strings.Join(append([]string{"source-command"}, words...), "-"))
	body := strings.TrimSpace(command.Body.Text())
	const wrapping = 134 // what Codex puts around its parts
	escapes := strings.Count(command.Summary, `"`) + strings.Count(command.Summary, `\`)
	size := wrapping + 2*len(name) + len(stem) + len(body) + len(command.Summary) + escapes
	switch {
	case path.Base(stem) == "README":
		skip(p, plug, command, "is a README").As(diag.Note)
	case command.Summary == "":
		skip(p, plug, command, "has no description that can be read")
	case len(name) > portable.MaxName:
		skip(p, plug, command, "has too long a name")
	case size > maxCommandSkill:
		skip(p, plug, command, "is too long")
	case hasPlaceholders(body):
		skip(p, plug, command, "has placeholders")
	default:
		command.Name = name
		readprompt.List(command, listedText(read.OneLine(command.Summary)))
	}
}

// serdeText returns a scalar as Codex's parser prints it again.
func serdeText(v *syntax.Value) string {
	if check.IsBinaryInteger(v) {
		v = &syntax.Value{Kind: syntax.Number, Text: v.Text}
	}
	n, finite := v.Float()
	if !finite || check.IsPaddedInteger(v) {
		return v.Scalar()
	}
	text := syntax.NewNumber(n).Text
	if isFloat := !strings.HasPrefix(v.Text, "0x") && strings.ContainsAny(v.Text, ".eE"); isFloat && !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func skip(p *read.Pass, plug *plugin.Plugin, command *plugin.Prompt, why string) *diag.Finding {
	f := p.Report(rule.CommandSkipped, command.At, "only simple commands become skills, and this one %s", why)
	return read.Drop(&command.Component, locate.IfMeantForIt(plug, f).Help("plugfest build turns any command into a skill"))
}

func hasPlaceholders(body string) bool {
	if strings.Contains(body, writeprompt.AllArguments) || strings.Contains(body, "!`") || strings.Contains(body, "! `") ||
		strings.Contains(body, "{{") && strings.Contains(body, "}}") {
		return true
	}
	for word := range strings.FieldsSeq(body) {
		if len(word) > 1 && word[0] == '@' {
			return true
		}
		for i := 1; i < len(word); i++ {
			if word[i-1] == '$' && word[i] >= '0' && word[i] <= '9' {
				return true
			}
		}
	}
	return false
}
