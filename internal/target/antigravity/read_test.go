package antigravity_test

import (
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

// The rows follow Antigravity's docs and other projects' captures. None was run.

const manifestPath = ".antigravity-plugin/plugin.json"

var inPlugin = Files{manifestPath: `{"name": "p"}`, "run.sh": Script}

func TestManifest(t *testing.T) {
	table := For(t, "antigravity", Files{"skills/s/SKILL.md": Prompt("s"), "more/t/SKILL.md": Prompt("t")})
	table.Row("another's", Files{".claude-plugin/plugin.json": `{"name": "p"}`}, "skill s dropped", "error manifest-missing")
	table.Row("the hidden one wins", Files{manifestPath: `{"name": "p"}`, "plugin.json": `{}`}, "skill s listed", "")
	file, key := table.File(manifestPath, "%s"), table.File(manifestPath, `{"name": "p", %s}`)
	file(`{}`, "skill s dropped", "error field-missing")
	file(`{"name": "a--b"}`, "skill s dropped", "error name-invalid")
	file(BOM+`{"name": "p"}`, "skill s dropped", "error byte-order-mark")
	key(`"author": "A", "version": "1", "suggestedPrompts": ["a"]`, "skill s listed", "")
	key(`"skills": "./more"`, "skill s listed; skill t listed", "")
	key(`"colour": 1`, "skill s listed", "warning field-unknown")
	key(`"keywords": "a"`, "skill s dropped", "error field-type")
	key(`"suggestedPrompts": ["a", "b", "c", "d"]`, "skill s listed", "warning field-value")
	key(`"disabled": true`, "skill s dropped", "warning plugin-disabled")
}

func TestPrompts(t *testing.T) {
	table := For(t, "antigravity", inPlugin)
	skill := table.File("skills/s/SKILL.md", Frontmatter)
	skill("name: s\ndescription: d\ndisable-model-invocation: true", "skill s loaded", "")
	skill("name: other\ndescription: d", "skill s dropped", "error name-mismatch")
	skill("name: s", "skill s dropped", "error description-missing")

	table.Row("agent in a folder", Files{"agents/a/agent.md": Prompt("a"), "agents/a/notes.md": "Notes."}, "agent a listed", "")
	table.Row("nameless agent", Files{"agents/a.md": "---\ndescription: d\n---\n"}, "agent a dropped", "error field-missing")
	agent := table.File("agents/a.md", "---\nname: a\ndescription: d\n%s\n---\nBody.\n")
	agent("model: flash\ntools: [view_file, run_command]", "agent a listed", "")
	agent("tools: [read_file, write_file, edit_file]", "agent a listed", "")
	agent("tools: [Bash]", "agent a degraded", "warning unknown-tool")
	agent("model: sonnet", "agent a degraded", "warning unknown-model")
	agent("commandExecutionPolicy: never", "agent a listed", "warning field-value")

	rule := table.File("rules/r.md", Frontmatter)
	rule("trigger: always_on", "rule r listed", "")
	rule("trigger: glob\nglobs: '*.go,*.mod'", "rule r listed", "")
	rule("trigger: glob\nglobs: ['*.go']", "rule r dropped", "error field-type")
	rule("trigger: sometimes", "rule r dropped", "error field-value")
	rule("description: d", "rule r dropped", "error field-missing")
	table.Row("context file", Files{"rules/AGENTS.md": "Be brief."}, "rule AGENTS listed", "")
	table.Row("Cursor's rule", Files{"rules/r.mdc": "Be brief."}, "rule r dropped", "warning file-not-read")
}

func TestHooks(t *testing.T) {
	table := For(t, "antigravity", inPlugin)
	file, set := table.File("hooks.json", "%s"), table.File("hooks.json", `{"mine": {%s}}`)
	guard := table.File("hooks.json", `{"mine": {"PreToolUse": [{"matcher": "%s", "hooks": [{"command": "./run.sh"}]}]}}`)
	set(`"Stop": [{"command": "./run.sh"}]`, "hook Stop loaded", "")
	set(`"enabled": false, "Stop": [{"command": "true"}]`, "", "")
	set(`"Stop": [{"command": "./gone.sh"}]`, "hook Stop dropped", "error script-missing")
	set(`"PreToolUse": [{"command": "true"}]`, "hook PreToolUse dropped", "error hook-shape")
	set(`"Notification": [], "Stop": [{"command": "true"}]`, "hook Notification dropped; hook Stop loaded", "warning hook-event")
	guard("run_command|view_file", "hook PreToolUse loaded", "")
	guard("read_file|write_file|edit_file", "hook PreToolUse loaded", "")
	guard("Bash", "hook PreToolUse dropped", "warning hook-matcher")
	for _, word := range []string{"deny", "ask", "force_ask"} {
		table.Row(word, Files{
			"hooks.json": `{"mine": {"PreToolUse": [{"hooks": [{"command": "./run.sh"}]}]}}`,
			"run.sh":     Script + `echo '{"decision": "` + word + `", "reason": "r"}'` + "\n",
		}, "hook PreToolUse loaded", "")
	}
	file(HooksFile("Stop"), "hook hooks.json dropped", "error hook-shape")
	table.Row("Claude's place", Files{"hooks/hooks.json": HooksFile("Stop")}, "hook Stop dropped", "warning file-not-read")
}

func TestServers(t *testing.T) {
	table := For(t, "antigravity", inPlugin)
	server := table.File("mcp_config.json", `{"mcpServers": {"m": {%s}}}`)
	server(`"serverUrl": "https://a.test"`, "mcp m listed", "")
	server(`"url": "https://a.test"`, "mcp m degraded", "warning server-shape")
	server(`"command": "x", "args": ["${PLUGIN_ROOT}", "${PLUGIN_DATA}"]`, "mcp m listed", "")
	server(`"command": "${PLUGIN_ROOT}/run.sh"`, "mcp m dropped", "error unexpanded-variable")
	server(`"args": []`, "mcp m dropped", "error server-shape")
	table.Row("no wrapper", Files{"mcp_config.json": Servers("m")}, "mcp m dropped", "error field-missing")
}
