package syntax

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/plugfest/plugfest/internal/diag"
)

// ParseJSON parses strict JSON. Like JavaScript it accepts repeated keys, which
// Value.Repeats finds, and turns invalid UTF-8 into U+FFFD. It skips a byte
// order mark, which BOMError finds.
func ParseJSON(f *diag.File) (*Value, *Error) {
	if err := utf16Error(f); err != nil {
		return nil, err
	}
	p := jsonParsers.Get().(*jsonParser)
	defer p.release()
	p.start(f)
	value, err := p.value(1)
	if err != nil {
		return nil, err
	}
	if next := skipJSONSpace(f.Text, value.Span.End); next < len(f.Text) {
		return nil, explainJSON(f, next, "text after the top-level value")
	}
	return value, nil
}

type jsonParser struct {
	file    *diag.File
	input   bytes.Buffer // the decoder reads a Buffer in place, and any other reader in many small steps
	decoder jsontext.Decoder
	base    int // bytes skipped before the decoder's input
	values  int
	members []Member // of the objects that are still open
}

// jsonParsers recycles the parsers' buffers, since most files are smaller than those.
var jsonParsers = sync.Pool{New: func() any { return new(jsonParser) }}

func (p *jsonParser) start(f *diag.File) {
	p.file, p.base, p.values, p.members = f, afterBOM(f), 0, p.members[:0]
	p.input.Reset()
	p.input.WriteString(f.Text[p.base:])
	p.decoder.Reset(&p.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func (p *jsonParser) release() {
	const largestKept = 256 << 10
	if p.input.Cap() <= largestKept {
		jsonParsers.Put(p)
	}
}

func (p *jsonParser) offset() int { return p.base + int(p.decoder.InputOffset()) }

func (p *jsonParser) token() (jsontext.Token, diag.Span, *Error) {
	text, start := p.file.Text, p.offset()
	token, err := p.decoder.ReadToken()
	if err != nil {
		return token, diag.Span{}, p.explain(err)
	}
	start = skipJSONSpace(text, start)
	if text[start] == ',' || text[start] == ':' {
		start = skipJSONSpace(text, start+1)
	}
	return token, p.file.Span(start, p.offset()), nil
}

// text returns a string token's content, sharing the file's bytes where it can.
func (p *jsonParser) text(token jsontext.Token, at diag.Span) string {
	raw := p.file.Text[at.Start+1 : at.End-1]
	for i := range len(raw) {
		if raw[i] == '\\' || raw[i] >= 0x80 {
			return token.String()
		}
	}
	return raw
}

func (p *jsonParser) value(depth int) (*Value, *Error) {
	token, at, err := p.token()
	if err != nil {
		return nil, err
	}
	p.values++
	if p.values > MaxJSONValues {
		return nil, pastLimit(at, "more values than the limit of %d", MaxJSONValues)
	}
	switch token.Kind() {
	case 'n':
		return &Value{Kind: Null, Span: at}, nil
	case 't', 'f':
		return &Value{Kind: Bool, Text: at.Text(), Span: at}, nil
	case '0':
		return &Value{Kind: Number, Text: at.Text(), Span: at}, nil
	case '"':
		return &Value{Kind: String, Text: p.text(token, at), Span: at}, nil
	case '[':
		return p.container(&Value{Kind: Array, Span: at}, ']', depth)
	default:
		return p.container(&Value{Kind: Object, Span: at}, '}', depth)
	}
}

func (p *jsonParser) container(v *Value, closer jsontext.Kind, depth int) (*Value, *Error) {
	if depth > MaxDepth {
		return nil, tooDeep(v.Span)
	}
	first := len(p.members)
	for p.decoder.PeekKind() != closer {
		var member Member
		if v.Kind == Object {
			token, at, err := p.token()
			if err != nil {
				return nil, err
			}
			member = Member{Key: p.text(token, at), KeySpan: at}
		}
		var err *Error
		if member.Value, err = p.value(depth + 1); err != nil {
			return nil, err
		}
		if v.Kind == Object {
			p.members = append(p.members, member)
		} else {
			v.Items = append(v.Items, member.Value)
		}
	}
	v.Members = append(v.Members, p.members[first:]...)
	p.members = p.members[:first]
	_, at, err := p.token()
	v.Span.End = at.End
	return v, err
}

func (p *jsonParser) explain(err error) *Error {
	var syntactic *jsontext.SyntacticError
	switch {
	case errors.Is(err, io.EOF):
		return &Error{Span: p.file.Span(0, 0), Message: "invalid JSON: the file is empty"}
	case errors.Is(err, io.ErrUnexpectedEOF):
		end := len(strings.TrimRight(p.file.Text, " \t\r\n"))
		return &Error{Span: pointAt(p.file, end-1), Message: "invalid JSON: the file ends before its brackets or quotes are closed"}
	case errors.As(err, &syntactic) && syntactic.Err != nil:
		return explainJSON(p.file, p.base+int(syntactic.ByteOffset), syntactic.Err.Error())
	default:
		return explainJSON(p.file, p.offset(), err.Error())
	}
}

// explainJSON names the habits from JavaScript and word processors that break JSON.
func explainJSON(f *diag.File, offset int, fallback string) *Error {
	at := pointAt(f, offset)
	rest := f.Text[at.Start:]
	comma := at.Start
	if !strings.HasPrefix(rest, ",") {
		comma = len(strings.TrimRight(f.Text[:at.Start], " \t\r\n")) - 1
	}
	if comma >= 0 && f.Text[comma] == ',' {
		if next := skipJSONSpace(f.Text, comma+1); next < len(f.Text) && (f.Text[next] == '}' || f.Text[next] == ']') {
			at = f.Span(comma, comma+1)
			fix := diag.Replace(at, "").Titled("Remove the trailing comma")
			return &Error{Span: at, Message: "invalid JSON: trailing comma", Hint: "remove the comma", Fix: fix}
		}
	}
	switch {
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"), strings.HasPrefix(rest, "#"):
		comment := f.Span(at.Start, max(f.Line(at.Start).End, at.End))
		return &Error{Span: comment, Message: "invalid JSON: a comment", Hint: "JSON has no comments; remove it"}
	case strings.HasPrefix(rest, "'"), strings.HasPrefix(rest, "“"), strings.HasPrefix(rest, "”"):
		return &Error{Span: at, Message: "invalid JSON: a string in single or curly quotes", Hint: "use straight double quotes"}
	}
	return &Error{Span: at, Message: "invalid JSON: " + fallback}
}

func skipJSONSpace(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

// SubSpan maps a range of a JSON string's content back to its file. For a value that was not
// parsed from JSON, or a long one with escapes, it returns the whole span, which no fix may replace.
func (v *Value) SubSpan(start, end int) diag.Span {
	raw := v.Span.Text()
	if !strings.HasPrefix(raw, `"`) {
		return v.Span
	}
	if len(raw) == len(v.Text)+2 { // it has no escapes
		return v.Span.File.Span(v.Span.Start+1+min(start, len(v.Text)), v.Span.Start+1+min(end, len(v.Text)))
	}
	// Each call counts from the string's start, which is too slow for the many parts of a long one.
	const longestCounted = 4 << 10
	if len(raw) > longestCounted {
		return v.Span
	}
	offset := func(want int) int {
		i := 1
		for done := 0; done < want && done < len(v.Text) && i < len(raw)-1; {
			r, size := utf8.DecodeRuneInString(v.Text[done:])
			done += size
			switch {
			case strings.HasPrefix(raw[i:], `\u`) && r > 0xffff:
				i += 12
			case strings.HasPrefix(raw[i:], `\u`):
				i += 6
			case raw[i] == '\\':
				i += 2
			default:
				_, size = utf8.DecodeRuneInString(raw[i:])
				i += size
			}
		}
		return v.Span.Start + min(i, len(raw)-1)
	}
	return v.Span.File.Span(offset(start), offset(end))
}
