package reference

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
)

// AllArguments is Claude Code's placeholder for what follows a command.
const AllArguments = "$ARGUMENTS"

// OfKind returns the references of one kind, in order.
func (t *Text) OfKind(kind Kind) []Ref {
	var refs []Ref
	for _, ref := range t.Refs {
		if ref.Kind == kind {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Find returns each place where the text has a word.
func (t *Text) Find(word string) []Ref {
	var refs []Ref
	for at := range occurrences(t.Text, word) {
		refs = append(refs, Ref{Start: at, End: at + len(word)})
	}
	return refs
}

// IsEscaped reports whether a single backslash keeps the placeholder at an offset from being replaced.
func (t *Text) IsEscaped(at int) bool { return t.byteAt(at-1) == '\\' && t.byteAt(at-2) != '\\' }

// Command returns the command of a Shell reference.
func (t *Text) Command(ref Ref) string {
	_, command, _ := strings.Cut(t.Written(ref), "!")
	return strings.TrimSpace(strings.Trim(command, "`"))
}

// codeAround returns the code that a Shell reference stands in, or nil. The reference's own backticks do not count.
func (t *Text) codeAround(ref Ref) *syntax.Code {
	code := t.codeAt(ref.Start)
	if code == nil || code.Language == "!" || code.Start == ref.Start {
		return nil
	}
	return code
}

// IsShownOnly reports whether a Shell reference is a sample in code, which its author does not expect to run.
// One that has a line of a plain block to itself may be there to fill the block.
func (t *Text) IsShownOnly(ref Ref) bool {
	code := t.codeAround(ref)
	if code == nil {
		return false
	}
	hasLine := strings.TrimSpace(t.lineBefore(ref.Start)+t.lineAfter(ref.End)) == ""
	isIntroduced := hasAny(t.introduction(code), "example", "examples", "like", "syntax", "write", "sample")
	return !code.Block || !hasLine || isIntroduced || t.Setting(ref) == InMarkdown
}

// Accidents reports what a client that substitutes would change in a skill's or a command's text against its author's will.
func (t *Text) Accidents(prompt *plugin.Prompt, target string) []*diag.Finding {
	if prompt.Kind != plugin.Skill && prompt.Kind != plugin.Command {
		return nil
	}
	return append(t.replacedInCode(prompt, target), t.runInCode(prompt, target)...)
}

// replacedInCode gives one finding for each piece of code.
func (t *Text) replacedInCode(prompt *plugin.Prompt, target string) []*diag.Finding {
	var findings []*diag.Finding
	for refs := t.CodePositions(prompt); len(refs) > 0; {
		first := refs[0]
		var names []string
		for len(refs) > 0 && t.codeAt(refs[0].Start) == t.codeAt(first.Start) {
			if name := t.Written(refs[0]); !slices.Contains(names, name) {
				names = append(names, name)
			}
			refs = refs[1:]
		}
		listed := strings.Join(names, " and ")
		f := diag.New(rule.ReplacedInCode, SpanOf(prompt, first), "this code uses %s, which can also stand for an argument", listed)
		f.For(target, "when the "+string(prompt.Kind)+" is given arguments, the model sees their words here")
		findings = append(findings, f.Help(`write \%s; plugfest build takes the backslash out for other clients`, names[0]))
	}
	return findings
}

// runInCode reports the commands inside code that a client which substitutes would run.
func (t *Text) runInCode(prompt *plugin.Prompt, target string) []*diag.Finding {
	var findings []*diag.Finding
	for _, ref := range t.OfKind(Shell) {
		if t.codeAround(ref) == nil {
			continue
		}
		f := diag.New(rule.ExampleRuns, SpanOf(prompt, ref), "this command stands in code, but is marked to be run")
		f.For(target, "it is run each time the "+string(prompt.Kind)+" loads, which fails if the command fails or is not allowed")
		if !t.IsShownOnly(ref) {
			f.As(diag.Note)
		}
		f.Help("if it is an example, move it to a file that the text links to, or put a space after the exclamation mark")
		findings = append(findings, f)
	}
	return findings
}

// SpanOf returns where a reference in a prompt's instructions is in its file.
func SpanOf(prompt *plugin.Prompt, ref Ref) diag.Span {
	if prompt.Text != "" {
		return prompt.At
	}
	return prompt.Body.File.Span(prompt.Body.Start+ref.Start, prompt.Body.Start+ref.End)
}
