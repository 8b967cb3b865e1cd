package syntax

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/plugfest/plugfest/internal/diag"
)

// maxIndentedValues is where indenting stops: nobody reads such a file, and the
// indents could make it many times as large as its source, and past MaxFileSize.
const maxIndentedValues = 100_000

// JSON returns the value with two-space indents and a final newline. A huge value stays on one line.
func (v *Value) JSON() string {
	newline := "\n"
	if v.IsHuge() {
		newline = ""
	}
	return string(append(v.appendJSON(make([]byte, 0, v.likelyJSONSize()), newline), '\n'))
}

// likelyJSONSize spares a large value's text from being copied many times as it grows.
func (v *Value) likelyJSONSize() int {
	const perValue = 24 // for a key, punctuation and indentation
	size := 0
	v.Walk(func(inner *Value) { size += perValue + len(inner.Scalar())*9/8 })
	return size
}

// IsHuge reports whether the value holds so many others that a copy would cost real memory.
func (v *Value) IsHuge() bool {
	values := 0
	v.Walk(func(*Value) { values++ })
	return values > maxIndentedValues
}

// PlacedIn returns the value as if it had been parsed from a file, with no span
// that points nowhere. What was parsed from another file is shared, and keeps its spans.
func (v *Value) PlacedIn(file *diag.File) *Value {
	placed := *v.withSpans(file.Span(0, 0))
	placed.Span = file.Span(0, 0)
	return &placed
}

func (v *Value) withSpans(fallback diag.Span) *Value {
	if v == nil {
		return &Value{Kind: Null, Span: fallback}
	}
	whole := true
	v.Walk(func(inner *Value) {
		unplaced := func(m Member) bool { return m.KeySpan.File == nil || m.Value == nil }
		whole = whole && inner.Span.File != nil && !slices.ContainsFunc(inner.Members, unplaced)
	})
	if whole {
		return v
	}
	placed := *v
	placed.Span = v.Span.Or(fallback)
	placed.Members, placed.Items = slices.Clone(v.Members), slices.Clone(v.Items)
	for i, m := range v.Members {
		placed.Members[i] = Member{m.Key, m.KeySpan.Or(fallback), m.Value.withSpans(fallback)}
	}
	for i, item := range v.Items {
		placed.Items[i] = item.withSpans(fallback)
	}
	return &placed
}

// QuoteJSON returns text as a JSON string.
func QuoteJSON(text string) string { return string(appendQuoted(nil, text)) }

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // the only error is invalid UTF-8, written as U+FFFD
	return out
}

func (v *Value) appendJSON(out []byte, newline string) []byte {
	switch v.Type() {
	case Missing, Null:
		return append(out, "null"...)
	case String:
		return appendQuoted(out, v.Text)
	case Bool:
		return append(out, v.Text...)
	case Number:
		return v.appendJSONNumber(out)
	case Array:
		return appendJSONList(out, "[]", newline, len(v.Items), func(out []byte, i int, inner string) []byte {
			return v.Items[i].appendJSON(out, inner)
		})
	default:
		return appendJSONList(out, "{}", newline, len(v.Members), func(out []byte, i int, inner string) []byte {
			out = append(appendQuoted(out, v.Members[i].Key), ':')
			if inner != "" {
				out = append(out, ' ')
			}
			return v.Members[i].Value.appendJSON(out, inner)
		})
	}
}

// appendJSONNumber copes with the spellings that only YAML has, such as 0x1f and .inf.
func (v *Value) appendJSONNumber(out []byte) []byte {
	if jsontext.Value(v.Text).IsValid() {
		return append(out, v.Text...)
	}
	if n, ok := v.Float(); ok {
		return append(out, NewNumber(n).Text...)
	}
	return appendQuoted(out, v.Text)
}

func appendJSONList(out []byte, brackets, newline string, n int, item func(out []byte, i int, inner string) []byte) []byte {
	out = append(out, brackets[0])
	inner := newline
	if newline != "" {
		inner += "  "
	}
	for i := range n {
		if i > 0 {
			out = append(out, ',')
		}
		out = item(append(out, inner...), i, inner)
	}
	if n > 0 {
		out = append(out, newline...)
	}
	return append(out, brackets[1])
}
