package syntax_test

import (
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/syntax"
)

func TestMapCode(t *testing.T) {
	for text, want := range map[string]string{
		"a `X` b":                   "span",
		"`` ` X ``":                 "span",
		"`a` X `b`":                 "prose",
		"\\`X`":                     "prose",
		"` X\n`":                    "prose",
		"```SH title\nX\n```":       "block sh",
		"~~~\n```\nX":               "block ",
		"````md\n```\n```\nX\n````": "block md",
		"```\r\na\r\n```\r\nX":      "prose",
		"> ```\n> a\n> ```\nX":      "prose",
		"1. ```js\n   X\n   ```":    "block js",
		"a\n\n    X":                "block ",
		"a\n    X":                  "prose",
		"- a\n\n    X":              "prose",
		"- a\n\nb\n\n\tX":           "block ",
	} {
		got := "prose"
		if code := syntax.MapCode(text).At(strings.Index(text, "X")); code != nil && code.Block {
			got = "block " + code.Language
		} else if code != nil {
			got = "span"
		}
		if got != want {
			t.Errorf("X in %q is in %q, want %q", text, got, want)
		}
	}
}
