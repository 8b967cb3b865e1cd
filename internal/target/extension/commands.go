package extension

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

const allArguments = "{{args}}"

// ReadTOMLCommand reads a command that is written in TOML. Whether the model is told of it is the caller's to say.
func ReadTOMLCommand(p *read.Pass, name string, n *tree.Node) *plugin.Prompt {
	command := &plugin.Prompt{Component: plugin.Component{Kind: plugin.Command, Target: p.Target, Name: name, At: n.At()}, File: n}
	lose := read.DroppingUntranslatable(&command.Component)
	if read.Each(lose, locate.Unreadable(p, n)) {
		return command
	}
	file, _ := n.Blob.Read() // it has just been read
	fields, err := syntax.ParseFlatTOML(file)
	if err != nil {
		lose(p.Add(err.Finding(rule.InvalidTOML)))
	} else if err := syntax.BOMError(file); err != nil {
		read.Drop(&command.Component, p.Add(err.Finding(rule.ByteOrderMark)))
	} else if !fields.Get("prompt").Is(syntax.String) {
		lose(check.Required(p, fields, "prompt", syntax.String))
	} else if !read.Each(lose, check.Type(p, fields, "description", syntax.String)) {
		prompt := fields.Get("prompt")
		command.Fields, command.Summary = fields.Pick("description"), fields.Get("description").Str()
		command.Description, command.Text = command.Summary, NeutralPrompt(prompt.Text)
		CheckPlaceholders(p, command, prompt.Text, prompt.Span)
	}
	return command
}

// CheckPlaceholders reports the first of another client's placeholders in a command's text, which is written at a place.
func CheckPlaceholders(p *read.Pass, command *plugin.Prompt, text string, at diag.Span) {
	for v := range plugin.Variables(text) {
		if written := text[v.Start:v.End]; written == writeprompt.AllArguments || v.Meaning == plugin.Root {
			f := p.Report(rule.UnexpandedVariable, at.Find(written), "%s is not expanded in a command", written).As(diag.Warning)
			read.Degrade(&command.Component, f.Help("the only variable is %s", allArguments), "the model gets the text as written")
			return
		}
	}
}

// NeutralPrompt gives a command's text Claude Code's placeholders.
func NeutralPrompt(prompt string) string {
	prompt = strings.ReplaceAll(prompt, allArguments, writeprompt.AllArguments)
	var out strings.Builder
	inSpan := false
	for {
		before, rest, _ := strings.Cut(prompt, "!{")
		end := plugin.ClosingBrace(rest)
		if end < 0 {
			return out.String() + prompt
		}
		command, after := rest[:end], rest[end+1:]
		inSpan = endsInSpan(before, inSpan)
		if inSpan && strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`") { // the span is only there for the output
			before, after, inSpan = before[:len(before)-1], after[1:], false
		}
		out.WriteString(before)
		// Claude Code runs the short form only after white space, outside a code span, and up to the first backtick.
		switch written := out.String(); {
		case inSpan || strings.Contains(command, "`"):
			out.WriteString("\n```!\n" + command + "\n```\n")
		case written != "" && written[len(written)-1] > ' ':
			out.WriteString(" !`" + command + "`")
		default:
			out.WriteString("!`" + command + "`")
		}
		prompt = after
	}
}

// endsInSpan reports whether a code span is open after a text, given whether one was before it.
func endsInSpan(text string, open bool) bool {
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		text, open = text[i:], false
	}
	return open != (strings.Count(text, "`")%2 == 1)
}

// CommandStem gives a command its path below commands/, without the ending. Each colon of its name is a folder.
func CommandStem(o *write.Output, command *plugin.Prompt) string {
	return o.Claim(command, "commands", writeprompt.NestedName(command, "/"))
}

// CommandText returns a prompt as the text of a command, after a preface. Its relative paths lead from the file rel.
func (h Home) CommandText(o *write.Output, prompt *plugin.Prompt, rel, preface string) string {
	// No variable expands in a command, but an installed extension's folder is known.
	body := writeprompt.Body(o, prompt, rel, writeprompt.BodyStyle{Root: h.Root(o), Placeholders: writeprompt.ByCaller})
	if strings.Contains(body, "@{") && !isExtensionCommand(o, prompt) {
		o.Degrade(&prompt.Component, rule.VariableLost, prompt.Body.Find("@{"), "@{ is plain text in the source").
			So("a command takes it for a file to include")
	}
	body = strings.ReplaceAll(body, "!{", "! {") // else the client would run what follows
	body = writeprompt.ReplaceInlineCommands(body, func(command string) string {
		if plugin.ClosingBrace(command+"}") != len(command) {
			return writeprompt.RunByModel(o, prompt, command, "a brace without its partner")
		}
		return "!{" + setArgumentsApart(command, `""`) + "}"
	})
	if spelt := writeprompt.SpellOutPositions(prompt, body); spelt != body {
		o.Degrade(&prompt.Component, rule.VariableLost, prompt.At, "a command's arguments cannot be taken one by one").
			So("the model is given them all, and told which is which")
		body = "<argument N> below stands for the Nth word of: " + allArguments + "\n" + spelt
	}
	if mention := "@" + writeprompt.AllArguments; strings.Contains(body, mention) {
		o.Degrade(&prompt.Component, rule.VariableLost, prompt.Body.Find(mention), "a command cannot attach the file that its arguments name").
			So("the model is given the name, and must read the file itself")
	}
	body = writeprompt.ReplaceUnescaped(setArgumentsApart(body, " "), writeprompt.AllArguments, allArguments)
	body = writeprompt.Unescape(o, prompt, body)
	body = preface + strings.TrimLeft(body, "\r\n")
	if body == "" {
		body = strings.NewReplacer("!{", "! {", "@{", "@ {").Replace(writeprompt.Summary(prompt))
	}
	return body + h.LinkNote(o, body)
}

// isExtensionCommand reports whether a prompt is a command of either client, in which @{file} includes a file.
func isExtensionCommand(o *write.Output, prompt *plugin.Prompt) bool {
	return prompt.Kind == plugin.Command && o.DialectOf(prompt.Target).Includes == reference.AtBraces
}

// setArgumentsApart puts a gap between @ or ! and the arguments, whose brace would make a file's name or a shell command of them.
func setArgumentsApart(text, gap string) string {
	for _, sign := range [...]string{"@", "!"} {
		text = strings.ReplaceAll(text, sign+writeprompt.AllArguments, sign+gap+writeprompt.AllArguments)
	}
	return text
}
