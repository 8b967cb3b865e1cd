package readprompt

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
)

// MissingDescription reports a description that is absent or blank.
func MissingDescription(p *read.Pass, prompt *plugin.Prompt) *diag.Finding {
	if m := prompt.Fields.Member("description"); m != nil {
		return p.Report(rule.DescriptionMissing, m.KeySpan, "description is empty").Help("say what it does and when to use it")
	}
	f := p.Report(rule.DescriptionMissing, prompt.At, "description is missing").Help("add one that says what it does and when to use it")
	for _, m := range prompt.Fields.Fields() {
		if diag.Nearest(m.Key, []string{"description"}) != "" {
			f.Span = m.KeySpan
			f.Help("rename %s to description", m.Key)
		}
	}
	return f
}

// Describe takes a required description, which must be one of the kinds, and lists the prompt.
func Describe(p *read.Pass, prompt *plugin.Prompt, kinds ...syntax.Kind) {
	value := prompt.Fields.Get("description")
	prompt.Summary = value.Scalar()
	if value.Is(syntax.Missing, syntax.Null) || value.Is(syntax.String) && strings.TrimSpace(value.Text) == "" {
		read.Drop(&prompt.Component, MissingDescription(p, prompt))
	} else if f := check.Type(p, prompt.Fields, "description", kinds...); f != nil {
		read.DropUntranslatable(&prompt.Component, f)
	} else {
		List(prompt, prompt.Summary)
	}
}

// List tells the model of a prompt, unless it is dropped or manual-only.
func List(prompt *plugin.Prompt, description string) {
	prompt.Description = description
	prompt.Listed = prompt.Status != plugin.Dropped && !prompt.ManualOnly
}

// LongDescription reports a description for a client that finds it too long.
func LongDescription(p *read.Pass, prompt *plugin.Prompt, limit int) *diag.Finding {
	length := utf8.RuneCountInString(prompt.Summary)
	return p.Report(rule.DescriptionTooLong, prompt.FieldAt("description"), "the description is %d characters long", length).
		Help("shorten it to %d, and move the rest into the body", limit)
}

// DropLongDescription drops a prompt whose description, of that length, is over the limit.
func DropLongDescription(p *read.Pass, prompt *plugin.Prompt, length, limit int) {
	if length <= limit {
		return
	}
	effect := fmt.Sprintf("a %s with more than %d is dropped", prompt.Kind, limit)
	if length != utf8.RuneCountInString(prompt.Summary) {
		effect += fmt.Sprintf(" (it counts %d, as an emoji takes two)", length)
	}
	read.DropWithEffect(&prompt.Component, LongDescription(p, prompt, limit), effect)
}

// FirstLine returns the first line of a body that has text, which some clients
// use for want of a description.
func FirstLine(body string) string {
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if line != "" {
			if heading := strings.TrimLeft(line, "#"); strings.HasPrefix(heading, " ") {
				return strings.TrimSpace(heading)
			}
			return line
		}
	}
	return ""
}
