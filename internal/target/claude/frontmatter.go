package claude

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
)

var frontmatter = syntax.Dialect{
	Fences: syntax.Anywhere, Refuses: syntax.Unindented | syntax.TabAfterEnd, Repairs: []syntax.Repair{allowCommas, repairLF, repairCRLF},
}

// allowCommas makes up for our parser: Claude's lets a plain value start with a comma.
func allowCommas(lines []string) {
	for i, line := range lines {
		key, value, _ := strings.Cut(line, ": ")
		if !strings.HasPrefix(strings.TrimLeft(value, " "), ",") {
			continue
		}
		end := i + 1
		for end < len(lines) && (strings.TrimSpace(lines[end]) == "" || indentOf(lines[end]) > indentOf(line)) {
			value += "\n" + lines[end]
			end++
		}
		if parsed := syntax.YAMLValue("key: x" + strings.TrimLeft(value, " ")).Get("key"); parsed.Is(syntax.String) {
			clear(lines[i:end])
			lines[i] = key + ": " + syntax.QuoteYAML(parsed.Text[1:])
		}
	}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// withCRLF returns a value as Claude's parser has it, which does not fold a CRLF between quotes into a space.
func withCRLF(v *syntax.Value) *syntax.Value {
	if raw := v.At().Text(); strings.Contains(raw, "\r\n") && (raw[0] == '"' || raw[0] == '\'') {
		return cmp.Or(syntax.YAMLValue(regexp.MustCompile(`(\r\n[ \t]*)+`).ReplaceAllString(raw, "\n$0")), v)
	}
	return v
}

// repairLF is Claude's second try at YAML. It turns tabs into spaces, and quotes every
// top-level value that has a special character, unless its line ends in CRLF.
func repairLF(lines []string) {
	for i, line := range lines {
		if key, value, ok := quotable(line); ok && !strings.HasSuffix(line, "\r") {
			lines[i] = key + ": " + syntax.QuoteYAML(value)
		} else if text := strings.TrimLeft(line, "\t"); text != line {
			lines[i] = strings.Repeat("  ", len(line)-len(text)) + text
		}
	}
	allowCommas(lines)
}

// repairCRLF is its third try. That quotes the other lines too, but only if none of
// them could have meant something else in YAML.
func repairCRLF(lines []string) {
	for _, line := range lines {
		if _, value, ok := quotable(strings.TrimSuffix(line, "\r")); ok && !isProse(value) {
			return
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	repairLF(lines)
}

// quotable reports whether Claude's repair would put quotes around the value of a line.
func quotable(line string) (key, value string, ok bool) {
	key, rest, _ := strings.Cut(line, ":")
	value = strings.TrimLeft(rest, " \t")
	if value == "" || value == rest || !read.MadeOf(key, "_-") || strings.ContainsAny(key, "0123456789") {
		return "", "", false
	}
	if !strings.Contains(value, ": ") && !strings.ContainsAny(value, "!#%&*>@[]`{|}") {
		return "", "", false
	}
	switch first := value[0]; {
	case (first == '"' || first == '\'') && len(value) > 1 && value[len(value)-1] == first:
		return "", "", false
	case strings.IndexByte(`["'`, first) >= 0:
		parsed := syntax.YAMLValue(value)
		return key, value, !parsed.Is(syntax.Array, syntax.String)
	}
	return key, value, true
}

// isProse reports whether a value cannot have been meant as YAML's own syntax, such as an anchor, a list or a comment.
func isProse(value string) bool {
	switch value[0] {
	case '&', '!', '|', '>', '#', '"', '\'':
		return false
	case '*':
		if !strings.HasPrefix(value, "* ") && !strings.HasPrefix(value, "**") && !strings.HasPrefix(value, "*.") && value != "*" {
			return false
		}
	case '[':
		if !strings.HasSuffix(strings.TrimSpace(value), "]") {
			return false
		}
	case '{':
		if !strings.Contains(value, "}") || strings.HasSuffix(strings.TrimSpace(value), "}") {
			return false
		}
	}
	return !strings.Contains(value, " #")
}

// whenToUse returns that field. Claude's parser ends a block scalar with a line break even where a --- cut it short.
func whenToUse(fields *syntax.Value) string {
	value := fields.Get("when_to_use")
	header, _, _ := strings.Cut(value.At().Text(), "\n")
	text := value.Str()
	isBlock := strings.IndexAny(header, "|>") == 0 && value.Span.Text() != text
	keepsBreak := !strings.Contains(header, "-")
	if text != "" && isBlock && keepsBreak && !strings.HasSuffix(text, "\n") {
		return text + "\n"
	}
	return readprompt.JSString(value)
}
