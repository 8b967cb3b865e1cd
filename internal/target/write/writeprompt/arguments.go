package writeprompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
)

// AllArguments is Claude Code's placeholder for what follows a command.
const AllArguments = reference.AllArguments

// SpeltArguments stands in its place where a client fills in none.
const SpeltArguments = "<arguments>"

// Placeholders says what becomes of the placeholders for arguments in a body.
type Placeholders int

// The choices.
const (
	AsWritten Placeholders = iota // but for a skill's, which are explained
	InWords                       // the model is told what they stand for
	// ByCaller leaves them, and the inline commands, to a writer whose client has placeholders of its own.
	ByCaller
)

const (
	argumentsNote = "> <arguments> stands for what the user gave with this request, and <argument N> for its Nth word.\n"
	allNote       = "> $ARGUMENTS stands for what the user gave with this request.\n"
	wordsNote     = "> <argument N> stands for the Nth word of what the user gave with this request.\n"
	commandsNote  = "> Where this file has a shell command in backticks after an exclamation mark, run it and use its output.\n"
	blocksNote    = "> Where this file has a code block that opens with an exclamation mark, run it and use its output.\n"
)

func translatePlaceholders(o *write.Output, prompt *plugin.Prompt, body string, how Placeholders) string {
	sourceSubstitutes := o.DialectOf(prompt.Target).Substitutes
	switch {
	case how == ByCaller || prompt.Kind != plugin.Skill && prompt.Kind != plugin.Command:
		return body
	case o.Dialect().Substitutes:
		return guardCode(o, prompt, body)
	case sourceSubstitutes || prompt.Kind == plugin.Command:
		body = AskToRun(o, prompt, body)
	}
	switch {
	case how == InWords:
		body = spellOutArguments(prompt, body)
	case sourceSubstitutes && prompt.Kind == plugin.Skill && takesArguments(o, prompt):
		body = explainArguments(prompt, body)
	}
	return Unescape(o, prompt, body)
}

func spellOutArguments(prompt *plugin.Prompt, body string) string {
	spelt := ReplaceUnescaped(SpellOutPositions(prompt, body), AllArguments, SpeltArguments)
	if spelt == body {
		return body
	}
	return withNote(argumentsNote, spelt)
}

// takesArguments tells a skill that is given arguments from one that has a price in it, or teaches how to write commands.
func takesArguments(o *write.Output, skill *plugin.Prompt) bool {
	if skill.Fields.Has("argument-hint") {
		return true
	}
	text := o.Source.Scan(skill.Instructions(), o.DialectOf(skill.Target))
	uses := text.Find(AllArguments)
	isSample := func(ref reference.Ref) bool { return text.Setting(ref) == reference.InMarkdown }
	return (uses != nil || skill.ManualOnly) && !slices.ContainsFunc(uses, isSample)
}

// explainArguments says what a skill's placeholders stand for.
// It leaves $ARGUMENTS in place, since a client may fill that in when the user types the skill's name.
func explainArguments(skill *plugin.Prompt, body string) string {
	spelt := SpellOutPositions(skill, body)
	note := ""
	if ReplaceUnescaped(spelt, AllArguments, "") != spelt {
		note = allNote
	}
	if spelt != body {
		note += wordsNote
	}
	if note == "" {
		return body
	}
	return withNote(note, spelt)
}

