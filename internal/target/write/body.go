package write

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// A BodyStyle is how instructions can refer to the plugin's files in a target.
type BodyStyle struct {
	Variables []string // those that the client expands in a body
	// Root, if set, is a fixed spelling of the plugin's folder, for want of a variable.
	Root string
	// Located says that the model is told where the file is, so that relative paths work.
	Located bool
}

const relativePathsNote = "\n> Paths here that start with ./ or ../ lead from this file's folder. Make them absolute before you use them.\n"

// Body returns a prompt's instructions for a file at rel, with its variables
// and relative links made to work there. What cannot be is reported.
func (o *Output) Body(prompt *plugin.Prompt, rel string, style BodyStyle) string {
	body := o.relink(prompt, rel)
	if prompt.Target == o.Target && o.Own != nil && rel == o.SourcePath(prompt) {
		return body
	}
	relative := false
	lost := map[plugin.Meaning]bool{}
	body = plugin.Expand(body, func(v plugin.Variable) (string, bool) {
		if v.Meaning == plugin.Environment || v.Meaning == plugin.Separator || !v.Braced && v.Meaning != plugin.Root || strings.HasPrefix(v.Name, "workspace") {
			return "", false
		}
		with, isRelative := o.bodyVariable(prompt, rel, style, v, body[v.End:])
		if relative = relative || isRelative; with == "" && !lost[v.Meaning] {
			lost[v.Meaning] = true
			written := body[v.Start:v.End]
			o.Weaken(&prompt.Component, rule.VariableLost, prompt.Body.Find(written), "%s is not expanded in the %s's text", written, prompt.Kind).
				So("the model sees it as written")
		}
		return with, with != ""
	})
	if relative {
		return relativePathsNote + body
	}
	return body
}

func (o *Output) bodyVariable(prompt *plugin.Prompt, rel string, style BodyStyle, v plugin.Variable, after string) (with string, relative bool) {
	if v.Meaning == plugin.UserOption {
		if option := o.Source.Option(v.Name); option != nil && !option.Sensitive && option.Default.Scalar() != "" {
			o.Weaken(&prompt.Component, rule.VariableLost, prompt.Body.Find("${user_config."+v.Name), "the user cannot set the option %s", v.Name).So("its default is written in")
			return option.Default.Text, false
		}
		return "", false
	}
	if own := read.Spelling(style.Variables, v.Meaning); own != "" {
		return own, false
	}
	root := read.Spelling(style.Variables, plugin.Root) + style.Root
	switch {
	case v.Meaning == plugin.SkillDir && root != "":
		return root + "/" + path.Dir(rel), false
	case v.Meaning == plugin.SkillDir && style.Located:
		return ".", true
	case v.Meaning == plugin.Root && root != "":
		return root, false
	case v.Meaning == plugin.Root && style.Located && o.leadsToFile(after):
		return Up(path.Dir(rel)), true
	}
	return "", false
}

// leadsToFile tells a use of the root variable from prose about it, by whether the plugin has what follows.
func (o *Output) leadsToFile(after string) bool {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(after, `"`), "/")
	first, _, _ := strings.Cut(leadingPath(rest), "/")
	return ok && o.Source.Dir.Child(strings.TrimRight(first, ".")) != nil
}

// relink keeps the links of a prompt that moves pointing at the same files.
func (o *Output) relink(prompt *plugin.Prompt, rel string) string {
	from := o.SourcePath(prompt)
	if from == "" || prompt.Text != "" || path.Dir(from) == path.Dir(rel) {
		return prompt.Instructions()
	}
	var edits []diag.Edit
	for _, link := range syntax.RelativeLinks(prompt.Body, func(link string) bool {
		movesAlong := prompt.Kind == plugin.Skill && !tree.Escapes(link)
		return !movesAlong && o.Source.Files[path.Join(path.Dir(from), link)] != nil
	}) {
		if back, err := filepath.Rel(path.Dir(rel), path.Dir(from)); err == nil {
			at := diag.Span{Start: link.Span.Start - prompt.Body.Start, End: link.Span.End - prompt.Body.Start}
			edits = append(edits, diag.Edit{Span: at, Text: path.Join(filepath.ToSlash(back), link.Span.Text())})
		}
	}
	return diag.Apply(prompt.Body.Text(), edits)
}

// AllArguments is Claude Code's placeholder for what follows a command.
const AllArguments = "$ARGUMENTS"

// SpellOutArguments puts words in place of argument placeholders, for a target that fills in none.
func (o *Output) SpellOutArguments(prompt *plugin.Prompt, body string) string {
	if ReplaceInlineCommands(body, func(string) string { return "" }) != body {
		o.Weaken(&prompt.Component, rule.VariableLost, prompt.Body.Find("!`"), "commands in a prompt's text are not run beforehand").So("the model is asked to run them")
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
		if next := strings.TrimLeft(after, ".,"); next != "" && read.Made(next[:1], "") {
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
