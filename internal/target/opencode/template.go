package opencode

import (
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// OpenCode fills in every $1 and runs every !`command` of a template, even in the middle of a word or of a code
// sample. In a built package a backslash before one keeps it text, which the module sees to.

// These stand in for the signs that are meant, until the others are escaped. No text has them.
const (
	meantDollar = "\x00$\x00"
	meantBang   = "\x00!\x00"
)

// template gives a body OpenCode's placeholders, which count from one, and escapes all that only looks like one.
func template(o *write.Output, prompt *plugin.Prompt, body string) string {
	body = writeprompt.RespellPositions(prompt, body, func(word int) string { return meantDollar + strconv.Itoa(word) })
	body = writeprompt.ReplaceUnescaped(body, writeprompt.AllArguments, meantDollar+writeprompt.AllArguments[1:])
	body = writeprompt.ReplaceInlineCommands(body, func(command string) string {
		plain := writeprompt.Unescape(o, prompt, command)
		if !strings.Contains(plain, "`") && escape(plain) == plain {
			return meantBang + "`" + plain + "`"
		}
		return writeprompt.RunByModel(o, prompt, command, "a backtick or a $1 of its own")
	})
	body = escape(writeprompt.Unescape(o, prompt, body))
	body = strings.ReplaceAll(body, meantDollar, "$")
	return strings.ReplaceAll(body, meantBang, "!")
}

// isActive reports whether OpenCode acts on the start of a text.
func isActive(text string) bool {
	isPosition := len(text) > 1 && text[0] == '$' && text[1] >= '0' && text[1] <= '9'
	return isPosition || strings.HasPrefix(text, writeprompt.AllArguments) || strings.HasPrefix(text, "!`")
}

// nextActive returns where OpenCode first acts on a text, or -1.
func nextActive(text string) int {
	for from := 0; ; from++ {
		i := strings.IndexAny(text[from:], "$!")
		if i < 0 {
			return -1
		}
		if from += i; isActive(text[from:]) {
			return from
		}
	}
}

func escape(text string) string {
	var parts []string
	for i := nextActive(text); i >= 0; i = nextActive(text) {
		parts = append(parts, text[:i], `\`, text[i:i+1])
		text = text[i+1:]
	}
	return strings.Join(append(parts, text), "")
}

// neutralText gives a template Claude Code's placeholders, and takes out the escapes.
func neutralText(text string) string {
	var out strings.Builder
	for i := nextActive(text); i >= 0; i = nextActive(text) {
		before, isEscaped := strings.CutSuffix(text[:i], `\`)
		end := len(text) - len(strings.TrimLeft(text[i+1:], "0123456789"))
		written := text[i:end]
		if word, err := strconv.Atoi(written[1:]); err == nil && word > 0 && !isEscaped {
			written = writeprompt.AllArguments + "[" + strconv.Itoa(word-1) + "]"
		}
		out.WriteString(before + written)
		text = text[end:]
	}
	return out.String() + text
}
