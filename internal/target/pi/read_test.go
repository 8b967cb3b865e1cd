package pi_test

import (
	"strings"
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

const (
	manifestPath = "package.json"
	dataPath     = "plugfest/pi.json"
	handWritten  = "export default function (pi) {}\n"
)

// usual is a package that relies on the usual folders.
var usual = Files{manifestPath: `{"name": "p", "keywords": ["pi-package"]}`}

func TestSkills(t *testing.T) {
	table := For(t, "pi", usual)
	file, front := table.File("skills/s/SKILL.md", "%s"), table.File("skills/s/SKILL.md", "---\nname: s\n%s\n---\nBody.\n")
	file(BOM+Prompt("s"), "skill s listed", "")
	file(strings.ReplaceAll(Prompt("s"), "\n", "\r\n"), "skill s listed = Does it", "")
	file("--- \nname: s\ndescription: d\n--- \n", "skill s listed = d", "")
	file("\n"+Prompt("s"), "skill s dropped", "error frontmatter-fence")
	file("---\nname: s\ndescription: d\nBody.\n", "skill s dropped", "error frontmatter-fence")
	file("Body.\n", "skill s dropped", "error frontmatter-missing")
	for _, text := range []string{"Use when: asked", "`x` helps", `"a" and b`, "d\nargument-hint: [a] [b]"} {
		front("description: "+text, "skill s dropped", "error frontmatter-yaml")
	}
	front("description: a\ndescription: b", "skill s dropped", "error duplicate-key")
	front("description: Fix issue #12 fast", "skill s degraded = Fix issue", "warning value-cut")
	front("description: d\nargument-hint: [a]\nmodel: sonnet\nuser-invocable: false", "skill s listed = d", "")
	front("description: >-\n  a\n\t", "skill s dropped", "error frontmatter-yaml")
	front("description: |+\n  a\n", "skill s listed = a\n", "")
	front("license: MIT", "skill s dropped", "error description-missing")
	front(`description: ""`, "skill s dropped", "error description-missing")
	front("description: [a, b]", "skill s dropped", "error field-type")
	front("description: 42", "skill s dropped", "error field-type")
	front("description: "+strings.Repeat("a", 5000), "skill s listed = "+strings.Repeat("a", 5000), "")
	front("description: d\ndisable-model-invocation: true", "skill s loaded", "")
	front("description: d\ndisable-model-invocation: \"true\"", "skill s degraded", "warning manual-only-lost")
	file("---\ndescription: d\n---\n", "skill s listed", "")
	file(Prompt("7"), "skill s listed", "")
	for _, name := range []string{"My Skill", "a:b", strings.Repeat("a", 65)} {
		file(Prompt(name), "skill "+name+" listed", "")
	}
	table.Row("root variable", Files{"skills/s/SKILL.md": Prompt("s") + "Run ${CLAUDE_PLUGIN_ROOT}/run.sh.", "run.sh": Script},
		"skill s listed", "warning unexpanded-variable")
	table.Row("lower case", Files{"skills/s/skill.md": Prompt("s")}, "skill s dropped", "error wrong-case")
	table.Row("dot folder", Files{"skills/.s/SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
	table.Row("grouped", Files{"skills/a/s/SKILL.md": Prompt("s")}, "skill s listed", "")
	table.Row("one file", Files{"skills/s.md": Prompt("s"), "skills/README.md": "# Skills\n"}, "skill s listed", "")
	table.Many(200, 303, "")
	table = table.With(Files{"skills/s/SKILL.md": Prompt("s")})
	table.Row("one name twice", Files{"skills/t/SKILL.md": Prompt("s")}, "skill s listed; skill s dropped", "warning duplicate-name")
	table.Row("inner", Files{"skills/s/t/SKILL.md": Prompt("t")}, "skill s listed; skill t dropped", "warning skill-misplaced")
	loose := Files{".pi/skills/a/SKILL.md": Prompt("a"), ".agents/skills/b/SKILL.md": Prompt("b"), ".claude/skills/c/SKILL.md": Prompt("c")}
	For(t, "pi", nil).Row("loose", loose, "skill a listed; skill b listed; skill c dropped", "")
}

func TestCommands(t *testing.T) {
	table := For(t, "pi", usual)
	file := table.File("prompts/c.md", "%s")
	file("Body.\n", "command c loaded", "")
	file(BOM+"---\nname: other\nargument-hint: [a]\nmodel: sonnet\n---\nUse $1.\n", "command c loaded", "")
	file("---\ndescription: Use when: asked\n---\n", "command c dropped", "error frontmatter-yaml")
	file("---\nargument-hint: [a] [b]\n---\n", "command c dropped", "error frontmatter-yaml")
	file("\n"+Prompt("c"), "command c degraded", "warning frontmatter-fence")
	file("Look in ${CLAUDE_PLUGIN_ROOT}.\n", "command c degraded", "warning unexpanded-variable")
	table.Row("nested", Files{"prompts/a/c.md": "Body.\n", "prompts/.hidden.md": "Body.\n"}, "command c loaded", "")
	table.Row("one name twice", Files{"prompts/a/c.md": "A.\n", "prompts/c.md": "B.\n"}, "command c loaded; command c dropped",
		"warning duplicate-name")
	table.Row("pi's own", Files{"prompts/share.md": "Body.\n"}, "command share degraded", "warning shadowed")
}

func TestManifest(t *testing.T) {
	// The command makes the folder a package of pi's, and not only skills for any client.
	base := Files{"skills/s/SKILL.md": Prompt("s"), "more/a/t/SKILL.md": Prompt("t"), "prompts/c.md": "Body.\n"}
	manifest := For(t, "pi", base).File(manifestPath, `{"name": "@scope/p", "pi": %s}`)
	manifest(`{"image": "a.png"}`, "skill s listed; command c loaded", "")
	manifest(`{"skills": "./more"}`, "skill s listed; command c loaded", "warning field-type")
	manifest(`{"skills": [],}`, "skill s listed; command c loaded", "error invalid-json")
	manifest(`{"prompts": ["prompts"]}`, "skill s dropped; command c loaded", "warning shadowed")
	skills := func(list, shows, finds string) {
		t.Helper()
		manifest(`{"prompts": ["prompts"], "skills": `+list+`}`, shows+"; command c loaded", finds)
	}
	skills(`["./more/*"]`, "skill t listed", "")
	skills(`["skills", "more/a/t/SKILL.md", "!s"]`, "skill t listed", "")
	skills(`["skills", "more", "!**/SKILL.md", "+skills/s"]`, "skill s listed", "")
	skills(`["skills", "more", "-./skills/s"]`, "skill t listed", "")
	skills(`["./skills", "./nowhere"]`, "skill s listed", "error path-missing")

	table := For(t, "pi", Files{"skills/s/SKILL.md": Prompt("s")})
	claude := Files{".claude-plugin/plugin.json": `{"name": "p"}`, "commands/c.md": Prompt("c"), "agents/a.md": Prompt("a")}
	table.Row("Claude's", claude, "skill s listed; command c dropped; agent a dropped", "note component-unsupported; note file-not-read")
	For(t, "pi", nil).Row("nothing that pi knows", claude, "command c dropped; agent a dropped", "error manifest-missing")
}

func TestHandWrittenModulesAreUnknown(t *testing.T) {
	table := For(t, "pi", usual)
	table.Row("usual folder", Files{"extensions/a.ts": handWritten, "extensions/b/index.js": handWritten, "extensions/c.mjs": handWritten},
		"module extensions/a.ts unknown; module extensions/b/index.js unknown", "note module-unread; note module-unread")
	table.Row("the package itself", Files{"index.js": handWritten}, "module index.js unknown", "note module-unread")
	table.Row("its main", Files{manifestPath: `{"main": "./lib/a.js", "pi": {}}`, "lib/a.js": handWritten},
		"module lib/a.js unknown", "note module-unread")
	table.Row("in the place of ours", Files{
		manifestPath: `{"pi": {"extensions": ["./plugfest/pi.mjs"]}}`, "plugfest/pi.mjs": handWritten, dataPath: `{"format": 1}`,
	}, "module plugfest/pi.mjs unknown", "note module-unread")
}

func TestDataFile(t *testing.T) {
	table := For(t, "pi", Files{
		manifestPath:      `{"name": "p", "pi": {"extensions": ["./plugfest/pi.mjs"]}}`,
		"plugfest/pi.mjs": "// Generated by plugfest. An earlier release's.\n", "plugfest/runtime.mjs": "", "rules/r.md": "Be brief.\n",
	})
	file, data := table.File(dataPath, "%s"), table.File(dataPath, `{"format": 1, %s}`)
	table.Row("missing", nil, "", "error path-missing")
	file(`{"format": 1,`, "", "error invalid-json")
	file(`{"format": 2, "rules": ["rules/r.md"]}`, "", "error field-value")
	file(BOM+`{"format": 1, "rules": ["rules/r.md"]}`, "rule r listed", "")
	data(`"hooks": `+Hooks("Stop"), "hook Stop loaded", "")
	data(`"hooks": `+Hooks("SubagentStop"), "hook SubagentStop dropped", "warning hook-event")
	data(`"mcpServers": {"a.b": {"command": "x"}}`, "mcp a.b listed", "")
	data(`"mcpServers": {"a-b": {"command": "x"}, "a_b": {"command": "y"}}`, "mcp a-b listed; mcp a_b dropped", "warning duplicate-name")
	data(`"mcpServers": {"db": {"command": "node", "args": ["${PLUGIN_ROOT}/db.js"]}}`, "mcp db dropped", "error server-file-missing")
}
