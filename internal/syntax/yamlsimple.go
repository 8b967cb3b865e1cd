package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
)

// Past this many lines the full parser takes over, and applies the limits.
const maxSimpleLines = 64

// parseSimpleYAML is the fast path for most frontmatter: lines of `key: value`
// whose values are plain or simply quoted, evenly indented block scalars, or
// lists and objects of such. It returns nil for anything else. FuzzSimpleYAML
// holds it equal to the full parser.
func parseSimpleYAML(block diag.Span) *Value {
	count := strings.Count(block.Text(), "\n")
	if count > maxSimpleLines || !strings.HasSuffix(block.Text(), "\n") {
		return nil
	}
	p := simpleParser{rest: block, values: make([]Value, 0, count+1)}
	p.advance()
	if root := p.object(0); p.line.File == nil {
		return root
	}
	return nil
}

type simpleParser struct {
	rest   diag.Span
	line   diag.Span // the current one, less its indentation; it points nowhere at the end
	indent int
	blank  bool // a blank line came before it
	values []Value
}

func (p *simpleParser) advance() {
	p.line, p.indent, p.blank = diag.Span{}, -1, false
	for p.rest.Start < p.rest.End {
		line, _, _ := strings.Cut(p.rest.Text(), "\n")
		start := p.rest.Start
		p.rest.Start += len(line) + 1
		line = strings.TrimSuffix(line, "\r")
		if line != "" {
			p.indent = len(line) - len(strings.TrimLeft(line, " "))
			p.line = p.rest.File.Span(start+p.indent, start+len(line))
			return
		}
		p.blank = true
	}
}

// keep stores a value in the one allocation that all share.
func (p *simpleParser) keep(v Value) *Value {
	p.values = append(p.values, v)
	return &p.values[len(p.values)-1]
}

func (p *simpleParser) object(indent int) *Value {
	object := Value{Kind: Object, Span: p.line, Members: make([]Member, 0, 4)}
	for p.indent == indent {
		line := p.line
		key, rest, found := strings.Cut(line.Text(), ":")
		// A repeat in an inner object needs the full parser's mark.
		if !found || !isSimpleKey(key) || rest != "" && rest[0] != ' ' || indent > 0 && object.Has(key) {
			return nil
		}
		p.advance()
		value := p.value(line.File.Span(line.Start+len(key)+1, line.End), indent)
		if value == nil {
			return nil
		}
		object.Members = append(object.Members, Member{key, line.File.Span(line.Start, line.Start+len(key)), value})
		object.Span.End = value.Span.End
	}
	if len(object.Members) == 0 || p.indent > indent {
		return nil
	}
	return p.keep(object)
}

// value reads what follows a key's colon, with the lines that belong to it.
func (p *simpleParser) value(after diag.Span, indent int) *Value {
	switch raw := strings.Trim(after.Text(), " "); {
	case raw == "" && p.indent >= indent && strings.HasPrefix(p.line.Text(), "- "):
		return p.list(p.indent)
	case raw == "" && p.indent > indent:
		return p.object(p.indent)
	case (raw == "|" || raw == "|-" || raw == ">" || raw == ">-") && p.indent > indent:
		return p.blockScalar(after.Find(raw))
	}
	return p.scalar(after)
}

func (p *simpleParser) scalar(at diag.Span) *Value {
	text := strings.TrimLeft(at.Text(), " ")
	at.Start = at.End - len(text)
	text = strings.TrimRight(text, " ")
	value, ok := simpleScalar(text)
	if !ok {
		return nil
	}
	value.Span = at.File.Span(at.Start, at.Start+len(text))
	return p.keep(value)
}

func (p *simpleParser) list(indent int) *Value {
	list := Value{Kind: Array, Span: p.line}
	for p.indent == indent && strings.HasPrefix(p.line.Text(), "- ") {
		item := p.scalar(p.line.File.Span(p.line.Start+1, p.line.End))
		p.advance()
		if item == nil || p.indent > indent {
			return nil
		}
		list.Items = append(list.Items, item)
		list.Span.End = item.Span.End
	}
	return p.keep(list)
}

func (p *simpleParser) blockScalar(header diag.Span) *Value {
	separator := "\n"
	if header.Text()[0] == '>' {
		separator = " "
	}
	value, indent := Value{Kind: String, Span: header}, p.indent
	var lines []string
	for ; p.indent >= indent; p.advance() {
		line := p.line.Text()
		if p.indent > indent || p.blank || line == "" || !isPrintable(line) || strings.HasSuffix(line, " ") {
			return nil
		}
		lines = append(lines, line)
		value.Span.End = p.line.End
	}
	value.Text = strings.Join(lines, separator)
	if !strings.HasSuffix(header.Text(), "-") {
		value.Text += "\n"
	}
	return p.keep(value)
}

func isSimpleKey(key string) bool {
	if key == "" || len(key) > 100 || !isLetter(key[0]) {
		return false
	}
	for i := range len(key) {
		if c := key[i]; !isLetter(c) && !isDigit(c) && c != '-' && c != '_' {
			return false
		}
	}
	kind, _ := resolvePlain(key)
	return kind == String
}

func simpleScalar(raw string) (Value, bool) {
	if raw == "" || !isPrintable(raw) {
		return Value{}, false
	}
	if quote := raw[0]; quote == '"' || quote == '\'' {
		inner, closed := strings.CutSuffix(raw[1:], raw[:1])
		ok := closed && strings.IndexByte(inner, quote) < 0 && (quote == '\'' || strings.IndexByte(inner, '\\') < 0)
		return Value{Kind: String, Text: inner}, ok
	}
	if !isSafePlain(raw) {
		return Value{}, false
	}
	kind, text := resolvePlain(raw)
	return Value{Kind: kind, Text: text, Plain: true}, true
}

// isSafePlain reports whether one printable line reads as itself without quotes.
func isSafePlain(text string) bool {
	return strings.IndexByte(" -?:,[]{}#&*!|>'\"%@`", text[0]) < 0 &&
		!strings.HasSuffix(text, ":") && !strings.HasSuffix(text, " ") &&
		!strings.Contains(text, ": ") && (strings.IndexByte(text, '#') < 0 || !strings.Contains(text, " #"))
}

// isPrintable reports whether text is one line with nothing that YAML must escape.
func isPrintable(text string) bool {
	for i := 0; i < len(text); {
		if c := text[i]; c >= ' ' && c < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < 0xa0 || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r >= utf8.RuneError && r <= 0xffff {
			return false
		}
		i += size
	}
	return true
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
