package opencode_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/target/opencode"
	. "github.com/plugfest/plugfest/internal/target/targettest"
)

const dataPath = "plugfest/opencode.json"

func built() Files { return opencode.Target{}.LoaderFiles() }

func TestSkills(t *testing.T) {
	table := For(t, "opencode", built())
	file, front := table.File("skills/s/SKILL.md", "%s"), table.File("skills/s/SKILL.md", "---\nname: s\n%s\n---\nBody.\n")
	file(BOM+Prompt("s"), "skill s listed", "")
	file(strings.ReplaceAll(Prompt("s"), "\n", "\r\n"), "skill s listed = Does it", "")
	file("--- \nname: s\ndescription: d\n--- \n", "skill s listed = d", "")
	file("---yaml\nname: s\ndescription: d\n", "skill s listed = d", "")
	file("\n"+Prompt("s"), "skill s dropped", "error frontmatter-fence")
	file("---\nname: s\ndescription: d\nBody.\n", "skill s dropped", "error frontmatter-fence")
	file("---js\n{name: 's'}\n---\n", "skill s dropped", "error frontmatter-yaml")
	file("Body.\n", "skill s dropped", "error frontmatter-missing")
	front("description: Use when: issue #12", "skill s listed = Use when: issue #12", "note frontmatter-yaml")
	front("description: Use when: asked\n  or not", "skill s listed = Use when: asked\nor not", "note frontmatter-yaml")
	file(BOM+"---\nname: s\ndescription: Use when: asked\n---\n", "skill s dropped", "error frontmatter-yaml")
	front("description: `x` helps", "skill s dropped", "error frontmatter-yaml")
	front("description: d\nargument-hint: [a] [b]", "skill s dropped", "error frontmatter-yaml")
	front("description: d\nargument-hint: [a]", "skill s listed = d", "")
	front("description: Fix issue #12 fast", "skill s degraded = Fix issue", "warning value-cut")
	front("description: a\ndescription: b", "skill s dropped", "error duplicate-key")
	front("license: MIT", "skill s degraded", "error description-missing")
	front(`description: ""`, "skill s degraded = ", "warning description-missing")
	for _, typed := range []string{"[a, b]", "42", "2026-01-02", "1_000", "12:30"} {
		front("description: "+typed, "skill s dropped", "error field-type")
	}
	front("description: 'a \n  b'", "skill s listed = a  b", "")
	front("description: |+\n  a\n", "skill s listed = a\n", "")
	front("description: d\nmetadata:\n\ta: b", "skill s listed = d", "note frontmatter-yaml")
	front("description: 0o17", "skill s listed = 0o17", "")
	front("description: "+strings.Repeat("a", 5000), "skill s listed", "")
	front("description: d\ndisable-model-invocation: true", "skill s degraded", "warning manual-only-lost")
	file("---\ndescription: d\n---\n", "skill s dropped", "error field-missing")
	file(Prompt("a:b"), "skill a:b listed", "")

	table.Row("denied", Files{"skills/s/SKILL.md": Prompt("s"), dataPath: `{"format": 1, "manualSkills": ["s"]}`}, "skill s loaded", "")
	table.Row("nested", Files{"skills/a/b/SKILL.md": Prompt("b"), "skills/a/b/c/SKILL.md": Prompt("c")}, "skill b listed; skill c listed", "")
	table.Row("dotted", Files{"skills/.s/SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
	table.Row("namesakes", Files{"skills/a/SKILL.md": Prompt("s"), "skills/b/SKILL.md": Prompt("s")},
		"skill s listed; skill s dropped", "warning duplicate-name")
}

func TestPackage(t *testing.T) {
	table := For(t, "opencode", Files{"skills/s/SKILL.md": Prompt("s"), ".claude-plugin/plugin.json": `{"name": "p"}`})
	table.Row("no manifest", nil, "skill s dropped", "error manifest-missing")
	manifest := table.With(built()).File("package.json", "%s")
	manifest(`{"exports": {"./server": {"import": "./plugfest/opencode.mjs"}}, "main": "other.js"}`, "skill s listed", "")
	manifest(`{"name": "p"}`, "skill s dropped", "error field-missing")
	manifest(BOM+`{"main": "plugfest/opencode.mjs"}`, "skill s dropped", "error byte-order-mark")
	manifest(`{"main": `, "skill s dropped", "error invalid-json")
	table.Row("our module is gone", Files{"package.json": `{"main": "plugfest/opencode.mjs"}`}, "skill s dropped", "error path-missing")

	data := table.With(built()).With(Files{"a.md": "Work.\n"}).File(dataPath, `{"format": 1, "name": "p", %s}`)
	data(`"agents": {"a": {"file": "a.md", "description": "d"}}`, "skill s listed; agent a listed = d", "")
	data(`"agents": {"a": {"file": "a.md", "disable-model-invocation": true}}`, "skill s listed; agent a loaded", "")
	data(`"agents": {"a": {"file": "gone.md"}}`, "skill s listed; agent a dropped", "error path-missing")
	data(`"agents": {"a": 3}`, "skill s listed; agent a dropped", "error field-missing")
	data(`"commands": {"p:review": {"file": "a.md"}}`, "skill s listed; command review loaded", "")
	data(`"mcpServers": `+Servers("db")+`, "hooks": `+Hooks("Stop"), "skill s listed; mcp db listed; hook Stop loaded", "")
}

func TestHandWrittenModuleIsUnknownAndNotRun(t *testing.T) {
	dir := t.TempDir()
	mark := filepath.Join(dir, "ran")
	Files{
		"package.json":           `{"name": "p", "main": ".opencode/plugins/p.js"}`,
		".opencode/plugins/p.js": "require('fs').writeFileSync('" + filepath.ToSlash(mark) + "', '')",
		"skills/s/SKILL.md":      Prompt("s"),
	}.Write(t, dir)
	findings := Validate(t, dir, "opencode")
	if len(findings) != 1 || findings[0].Rule.ID != "module-unread" {
		t.Errorf("got %v", findings)
	}
	if _, err := os.Stat(mark); err == nil {
		t.Error("the module ran")
	}
}

func TestLooseFiles(t *testing.T) {
	table := For(t, "opencode", nil)
	agent := table.File(".opencode/agents/a.md", "---\ndescription: d\n%s\n---\nBody.\n")
	for _, fine := range []string{
		"tools: {bash: false}", `color: "#00ff00"`, "color: accent", "model: anthropic/claude", "reasoningEffort: high", "steps: 3",
		`permission: {"*": deny, bash: {"git *": ask}}`, "permission: ask",
	} {
		agent(fine, "agent a listed = d", "")
	}
	for _, wrongType := range []string{"tools: Read, Grep", "tools: [Read]", "tools:", "tools: {bash: no}", "temperature: warm", "hidden: yes"} {
		agent(wrongType, "agent a dropped", "error field-type")
	}
	for _, wrongValue := range []string{"color: blue", "color: #00ff00", "mode: sub", "steps: 0", "permission: {webfetch: {a: deny}}"} {
		agent(wrongValue, "agent a dropped", "error field-value")
	}
	agent("model: sonnet", "agent a degraded", "warning unknown-model")
	agent("disallowedTools: Bash", "agent a degraded", "warning field-ignored")
	agent("name: 12", "agent 12 dropped", "error field-type")
	agent("mode: primary", "agent a loaded", "")
	agent("argument-hint: [a] [b]\ntools: Read", "agent a degraded", "error frontmatter-yaml")
	table.Row("singular folder", Files{".opencode/agent/sub/a.md": "Body.\n"}, "agent sub/a listed", "")

	command := table.File(".opencode/command/c.md", Frontmatter)
	command("description: d\nsubtask: true\nagent: plan", "command c loaded", "")
	command("description: [a, b]", "command c dropped", "error field-type")
	command("license: &text 0b11\ndescription: *text", "command c dropped", "error field-type")
	command("description: ? asks", "command c dropped", "note frontmatter-yaml; error field-type")
	command("model: sonnet", "command c degraded", "warning unknown-model")

	const manual = "---\nname: s\ndescription: d\ndisable-model-invocation: true\n---\n"
	table.Row("manual", Files{".opencode/skill/s/SKILL.md": manual}, "skill s degraded", "warning manual-only-lost")
	table.Row("denied", Files{".opencode/skills/s/SKILL.md": manual, "opencode.json": `{"permission": {"skill": {"s": "deny"}}}`},
		"skill s listed", "")
}
