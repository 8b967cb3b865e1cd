package read

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// ManualOnlyKey is the frontmatter key that keeps a skill from the model.
const ManualOnlyKey = "disable-model-invocation"

// Prompt opens a Markdown component in a client's dialect. The frontmatter is
// nil if the file cannot be read, and the prompt is then lost. Any other
// trouble is the caller's to judge, with Trouble.
func (p *Pass) Prompt(kind plugin.Kind, name string, file *tree.Node, dialect syntax.Dialect) (*plugin.Prompt, *syntax.Frontmatter) {
	prompt := &plugin.Prompt{Component: plugin.Component{Kind: kind, Target: p.Target, Name: name}, File: file}
	if f := p.Unreadable(file); f != nil {
		prompt.At = f.Span
		Lose(&prompt.Component, f)
		return prompt, nil
	}
	document, _ := file.Blob.Document() // it has just been read
	front := document.Read(dialect)
	prompt.At, prompt.Fields, prompt.Body = document.File.Span(0, 0), front.Fields, front.Body
	if front.Trouble == syntax.PastLimit {
		Each(Losing(&prompt.Component), p.Trouble(front)...)
		return prompt, nil
	}
	return prompt, front
}

// StrictPrompt is Prompt for a client that drops a file whose frontmatter it cannot read.
func (p *Pass) StrictPrompt(kind plugin.Kind, name string, file *tree.Node, dialect syntax.Dialect) (prompt *plugin.Prompt, ok bool) {
	prompt, front := p.Prompt(kind, name, file, dialect)
	if front == nil || Each(Losing(&prompt.Component), p.Trouble(front)...) {
		return prompt, false
	}
	p.SilentCuts(prompt, front)
	return prompt, true
}

// Trouble reports why frontmatter could not be read, if it could not.
func (p *Pass) Trouble(front *syntax.Frontmatter) []*diag.Finding {
	if front.Trouble == syntax.NoTrouble {
		return nil
	}
	r := [...]*diag.Rule{
		syntax.Absent: rule.FrontmatterMissing, syntax.BadFence: rule.FrontmatterFence, syntax.BadEncoding: rule.FileEncoding,
		syntax.HasBOM: rule.ByteOrderMark, syntax.BadYAML: rule.FrontmatterYAML, syntax.PastLimit: rule.UnreadableFile,
	}[front.Trouble]
	findings := make([]*diag.Finding, len(front.Errors))
	for i, err := range front.Errors {
		f := err.Finding(r)
		if cut := front.Cut; front.Trouble == syntax.BadYAML && cut.File != nil && cut.Position().Line == f.Span.Position().Line && strings.ContainsAny(cut.File.Line(cut.Start).Text(), `"'`) {
			f = CutShort(cut).As(diag.Error) // inside quotes, which it leaves open
		}
		findings[i] = p.Add(f)
	}
	return findings
}

// CutShort returns the finding about three hyphens that end frontmatter in the middle of a line.
func CutShort(at diag.Span) *diag.Finding {
	return diag.New(rule.FrontmatterCut, at, `the frontmatter ends at this "---"`).Help("use a dash or two hyphens, and keep --- for a line of its own")
}

// SilentCuts reports text that is lost from frontmatter which parses.
func (p *Pass) SilentCuts(prompt *plugin.Prompt, front *syntax.Frontmatter) {
	if front.Repaired {
		for _, err := range front.Errors {
			p.Add(err.Finding(rule.FrontmatterYAML)).As(diag.Note).So("it is repaired, but stricter clients drop the file")
		}
	}
	for _, key := range [...]string{"description", "when_to_use"} {
		value := front.Fields.Get(key)
		if value == nil || value.Span.File == nil {
			continue
		}
		if f := p.cutValue(key, value); f != nil {
			Degrade(&prompt.Component, f, "only "+Quoted(tail(value.Text))+" is left")
		}
		if strings.Contains(value.Text, "\ufffd") {
			if err := syntax.InvalidUTF8Error(value.Span); err != nil {
				Degrade(&prompt.Component, p.Add(err.Finding(rule.FileEncoding)).As(diag.Warning), "the model gets U+FFFD in the byte's place")
			}
		}
	}
}

