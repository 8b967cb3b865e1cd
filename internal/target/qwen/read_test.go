package qwen_test

import (
	"strings"
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

const manifestPath = "qwen-extension.json"

var extension = Files{manifestPath: `{"name": "p"}`, "run.sh": Script, "server.js": ""}

func TestSkills(t *testing.T) {
	table := For(t, "qwen", extension)
	file, front := table.File("skills/s/SKILL.md", "%s"), table.File("skills/s/SKILL.md", "---\nname: s\n%s\n---\nBody.\n")
	file(BOM+Prompt("s"), "skill s listed = Does it", "")
	file(strings.ReplaceAll(Prompt("s"), "\n", "\r\n"), "skill s listed = Does it", "")
	file(strings.ReplaceAll(Prompt("s"), "\n", "\r"), "skill s listed = Does it", "")
	file("--- \nname: s\ndescription: d\n---\n", "skill s dropped", "error frontmatter-fence")
	file("---\nname: s\ndescription: d\n--- \n", "skill s dropped", "error frontmatter-fence")
	file("---\nname: s\ndescription: d\n--- \nAbove.\n---\nBelow.\n", "skill s listed = d", "note frontmatter-yaml")
	file("Body.\n", "skill s dropped", "error frontmatter-missing")
	file(Prompt("Other:one"), "skill Other:one listed", "")
	file(Prompt("a b"), "skill a b dropped", "error name-invalid")
	file("---\ndescription: d\n---\n", "skill s dropped", "error field-missing")
	front("description: Use when: issue #12", "skill s listed = Use when: issue #12", "note frontmatter-yaml")
	front("description: >\n  a\nargument-hint: [a] [b]", "skill s degraded = >", "warning frontmatter-yaml")
	front("description: >-\n  a\n\t", "skill s degraded = >-", "warning frontmatter-yaml")
	front("description: >-\n  a\n\t\n  b", "skill s degraded = >-", "warning frontmatter-yaml")
	front("description: a\ndescription: 'b'", "skill s listed = 'b'", "note duplicate-key")
	front("description: Fix issue #12 fast", "skill s degraded = Fix issue", "warning value-cut")
	front("description: [a, 1.10]", "skill s listed = a,1.1", "")
	front("description: {a: b}", "skill s dropped", "error field-type")
	front("description: d\nwhen_to_use: at need", "skill s listed = d — at need", "")
	front("description: d\ndisable-model-invocation: true", "skill s loaded", "")
	front("description: d\ndisable-model-invocation: yes", "skill s degraded", "warning manual-only-lost")
	front("description: d\npaths: [src/*.go]", "skill s loaded", "")
	front("description: d\npaths: src/*.go", "skill s dropped", "error field-type")
	front("description: d\nmodel: sonnet", "skill s degraded", "warning unknown-model")
}

func TestListingIsCutJustPastItsLimit(t *testing.T) {
	const room = 2033 // for the description of a plugin's only skill, as measured
	front := For(t, "qwen", extension).File("skills/s/SKILL.md", "---\nname: s\ndescription: |-\n  a\n  %s\n---\n")
	front(strings.Repeat("b", room-2), "skill s listed", "")
	front(strings.Repeat("b", room-1), "skill s degraded = a", "warning listing-budget")
}

func TestCommands(t *testing.T) {
	table := For(t, "qwen", extension)
	file := table.File("commands/git/c.md", "%s")
	file("Do {{args}}.\n", "command git:c loaded", "")
	file("---\ndescription: d\nargument-hint: [a] [b]\n---\n", "command git:c listed = d", "note frontmatter-yaml")
	file("---\ndescription: d\nargument-hint: [a]\n---\n", "command git:c dropped", "error field-type")
	file("---\ndescription: d\ndisable-model-invocation: true\n---\n", "command git:c loaded", "")
	file("\n---\ndescription: d\n---\n", "command git:c degraded", "warning frontmatter-fence")
	file("Do $ARGUMENTS.\n", "command git:c degraded", "warning unexpanded-variable")
	table.Row("TOML", Files{"commands/c.toml": "description = 'd'\nprompt = 'Do it.'"}, "command c listed = d", "")
	table.Row("another folder", Files{manifestPath: `{"name": "p", "commands": "cmds"}`, "cmds/a.md": "Do it.", "commands/b.md": "Do it."},
		"command a loaded; command b dropped", "warning shadowed")
}

func TestAgents(t *testing.T) {
	table := For(t, "qwen", extension)
	named := table.File("agents/aa.md", "---\nname: %s\ndescription: d\n---\nDo the work.\n")
	named("Ab_c", "agent Ab_c listed", "")
	named("a", "agent a dropped", "error name-invalid")
	named("main", "agent main dropped", "error name-reserved")
	named("Explore", "agent Explore dropped", "error name-reserved")
	front := table.File("agents/aa.md", "---\nname: aa\ndescription: d\n%s\n---\nDo the work.\n")
	front("tools: read_file, Grep, Shell, mcp__db__find\nmodel: fast\nunknown: key", "agent aa listed", "")
	front("disallowedTools: [mcp__db]", "agent aa listed", "")
	for _, idle := range []string{"tools: Read", "tools: [mcp__db]", "disallowedTools: Bash", "disallowedTools: [run_shell_command(rm)]"} {
		front(idle, "agent aa degraded", "warning unknown-tool")
	}
	front("tools: []", "agent aa degraded", "warning field-ignored")
	front("model: sonnet", "agent aa degraded", "warning unknown-model")
	front("approvalMode: odd", "agent aa dropped", "error field-value")
	body := table.File("agents/aa.md", "---\nname: aa\ndescription: d\n---\n%s\n")
	body("Too short", "agent aa dropped", "error field-missing")
	body("Look in ${HOME}.", "agent aa degraded", "warning unexpanded-variable")
	body("Mind ${hook_context}.", "agent aa listed", "")
}

func TestRules(t *testing.T) {
	table := For(t, "qwen", extension)
	table.Row("context", Files{"QWEN.md": "Always."}, "rule QWEN listed", "")
	table.Row("with paths", Files{"rules/go.md": "---\npaths: ['*.go']\n---\nFormat it."}, "rule go loaded", "")
	table.Row("without", Files{"rules/go.md": "Format it."}, "rule go dropped", "warning file-not-read")
}

func TestHooks(t *testing.T) {
	table := For(t, "qwen", extension)
	matcher := table.File("hooks/hooks.json", `{"PreToolUse": [{"matcher": "%s", "hooks": [{"type": "command", "command": "true"}]}]}`)
	for _, sound := range []string{"Bash|Write", "shell", "^(run_shell_command|Bash)$", "mcp__db__.*"} {
		matcher(sound, "hook PreToolUse loaded", "")
	}
	matcher("^Bash$", "hook PreToolUse dropped", "warning hook-matcher")
	matcher("mcp__plugin_p_db__find", "hook PreToolUse dropped", "warning hook-matcher")

	const events = `{"Stop": [{"hooks": [{"type": "command", %s}]}]}`
	inFile := table.File("hooks/hooks.json", `{"hooks": `+events+`}`)
	inManifest := table.File(manifestPath, `{"name": "p", "hooks": `+events+`}`)
	inFile(`"command": "\"${CLAUDE_PLUGIN_ROOT}/run.sh\"", "timeout": 60000`, "hook Stop loaded", "")
	inFile(`"command": "\"$CLAUDE_PLUGIN_ROOT/run.sh\""`, "hook Stop dropped", "error unexpanded-variable")
	inFile(`"command": "\"${extensionPath}/run.sh\""`, "hook Stop dropped", "error unexpanded-variable")
	inManifest(`"command": "\"${extensionPath}/run.sh\""`, "hook Stop loaded", "")
	inFile(`"command": "true", "if": "Bash(git *)"`, "hook Stop degraded", "warning field-ignored")
}

func TestServers(t *testing.T) {
	server := For(t, "qwen", extension).File(manifestPath, `{"name": "p", "mcpServers": {"s": {%s}}}`)
	server(`"command": "node", "args": ["${extensionPath}/server.js"]`, "mcp s listed", "")
	server(`"command": "node", "args": ["${PLUGIN_ROOT}/server.js"]`, "mcp s dropped", "error unexpanded-variable")
	server(`"command": "db", "args": ["${PORT:-1}"]`, "mcp s degraded", "warning unexpanded-variable")
	server(`"httpUrl": "https://example.com/mcp"`, "mcp s listed", "")
	server(`"type": "http", "url": "https://example.com/mcp"`, "mcp s dropped", "error server-type")
}

func TestManifests(t *testing.T) {
	table := For(t, "qwen", Files{"skills/s/SKILL.md": Prompt("s")})
	manifest := table.File(manifestPath, "%s")
	manifest(`{"name": "a.b_C"}`, "skill s listed", "")
	manifest(`{"name": "a b"}`, "skill s dropped", "error name-invalid")
	manifest(BOM+`{"name": "p"}`, "skill s dropped", "error byte-order-mark")
	table.Row("a package wins", Files{manifestPath: `{"name": "p"}`, "plugin.json": `{` + Schema + `, "name": "p"}`, "commands/c.md": "Do it."},
		"skill s listed; command c dropped", "warning shadowed; warning shadowed")
	table.Row("converted from Claude Code's", Files{
		".claude-plugin/plugin.json": `{"name": "p"}`,
		".mcp.json":                  `{"mcpServers": {"web": {"type": "http", "url": "https://example.com/mcp"}}}`,
		"agents/aa.md":               "---\nname: aa\ndescription: d\ntools: Read, Bash\n---\nDo the work.\n",
	}, "skill s listed; agent aa listed; mcp web listed", "warning manifest-missing")
}
