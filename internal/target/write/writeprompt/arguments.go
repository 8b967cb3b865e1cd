package writeprompt

import (
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// AllArguments is Claude Code's placeholder for what follows a command.
const AllArguments = "$ARGUMENTS"

// SpellOutArguments puts words in place of argument placeholders, for a target that fills in none.
func SpellOutArguments(o *write.Output, prompt *plugin.Prompt, body string) string {
	if ReplaceInlineCommands(body, func(string) string { return "" }) != body {
		o.Degrade(&prompt.Component, rule.VariableLost, prompt.Body.Find("!`"), "commands in a prompt's text are not run beforehand").
			So("the model is asked to run them")
		body = "\n> Where this file has a shell command in backticks after an exclamation mark, run it and use its output.\n" + body
	}
	spelt := strings.ReplaceAll(SpellOutPositions(prompt, body), AllArguments, "<arguments>")
	if spelt == body {
		return body
	}
	return "\n> <arguments> stands for what the user gave with this request, and <argument N> for its Nth word.\n" + spelt
}

// SpellOutPositions replaces $0 and $ARGUMENTS[0] with <argument 1>, and so on.
// It leaves alone what looks like an amount of money, or a variable in a code sample.
func SpellOutPositions(prompt *plugin.Prompt, body string) string {
	declared := prompt.Fields.Has("argument-hint") && !strings.Contains(body, AllArguments)
	first := 1
	if replacePosition(body, "$0", "") == body { // an author who never uses the first word is counting from one
		first = 0
	}
	var out strings.Builder
	fenced := false
	for line := range strings.Lines(body) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		}
		for n := 0; n <= 9 && strings.Contains(line, "$"); n++ {
			if !strings.ContainsRune(line, rune('0'+n)) {
				continue
			}
			line = strings.ReplaceAll(line, fmt.Sprintf("%s[%d]", AllArguments, n), fmt.Sprintf("<argument %d>", n+1))
			if declared || !fenced && n <= 2 {
				line = replacePosition(line, fmt.Sprint("$", n), fmt.Sprintf("<argument %d>", n+first))
			}
		}
		out.WriteString(line)
	}
	return out.String()
}

func replacePosition(text, placeholder, word string) string {
	parts := strings.Split(text, placeholder)
	for i, after := range parts[1:] {
		if next := strings.TrimLeft(after, ".,"); next != "" && read.MadeOf(next[:1], "") {
			parts[i+1] = placeholder + after
		} else {
			parts[i+1] = word + after
		}
	}
	return strings.Join(parts, "")
}

// ReplaceInlineCommands replaces each !`command` of a body, which Claude Code runs before it sends the prompt.
func ReplaceInlineCommands(body string, replace func(command string) string) string {
	var edits []diag.Edit
	for at := 0; ; {
		i := strings.Index(body[at:], "!`")
		if i < 0 {
			return diag.Apply(body, edits)
		}
		start := at + i
		at = start + 2
		end := strings.IndexAny(body[at:], "`\n")
		if end > 0 && body[at+end] == '`' && (start == 0 || strings.IndexByte(" \t\n", body[start-1]) >= 0) {
			at += end + 1
			edits = append(edits, diag.Edit{Span: diag.Span{Start: start, End: at}, Text: replace(body[start+2 : at-1])})
		}
	}
}