func tail(text string) string {
	if runes := []rune(text); len(runes) > 70 {
		return "…" + string(runes[len(runes)-70:])
	}
	return text
}

func (p *Pass) cutValue(key string, value *syntax.Value) *diag.Finding {
	raw := value.Span.Text()
	if comment, cut := syntax.CommentAfter(value); cut {
		f := p.Report(rule.ValueCut, comment, `%s is cut at " #", which starts a YAML comment`, key).Help("quote the value")
		if text := comment.Text(); len(text) > 1 && text[1] != ' ' && raw != "" { // "# " may really be a comment
			f.Fixed(syntax.Quote(comment.File.Span(value.Span.Start, comment.End)))
		}
		return f
	}
	if !value.Plain || raw == "" || raw[0] != '!' && raw[0] != '&' || strings.HasPrefix(raw, "!!") {
		return nil
	}
	word := strings.Fields(raw)[0]
	if strings.Contains(value.Span.File.Text, "*"+word[1:]) {
		return nil // an anchor that is used
	}
	return p.Report(rule.ValueCut, value.Span.Find(word), "%s starts with %s, which YAML takes for a tag or anchor", key, Quoted(word)).
		Help("quote the value").Fixed(syntax.Quote(value.Span))
}

// MissingDescription reports a description that is absent or blank.
func (p *Pass) MissingDescription(prompt *plugin.Prompt) *diag.Finding {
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
func (p *Pass) Describe(prompt *plugin.Prompt, kinds ...syntax.Kind) {
	value := prompt.Fields.Get("description")
	prompt.Summary = value.Scalar()
	switch {
	case value.Is(syntax.Missing, syntax.Null) || value.Is(syntax.String) && strings.TrimSpace(value.Text) == "":
		Drop(&prompt.Component, p.MissingDescription(prompt))
	case !Each(Losing(&prompt.Component), p.Type(prompt.Fields, "description", kinds...)):
		List(prompt, prompt.Summary)
	}
}

// List tells the model of a prompt, unless it is dropped or manual-only.
func List(prompt *plugin.Prompt, description string) {
	prompt.Description = description
	prompt.Listed = prompt.Status != plugin.Dropped && !prompt.ManualOnly
}

// LongDescription reports a description for a client that finds it too long.
func (p *Pass) LongDescription(prompt *plugin.Prompt, limit int) *diag.Finding {
	return p.Report(rule.DescriptionTooLong, prompt.FieldAt("description"), "the description is %d characters long", utf8.RuneCountInString(prompt.Summary)).
		Help("shorten it to %d, and move the rest into the body", limit)
}

// DropLongDescription drops a prompt whose description, of that length, is over the limit.
func (p *Pass) DropLongDescription(prompt *plugin.Prompt, length, limit int) {
	if length <= limit {
		return
	}
	effect := fmt.Sprintf("a %s with more than %d is dropped", prompt.Kind, limit)
	if length != utf8.RuneCountInString(prompt.Summary) {
		effect += fmt.Sprintf(" (it counts %d, as an emoji takes two)", length)
	}
	Break(&prompt.Component, p.LongDescription(prompt, limit), effect)
}

// Repeated reports each repeated key for which matters returns true.
func (p *Pass) Repeated(fields *syntax.Value, matters func(key string) bool) []*diag.Finding {
	var found []*diag.Finding
	for _, m := range fields.Repeats() {
		if matters(m.Key) {
			found = append(found, p.Report(rule.DuplicateKey, m.KeySpan, "the key %s occurs twice", Quoted(m.Key)).Help("keep one"))
		}
	}
	return found
}

// AnyKey is for a client that refuses every repeated key.
func AnyKey(string) bool { return true }

// Truthy reads a switch as Claude Code does, the most lenient of the clients.
func Truthy(v *syntax.Value) bool {
	switch strings.ToLower(strings.TrimSpace(v.Scalar())) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

// IgnoresManualOnly reports a manual-only skill for a client that offers it to the model anyway.
func (p *Pass) IgnoresManualOnly(prompt *plugin.Prompt, wayOut string) {
	if m := prompt.Fields.Member(ManualOnlyKey); m != nil && Truthy(m.Value) && prompt.Listed {
		f := p.Report(rule.ManualOnlyLost, m.KeySpan, "%s is ignored", ManualOnlyKey).Help("%s", wayOut)
		Degrade(&prompt.Component, f, "the model is still offered the skill")
	}
}

// Unreachable reports a prompt that both of its switches keep from being invoked.
func (p *Pass) Unreachable(prompt *plugin.Prompt) *diag.Finding {
	return p.Report(rule.SkillUnreachable, prompt.Fields.KeyAt("user-invocable"), "user-invocable is false, and the model may not invoke the %s either", prompt.Kind).
		Help("remove user-invocable, or set %s: false", ManualOnlyKey)
}

// FirstLine returns the first line of a body that has text, which some clients
// use for want of a description.
func FirstLine(body string) string {
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" {
			if heading := strings.TrimLeft(line, "#"); strings.HasPrefix(heading, " ") {
				return strings.TrimSpace(heading)
			}
			return line
		}
	}
	return ""
}

