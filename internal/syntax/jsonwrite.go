package syntax

import (
	"github.com/go-json-experiment/json/jsontext"
)

// JSON returns the value with two-space indents and a final newline.
func (v *Value) JSON() string { return string(append(v.appendJSON(nil, "\n"), '\n')) }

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
			return v.Members[i].Value.appendJSON(append(appendQuoted(out, v.Members[i].Key), ": "...), inner)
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
	inner := newline + "  "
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
