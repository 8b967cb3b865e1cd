package copilot_test

import (
	"strings"
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

var (
	legacy    = Files{".plugin/plugin.json": `{"name": "p"}`, "run.sh": Script, "sub/server.js": ""}
	inPackage = Files{"plugin.json": `{` + Schema + `, "name": "p"}`, "run.sh": Script, "sub/server.js": ""}
)

func TestSkills(t *testing.T) {
	for _, layout := range []Files{legacy, inPackage} {
		table := For(t, "copilot", layout)
		file, front := table.File("skills/s/SKILL.md", "%s"), table.File("skills/s/SKILL.md", Frontmatter)
		file(BOM+Prompt("s"), "skill s listed", "")
		file("---\r\ndescription: d\r\n---\r\nBody.\r\n", "skill s listed = d", "")
		file("--- \ndescription: d\n--- \n", "skill s listed = d", "")
		file("\n"+Prompt("s"), "skill s dropped", "error frontmatter-fence")
		file("---\ndescription: d\nBody.\n", "skill s dropped", "error frontmatter-fence")
		file("Body.\n", "skill s dropped", "error frontmatter-missing")
		for _, bad := range []string{"Use when: asked", "Use when: asked\n  or not", "`x` helps", `"a" and b`, "d\nmetadata:\n\ta: b", "d\nargument-hint: [a] [b]"} {
			front("description: "+bad, "skill s dropped", "error frontmatter-yaml")
		}
		for _, bad := range []string{
			"d\nargument-hint: [a]", "[a, b]", "42", "d\nname: 7", "d\nallowed-tools: 3", "d\ndisable-model-invocation: \"true\"", "d\ndisable-model-invocation: yes",
		} {
			front("description: "+bad, "skill s dropped", "error field-type")
		}
		front("description: Fix issue #12 fast", "skill s degraded = Fix issue", "warning value-cut")
		front("description: d\nlicense: a\nlicense: b", "skill s dropped", "error duplicate-key")
		front("name: s", "skill s degraded = Body.", "warning description-missing")
		front(`description: ""`, "skill s degraded = ", "warning description-missing")
		front("description: "+strings.Repeat("é", 1024), "skill s listed", "")
		front("description: "+strings.Repeat("a", 1025), "skill s dropped", "error description-too-long")
		front("description: "+strings.Repeat("😀", 600), "skill s dropped", "error description-too-long")
		front("description: |\n  a\n  b", "skill s listed = a\nb", "")
		front("description: caf\xe9", "skill s degraded = caf\ufffd", "warning file-encoding")
		front("name: 'My_a.b:c d'\ndescription: d", "skill My_a.b:c-d listed", "")
		front("name: é\ndescription: d", "skill é dropped", "error name-invalid")
		front("description: d\nname: "+strings.Repeat("a", 64), "skill "+strings.Repeat("a", 64)+" listed", "")
		front("description: d\nname: "+strings.Repeat("a", 65), "skill "+strings.Repeat("a", 65)+" dropped", "error name-invalid")
		front("description: d\nx: y\nmetadata: text\nallowed-tools: [Read]", "skill s listed", "")
		front("description: d\ndisable-model-invocation: true", "skill s loaded", "")
		front("description: d\nuser-invocable: false", "skill s listed", "")
		file(Prompt("s")+"Run ${CLAUDE_PLUGIN_ROOT}/run.sh with $ARGUMENTS.", "skill s listed", "warning unexpanded-variable")
		file(Prompt("s")+"Read ${CLAUDE_SKILL_DIR}/SKILL.md.", "skill s listed", "warning unexpanded-variable")

		table.Row("lower case", Files{"skills/s/skill.md": Prompt("s")}, "skill s dropped", "error wrong-case")
		table.Row("dot folder", Files{"skills/.s/SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
		table.Row("grouped", Files{"skills/a/s/SKILL.md": Prompt("s"), "skills/a/b/t/SKILL.md": Prompt("t")}, "skill s listed; skill t listed", "")
		table.Row("linked", Files{"lib/SKILL.md": Prompt("s"), "skills/s": "-> ../lib"}, "skill s listed", "")
		table.Row("linked outside", Files{"../lib/SKILL.md": Prompt("s"), "skills/s": "-> ../../lib"}, "skill s listed", "warning symlink-not-installed")
		table.Many(37, 303, "")
		table.Many(38, 303, "warning listing-budget")
		table = table.With(Files{"skills/s/SKILL.md": Prompt("s")})
		table.Row("one name twice", Files{"skills/t/SKILL.md": Prompt("s")}, "skill s listed; skill s dropped", "warning duplicate-name")
		table.Row("inner", Files{"skills/s/t/SKILL.md": Prompt("t")}, "skill s listed; skill t dropped", "warning skill-misplaced")
	}
	For(t, "copilot", nil).Row("loose", Files{".github/skills/a/SKILL.md": Prompt("a"), ".agents/skills/b/SKILL.md": Prompt("b"), ".claude/skills/c/SKILL.md": Prompt("c")},
		"skill a listed; skill b listed; skill c listed", "")
}

func TestCommandsAndAgents(t *testing.T) {
	table := For(t, "copilot", legacy)
	table.Row("agents", Files{"agents/a.md": Prompt("other"), "agents/b.agent.md": "---\ndescription: d\n---\n"}, "agent a listed; agent b listed", "")
	table.Row("no frontmatter", Files{"agents/a.md": "Body."}, "agent a dropped", "error frontmatter-missing")
	table.Row("nested agent", Files{"agents/sub/a.md": Prompt("a")}, "agent a dropped", "warning file-not-read")
	table.Row("TOML agent", Files{"agents/a.toml": ""}, "agent a dropped", "warning file-not-read")
	agent := table.File("agents/a.md", Frontmatter)
	agent("name: a", "agent a dropped", "error description-missing")
	agent("description: Use when: asked", "agent a dropped", "error frontmatter-yaml")
	agent("description: d\ntools: Read, Grep, Bash, Nope\nmodel: sonnet\ncolor: red", "agent a listed", "")

	command := table.File("commands/c.md", "%s")
	command(Prompt("other")+"$ARGUMENTS", "command other listed", "")
	command("Body.", "command c listed", "")
	command("---\ndescription: d\nargument-hint: [a]\n---\n", "command c dropped", "error field-type")
	command("---\ndescription: d\nargument-hint: [a] [b]\n---\n", "command c dropped", "error frontmatter-yaml")
	table.Row("nested command", Files{"commands/sub/c.md": Prompt("c")}, "command c dropped", "warning file-not-read")
	table.Row("TOML command", Files{"commands/c.toml": ""}, "command c dropped", "warning file-not-read")
}

func TestManifests(t *testing.T) {
	table := For(t, "copilot", Files{"skills/s/SKILL.md": Prompt("s")})
	order := Files{}
	for _, first := range []string{".claude-plugin/plugin.json", ".github/plugin/plugin.json", "plugin.json", ".plugin/plugin.json"} {
		for rel := range order {
			order[rel] = "{,}"
		}
		order[first] = `{"name": "p"}`
		table.Row("first is "+first, order, "skill s listed", "")
	}
	table.Row("first is the package", Files{"plugin.json": inPackage["plugin.json"], ".plugin/plugin.json": "{,}"}, "skill s listed", "")
	for _, rel := range []string{".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", "gemini-extension.json"} {
		table.Row(rel, Files{rel: `{"name": "p"}`}, "skill s dropped", "error manifest-missing")
	}
	packaged := table.File("plugin.json", `{"name": "p", %s}`)
	packaged(strings.Replace(Schema, "1.0.0", "1.1.0", 1), "skill s listed", "")
	packaged(strings.Replace(Schema, "1.0.0", "9.0.0", 1), "skill s dropped", "error field-value")
	packaged(`"author": "Me", `+Schema, "skill s dropped", "error field-type")
	packaged(`"colour": "red", `+Schema, "skill s listed", "warning field-unknown")
}

func TestPlaces(t *testing.T) {
	table := For(t, "copilot", legacy)
	table.Row("root skill", Files{"SKILL.md": Prompt("s")}, "skill s listed", "")
	table.Row("root skill and folder", Files{"SKILL.md": Prompt("s"), "skills/t/SKILL.md": Prompt("t")}, "skill s dropped; skill t listed", "error skill-misplaced")
	table.Row(".github", Files{".github/mcp.json": Servers("m")}, "mcp m listed", "")
	table.Row("no dot", Files{"mcp.json": Servers("m")}, "mcp m dropped", "warning file-not-read")
	table.Row("two hooks files", Files{"hooks.json": HooksFile("Stop"), "hooks/hooks.json": HooksFile("SessionEnd")}, "hook Stop loaded; hook SessionEnd dropped", "warning shadowed")
	table.Row("letter case", Files{"Hooks/hooks.json": HooksFile("Stop")}, "hook Stop dropped", "error wrong-case")
	key := func(files Files) func(text, shows, finds string) {
		return table.With(files).File(".plugin/plugin.json", `{"name": "p", %s}`)
	}
	key(Files{"skills/s/SKILL.md": Prompt("s"), "extra/t/SKILL.md": Prompt("t")})(`"skills": "extra"`, "skill s dropped; skill t listed", "warning shadowed")
	key(Files{"agents/a.md": Prompt("a"), "more/b.md": Prompt("b")})(`"agents": "./more"`, "agent a dropped; agent b listed", "warning shadowed")
	key(Files{"commands/c.md": Prompt("c"), "more/d.md": Prompt("d")})(`"commands": "./more"`, "command c dropped; command d listed", "warning shadowed")
	key(Files{"hooks/hooks.json": HooksFile("Stop")})(`"hooks": `+Hooks("SessionEnd"), "hook Stop dropped; hook SessionEnd loaded", "warning shadowed")
	key(nil)(`"hooks": `+HooksFile("Stop"), "hook Stop dropped", "error hook-shape")
	key(nil)(`"mcpServers": `+Servers("n"), "mcp n listed", "")
	key(Files{"n.json": Servers("n")})(`"mcpServers": "n.json"`, "mcp n listed", "")
	key(Files{".mcp.json": Servers("m")})(`"mcpServers": `+Servers("n"), "mcp m listed; mcp n dropped", "warning shadowed")

	lsp := table.File("lsp.json", "%s")
	lsp(`{"lspServers": {"x": {"command": "x", "fileExtensions": {".x": "x"}}}}`, "lsp x loaded", "")
	lsp(`{"lspServers": {"x": {"command": "x", "extensionToLanguage": {".x": "x"}}}}`, "lsp x dropped", "error field-missing")

	table = For(t, "copilot", inPackage)
	const own = "com.github.copilot/"
	table.Row("package folders", Files{own + "agents/a.md": Prompt("a"), own + "commands/c.md": Prompt("c"), own + "hooks/hooks.json": HooksFile("Stop")},
		"agent a listed; command c listed; hook Stop loaded", "")
	table.Row("switched off", Files{"agents/a.md": Prompt("a"), "commands/c.md": Prompt("c"), "hooks/hooks.json": HooksFile("Stop"), ".mcp.json": Servers("m")},
		"agent a dropped; command c dropped; hook Stop dropped; mcp m dropped", "warning shadowed; warning shadowed; warning shadowed; warning shadowed")
}

func TestMarketplaces(t *testing.T) {
	const own, simple = ".github/plugin/marketplace.json", `{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "q", "source": "./q"}]}`
	table := For(t, "copilot", Files{"q/skills/s/SKILL.md": Prompt("s")})
	order := Files{}
	for _, first := range []string{".claude-plugin/marketplace.json", own, ".plugin/marketplace.json", "marketplace.json"} {
		for rel := range order {
			order[rel] = "{,}"
		}
		order[first] = simple
		table.Row("first is "+first, order, "skill s listed", "")
	}
	for _, rel := range []string{".agents/plugins/marketplace.json", ".cursor-plugin/marketplace.json"} {
		table.Row(rel, Files{rel: simple, "q/plugin.json": `{"name": "q"}`}, "skill s listed", "warning marketplace-missing")
	}
	manifest := table.With(Files{own: simple}).File("q/.plugin/plugin.json", "%s")
	manifest(`{}`, "skill s listed", "warning field-missing")
	manifest(`{"name": "other"}`, "skill s listed", "")
	manifest(`{"name": "q",}`, "skill s listed", "error invalid-json")
	manifest(BOM+`{"name": "q"}`, "skill s listed", "")

	head := table.File(own, `{%s, "plugins": [{"name": "q", "source": "q"}]}`)
	head(`"name": "a.b", "owner": {"name": "o"}`, "skill s listed", "")
	head(`"name": "a_b", "owner": {"name": "o"}`, "skill s dropped", "error name-invalid")
	head(`"name": "m"`, "skill s dropped", "error field-missing")
	For(t, "copilot", Files{"all/q/skills/s/SKILL.md": Prompt("s")}).File(own, `{%s, "plugins": [{"name": "q", "source": "q"}]}`)(
		`"name": "m", "owner": {"name": "o"}, "metadata": {"pluginRoot": "./all"}`, "skill s listed", "")
	const template = `{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "q", "source": "./q"%s}]}`
	entry := table.File(own, template)
	entry(`, "policy": {"installation": "odd"}, "category": "c", "colour": 1`, "skill s listed", "")
	entry(`}, {"name": "r", "source": {"source": "local", "path": "./q"}`, "skill s dropped", "error source-invalid")
	entry(`}, {"name": "r", "source": {"source": "npm", "package": "r"}`, "skill s dropped", "error source-invalid")
	entry(`}, {"name": "r", "source": {"source": "github", "repo": "a/b"}`, "skill s listed", "")
	table.With(Files{"q/skills/t/SKILL.md": Prompt("t")}).File(own, template)(`, "strict": false, "skills": ["./skills/s"]`, "skill s listed; skill t listed", "warning field-ignored")
}

const (
	legacyServer  = `{"mcpServers": {"m": {%s}}}`
	packageServer = `{` + ServersSchema + `, "mcpServers": {"m": {%s}}}`
)

func TestServersInBothLayouts(t *testing.T) {
	for _, server := range []func(text, shows, finds string){
		For(t, "copilot", legacy).File(".mcp.json", legacyServer), For(t, "copilot", inPackage).File("mcp.json", packageServer),
	} {
		for _, root := range []string{"${PLUGIN_ROOT}", "${CLAUDE_PLUGIN_ROOT}", "${COPILOT_PLUGIN_ROOT}"} {
			server(`"type": "stdio", "command": "node", "args": ["`+root+`/sub/server.js"], "env": {"A": "`+root+`"}`, "mcp m listed", "")
		}
		server(`"type": "stdio", "command": "${PLUGIN_ROOT}/run.sh", "cwd": "${PLUGIN_ROOT}/sub"`, "mcp m listed", "")
		server(`"type": "stdio", "command": "x", "args": ["$A", "${B:-x}"], "env": {"C": "${C}"}`, "mcp m listed", "note unset-variable; note unset-variable")
		server(`"type": "stdio", "command": "x", "args": ["${CLAUDE_PROJECT_DIR}"]`, "mcp m degraded", "error unexpanded-variable")
		server(`"type": "stdio", "command": "node", "args": ["sub/server.js"]`, "mcp m listed", "")
		server(`"type": "stdio", "command": "./run.sh"`, "mcp m listed", "")
		server(`"type": "stdio", "command": "/bin/sh"`, "mcp m listed", "")
		server(`"type": "stdio", "command": "node sub/server.js"`, "mcp m dropped", "error server-command")
		server(`"type": "streamable-http", "url": "https://a.test", "headers": {"A": "${A}"}`, "mcp m listed", "note unset-variable")
		server(`"type": "sse", "url": "https://a.test"`, "mcp m listed", "")
	}
}

func TestLegacyServers(t *testing.T) {
	table := For(t, "copilot", legacy)
	table.Row("bare", Files{".mcp.json": Servers("m")}, "mcp m listed", "")
	server := table.File(".mcp.json", legacyServer)
	for _, data := range []string{"${PLUGIN_DATA}", "${CLAUDE_PLUGIN_DATA}", "${COPILOT_PLUGIN_DATA}"} {
		server(`"command": "x", "env": {"A": "`+data+`"}`, "mcp m degraded", "error unexpanded-variable")
		server(`"command": "x", "cwd": "`+data+`"`, "mcp m dropped", "error unexpanded-variable")
	}
	server(`"command": "x", "cwd": "."`, "mcp m listed", "")
	server(`"command": "x", "cwd": "./sub"`, "mcp m dropped", "error relative-path")
	server(`"command": "x", "cwd": "${CLAUDE_PLUGIN_ROOT}/sub"`, "mcp m listed", "")
	server(`"command": "./run.sh", "cwd": "."`, "mcp m dropped", "error relative-path")
	server(`"type": "local", "command": "x", "colour": 1, "extensions": {}`, "mcp m listed", "")
	server(`"type": "http", "url": "https://a.test"`, "mcp m listed", "")
	server(`"command": "x"}, "bad": {"type": "odd", "command": "y"`, "mcp m dropped; mcp bad dropped", "error server-type")
	server(`"command": "x"}, "bad": {"command": "y", "env": {"A": 1}`, "mcp m dropped; mcp bad dropped", "error field-type")
	server(`"command": "x"}, "bad": {`, "mcp m dropped; mcp bad dropped", "error server-shape")
}

func TestPackageServers(t *testing.T) {
	table := For(t, "copilot", inPackage)
	table.Row("no schema", Files{"mcp.json": `{"mcpServers": {"m": {"type": "stdio", "command": "x"}}}`}, "mcp m dropped", "error field-missing")
	server := table.File("mcp.json", packageServer)
	server(`"type": "stdio", "command": "x", "args": ["${PLUGIN_DATA}", "${CLAUDE_PLUGIN_DATA}", "${COPILOT_PLUGIN_DATA}"]`, "mcp m listed", "")
	server(`"type": "stdio", "command": "node", "args": ["server.js"], "cwd": "./sub"`, "mcp m listed", "")
	server(`"type": "stdio", "command": "./run.sh", "cwd": "."`, "mcp m listed", "")
	server(`"type": "stdio", "command": "x", "cwd": "${CLAUDE_PLUGIN_ROOT}/sub"`, "mcp m degraded", "warning unexpanded-variable")
	server(`"command": "x"`, "mcp m dropped", "error server-type")
	server(`"type": "local", "command": "x"`, "mcp m dropped", "error server-type")
	server(`"type": "http", "url": "https://a.test"`, "mcp m dropped", "error server-type")
	server(`"type": "stdio", "command": "x", "colour": 1`, "mcp m dropped", "error field-unknown")
	server(`"type": "sse", "url": "https://a.test", "extensions": {}`, "mcp m dropped", "error field-unknown")
	server(`"type": "stdio", "command": "x"}, "bad": {"type": "stdio"`, "mcp m listed; mcp bad dropped", "error server-shape")
}

func TestHooks(t *testing.T) {
	table := For(t, "copilot", legacy)
	file := table.File("hooks/hooks.json", "%s")
	for event := range strings.FieldsSeq("SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure Stop SessionEnd") {
		file(HooksFile(event), "hook "+event+" loaded", "")
	}
	for event := range strings.FieldsSeq("sessionStart userPromptSubmitted preToolUse permissionRequest postToolUse postToolUseFailure agentStop sessionEnd") {
		file(`{"version": 1, "hooks": {"`+event+`": [{"type": "command", "bash": "true"}]}}`, "hook "+event+" loaded", "")
	}
	matcher := table.File("hooks/hooks.json", `{"hooks": {"PreToolUse": [{"matcher": "%s", "hooks": [{"type": "command", "command": "true"}]}]}}`)
	for fine := range strings.FieldsSeq("Bash bash Write create Read view Edit s-t Ba.* *") {
		matcher(fine, "hook PreToolUse loaded", "")
	}
	matcher("mcp__.*", "hook PreToolUse dropped", "warning hook-matcher")
	native := table.File("hooks/hooks.json", `{"version": 1, "hooks": {"preToolUse": [{"type": "command", "matcher": "%s", "bash": "true"}]}}`)
	native("bash", "hook preToolUse loaded", "")
	for _, never := range []string{"Bash", "Read", "Write"} {
		native(never, "hook preToolUse dropped", "warning hook-matcher")
	}
	beside := table.File("hooks/hooks.json", `{"colour": 1, "hooks": {%s, "Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)
	beside(`"PreToolUse": [{"matcher": "(", "hooks": [{"command": "true"}]}]`, "hook PreToolUse dropped; hook Stop loaded", "error hook-matcher")
	beside(`"PreToolUse": [{"matcher": "", "hooks": [{"command": "true"}]}]`, "hook PreToolUse dropped; hook Stop dropped", "error hook-matcher")
	beside(`"SessionStart": [{"matcher": "", "hooks": [{"command": "true"}]}]`, "hook SessionStart loaded; hook Stop loaded", "")
	beside(`"SessionStart": [{"matcher": "startup", "hooks": [{"command": "true", "colour": 1}]}]`, "hook SessionStart loaded; hook Stop loaded", "")
	beside(`"SessionStart": [{"command": "true"}]`, "hook SessionStart loaded; hook Stop loaded", "")
	beside(`"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "x"}]}]`, "hook PreToolUse dropped; hook Stop loaded", "warning hook-type")
	beside(`"SessionStart": [{"hooks": [{"type": "command"}]}]`, "hook SessionStart dropped; hook Stop dropped", "error hook-shape")
	beside(`"SessionStart": [{"hooks": [{"command": "true", "timeout": "5"}]}]`, "hook SessionStart dropped; hook Stop dropped", "error hook-shape")
	beside(`"SessionStart": [{"hooks": [{"type": "script", "command": "true"}]}]`, "hook SessionStart dropped; hook Stop dropped", "error hook-type")
	beside(`"PreToolUse": [{"hooks": [{"type": "mcp_tool", "tool": "t"}]}]`, "hook PreToolUse dropped; hook Stop dropped", "error hook-type")
	beside(`"PreToolUse": [{"matcher": ["Bash"], "hooks": [{"command": "true"}]}]`, "hook PreToolUse dropped; hook Stop loaded", "error hook-shape")
	beside(`"PreToolUse": {}`, "hook PreToolUse dropped; hook Stop loaded", "error hook-shape")
	beside(`"Nope": []`, "hook Nope dropped; hook Stop loaded", "warning hook-event")
	handler := table.File("hooks/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", %s}]}]}}`)
	handler(`"command": "echo", "args": ["a"]`, "hook Stop degraded", "warning field-ignored")
	for name := range strings.FieldsSeq("PLUGIN_ROOT CLAUDE_PLUGIN_ROOT COPILOT_PLUGIN_ROOT CLAUDE_PLUGIN_DATA COPILOT_PLUGIN_DATA CLAUDE_PROJECT_DIR COPILOT_PROJECT_DIR") {
		handler(`"command": "ls \"${`+name+`}\""`, "hook Stop loaded", "")
	}
	handler(`"command": "ls \"${PLUGIN_DATA}\""`, "hook Stop dropped", "error unexpanded-variable")
	handler(`"command": "./run.sh"`, "hook Stop loaded", "")
	handler(`"command": "node sub/absent.js"`, "hook Stop dropped", "error script-missing")
}
