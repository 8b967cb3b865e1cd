package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
)

const fence = "---"

// Closing is the rule by which a client finds the end of frontmatter.
type Closing int

// The closing rules.
const (
	WholeLine Closing = iota // a line of `---` and blanks
	LineStart                // any line that starts with `---`
	Anywhere                 // the next `---`, even inside a value
)

// A Dialect is how one client reads frontmatter. The zero value is exact
// fences and strict YAML, with a byte order mark and bad bytes forgiven.
type Dialect struct {
	Closing           Closing
	RejectBOM         bool
	RejectInvalidUTF8 bool
	// Repair rewrites each line of YAML that failed to parse, for a second try.
	Repair func(line string) string
}

// Trouble says why frontmatter could not be read.
type Trouble int

// The kinds of trouble.
const (
	NoTrouble Trouble = iota
	Absent            // the file has no frontmatter and seems to want none
	BadFence
	BadEncoding
	HasBOM
	BadYAML
	PastLimit
)

// Frontmatter is one client's reading of a Markdown file.
type Frontmatter struct {
	Fields   *Value    // an object; nil on trouble
	Block    diag.Span // between the fences
	Body     diag.Span
	Trouble  Trouble
	Errors   []*Error  // the causes of the trouble, or of a repair
	Repaired bool      // Fields come from the dialect's second try
	Cut      diag.Span // a `---` that closed the block before the author's fence did
}

// A Document is a Markdown file, parsed once for the dialects that agree on it.
type Document struct {
	File    *diag.File
	opened  int // offset after the opening fence; 0 without one
	exact   Frontmatter
	uniform bool // every dialect reads it as exact
}

// ParseDocument splits a Markdown file and parses its frontmatter.
func ParseDocument(f *diag.File) *Document {
	d := &Document{File: f}
	start := afterBOM(f)
	if end, ok := fenceLine(f.Text, start); ok && f.Text[end-1] == '\n' {
		d.opened = end
	}
	d.exact = d.read(Dialect{})
	block := d.exact.Block.Text()
	d.uniform = start == 0 && d.exact.Trouble == NoTrouble && !strings.Contains(block, fence) && utf8.ValidString(f.Text)
	return d
}

// Exact returns the reading of the zero Dialect.
func (d *Document) Exact() *Frontmatter { return &d.exact }

// Read returns a dialect's reading, which must not be changed.
func (d *Document) Read(dialect Dialect) *Frontmatter {
	if d.uniform || d.exact.Trouble == PastLimit {
		return &d.exact
	}
	front := d.read(dialect)
	return &front
}

func (d *Document) read(dialect Dialect) Frontmatter {
	f := d.File
	front := Frontmatter{Body: f.Span(afterBOM(f), len(f.Text))}
	if err := utf16Error(f); err != nil {
		return front.troubled(BadEncoding, err)
	}
	if d.opened == 0 {
		return d.unopened(front)
	}
	blockEnd, bodyStart, closed := d.closing(dialect.Closing)
	if !closed {
		return front.troubled(BadFence, &Error{
			Span: f.Line(d.opened - 1), Message: "the frontmatter is never closed", Hint: "end it with a line of exactly ---",
		})
	}
	front.Block, front.Body = f.Span(d.opened, blockEnd), f.Span(bodyStart, len(f.Text))
	if _, whole := fenceLine(f.Text, blockEnd); !whole || f.Text[blockEnd-1] != '\n' {
		front.Cut = f.Span(blockEnd, blockEnd+len(fence))
	}
	if err := BOMError(f); err != nil && dialect.RejectBOM {
		return front.troubled(HasBOM, err)
	}
	if dialect.RejectInvalidUTF8 && !utf8.ValidString(f.Text) {
		return front.troubled(BadEncoding, InvalidUTF8Error(f.Span(0, len(f.Text))))
	}
	return front.parsed(dialect)
}

func (front Frontmatter) troubled(trouble Trouble, errs ...*Error) Frontmatter {
	front.Trouble, front.Errors = trouble, errs
	return front
}

