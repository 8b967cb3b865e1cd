package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// RulePartial reports a partial that cannot be included.
var RulePartial = &diag.Rule{ID: "partial-invalid", Severity: diag.Error, Summary: "A {{> name}} tag cannot be replaced"}

const (
	tagOpen  = "{{>"
	tagClose = "}}"
	// maxExpansion bounds all expanded partials together, since each can double the last.
	maxExpansion = 4 * syntax.MaxFileSize
)

// Partials replaces {{> name}} tags. It is safe for concurrent use once filled.
type Partials struct {
	files map[string]*diag.File

	mu       sync.Mutex
	expanded map[string]expansion
	size     int
}

type expansion struct {
	file  *diag.File
	depth int
	fault *diag.Finding
}

// PartialName returns the name of a partial: its slash path in the partials folder, less the extension.
func PartialName(relative string) string { return strings.TrimSuffix(relative, path.Ext(relative)) }

// Add makes a file a partial.
func (p *Partials) Add(relative string, file *diag.File) *diag.Finding {
	name := PartialName(relative)
	if other := p.files[name]; other != nil {
		return diag.New(RulePartial, file.Span(0, 0), "this file and %s are both the partial %q", other.Path, name).Help("rename one")
	}
	if p.files == nil {
		p.files, p.expanded = map[string]*diag.File{}, map[string]expansion{}
	}
	p.files[name] = file
	return nil
}

// Expand returns a file with its tags replaced, or the file itself if it has none or there is a fault.
// name is the path that the file ships under: a tag in anything but Markdown or plain text is an error.
func (p *Partials) Expand(name string, file *diag.File) (*diag.File, *diag.Finding) {
	if !HasTags(file.Text) {
		return file, nil
	}
	if TakesPartials(name) {
		p.mu.Lock()
		defer p.mu.Unlock()
		result := p.expand(file, nil)
		return cmp.Or(result.file, file), result.fault
	}
	binary := strings.Contains(file.Text, "\x00")
	for t := nextTag(file.Text, 0); t.start >= 0 && !binary; t = nextTag(file.Text, t.end) {
		if t.name != "" {
			const message = "this tag would ship as it is: partials work only in .md, .mdc, .markdown and .txt files"
			return file, diag.New(RulePartial, file.Span(t.start, t.end), message)
		}
	}
	return file, nil
}

// HasTags reports whether a text may include a partial.
func HasTags(text string) bool { return strings.Contains(text, tagOpen) }

// TakesPartials reports whether tags are replaced in a file of that name.
func TakesPartials(name string) bool {
	return syntax.IsMarkdown(name) || strings.EqualFold(path.Ext(name), ".txt")
}

// tag is an opener at start. A malformed one has no name.
type tag struct {
	start, end int
	name       string
}

