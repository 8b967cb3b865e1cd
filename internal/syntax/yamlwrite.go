package syntax

import (
	"fmt"
	"strings"
)

// YAML returns an object as block YAML that every client reads alike.
func (v *Value) YAML() string {
	var out strings.Builder
	v.writeYAMLMembers(&out, "", "")
	return out.String()
}

func (v *Value) writeYAMLMembers(out *strings.Builder, firstIndent, indent string) {
	for i, m := range v.Members {
		if i == 0 {
			out.WriteString(firstIndent)
		} else {
			out.WriteString(indent)
		}
		out.WriteString(yamlString(m.Key) + ":")
		m.Value.writeYAML(out, indent+"  ")
	}
}

// writeYAML writes what follows "key:" or "-".
func (v *Value) writeYAML(out *strings.Builder, indent string) {
	switch {
	case len(v.Members) > 0:
		v.writeYAMLMembers(out, "\n"+indent, indent)
	case len(v.Items) > 0:
		out.WriteString("\n")
		for _, item := range v.Items {
			out.WriteString(indent + "-")
			if len(item.Members) > 0 {
				item.writeYAMLMembers(out, " ", indent+"  ")
			} else {
				item.writeYAML(out, indent+"  ")
			}
		}
	case v.Kind == String:
		out.WriteString(" " + yamlString(v.Text) + "\n")
	case v.Kind == Number:
		out.WriteString(" " + v.Text + "\n")
	default:
		out.WriteString(" " + v.JSON())
	}
}

func yamlString(text string) string {
	if text == "" || !isPrintable(text) || !isSafePlain(text) || strings.Contains(text, "---") || mayChangeType(text) {
		return QuoteYAML(text)
	}
	return text
}

// mayChangeType reports whether some YAML version reads the text as other than a string.
func mayChangeType(text string) bool {
	switch strings.ToLower(text[:min(len(text), 6)]) {
	case "y", "n", "yes", "no", "on", "off", "<<", "=":
		return true
	}
	kind, _ := resolvePlain(text)
	return kind != String || isDigit(text[0]) && strings.Trim(text, "0123456789-:_TZ. ") == "" && strings.Count(text, ".") < 2
}

// QuoteYAML returns text as a double-quoted YAML string on one line. The last
// of three hyphens is escaped, since Claude ends frontmatter at any "---".
func QuoteYAML(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case r == '-' && strings.HasSuffix(out.String(), "--"), (r < ' ' || r >= 0x7f) && !isPrintable(string(r)):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}