// TopLevel drops a prompt that lies in a subfolder, for a client that reads none.
func (p *Pass) TopLevel(prompt *plugin.Prompt, found Listed) {
	if found.Nested() {
		Drop(&prompt.Component, p.Report(rule.FileNotRead, prompt.At, "the %s is in a subfolder", prompt.Kind).Help("move it up into %ss/", prompt.Kind))
	}
}

// Unique reports prompts of the kinds that share a name. The first keeps it; then decides about each later one.
func (p *Pass) Unique(plug *plugin.Plugin, then func(later *plugin.Prompt, f *diag.Finding), kinds ...plugin.Kind) {
	if len(plug.Prompts) < 2 {
		return
	}
	first := make(map[string]*plugin.Prompt, len(plug.Prompts))
	for _, kind := range kinds {
		for _, prompt := range plug.Prompts {
			if prompt.Kind != kind || prompt.Status == plugin.Dropped {
				continue
			}
			if other, taken := first[prompt.Name]; taken {
				then(prompt, p.Report(rule.DuplicateName, prompt.FieldAt("name"), "the name %s is also that of %s", Quoted(prompt.Name), other.At.Path()).Help("rename one of them"))
			} else {
				first[prompt.Name] = prompt
			}
		}
	}
}

// FirstWins is the action, for Unique, of a client that keeps one of two.
func FirstWins(later *plugin.Prompt, f *diag.Finding) {
	Break(&later.Component, f, "only one of the two is loaded")
}

// UnreadPrompt adds, as lost, a component whose file the client passes over.
func (p *Pass) UnreadPrompt(plug *plugin.Plugin, kind plugin.Kind, name string, file *tree.Node, why string) {
	prompt := &plugin.Prompt{Component: plugin.Component{Kind: kind, Target: p.Target, Name: name, At: file.At()}, File: file}
	Lose(&prompt.Component, p.Report(rule.FileNotRead, prompt.At, "%s", why))
	plug.Prompts = append(plug.Prompts, prompt)
}

// Unlinked drops a prompt that the client passes over because it is a symbolic link, or is in a linked subfolder.
func (p *Pass) Unlinked(plug *plugin.Plugin, prompt *plugin.Prompt, found Listed) {
	place := found.File.Parent
	for range strings.Count(found.Stem, "/") {
		place = place.Parent
	}
	if link := found.File.LinkBelow(place); link != nil {
		Drop(&prompt.Component, p.LinkLost(plug, link))
	}
}

// IsPaddedInteger reports whether a number is written like 010, which the Rust clients' parser takes for text.
func IsPaddedInteger(v *syntax.Value) bool {
	digits := strings.TrimLeft(v.Scalar(), "+-")
	return v.Is(syntax.Number) && len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789") == ""
}

// IsBinaryInteger reports whether a value is written like 0b11, which is a number to most clients' parsers but not in YAML 1.2.
func IsBinaryInteger(v *syntax.Value) bool {
	digits, ok := strings.CutPrefix(v.Str(), "0b")
	return ok && v.Span.Text() == v.Text && digits != "" && strings.Trim(digits, "01") == ""
}
