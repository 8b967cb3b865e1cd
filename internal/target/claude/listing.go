package claude

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
)

const (
	whenSeparator = " - "
	// A field is cut short before the next "<" after this many.
	maxBrackets = 167
)

// scalarText is a description as Claude takes it: any scalar, trimmed.
func scalarText(v *syntax.Value) string {
	if v.Is(syntax.Array, syntax.Object) {
		return ""
	}
	return strings.TrimSpace(readprompt.JSString(v))
}

// listingEntry returns a skill's summary, which ends with its when_to_use, as the model sees it.
func listingEntry(summary, when string) string {
	var text string
	if description, both := strings.CutSuffix(summary, whenSeparator+when); both && when != "" {
		text = listingField(description) + whenSeparator + listingField(when)
	} else {
		text = listingField(summary)
	}
	if len(text) > maxEntry {
		if units := utf16.Encode([]rune(text)); len(units) > maxEntry {
			return string(utf16.Decode(units[:maxEntry-1])) + "…"
		}
	}
	return text
}

func listingField(text string) string {
	text = replaceHidden(text, func(out *strings.Builder, _ rune, continues bool) {
		if !continues {
			out.WriteByte(' ')
		}
	})
	if !strings.ContainsAny(text, "<>") {
		return text
	}
	if parts := strings.SplitN(text, "<", maxBrackets+2); len(parts) > maxBrackets+1 {
		text = strings.Join(parts[:maxBrackets+1], "<") + "…"
	}
	return strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(text)
}

// agentEntry returns an agent's description as the model sees it. It keeps its lines and tabs.
func agentEntry(text string) string {
	text = replaceHidden(strings.ReplaceAll(text, "\r\n", "\n"), func(out *strings.Builder, r rune, _ bool) {
		switch r {
		case '\t':
			out.WriteByte('\t')
		case '\n', '\r', '\u0085', '\u2028', '\u2029':
			out.WriteByte('\n')
		}
	})
	return escapeAgentTags(text)
}

// escapeAgentTags escapes each "<", except before an amount and in example tags that pair up.
func escapeAgentTags(text string) string {
	parts := strings.Split(text, "<")
	paired := examplesPairUp(parts[1:])
	for i, part := range parts[1:] {
		if startsAmount(part) || paired && exampleTag(part) != "" {
			parts[i+1] = "<" + part
		} else {
			parts[i+1] = "&lt;" + part
		}
	}
	return strings.Join(parts, "")
}

func startsAmount(text string) bool {
	for _, optional := range [...]string{"=", " ", "$"} {
		text = strings.TrimPrefix(text, optional)
	}
	return text != "" && '0' <= text[0] && text[0] <= '9'
}

// exampleTag returns the tag that the text after a "<" begins with, if it is one of an example.
func exampleTag(text string) string {
	tag, _, closed := strings.Cut(text, ">")
	if name := strings.TrimPrefix(tag, "/"); closed && (name == "example" || name == "commentary") {
		return tag
	}
	return ""
}

func examplesPairUp(parts []string) bool {
	var open []string
	for _, part := range parts {
		switch name, closes := strings.CutPrefix(exampleTag(part), "/"); {
		case name == "":
		case !closes:
			open = append(open, name)
		case len(open) == 0 || open[len(open)-1] != name:
			return false
		default:
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

// replaceHidden lets write stand in for each control or invisible character. It is
// told whether the one before was hidden too. What holds an emoji together stays.
func replaceHidden(text string, write func(out *strings.Builder, r rune, continues bool)) string {
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var out strings.Builder
	continues, inEmoji := false, false
	for _, r := range text {
		joins := inEmoji && (r == '\u200d' || r == '\ufe0f')
		hidden := isHidden(r) && !joins
		if hidden {
			write(&out, r, continues)
		} else {
			out.WriteRune(r)
		}
		continues, inEmoji = hidden, joins || unicode.In(r, unicode.So, unicode.Sk)
	}
	return out.String()
}

func isHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Zl, unicode.Zp, unicode.Variation_Selector)
}
