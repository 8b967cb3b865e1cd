package qwen

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var yamlDialect = syntax.Dialect{IgnoresMerges: true, ReadsBareCR: true, Refuses: syntax.Unindented | syntax.Repeats}

// open reads a Markdown component. Its Fields are nil if the frontmatter cannot be found, which is the caller's to judge.
// The frontmatter is nil if the file cannot be read, and the prompt is then lost.
func open(p *read.Pass, kind plugin.Kind, name string, file *tree.Node) (*plugin.Prompt, *syntax.Frontmatter) {
	prompt, front := readprompt.Open(p, kind, name, file, yamlDialect)
	if front == nil {
		return prompt, nil
	}
	front = withBareFences(front)
	if errs := readprompt.TabsAfterBlocks(front); errs != nil {
		front = &syntax.Frontmatter{Block: front.Block, Body: front.Body, Trouble: syntax.BadYAML, Errors: errs}
	}
	prompt.Fields, prompt.Body = nil, front.Body
	switch {
	case front.Trouble == syntax.NoTrouble && front.Fields.Repeats() == nil:
		prompt.Fields = asParsed(front)
		readprompt.SilentCuts(p, prompt, front)
	case front.Trouble == syntax.NoTrouble, front.Trouble == syntax.BadYAML:
		prompt.Fields = scan(front.Block)
		reportScan(p, prompt, front)
	}
	return prompt, front
}

// openWithFields is open for a component that is dropped without frontmatter.
func openWithFields(p *read.Pass, kind plugin.Kind, name string, file *tree.Node) (prompt *plugin.Prompt, ok bool) {
	prompt, front := open(p, kind, name, file)
	if front != nil && prompt.Fields == nil {
		read.Each(read.DroppingUntranslatable(&prompt.Component), readprompt.Trouble(p, front)...)
	}
	return prompt, prompt.Fields != nil
}

// withBareFences amends a reading for a client to which a fence with blanks after it is none.
func withBareFences(front *syntax.Frontmatter) *syntax.Frontmatter {
	file := front.Block.File
	if file == nil {
		return front
	}
	opening, closing := file.Line(front.Block.Start-1), file.Line(front.Block.End)
	hasBlanks := func(line diag.Span) bool { return strings.ContainsAny(line.Text(), " \t") }
	if !hasBlanks(opening) && !hasBlanks(closing) {
		return front
	}
	amended := &syntax.Frontmatter{Trouble: syntax.BadFence, Body: file.Span(opening.Start, len(file.Text))}
	if hasBlanks(opening) {
		amended.Errors = []*syntax.Error{blanksAfter(opening, "opening")}
		return amended
	}
	amended.Errors = []*syntax.Error{blanksAfter(closing, "closing")}
	at := front.Body.Start
	for line := range strings.Lines(front.Body.Text()) {
		if strings.TrimRight(line, "\r\n") == "---" { // a rule in the body closes it instead
			amended.Trouble, amended.Block, amended.Body = syntax.BadYAML, file.Span(front.Block.Start, at), file.Span(at+len(line), len(file.Text))
			break
		}
		at += len(line)
	}
	return amended
}

func blanksAfter(line diag.Span, fence string) *syntax.Error {
	blanks := line.File.Span(line.Start+len(strings.TrimRight(line.Text(), " \t")), line.End)
	return &syntax.Error{
		Span: line, Message: "blanks follow the " + fence + " ---", Hint: "remove them",
		Fix: diag.Replace(blanks, "").Titled("Remove the blanks after ---"),
	}
}

// asParsed returns the fields of sound YAML as Qwen Code has them.
func asParsed(front *syntax.Frontmatter) *syntax.Value {
	fields := readprompt.AsNpmYAML(front)
	isNull := func(m syntax.Member) bool { return m.Value.Kind == syntax.Null }
	if slices.ContainsFunc(fields.Members, isNull) {
		fields = fields.Clone()
		fields.Members = slices.DeleteFunc(fields.Members, isNull)
	}
	return fields
}

// reportScan reports why the line scanner read a prompt's frontmatter, and whether that did harm.
func reportScan(p *read.Pass, prompt *plugin.Prompt, front *syntax.Frontmatter) {
	causes := append(readprompt.Trouble(p, front), check.Repeated(p, front.Fields, check.AnyKey)...)
	description := prompt.Fields.Get("description")
	goesOn := description.Is(syntax.String) && strings.HasPrefix(strings.TrimLeft(textAfter(description.Span), "\r\n"), " ")
	for _, f := range causes {
		if goesOn {
			read.Degrade(&prompt.Component, f.As(diag.Warning), "a line scanner takes over, and keeps only the description's first line")
		} else {
			f.As(diag.Note).So("a line scanner takes over, but stricter clients drop the file")
		}
	}
}

func textAfter(at diag.Span) string { return at.File.Text[at.End:] }

// asText returns a field as JavaScript makes text of it. That fails for an object, for which there is then a finding.
func asText(p *read.Pass, fields *syntax.Value, key string) (string, *diag.Finding) {
	hasObject := false
	fields.Get(key).Walk(func(v *syntax.Value) { hasObject = hasObject || v.Kind == syntax.Object })
	if hasObject {
		return "", check.Type(p, fields, key, syntax.String)
	}
	return readprompt.JSString(fields.Get(key)), nil
}

// identify gives a skill or an agent its name and summary, both of which it must have. It reports whether it has a name.
func identify(p *read.Pass, prompt *plugin.Prompt) (named bool) {
	summary, fault := asText(p, prompt.Fields, "description")
	prompt.Summary = summary
	if !read.Each(read.DroppingUntranslatable(&prompt.Component), fault) && strings.TrimSpace(summary) == "" {
		read.Drop(&prompt.Component, readprompt.MissingDescription(p, prompt))
	}
	name, fault := asText(p, prompt.Fields, "name")
	if name == "" {
		if fault == nil {
			fault = check.Required(p, prompt.Fields, "name", syntax.String)
		}
		read.Drop(&prompt.Component, fault)
		return false
	}
	prompt.Name = name
	return true
}

// isWord reports whether a name has only letters and digits, of any script, and the further characters.
func isWord(name, further string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune(further, r)
	})
}