// guardCode keeps a client that substitutes from changing code that was written for one which does not.
func guardCode(o *write.Output, prompt *plugin.Prompt, body string) string {
	source := o.DialectOf(prompt.Target)
	if source.Substitutes {
		return body
	}
	var edits []diag.Edit
	for _, ref := range o.Source.Scan(body, source).CodePositions(prompt) {
		edits = append(edits, edit(ref.Start, ref.Start, `\`))
	}
	return diag.Apply(body, edits)
}

func edit(start, end int, text string) diag.Edit {
	return diag.Edit{Span: diag.Span{Start: start, End: end}, Text: text}
}

// inlineCommands returns the commands that a text wants run before it is sent. Samples of such commands are not among them.
func inlineCommands(text *reference.Text) []reference.Ref {
	return slices.DeleteFunc(text.OfKind(reference.Shell), text.IsShownOnly)
}

// AskToRun has the model run the commands that the source's client would have run for it.
func AskToRun(o *write.Output, prompt *plugin.Prompt, body string) string {
	written := o.Source.Scan(prompt.Instructions(), o.DialectOf(prompt.Target))
	commands := inlineCommands(written)
	if len(commands) == 0 {
		return body
	}
	at := reference.SpanOf(prompt, commands[0])
	o.Degrade(&prompt.Component, rule.VariableLost, at, "commands in a prompt's text are not run beforehand").
		So("the model is asked to run them")
	var lines []string
	for _, ref := range commands {
		if written.Written(ref)[0] == '!' {
			lines = withName(lines, commandsNote)
		} else {
			lines = withName(lines, blocksNote)
		}
	}
	return withNote(strings.Join(lines, ""), body)
}

// Unescape takes out the backslashes that keep placeholders from a client which substitutes, as that client would.
func Unescape(o *write.Output, prompt *plugin.Prompt, body string) string {
	if !o.DialectOf(prompt.Target).Substitutes || !strings.Contains(body, `\$`) {
		return body
	}
	text := reference.Scan(body)
	var edits []diag.Edit
	for _, ref := range slices.Concat(text.OfKind(reference.Position), text.Find(AllArguments)) {
		if text.IsEscaped(ref.Start) {
			edits = append(edits, edit(ref.Start-1, ref.Start, ""))
		}
	}
	return diag.Apply(body, edits)
}

// ReplaceUnescaped replaces a placeholder wherever no backslash keeps it text.
func ReplaceUnescaped(body, placeholder, with string) string {
	text := &reference.Text{Text: body}
	var edits []diag.Edit
	for _, ref := range text.Find(placeholder) {
		if !text.IsEscaped(ref.Start) {
			edits = append(edits, edit(ref.Start, ref.End, with))
		}
	}
	return diag.Apply(body, edits)
}

// SpellOutPositions replaces $0 and $ARGUMENTS[0] with <argument 1>, and so on.
func SpellOutPositions(prompt *plugin.Prompt, body string) string {
	return RespellPositions(prompt, body, func(word int) string { return fmt.Sprintf("<argument %d>", word) })
}

// RespellPositions replaces each placeholder for one word of the arguments, given that word's number from 1.
// It leaves alone what looks like an amount of money, or a variable in a code sample.
func RespellPositions(prompt *plugin.Prompt, body string, spell func(word int) string) string {
	argument := func(digit byte, offset int) string { return spell(int(digit-'0') + offset) }
	text := reference.Scan(body)
	positions := text.ArgumentPositions(prompt)
	// An author who never uses the first word is counting from one.
	first := 0
	if slices.ContainsFunc(positions, func(ref reference.Ref) bool { return text.Written(ref) == "$0" }) {
		first = 1
	}
	var edits []diag.Edit
	for _, ref := range positions {
		edits = append(edits, edit(ref.Start, ref.End, argument(body[ref.Start+1], first)))
	}
	for _, ref := range text.Find(AllArguments + "[") {
		index := body[ref.End:min(ref.End+2, len(body))]
		if len(index) == 2 && index[0] >= '0' && index[0] <= '9' && index[1] == ']' && !text.IsEscaped(ref.Start) {
			edits = append(edits, edit(ref.Start, ref.End+2, argument(index[0], 1)))
		}
	}
	return diag.Apply(body, edits)
}

// ReplaceInlineCommands replaces each !`command` of a body, which Claude Code runs before it sends the prompt.
func ReplaceInlineCommands(body string, replace func(command string) string) string {
	text := reference.Scan(body)
	var edits []diag.Edit
	for _, ref := range inlineCommands(text) {
		edits = append(edits, edit(ref.Start, ref.End, replace(text.Command(ref))))
	}
	return diag.Apply(body, edits)
}

// RunByModel returns what stands for an inline command that holds something which the target's own form cannot.
func RunByModel(o *write.Output, prompt *plugin.Prompt, command, obstacle string) string {
	o.Degrade(&prompt.Component, rule.VariableLost, prompt.At, "a command in a prompt's text cannot hold %s", obstacle).
		So("the model is asked to run it")
	return "Run this, and use its output:\n````sh\n" + command + "\n````"
}
