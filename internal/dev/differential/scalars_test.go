package differential

import (
	"math/rand/v2"
	"strings"
)

// A generator makes one case. The same seed and number give the same case.
type generator struct {
	*rand.Rand
	id string // in every name, so that cases do not hide one another
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g generator) word() string {
	if g.chance(78) {
		return g.pick("Use", "when", "the", "user", "asks", "for", "release", "notes", "Formats", "tables", "and", "files.")
	}
	return g.pick(
		"when:", "a:b", "https://example.com/a#b", "#12", "#", "C#", "-", "--", "---", "...", "?", "what?", ",", "a,b", "[x]", "[", "]", "{x}", "{", "}",
		"&", "&more", "*", "*.md", "**bold**", "!", "!important", "|", ">", "<b>", "</b>", "&amp;", "%", "50%", "@", "@me", "`code`", `"quoted"`, `"`, "'single'", "it's",
		`\`, `\n`, `C:\dir`, "=", "~", "$HOME", "(so)", "é", "e\u0301", "日本語", "😀", "—", "“curly”", "a\u00a0b", "a\u3000b", "a\u200bb", "a\tb", "a  b", "42", "true",
	)
}

func (g generator) sentence() string {
	words := make([]string, 1+g.IntN(6))
	for i := range words {
		words[i] = g.word()
	}
	return strings.Join(words, " ")
}

// long returns a text near one of the clients' limits, counted in bytes, UTF-16 units or code points.
func (g generator) long() string {
	length := []int{1024, 1024, 1536}[g.IntN(3)] + g.IntN(3) - 1
	switch g.IntN(6) {
	case 0:
		return strings.Repeat("é", length/(1+g.IntN(2)))
	case 1:
		return g.pick("", "x") + strings.Repeat("😀", length/(1<<g.IntN(3)))
	case 2:
		return strings.Repeat("a<b ", length/4) + "z"
	case 3:
		return strings.Repeat("ab  ", length/4) + "z"
	}
	return strings.Repeat("word ", length)[:length-1] + "."
}

func (g generator) typed() string {
	return g.pick(
		"", `""`, "''", `" "`, "~", "null", "true", "False", "yes", "no", "on", "42", "-7", "0", "010", "0x1F", "0o17", "0b11", "1_000", "1.10", "1e3", ".5", "+1", ".inf", ".nan",
		"12:30", "1.2.3", "2026-01-02", "2026-01-02T03:04:05Z", "[]", "{}", "[a, b]", "{a: b}", "\n  - a\n  - b", "\n- a", "\n  a: b",
	)
}

// lines returns a few sentences, each on a line of its own.
func (g generator) lines(indent string) string {
	var text strings.Builder
	for range 1 + g.IntN(3) {
		text.WriteString(g.pick("\n", "\n", "\n", "\n", "\n", "\n\n") + indent + g.pick("", "", "", "", "", "  ") + g.sentence() + g.pick("", "", "", " "))
	}
	return text.String()
}

// scalar returns a YAML value as an author might write it, valid or not.
func (g generator) scalar() string {
	switch text := g.sentence(); g.IntN(20) {
	case 0:
		return `"` + text + `"`
	case 1:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + g.pick("", " ", `\n`, `\n\nmore`, `\tmore`, `\u00e9`, `\x41`, `\/`, `\U0001F600`, `\_`, `\r\nmore`, `\n\n\nmore`) + `"`
	case 2:
		return "'" + g.pick(text, " "+strings.ReplaceAll(text, "'", "''")) + "'"
	case 3:
		quote := g.pick(`"`, "'")
		return quote + text + g.lines(g.pick("  ", "  ", "")) + quote
	case 4, 5:
		return g.pick(text, text, "") + g.lines(g.pick("  ", "  ", "  ", " ", "\t", ""))
	case 6, 7, 8:
		return g.pick("|", ">") + g.pick("", "", "", "-", "-", "+", "2", " # note") + g.lines(g.pick("  ", "  ", "  ", "    ", "\t")) + g.pick("", "", "\n")
	case 9:
		return g.pick("!!str ", "!!str ", "!custom ", "! ", "&anchor ", "!!int ") + g.pick(text, "42", `"quoted"`)
	case 10:
		return g.typed()
	case 11:
		return g.long()
	case 12:
		return g.pick(text, `"quoted"`) + g.pick(" # note", " # note: more", "  ", "\t", ":")
	default:
		return text
	}
}