func nextTag(text string, from int) tag {
	i := strings.Index(text[from:], tagOpen)
	if i < 0 {
		return tag{start: -1}
	}
	start := from + i
	const blanks = " \t\r\n"
	named := strings.TrimLeft(text[start+len(tagOpen):], blanks)
	after := strings.TrimLeft(named, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-")
	if rest, closed := strings.CutPrefix(strings.TrimLeft(after, blanks), tagClose); closed {
		return tag{start, len(text) - len(rest), named[:len(named)-len(after)]}
	}
	return tag{start: start, end: start + len(tagOpen)}
}

// expand works through one file. trail names the partials that include it.
func (p *Partials) expand(file *diag.File, trail []string) (result expansion) {
	fail := func(t tag, format string, args ...any) expansion {
		return expansion{fault: diag.New(RulePartial, file.Span(t.start, t.end), format, args...)}
	}
	text, copied := file.Text, 0
	if !utf8.ValidString(text) {
		return fail(tag{}, "a partial, and a file that includes one, must be UTF-8")
	}
	first, _, _ := strings.Cut(text, "\n")
	crlf := strings.HasSuffix(first, "\r")
	var out diag.Splicer
	for t := nextTag(text, 0); t.start >= 0; t = nextTag(text, t.end) {
		if t.start > 0 && text[t.start-1] == '\\' {
			if t.name != "" {
				out.Copy(file.Span(copied, t.start-1))
				copied = t.start
			}
			continue
		}
		if t.name == "" {
			return fail(t, `a partial's tag is written {{> name}}; to keep this text, put a backslash before it`)
		}
		included := p.include(file.Span(t.start, t.end), t.name, trail)
		if included.fault != nil {
			return included
		}
		result.depth = max(result.depth, included.depth+1)
		if result.depth > syntax.MaxDepth {
			return fail(t, "partials nest deeper than the limit of %d levels", syntax.MaxDepth)
		}
		copied = splice(&out, file, copied, t, included.file, crlf)
		if out.Len() > syntax.MaxFileSize {
			return fail(t, "with its partials the file is %v", syntax.ErrTooLarge)
		}
	}
	if copied == 0 {
		return expansion{file: file}
	}
	out.Copy(file.Span(copied, len(text)))
	result.file = out.File(file)
	return result
}

func (p *Partials) include(at diag.Span, name string, trail []string) expansion {
	if done, ok := p.expanded[name]; ok {
		return done
	}
	file := p.files[name]
	switch {
	case file == nil:
		fault := diag.New(RulePartial, at, "there is no partial %q", name)
		if nearest := diag.Nearest(name, slices.Sorted(maps.Keys(p.files))); nearest != "" {
			fault.Help("did you mean %q?", nearest)
		}
		return expansion{fault: fault}
	case slices.Contains(trail, name):
		cycle := strings.Join(trail[slices.Index(trail, name):], " -> ")
		return expansion{fault: diag.New(RulePartial, at, "partials include each other: %s -> %s", cycle, name)}
	case len(trail) >= syntax.MaxDepth:
		return expansion{fault: diag.New(RulePartial, at, "partials nest deeper than the limit of %d levels", syntax.MaxDepth)}
	}
	result := p.expand(file, append(trail, name))
	if result.fault != nil {
		return result // not remembered, as it depends on the trail
	}
	p.size += len(result.file.Text)
	if p.size > maxExpansion {
		return expansion{fault: diag.New(RulePartial, at, "the partials expand past the limit of %d MiB in all", maxExpansion>>20)}
	}
	p.expanded[name] = result
	return result
}

// splice writes text from copied up to the tag, then the partial, and returns
// where to go on. The partial's lines line up under the first tag of a line. A
// tag alone on its line leaves no blank line behind.
func splice(out *diag.Splicer, file *diag.File, copied int, t tag, partial *diag.File, crlf bool) (resume int) {
	text := file.Text
	pending := text[copied:t.start]
	lead := pending[strings.LastIndexByte(pending, '\n')+1:]
	firstOnLine := len(lead) < len(pending) || copied == 0 || text[copied-1] == '\n'
	lead = strings.TrimPrefix(lead, diag.BOM)
	rest := strings.TrimLeft(text[t.end:], " \t\r")
	indent := ""
	if firstOnLine {
		indent = strings.Map(func(r rune) rune {
			if r == '\t' {
				return r
			}
			return ' '
		}, lead)
	}
	alone := firstOnLine && indent == lead && (rest == "" || rest[0] == '\n')
	lineBreak := "\n"
	if crlf {
		lineBreak = "\r\n"
	}
	if !alone {
		out.Copy(file.Span(copied, t.start))
		copyLines(out, partial, "", indent, lineBreak)
		return t.end
	}
	out.Copy(file.Span(copied, t.start-len(lead)))
	unended := copyLines(out, partial, indent, indent, lineBreak)
	if unended && rest != "" {
		out.Insert(lineBreak)
	}
	return min(len(text)-len(rest)+1, len(text))
}

// copyLines writes a partial's lines, each after its indentation, and reports whether the last had no line break.
func copyLines(out *diag.Splicer, partial *diag.File, firstIndent, indent, lineBreak string) (unended bool) {
	start := len(partial.Text) - len(strings.TrimPrefix(partial.Text, diag.BOM))
	nextIndent := firstIndent
	for line := range strings.Lines(partial.Text[start:]) {
		if out.Len() > syntax.MaxFileSize {
			break
		}
		content, ended := strings.CutSuffix(line, "\n")
		if ended {
			content = strings.TrimSuffix(content, "\r")
		}
		if content != "" {
			out.Insert(nextIndent)
			out.Copy(partial.Span(start, start+len(content)))
		}
		if ended {
			out.Insert(lineBreak)
		}
		start += len(line)
		nextIndent, unended = indent, !ended
	}
	return unended
}
