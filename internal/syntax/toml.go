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
// top-level value is Null.
func ParseFlatTOML(f *diag.File) (*Value, *Error) {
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
				if row--; row == 0 {
					at = line
				}
			}
		}
		return nil, &Error{Span: at, Message: "invalid TOML: " + diag.Clip(strings.TrimPrefix(err.Error(), "toml: "), 120)}
	}
	fields := &Value{Kind: Object, Span: f.Span(0, 0)}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value := &Value{Kind: Null, Span: fields.Span}
		if text, ok := table[key].(string); ok {
			value.Kind, value.Text = String, text
		}
		fields.Members = append(fields.Members, Member{key, fields.Span, value})
	}
	return fields, nil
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
