package validate_test

import (
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/target/targettest"
)

// Only Linux can hold the files of this test.
func TestNameThatAnotherSystemCannotHold(t *testing.T) {
	check := func(want string, rows ...string) {
		t.Helper()
		for _, row := range rows {
			plug := files{".claude-plugin/plugin.json": `{"name": "p"}`, "skills/a/SKILL.md": targettest.Prompt("a"), ".gitignore": "*.log\n"}
			for name := range strings.SplitSeq(row, " + ") {
				plug[name] = ""
			}
			expectRule(t, want, plug)
		}
	}
	check("unportable-name", "docs/a:b.md", "skills/a/refs/why?.md", `a\b`, "notes./a + notes./b", "notes ", "a\tb", "aux.md", "docs/NUL",
		"com1.tar.gz", "Readme.md + README.md", "Docs/a + docs/b", "caf\u00e9 + cafe\u0301")
	check("", "auxiliary.md", "com10", "icon.png", "my.con", "a b.md", ".env.example", "caf\u00e9.md", "a/x + b/X", "12:00.log")

	t.Run("beside a marketplace's plugins", func(t *testing.T) {
		expectRule(t, "unportable-name", files{
			".claude-plugin/marketplace.json": `{"name": "m", "owner": {"name": "O"}, "plugins": [{"name": "a", "source": "./a"}]}`,
			"a/.claude-plugin/plugin.json":    `{"name": "a"}`,
			".github/what?.md":                "",
		})
	})
	t.Run("a project's own files", func(t *testing.T) {
		expectRule(t, "", files{".claude/skills/a/SKILL.md": targettest.Prompt("a"), "src/aux.c": ""})
	})
}
