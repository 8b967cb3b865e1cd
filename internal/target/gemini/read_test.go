package gemini_test

import (
	"strings"
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

const manifestPath = "gemini-extension.json"

var extension = Files{manifestPath: `{"name": "p", "version": "1"}`, "run.sh": Script, "sub/server.js": ""}

func TestSkills(t *testing.T) {
	table := For(t, "gemini", extension)
	file, front := table.File("skills/s/SKILL.md", "%s"), table.File("skills/s/SKILL.md", "---\nname: s\n%s\n---\nBody.\n")
	file(BOM+Prompt("s"), "skill s listed", "")
	file(strings.ReplaceAll(Prompt("s"), "\n", "\r\n"), "skill s listed = Does it", "")
	file("--- \nname: s\ndescription: d\n--- \n", "skill s listed = d", "")
	file("\n"+Prompt("s"), "skill s dropped", "error frontmatter-fence")
	file("---\nname: s\ndescription: d\nBody.\n", "skill s dropped", "error frontmatter-fence")
	file("Body.\n", "skill s dropped", "error frontmatter-missing")
	for _, text := range []string{"Use when: asked", "`x` helps", `"a" and b`, "Use when: issue #12"} {
		front("description: "+text, "skill s listed = "+text, "note frontmatter-yaml")
	}
	front("description: Use when: asked\n  or not", "skill s listed = Use when: asked or not", "note frontmatter-yaml")
	front("description: d\nmetadata:\n\ta: b", "skill s listed = d", "note frontmatter-yaml")
	front("description: Fix issue #12 fast", "skill s degraded = Fix issue", "warning value-cut")
	front("description: a\ndescription: b", "skill s listed = b", "")
	front("description: d\nargument-hint: [a] [b]", "skill s listed = d", "note frontmatter-yaml")
	front("description: d\nargument-hint: [a]", "skill s listed = d", "")
	front("license: MIT", "skill s dropped", "error description-missing")
	front(`description: ""`, "skill s degraded = ", "warning description-missing")
	front("description: [a, b]", "skill s degraded = [a, b]", "warning field-type")
	front("description:\n  - a\n  - b", "skill s degraded = - a - b", "warning field-type")
	front("description: 42", "skill s listed = 42", "")
	front("description: "+strings.Repeat("a", 1025), "skill s listed = "+strings.Repeat("a", 1025), "")
	front("description: |\n  a\n  b", "skill s listed = a\nb\n", "")
	front("description: caf\xe9", "skill s degraded = caf\ufffd", "warning file-encoding")
	front("description: d\nx: y\nmetadata: text\nallowed-tools: [Read]", "skill s listed", "")
	front("description: d\ndisable-model-invocation: true", "skill s degraded", "warning manual-only-lost")
	file("---\ndescription: d\n---\n", "skill s dropped", "error field-missing")
	for _, name := range []string{"7", "My é Skill", strings.Repeat("a", 65)} {
		file(Prompt(name), "skill "+name+" listed", "")
	}
	file(Prompt("a:b"), "skill a-b listed", "")
	file(Prompt("s")+"Run ${extensionPath}/run.sh.", "skill s listed", "")
	file(Prompt("s")+"Run ${CLAUDE_PLUGIN_ROOT}/run.sh.", "skill s listed", "warning unexpanded-variable")

	table.Row("lower case", Files{"skills/s/skill.md": Prompt("s")}, "skill s dropped", "error wrong-case")
	table.Row("dot folder", Files{"skills/.s/SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
	table.Row("grouped", Files{"skills/a/s/SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
	table.Row("linked", Files{"lib/SKILL.md": Prompt("s"), "skills/s": "-> ../lib"}, "skill s listed", "")
	table.Row("linked outside", Files{"../lib/SKILL.md": Prompt("s"), "skills/s": "-> ../../lib"}, "skill s listed", "warning symlink-not-installed")
	table.Many(200, 303, "")
	table = table.With(Files{"skills/s/SKILL.md": Prompt("s")})
	table.Row("one name twice", Files{"skills/t/SKILL.md": Prompt("s")}, "skill s listed; skill s dropped", "warning duplicate-name")
	table.Row("inner", Files{"skills/s/t/SKILL.md": Prompt("t")}, "skill s listed; skill t dropped", "warning skill-misplaced")
	table.Row("in skills", Files{"skills/SKILL.md": Prompt("t")}, "skill s listed; skill t listed", "")
	For(t, "gemini", nil).Row("loose", Files{".gemini/skills/a/SKILL.md": Prompt("a"), ".agents/skills/b/SKILL.md": Prompt("b"), ".claude/skills/c/SKILL.md": Prompt("c")},
		"skill a listed; skill b listed; skill c dropped", "")
}

func TestManifest(t *testing.T) {
	table := For(t, "gemini", Files{"skills/s/SKILL.md": Prompt("s")})
	table.Row("Claude's", Files{".claude-plugin/plugin.json": `{"name": "p"}`}, "skill s dropped", "error manifest-missing")
	table.Row("a package's", Files{"plugin.json": `{` + Schema + `, "name": "p"}`}, "skill s dropped", "error manifest-missing")
	manifest := table.File(manifestPath, "%s")
	manifest(`{"name": "Other", "version": "banana", "colour": 1}`, "skill s listed", "")
	manifest(`{"name": "p"}`, "skill s dropped", "error field-missing")
	manifest(`{"version": "1"}`, "skill s dropped", "error field-missing")
	manifest(`{"name": "a.b", "version": "1"}`, "skill s dropped", "error name-invalid")
	manifest(BOM+extension[manifestPath], "skill s dropped", "error byte-order-mark")
}

func TestPlaces(t *testing.T) {
	table := For(t, "gemini", extension)
	table.Row(".mcp.json", Files{".mcp.json": Servers("m")}, "mcp m dropped", "warning file-not-read")
	table.Row("mcp.json", Files{"mcp.json": Servers("m")}, "mcp m dropped", "warning file-not-read")
	table.Row("root hooks", Files{"hooks.json": HooksFile("SessionEnd")}, "hook SessionEnd dropped", "warning file-not-read")
	table.Row("root skill", Files{"SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
	table.Row("context", Files{"GEMINI.md": "x", "AGENTS.md": "x", "CLAUDE.md": "x"}, "rule GEMINI listed", "")
	key := func(files Files) func(text, shows, finds string) {
		return table.With(files).File(manifestPath, `{"name": "p", "version": "1", %s}`)
	}
	key(Files{"GEMINI.md": "x", "AGENTS.md": "x"})(`"contextFileName": "AGENTS.md"`, "rule AGENTS listed; rule GEMINI dropped", "warning shadowed")
	key(Files{"extra/t/SKILL.md": Prompt("t")})(`"skills": "./extra"`, "skill t dropped", "warning field-ignored")
	key(nil)(`"hooks": `+Hooks("SessionEnd"), "hook SessionEnd dropped", "warning field-ignored")
}

func TestCommandsAndAgents(t *testing.T) {
	table := For(t, "gemini", extension)
	table.Row("agents", Files{"agents/a.md": Prompt("other"), "agents/b.agent.md": Prompt("b")}, "agent other listed; agent b listed", "")
	table.Row("no frontmatter", Files{"agents/a.md": "Body."}, "agent a dropped", "error frontmatter-missing")
	table.Row("nested", Files{"agents/sub/a.md": Prompt("a")}, "agent a dropped", "warning file-not-read")
	agent, key := table.File("agents/a.md", Frontmatter), table.File("agents/a.md", "---\nname: a\ndescription: d\n%s\n---\nBody.\n")
	agent("description: d", "agent a dropped", "error field-missing")
	agent("name: a", "agent a dropped", "error description-missing")
	agent("name: A\ndescription: d", "agent A dropped", "error name-invalid")
	agent("name: a\ndescription: Use when: asked", "agent a dropped", "error frontmatter-yaml")
	key("color: red", "agent a dropped", "error field-unknown")
	for _, foreign := range []string{"Read, Grep", "[Read]", "[read_file, WebFetch]", "[mcp__a__b]", "[MultiEdit]", "['Bash(git log:*)']"} {
		key("tools: "+foreign, "agent a dropped", "error unknown-tool")
	}
	key("tools: read_file", "agent a dropped", "error field-type")
	key("tools: [newer_tool]", "agent a dropped", "warning unknown-tool")
	key("tools: [read_file, mcp_a_*, mcp_*]", "agent a listed", "")
	key("model: sonnet", "agent a degraded", "warning unknown-model")
	key("kind: local\ndisplay_name: A\nmodel: inherit\ntemperature: 0.5\nmax_turns: 3\ntimeout_mins: 1", "agent a listed", "")

	command := table.File("commands/a/b.toml", "%s")
	command("description = \"d\"\nprompt = \"Do {{args}}\"", "command a:b loaded = d", "")
	command(`description = "d"`, "command a:b dropped", "error field-missing")
	command(`prompt = "Do $ARGUMENTS"`, "command a:b degraded", "warning unexpanded-variable")
	command(`prompt = "Run ${extensionPath}/run.sh"`, "command a:b degraded", "warning unexpanded-variable")
	table.Row("Markdown", Files{"commands/c.md": Prompt("c")}, "command c dropped", "warning file-not-read")
}

func TestServers(t *testing.T) {
	server := For(t, "gemini", extension).File(manifestPath, `{"name": "p", "version": "1", "mcpServers": {"m": {%s}}}`)
	server(`"command": "${extensionPath}${/}run.sh", "args": ["${extensionPath}"], "env": {"A": "${extensionPath}"}, "cwd": "${extensionPath}"`, "mcp m listed", "")
	server(`"command": "x", "args": ["${workspacePath}${pathSeparator}a"], "env": {"A": "${workspacePath}"}`, "mcp m listed", "")
	server(`"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/sub/server.js"]`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "x", "env": {"A": "${PLUGIN_DATA}"}`, "mcp m degraded", "error unexpanded-variable")
	server(`"command": "${PLUGIN_ROOT}/run.sh"`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "x", "cwd": "${PLUGIN_ROOT}"`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "x", "args": ["$A", "${B:-x}"], "env": {"C": "${C_TOKEN}"}`, "mcp m listed", "note unset-variable; note unset-variable")
	server(`"url": "https://a.test", "headers": {"A": "${A}"}`, "mcp m listed", "note unset-variable")
	server(`"command": "./run.sh"`, "mcp m dropped", "error relative-path")
	server(`"command": "node", "args": ["sub/server.js"]`, "mcp m dropped", "error relative-path")
	server(`"command": "node", "args": ["server.js"], "cwd": "./sub"`, "mcp m dropped", "error relative-path")
	server(`"command": "node", "args": ["server.js"], "cwd": "${extensionPath}/sub"`, "mcp m listed", "")
	server(`"command": "node sub/server.js"`, "mcp m dropped", "error server-command")
	for _, label := range []string{"stdio", "local", "nonsense"} {
		server(`"type": "`+label+`", "command": "x", "colour": 1, "extensions": {}`, "mcp m listed", "")
	}
	for _, label := range []string{"http", "streamable-http", "sse"} {
		server(`"type": "`+label+`", "url": "https://a.test"`, "mcp m listed", "")
	}
	server(`"httpUrl": "https://a.test"`, "mcp m listed", "")
	server(`"command": "x"}, "bad": {"command": "y", "env": {"A": 1}`, "mcp m listed; mcp bad dropped", "error field-type")
	server(`"command": "x", "trust": true`, "mcp m listed", "warning field-ignored")
}

func TestHooks(t *testing.T) {
	table := For(t, "gemini", extension)
	file := table.File("hooks/hooks.json", "%s")
	for event := range strings.FieldsSeq("SessionStart BeforeAgent PreCompress BeforeModel BeforeToolSelection AfterModel BeforeTool AfterTool AfterAgent SessionEnd Notification") {
		file(HooksFile(event), "hook "+event+" loaded", "")
	}
	beside := table.File("hooks/hooks.json", `{"colour": 1, "hooks": {%s, "AfterAgent": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)
	for _, event := range []string{"PreToolUse", "Stop", "preToolUse"} {
		beside(`"`+event+`": []`, "hook "+event+" dropped; hook AfterAgent loaded", "warning hook-event")
	}
	const oneLost = "hook BeforeTool dropped; hook AfterAgent loaded"
	beside(`"BeforeTool": [{"matcher": "(", "hooks": [{"type": "command", "command": "true"}]}]`, oneLost, "error hook-matcher")
	beside(`"BeforeTool": [{"hooks": [{"command": "true"}]}]`, oneLost, "error hook-shape")
	beside(`"BeforeTool": [{"hooks": [{"type": "prompt", "prompt": "x"}]}]`, oneLost, "warning hook-type")
	beside(`"BeforeTool": [{"type": "command", "command": "true"}]`, oneLost, "error hook-shape")
	beside(`"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}, {"matcher": ["startup"], "hooks": [{"type": "command", "command": "ls"}]}]`,
		"hook SessionStart dropped; hook SessionStart dropped; hook AfterAgent loaded", "error hook-shape")
	beside(`"SessionStart": [{"matcher": null, "hooks": [{"type": "command", "command": "true"}]}]`, "hook SessionStart loaded; hook AfterAgent loaded", "")
	matcher := func(event string) func(text, shows, finds string) {
		return table.File("hooks/hooks.json", `{"hooks": {"`+event+`": [{"matcher": "%s", "hooks": [{"type": "command", "command": "true"}]}]}}`)
	}
	for _, fine := range []string{"run_shell_command", "write_file|replace", "read_file", "mcp_s_t", "shell", "*", ""} {
		matcher("BeforeTool")(fine, "hook BeforeTool loaded", "")
	}
	for _, never := range []string{"Bash", "Write", "Read", "Edit|Write", "mcp__.*"} {
		matcher("BeforeTool")(never, "hook BeforeTool dropped", "warning hook-matcher")
	}
	matcher("BeforeTool")("Bash|write_file", "hook BeforeTool degraded", "warning hook-matcher")
	matcher("SessionStart")("startup", "hook SessionStart loaded", "")
	matcher("SessionStart")("startup|resume", "hook SessionStart dropped", "warning hook-matcher")
	handler := table.File("hooks/hooks.json", `{"hooks": {"SessionEnd": [{"hooks": [{"type": "command", %s}]}]}}`)
	handler(`"command": "true", "timeout": 30`, "hook SessionEnd degraded", "warning hook-timeout")
	handler(`"command": "true", "timeout": 30000, "colour": 1`, "hook SessionEnd loaded", "")
	handler(`"command": "echo", "args": ["a"]`, "hook SessionEnd degraded", "warning field-ignored")
	handler(`"command": "\"${extensionPath}/run.sh\" \"$GEMINI_PROJECT_DIR\" \"$CLAUDE_PROJECT_DIR\" \"$GEMINI_CWD\""`, "hook SessionEnd loaded", "")
	for _, unset := range []string{"${CLAUDE_PLUGIN_ROOT}", "${PLUGIN_ROOT}", "$extensionPath"} {
		handler(`"command": "\"`+unset+`/run.sh\""`, "hook SessionEnd dropped", "error unexpanded-variable")
	}
	handler(`"command": "./run.sh"`, "hook SessionEnd dropped", "error relative-path")
}
