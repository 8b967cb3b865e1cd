package cursor_test

import (
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

// The rows follow Cursor's docs and the loader in its SDK. None was run.

const manifestPath = ".cursor-plugin/plugin.json"

var inPlugin = Files{manifestPath: `{"name": "p"}`, "run.sh": Script}

func TestManifest(t *testing.T) {
	table := For(t, "cursor", Files{"skills/s/SKILL.md": Prompt("s")})
	table.Row("another's", Files{".claude-plugin/plugin.json": `{"name": "p"}`}, "skill s dropped", "error manifest-missing")
	table.Row("package", Files{"plugin.json": `{` + Schema + `, "name": "p"}`}, "skill s listed", "")
	file, key := table.File(manifestPath, "%s"), table.File(manifestPath, `{"name": "p", %s}`)
	file(BOM+`{"name": "a.b-c"}`, "skill s listed", "")
	file(`{`, "skill s dropped", "error invalid-json")
	file(`{}`, "skill s dropped", "error field-missing")
	file(`{"name": "A_b"}`, "skill s dropped", "error name-invalid")
	key(`"displayName": "P", "tags": ["a"], "author": {"name": "A"}`, "skill s listed", "")
	key(`"colour": 1`, "skill s listed", "warning field-unknown")
	key(`"author": {"name": "A", "url": "u"}`, "skill s listed", "warning field-unknown")
	key(`"version": 1`, "skill s listed", "warning field-type")
	key(`"logo": "gone.svg"`, "skill s listed", "warning path-missing")
}

func TestPlaces(t *testing.T) {
	table := For(t, "cursor", Files{"skills/s/SKILL.md": Prompt("s"), "more/t/SKILL.md": Prompt("t"), "team/a.md": Prompt("a")})
	key := table.File(manifestPath, `{"name": "p", %s}`)
	key(`"skills": "./more"`, "skill t listed", "")
	key(`"skills": ["./skills", "./more/t/SKILL.md"]`, "skill s listed; skill t listed", "")
	key(`"skills": "./gone"`, "", "error path-missing")
	key(`"skills": "./more/*/SKILL.md"`, "skill t degraded", "warning file-not-read")
	key(`"agents": "team/*.md"`, "skill s listed; agent a degraded", "warning file-not-read")
	key(`"agents": "gone/*.md"`, "skill s listed", "error path-missing")
}

func TestPrompts(t *testing.T) {
	table := For(t, "cursor", inPlugin)
	skill, agent := table.File("skills/s/SKILL.md", Frontmatter), table.File("agents/a.md", Frontmatter)
	skill("name: s\ndescription: d\ndisable-model-invocation: true", "skill s loaded", "")
	skill("description: d", "skill s degraded", "warning field-missing")
	skill("name: s", "skill s dropped", "error description-missing")
	skill("name: s\ndescription: Use when: asked", "skill s listed", "note frontmatter-yaml")
	agent("name: a\ndescription: d\nreadonly: true", "agent a listed", "")
	agent("name: a\ndescription: d\npermissionMode: readonly", "agent a listed", "")
	table.Row("bare agent", Files{"agents/a.md": "Body."}, "agent a dropped", "error frontmatter-missing")
	table.Row("commands", Files{"commands/c.txt": "Body.", "commands/d.md": Prompt("d")}, "command c loaded; command d loaded", "")
	rule := table.File("rules/r.mdc", Frontmatter)
	rule("alwaysApply: true", "rule r listed", "")
	rule("alwaysApply: maybe", "rule r loaded", "warning field-type")
	rule("trigger: always_on", "rule r degraded", "warning field-ignored")
}

func TestHooks(t *testing.T) {
	table := For(t, "cursor", inPlugin)
	file, events := table.File("hooks/hooks.json", "%s"), table.File("hooks/hooks.json", `{"version": 1, "hooks": {%s}}`)
	events(`"stop": [{"command": "true"}]`, "hook stop loaded", "")
	events(`"sessionStart": [{"command": "\"${CURSOR_PLUGIN_ROOT}/run.sh\""}]`, "hook sessionStart loaded", "")
	events(`"preToolUse": [{"matcher": "WebFetch|WebSearch", "command": "true"}]`, "hook preToolUse loaded", "")
	events(`"preToolUse": [{"command": "echo checked"}]`, "hook preToolUse loaded", "warning hook-output")
	events(`"preToolUse": [{"command": "echo checked >&2"}]`, "hook preToolUse loaded", "")
	events(`"stop": [{"type": "prompt", "prompt": "Done?"}]`, "hook stop dropped", "warning hook-type")
	events(`"notification": [{"command": "true"}], "stop": [{"command": "true"}]`,
		"hook notification dropped; hook stop dropped", "warning hook-event")
	file(`{"hooks": {"stop": [{"command": "true"}]}}`, "hook stop loaded", "warning field-missing")
	file(`{`, "hook hooks.json dropped", "error invalid-json")
	file(HooksFile("Stop"), "hook Stop degraded", "warning hook-shape")
	file(`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}], "Notification": []}}`,
		"hook PreToolUse degraded; hook Notification dropped", "warning hook-shape")
}

func TestServers(t *testing.T) {
	table := For(t, "cursor", inPlugin)
	server := table.File("mcp.json", `{"mcpServers": {"m": {%s}}}`)
	server(`"command": "${CURSOR_PLUGIN_ROOT}/run.sh"`, "mcp m listed", "")
	server(`"command": "${PLUGIN_ROOT}/run.sh"`, "mcp m dropped", "error unexpanded-variable")
	server(`"url": "https://a.test"`, "mcp m listed", "")
	server(`"env": {"A": "${env:A}"}, "command": "x"`, "mcp m listed", "note unset-variable")
	server(`"env": {"A": "${A:-b}"}, "command": "x"`, "mcp m listed", "")
	server(`"env": {"A": "${A}"}, "command": "x"`, "mcp m degraded", "note unexpanded-variable; note unset-variable")
	declared := table.With(Files{manifestPath: `{"name": "p", "variables": {"type": "object", "properties": {"A": {}}}}`})
	declared.Row("declared", Files{"mcp.json": `{"m": {"command": "x", "env": {"A": "${A}"}}}`}, "mcp m listed", "note unset-variable")

	table.Row("with a dot", Files{".mcp.json": Servers("m")}, "mcp m degraded", "warning file-not-read")
	table.Row("with a dot, and broken", Files{".mcp.json": `{"m": {}}`}, "mcp m dropped", "warning file-not-read; warning server-shape")
	table.Row("with a dot, and named", Files{".mcp.json": Servers("m"), manifestPath: `{"name": "p", "mcpServers": "./.mcp.json"}`},
		"mcp m listed", "")
}

func TestMarketplace(t *testing.T) {
	table := For(t, "cursor", Files{"q/" + manifestPath: `{"name": "q"}`, "q/skills/s/SKILL.md": Prompt("s")})
	source := table.File(".cursor-plugin/marketplace.json",
		`{"name": "m", "owner": {"name": "A"}, "plugins": [{"name": "q", "source": "q"}, {"name": "far", "source": %s}]}`)
	source(`{"source": "github", "repo": "acme/far", "ref": "v1"}`, "skill s listed", "")
	source(`{"source": "git-subdir", "url": "https://a.test/x.git", "path": "p"}`, "skill s listed", "")
	source(`"https://a.test/x.git"`, "skill s listed", "warning source-invalid")
	source(`{"source": "npm", "package": "far"}`, "skill s listed", "error source-invalid")
	source(`"./gone"`, "skill s listed", "error source-missing")
}
