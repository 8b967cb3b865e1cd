package syntax

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/plugfest/plugfest/internal/diag"
)

// ParseFlatTOML parses TOML and returns its top-level strings. Every other
// top-level value is Null, so that no fix is offered for a value whose place is unknown.
func ParseFlatTOML(f *diag.File) (*Value, *Error) {
	fields, err := ParseTOML(f)
	for _, field := range fields.Fields() {
		if !field.Value.Is(String) {
			*field.Value = Value{Kind: Null, Span: fields.Span}
		}
	}
	return fields, err
}

// ParseTOML parses TOML. Keys come in sorted order, every span is the start of the file, and a date is Null.
func ParseTOML(f *diag.File) (*Value, *Error) {
	if err := utf16Error(f); err != nil {
		return nil, err
	}
	start := afterBOM(f)
	var table map[string]any
	if err := toml.Unmarshal([]byte(Lossy(f.Text[start:])), &table); err != nil {
		at := f.Span(0, 0)
		if decode := (&toml.DecodeError{}); errors.As(err, &decode) {
			row, _ := decode.Position()
			for line := range lines(f.Span(start, len(f.Text))) {
				row--
				if row == 0 {
					at = line
				}
			}
		}
		return nil, &Error{Span: at, Message: "invalid TOML: " + diag.Clip(strings.TrimPrefix(err.Error(), "toml: "), 120)}
	}
	return fromTOML(table, f.Span(0, 0)), nil
}

func fromTOML(decoded any, at diag.Span) *Value {
	value := &Value{Kind: Null, Span: at}
	switch decoded := decoded.(type) {
	case string:
		value.Kind, value.Text = String, decoded
	case bool:
		value.Kind, value.Text = Bool, fmt.Sprint(decoded)
	case int64, float64:
		value.Kind, value.Text = Number, fmt.Sprint(decoded)
	case []any:
		value.Kind = Array
		for _, item := range decoded {
			value.Append(fromTOML(item, at))
		}
	case map[string]any:
		value.Kind = Object
		for _, key := range slices.Sorted(maps.Keys(decoded)) {
			value.Members = append(value.Members, Member{key, at, fromTOML(decoded[key], at)})
		}
	}
	return value
}

// InlineTOML returns the value as it would follow an equals sign. It must hold no Null, which TOML lacks.
func (v *Value) InlineTOML() string {
	var parts []string
	switch v.Kind {
	case String:
		return QuoteTOML(v.Text)
	case Array:
		for _, item := range v.Items {
			parts = append(parts, item.InlineTOML())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Object:
		for _, m := range v.Members {
			parts = append(parts, QuoteJSON(m.Key)+" = "+m.Value.InlineTOML())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return v.Text
}

// QuoteTOML returns text as a TOML string, keeping its lines as lines.
func QuoteTOML(text string) string {
	quote := `"`
	var out strings.Builder
	if strings.Contains(text, "\n") {
		quote = `"""`
		out.WriteByte('\n')
	}
	for i, r := range text {
		switch {
		case r == '\\', r == '"' && (len(quote) == 1 || i+1 == len(text) || text[i+1] == '"'):
			out.WriteString(`\` + string(r))
		case r == '\r':
			out.WriteString(`\r`)
		case r < ' ' && r != '\n' && r != '\t', r == 0x7f:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return quote + out.String() + quote
}