func (front Frontmatter) parsed(dialect Dialect) Frontmatter {
	fields, err := parseLossy(front.Block)
	if err != nil && err.Limit {
		return front.troubled(PastLimit, err)
	}
	if err != nil {
		front.Errors = diagnose(front.Block, err)
		if dialect.Repair != nil {
			fields, err = parseRewritten(front.Block, dialect.Repair)
		}
		if err != nil {
			return front.troubled(BadYAML, front.Errors...)
		}
		front.Repaired = true
	}
	switch fields.Kind {
	case Object:
		front.Fields = fields
	case Null:
		front.Fields = &Value{Kind: Object, Span: fields.Span}
	default:
		return front.troubled(BadYAML, diagnose(front.Block, &Error{
			Span: fields.Span, Message: "the frontmatter is " + fields.Kind.String() + ", not lines of key: value",
		})...)
	}
	return front
}

func (d *Document) closing(rule Closing) (blockEnd, bodyStart int, ok bool) {
	text := d.File.Text
	for from := d.opened; ; {
		i := strings.Index(text[from:], fence)
		if i < 0 {
			return 0, 0, false
		}
		at := from + i
		end, whole := fenceLine(text, at)
		if startsLine := text[at-1] == '\n'; rule == Anywhere || startsLine && (whole || rule == LineStart) {
			if !whole {
				end = at + len(fence)
			}
			return at, end, true
		}
		from = at + 1
	}
}

// fenceLine reports whether `---` and blanks fill the line from at, and where it ends.
func fenceLine(text string, at int) (end int, ok bool) {
	rest, ok := strings.CutPrefix(text[at:], fence)
	rest = strings.TrimPrefix(strings.TrimLeft(rest, " \t"), "\r")
	after, hasNewline := strings.CutPrefix(rest, "\n")
	return len(text) - len(after), ok && (hasNewline || rest == "")
}

// unopened tells a file with no frontmatter from one whose fence is misplaced.
func (d *Document) unopened(front Frontmatter) Frontmatter {
	f, start := d.File, front.Body.Start
	text := front.Body.Text()
	if strings.HasPrefix(text, fence+"\r") {
		return front.troubled(BadFence, &Error{
			Span: f.Span(start, start+len(fence)), Message: "lines end in a bare carriage return", Hint: "save the file with LF or CRLF line endings",
			Fix: diag.Replace(front.Body, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)),
		})
	}
	afterBlanks := strings.TrimLeft(text, " \t\r\n")
	rest := afterBlanks
	if _, after, found := strings.Cut(rest, "-->"); found && strings.HasPrefix(rest, "<!--") {
		rest = strings.TrimLeft(after, " \t\r\n")
	} else if _, after, found := strings.Cut(rest, "\n"); found && strings.HasPrefix(rest, "#") {
		rest = strings.TrimLeft(after, " \t\r\n")
	}
	at := len(f.Text) - len(rest)
	end, isFence := fenceLine(f.Text, at)
	if key, _, _ := strings.Cut(f.Text[end:], ":"); !isFence || !isSimpleKey(key) {
		return front.troubled(Absent, &Error{Span: f.Line(start), Message: "the file has no frontmatter", Hint: "start it with a name and a description between two lines of ---"})
	}
	err := &Error{Span: f.Span(at, at+len(fence)), Message: "the opening --- is not at the start of the first line, so the frontmatter is read as text", Hint: "remove what comes before it"}
	if len(rest) == len(afterBlanks) {
		err.Fix = diag.Replace(f.Span(start, at), "")
	}
	return front.troubled(BadFence, err)
}

// InvalidUTF8Error points at the first byte of a span that is not UTF-8, or returns nil.
func InvalidUTF8Error(in diag.Span) *Error {
	text := in.Text()
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return &Error{Span: in.File.Span(in.Start+i, in.Start+i+1), Message: "the file is not valid UTF-8", Hint: "save it as UTF-8, not Latin-1 or Windows-1252"}
		}
	}
	return nil
}
