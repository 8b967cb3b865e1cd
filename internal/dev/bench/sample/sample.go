// Package sample generates marketplaces for benchmarks.
package sample

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// SkillsPerPlugin is how many skills each generated plugin has.
const SkillsPerPlugin = 10

// The frontmatter of real skills is mostly, but not only, lines of key: value.
var descriptions = [...]string{
	"description: Reviews the %s area of a change for gaps. Use when asked to audit, harden or explain that part of a service.",
	`description: "Use when: a change touches the %s area, and needs a second look before it ships."`,
	"description: Plans work on the %s area, step by step. Use before a migration or a large refactoring.\nlicense: MIT",
	"description: >-\n  Explains the %s area to a newcomer.\n  Use when someone asks how it fits together.",
	"description: Writes tests for the %s area. Use when its coverage is thin.\nmetadata:\n  version: \"1.2\"\n  owner: platform",
}

const section = `
## Step %d

Read the module first, and note **what it promises** and what it only happens to do. Compare that with
[the style guide](https://example.com/style) and with the tests beside it. Keep a list of open questions,
since each one is cheaper to settle now than after the change has shipped to everyone who depends on it.

- Check inputs at the boundary, with ` + "`parse(value)`" + ` and not with a cast.
- Prefer a small function with a plain name to a comment that explains a large one.
- [ ] Run the tests before and after, and compare the two results line by line.

` + "```python\ndef total(rows: list[dict]) -> int:\n    return sum(row[\"count\"] for row in rows[1:])  # costs $0\n```\n"

// Write makes a Claude marketplace in dir. Each skill has about 6.5 KB of Markdown.
func Write(dir string, plugins int) error {
	var body strings.Builder
	for step := range 9 {
		fmt.Fprintf(&body, section, step+1)
	}
	files := map[string]string{}
	var entries []string
	for p := range plugins {
		name := fmt.Sprintf("plugin-%d", p)
		entries = append(entries, fmt.Sprintf(`    {"name": %q, "source": "./plugins/%[1]s", "description": "A generated plugin."}`, name))
		files[".claude-plugin/plugin.json"] = fmt.Sprintf(`{"name": %q, "version": "1.0.0", "description": "A generated plugin.", "author": {"name": "Benchmark"}}`, name)
		files["skills/skill-0/references/guide.md"] = "# Guide for " + name + "\n"
		for s := range SkillsPerPlugin {
			text := fmt.Sprintf("---\nname: skill-%d\n"+descriptions[s%len(descriptions)]+"\n---\n%s", s, fmt.Sprint(name, "/", s), &body)
			if s == 0 {
				text += "\nSee [the guide](references/guide.md).\n"
			}
			files[fmt.Sprintf("skills/skill-%d/SKILL.md", s)] = text
		}
		if err := writeAll(filepath.Join(dir, "plugins", name), files); err != nil {
			return err
		}
	}
	marketplace := "{\n  \"name\": \"sample\",\n  \"owner\": {\"name\": \"Benchmark\"},\n  \"plugins\": [\n" + strings.Join(entries, ",\n") + "\n  ]\n}\n"
	return writeAll(dir, map[string]string{".claude-plugin/marketplace.json": marketplace})
}

func writeAll(dir string, files map[string]string) error {
	for rel, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(rel))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
