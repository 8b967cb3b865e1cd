package codex_test

import (
	"strings"
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

var (
	legacy    = Files{".codex-plugin/plugin.json": `{"name": "p"}`, "run.sh": Script, "sub/server.js": ""}
	inPackage = Files{"plugin.json": `{` + Schema + `, "name": "p"}`, "run.sh": Script, "sub/server.js": ""}
)

func TestSkills(t *testing.T) {
	for _, layout := range []Files{legacy, inPackage} {
		table := For(t, "codex", layout)
		file, front := table.File("skills/s/SKILL.md", "%s"), table.File("skills/s/SKILL.md", Frontmatter)
		file(BOM+Prompt("s"), "skill s dropped", "error byte-order-mark")
		file("\n"+Prompt("s"), "skill s dropped", "error frontmatter-fence")
		file("---\ndescription: d\nBody.\n", "skill s dropped", "error frontmatter-fence")
		file("Body.\n", "skill s dropped", "error frontmatter-missing")
		file("---\r\ndescription: d\r\n---\r\nBody.\r\n", "skill s listed = d", "")
		file("--- \ndescription: d\n--- \nBody.\n", "skill s listed = d", "")
		file("---\ndescription: d\n---\n", "skill s listed = d", "")
		front("description: Use when: asked", "skill s listed = Use when: asked", "note frontmatter-yaml")
		front("description: Use when: asked\n  or not", "skill s dropped", "error frontmatter-yaml")
		front("description: `x` helps", "skill s listed = `x` helps", "note frontmatter-yaml")
		front(`description: "a" and b`, "skill s dropped", "error frontmatter-yaml")
		front("description: d\nmetadata:\n\ta: b", "skill s dropped", "error frontmatter-yaml")
		front("description: caf\xe9", "skill s dropped", "error file-encoding")
		front("description: Fix issue #12 fast", "skill s degraded = Fix issue", "warning value-cut")
		front("description: a\ndescription: b", "skill s dropped", "error duplicate-key")
		front("description: d\nlicense: a\nlicense: b", "skill s listed", "")
		front("description: d\nargument-hint: [a] [b]", "skill s listed", "note frontmatter-yaml")
		front("description: d\nargument-hint: [a]", "skill s listed", "")
		front("name: s", "skill s dropped", "error description-missing")
		front(`description: ""`, "skill s dropped", "error description-missing")
		front("description: [a, b]", "skill s dropped", "error field-type")
		front("name: 7\ndescription: 42", "skill 7 listed = 42", "")
		front("description: "+strings.Repeat("a", 1025), "skill s listed = "+strings.Repeat("a", 1021)+"...", "note description-too-long")
		front("description: >\n  a\n  b", "skill s listed = a b", "")
		front("description: |\n  a\n  b", "skill s listed = a b", "")
		front("name: 'My é:Skill'\ndescription: d", "skill My é:Skill listed", "")
		front("description: d\nname: "+strings.Repeat("a", 64), "skill "+strings.Repeat("a", 64)+" listed", "")
		front("description: d\nname: "+strings.Repeat("a", 65), "skill "+strings.Repeat("a", 65)+" dropped", "error name-invalid")
		front("description: d\nx: y\nmetadata: {a: {b: c}}\nallowed-tools: [Read]", "skill s listed", "")
		front("description: d\nmetadata: text", "skill s dropped", "error field-type")
		front("description: d\ndisable-model-invocation: true", "skill s degraded", "warning manual-only-lost")
		file(Prompt("s")+"Run ${CLAUDE_PLUGIN_ROOT}/run.sh.", "skill s listed", "warning unexpanded-variable")
		file(Prompt("s")+"Hooks can use ${CLAUDE_PLUGIN_ROOT}/any.sh.", "skill s listed", "")

		table.Row("lower case", Files{"skills/s/skill.md": Prompt("s")}, "skill s dropped", "error wrong-case")
		table.Row("dot folder", Files{"skills/.s/SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
		table.Row("linked folder", Files{"lib/SKILL.md": Prompt("s"), "skills/s": "-> ../lib"}, "skill s dropped", "error symlink-not-installed")
		table.Row("linked file", Files{"lib/s.md": Prompt("s"), "skills/s/SKILL.md": "-> ../../lib/s.md"}, "skill s dropped", "error symlink-not-installed")
		table = table.With(Files{"skills/s/SKILL.md": Prompt("s")})
		table.Row("one name twice", Files{"skills/t/SKILL.md": Prompt("s")}, "skill s listed; skill s listed", "warning duplicate-name")
		table.Row("policy", Files{"skills/s/agents/openai.yaml": "policy: {allow_implicit_invocation: false}"}, "skill s loaded", "")
		table.Row("linked script", Files{"skills/s/scripts/run.sh": "-> ../../../run.sh"}, "skill s degraded", "error symlink-not-installed")
	}
}

func TestSkillsByLayout(t *testing.T) {
	old, packaged := For(t, "codex", legacy), For(t, "codex", inPackage)
	grouped := Files{"skills/group/s/SKILL.md": Prompt("s")}
	old.Row("grouped", grouped, "skill s listed", "")
	packaged.Row("grouped", grouped, "skill s dropped", "error skill-misplaced")
	inner := Files{"skills/s/SKILL.md": Prompt("s"), "skills/s/t/SKILL.md": Prompt("t")}
	old.Row("inner", inner, "skill s listed; skill t listed", "")
	packaged.Row("inner", inner, "skill s listed; skill t dropped", "warning skill-misplaced")
	long := Files{"skills/s/SKILL.md": Prompt("s") + strings.Repeat("Some text.\n", 2000)}
	old.Row("long", long, "skill s listed", "")
	packaged.Row("long", long, "skill s degraded", "warning skill-body-cut")
	old.Many(534, 10, "")
	old.Many(600, 10, "warning listing-budget")

	loose := For(t, "codex", nil)
	loose.Row(".agents", Files{".agents/skills/s/SKILL.md": Prompt("s"), ".codex/skills/t/SKILL.md": Prompt("t")}, "skill s listed; skill t listed", "")
	loose.Row(".claude", Files{".claude/skills/s/SKILL.md": Prompt("s"), ".codex/skills/t/SKILL.md": Prompt("t")}, "skill s dropped; skill t listed", "")
}

func TestCommandsAndAgents(t *testing.T) {
	table := For(t, "codex", legacy)
	table.Row("nested", Files{"commands/a/b.md": Prompt("b")}, "command source-command-a-b listed", "")
	command := table.File("commands/c.md", "%s")
	command("Body.\n", "command c dropped", "warning command-skipped")
	command("---\ndescription: d\nargument-hint: [a] [b]\n---\nBody.\n", "command c dropped", "warning command-skipped")
	for _, body := range []string{"$ARGUMENTS", "$1", "!`ls`", "@file", "{{x}}", strings.Repeat("a", 4200)} {
		command(Prompt("c")+body, "command c dropped", "warning command-skipped")
	}
	table.Row("TOML", Files{"commands/c.toml": `prompt = "x"`}, "command c dropped", "warning file-not-read")
	table.Row("agents", Files{"agents/a.md": Prompt("a"), "agents/b.toml": ""}, "agent a dropped; agent b dropped", "warning component-unsupported")
	table.Row("also a skill", Files{"agents/a.md": Prompt("a"), "skills/a/SKILL.md": Prompt("a")}, "skill a listed", "")
	table.Row("meant for another client", Files{".claude-plugin/plugin.json": `{"name": "p"}`, "agents/a.md": Prompt("a"), "commands/c.md": "Body."},
		"agent a dropped; command c dropped", "note component-unsupported; note command-skipped")
}

func TestManifests(t *testing.T) {
	table := For(t, "codex", Files{"skills/s/SKILL.md": Prompt("s")})
	order := Files{}
	for _, folder := range []string{".cursor-plugin", ".claude-plugin", ".codex-plugin"} {
		for rel := range order {
			order[rel] = "{,}"
		}
		order[folder+"/plugin.json"] = `{"name": "p"}`
		table.Row("first is "+folder, order, "skill s listed", "")
	}
	table.Row("first is the package", Files{"plugin.json": inPackage["plugin.json"], ".codex-plugin/plugin.json": "{,}"}, "skill s listed", "")
	for _, rel := range []string{"plugin.json", ".plugin/plugin.json", ".github/plugin/plugin.json", "gemini-extension.json"} {
		table.Row(rel, Files{rel: `{"name": "p"}`}, "skill s dropped", "error manifest-missing")
	}
	manifest, packaged := table.File(".codex-plugin/plugin.json", "%s"), table.File("plugin.json", "{"+Schema+", %s}")
	manifest(`{"name": "p",}`, "skill s dropped", "error invalid-json")
	manifest(BOM+`{"name": "p"}`, "skill s dropped", "error byte-order-mark")
	manifest(`{"name": "p", "author": "Me"}`, "skill s listed", "")
	manifest(`{}`, "skill s listed", "warning field-missing")
	packaged(`"name": "p", "author": "Me"`, "skill s dropped", "error field-type")
	packaged(`"name": "p", "colour": "red"`, "skill s listed", "warning field-unknown")
	packaged(`"name": "a--b"`, "skill s dropped", "error name-invalid")
	table.Row("1.1.0", Files{"plugin.json": strings.Replace(inPackage["plugin.json"], "1.0.0", "1.1.0", 1)}, "skill s dropped", "error field-value")
}

func TestPlaces(t *testing.T) {
	table := For(t, "codex", legacy)
	table.Row("defaults", Files{"hooks/hooks.json": HooksFile("Stop"), ".mcp.json": Servers("m")}, "hook Stop loaded; mcp m listed", "")
	table.Row("root skill", Files{"SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
	table.Row("root hooks", Files{"hooks.json": HooksFile("Stop")}, "hook Stop dropped", "warning file-not-read")
	table.Row("no dot", Files{"mcp.json": Servers("m")}, "mcp m dropped", "warning file-not-read")
	table.Row("beside the manifest", Files{".codex-plugin/skills/s/SKILL.md": Prompt("s")}, "skill s dropped", "warning file-not-read")
	key := func(files Files) func(text, shows, finds string) {
		return table.With(files).File(".codex-plugin/plugin.json", `{"name": "p", %s}`)
	}
	skills := Files{"skills/s/SKILL.md": Prompt("s"), "extra/t/SKILL.md": Prompt("t")}
	key(skills)(`"skills": "./extra"`, "skill s dropped; skill t listed", "warning shadowed")
	key(skills)(`"skills": ["./skills", "./extra"]`, "skill s listed; skill t listed", "")
	key(skills)(`"skills": "extra"`, "skill s listed; skill t dropped", "error path-invalid")
	key(Files{"commands/c.md": Prompt("c"), "more/d.md": Prompt("d")})(`"commands": "./more"`, "command c dropped; command source-command-d listed", "warning shadowed")
	key(Files{"commands/c.md": Prompt("c")})(`"commands": []`, "command c dropped", "warning shadowed")
	key(Files{".mcp.json": Servers("m")})(`"mcpServers": `+Servers("n"), "mcp m dropped; mcp n listed", "warning shadowed")
	key(Files{"hooks/hooks.json": HooksFile("Stop")})(`"hooks": `+HooksFile("SessionEnd"), "hook Stop dropped; hook SessionEnd loaded", "warning shadowed")
	key(Files{"hooks/hooks.json": HooksFile("Stop"), ".claude-plugin/plugin.json": `{"name": "p"}`})(`"hooks": `+HooksFile("SessionEnd"), "hook SessionEnd loaded", "")
	key(nil)(`"hooks": `+Hooks("Stop"), "hook Stop dropped", "error hook-shape")

	table = For(t, "codex", inPackage)
	hooks := Files{"hooks/hooks.json": HooksFile("Stop")}
	table.With(hooks).Row("switched off", Files{".mcp.json": Servers("m"), "commands/c.md": Prompt("c")},
		"hook Stop dropped; mcp m dropped; command c dropped", "warning shadowed; warning shadowed; warning shadowed")
	table.With(hooks).File("plugin.json", "{"+Schema+`, "name": "p", %s}`)(`"extensions": {"com.openai": {"hooks": "./hooks/hooks.json"}}`, "hook Stop loaded", "")
	table.Row("legacy key", Files{".codex-plugin/plugin.json": `{"name": "p", "hooks": "./h.json"}`, "h.json": HooksFile("Stop")}, "hook Stop dropped", "warning shadowed")
}

func TestLinkedDeclarations(t *testing.T) {
	const lost, manifest = "error symlink-not-installed", ".codex-plugin/plugin.json"
	table := For(t, "codex", legacy).With(Files{"lib/h.json": HooksFile("Stop"), "lib/m.json": Servers("m")})
	table.Row("hooks", Files{"hooks/hooks.json": "-> ../lib/h.json"}, "hook Stop dropped", lost)
	table.Row("servers", Files{".mcp.json": "-> lib/m.json"}, "mcp m dropped", lost)
	table.Row("named hooks", Files{manifest: `{"name": "p", "hooks": "./h.json"}`, "h.json": "-> lib/h.json"}, "hook Stop dropped", lost)
	table.Row("named servers", Files{manifest: `{"name": "p", "mcpServers": "./m.json"}`, "m.json": "-> lib/m.json"}, "mcp m dropped", lost)
	For(t, "codex", inPackage).Row("a package's servers", Files{
		"lib/m.json": `{` + ServersSchema + `, "mcpServers": {"m": {"type": "stdio", "command": "x"}}}`,
		"mcp.json":   "-> lib/m.json",
	}, "mcp m dropped", lost)
}

func TestMarketplaces(t *testing.T) {
	const own, simple = ".agents/plugins/marketplace.json", `{"name": "m", "plugins": [{"name": "q", "source": "./q"}]}`
	skill := For(t, "codex", Files{"q/skills/s/SKILL.md": Prompt("s")})
	table := skill.With(Files{"q/.codex-plugin/plugin.json": `{"name": "q"}`})
	table.Row("least", Files{own: simple}, "skill s listed", "warning catalogue-demand")
	table.Row("own first", Files{own: simple, ".claude-plugin/marketplace.json": "{,}"}, "skill s listed", "warning catalogue-demand")
	table.Row("Claude's next", Files{".claude-plugin/marketplace.json": simple, ".cursor-plugin/marketplace.json": "{,}"}, "skill s listed", "")
	table.Row("Cursor's last", Files{".cursor-plugin/marketplace.json": simple}, "skill s listed", "")
	for _, rel := range []string{"marketplace.json", ".plugin/marketplace.json", ".github/plugin/marketplace.json"} {
		table.Row(rel, Files{rel: simple}, "skill s listed", "warning marketplace-missing")
	}
	const template = `{"name": "m", "metadata": {"pluginRoot": "./q"}, "plugins": [{%s}]}`
	table.File(".claude-plugin/marketplace.json", "%s")(strings.Replace(simple, `"m"`, `"a.b"`, 1), "skill s dropped", "error name-invalid")
	entry := table.File(".claude-plugin/marketplace.json", template)
	entry(`"name": "q", "source": {"source": "local", "path": "./q"}`, "skill s listed", "")
	entry(`"name": "q", "source": "q"`, "skill s dropped", "error path-invalid")
	entry(`"name": "q", "source": {"source": "github", "repo": "a/b"}`, "skill s dropped", "error source-invalid")
	entry(`"name": "other", "source": "./q"`, "skill s dropped", "error name-mismatch")
	entry(`"name": "q", "source": "./q", "policy": {"installation": "INSTALLED_BY_DEFAULT"}`, "skill s listed", "")
	entry(`"name": "q", "source": "./q", "policy": {"installation": "NOT_AVAILABLE"}`, "skill s dropped", "warning plugin-disabled")
	entry(`"name": "q", "source": "./q", "policy": {"installation": "available"}`, "skill s dropped", "error field-value")
	entry = skill.With(Files{"q/skills/t/SKILL.md": Prompt("t")}).File(".claude-plugin/marketplace.json", template)
	entry(`"name": "q", "source": "./q"`, "skill s dropped; skill t dropped", "error manifest-missing")
	entry(`"name": "q", "source": "./q", "strict": false, "skills": ["./skills/s"]`, "skill s listed; skill t dropped", "")
}

func TestLegacyServers(t *testing.T) {
	table := For(t, "codex", legacy)
	file, server := table.File(".mcp.json", "%s"), table.File(".mcp.json", `{"mcpServers": {"m": {%s}}}`)
	file(Servers("m"), "mcp m listed", "")
	file(`{"m": {"command": "x"}, "bad": {"command": "y", "env": {"A": 1}}}`, "mcp m listed; mcp bad dropped", "error field-type")
	server(`"command": "node", "args": ["${PLUGIN_ROOT}/sub/server.js"]`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/sub/server.js"]`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "sh", "args": ["-c", "$CLAUDE_PLUGIN_ROOT/run.sh"]`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "x", "cwd": "${CLAUDE_PLUGIN_ROOT}"`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "x", "env": {"A": "${PLUGIN_DATA}"}`, "mcp m degraded", "error unexpanded-variable")
	server(`"command": "x", "env": {"A": "${VAR}"}`, "mcp m degraded", "warning unexpanded-variable")
	server(`"command": "x", "args": ["${VAR:-x}"]`, "mcp m degraded", "warning unexpanded-variable")
	server(`"command": "${PLUGIN_ROOT}/run.sh"`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "${HOME}/x"`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "./run.sh"`, "mcp m dropped", "error relative-path")
	server(`"command": "./run.sh", "cwd": "./"`, "mcp m listed", "")
	server(`"command": "node", "args": ["sub/server.js"]`, "mcp m dropped", "error relative-path")
	server(`"command": "node", "args": ["sub/server.js"], "cwd": "."`, "mcp m listed", "")
	server(`"command": "node", "args": ["server.js"], "cwd": "./sub"`, "mcp m listed", "")
	server(`"command": "node", "args": ["server.js"], "cwd": "./"`, "mcp m dropped", "error server-file-missing")
	server(`"command": "x", "cwd": "./absent"`, "mcp m dropped", "error server-file-missing")
	server(`"command": "x", "env_vars": ["X"], "type": "odd", "colour": 1, "extensions": {}`, "mcp m listed", "")
	server(`"type": "sse", "url": "https://a.test"`, "mcp m degraded", "warning server-type")
	server(`"url": "https://a.test", "headers": {"A": "b"}`, "mcp m degraded", "warning field-ignored")
	server(`"url": "https://a.test", "http_headers": {"A": "b"}, "bearer_token_env_var": "T"`, "mcp m listed", "")
	table.Row("linked program", Files{"bin": "-> run.sh", ".mcp.json": `{"m": {"command": "./bin", "cwd": "./"}}`}, "mcp m dropped", "error symlink-not-installed")
}

func TestPackageServers(t *testing.T) {
	table := For(t, "codex", inPackage)
	table.Row("no schema", Files{"mcp.json": `{"mcpServers": {"m": {"type": "stdio", "command": "x"}}}`}, "mcp m dropped", "error field-missing")
	server := table.File("mcp.json", `{`+ServersSchema+`, "mcpServers": {"m": {%s}}}`)
	stdio := table.File("mcp.json", `{`+ServersSchema+`, "mcpServers": {"m": {"type": "stdio", %s}}}`)
	stdio(`"command": "node", "args": ["${PLUGIN_ROOT}/sub/server.js"], "env": {"A": "${PLUGIN_DATA}"}, "cwd": "${PLUGIN_ROOT}"`, "mcp m listed", "")
	stdio(`"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/sub/server.js"]`, "mcp m dropped", "error unexpanded-variable")
	stdio(`"command": "x", "env": {"A": "${VAR}"}`, "mcp m degraded", "warning unexpanded-variable")
	stdio(`"command": "./run.sh"`, "mcp m listed", "")
	for _, command := range []string{"${PLUGIN_ROOT}/run.sh", "/bin/sh", "node ./sub/server.js"} {
		stdio(`"command": "`+command+`"`, "mcp m dropped", "error server-command")
	}
	stdio(`"command": "node", "args": ["sub/server.js"]`, "mcp m listed", "")
	stdio(`"command": "x", "cwd": "./sub"`, "mcp m listed", "")
	stdio(`"command": "x", "cwd": "${PLUGIN_DATA}"`, "mcp m listed", "")
	stdio(`"command": "x", "cwd": "."`, "mcp m dropped", "error server-command")
	stdio(`"command": "x", "env_vars": ["X"]`, "mcp m dropped", "error field-unknown")
	stdio(`"command": "x", "env": {"PLUGIN_ROOT": "a"}`, "mcp m dropped", "error field-value")
	stdio(`"command": "x", "extensions": {"com.openai": {}}`, "mcp m dropped", "error field-unknown")
	stdio(`"command": "x"}, "bad": {"type": "stdio", "command": "y", "env": {"A": 1}`, "mcp m listed; mcp bad dropped", "error field-type")
	server(`"command": "x"`, "mcp m dropped", "error server-type")
	server(`"type": "http", "url": "https://a.test"`, "mcp m dropped", "error server-type")
	server(`"type": "sse", "url": "https://a.test"`, "mcp m dropped", "error server-type")
	server(`"type": "streamable-http", "url": "https://a.test", "headers": {"A": "b"}`, "mcp m listed", "")
	server(`"type": "streamable-http", "url": "https://a.test", "headers": {"A": "${VAR}"}`, "mcp m degraded", "warning unexpanded-variable")
	server(`"type": "streamable-http", "url": "https://a.test", "extensions": {}`, "mcp m dropped", "error field-unknown")
}

func TestHooks(t *testing.T) {
	table := For(t, "codex", legacy)
	file := table.File("hooks/hooks.json", "%s")
	for event := range strings.FieldsSeq("SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse Stop SessionEnd PreCompact SubagentStart SubagentStop") {
		file(HooksFile(event), "hook "+event+" loaded", "")
	}
	for _, event := range []string{"Notification", "PostToolUseFailure", "BeforeTool"} {
		file(HooksFile(event), "hook "+event+" dropped", "warning hook-event")
	}
	file(`{"description": "d", "hooks": `+Hooks("Stop")+`}`, "hook Stop loaded", "")
	file(`{"version": 1, "hooks": `+Hooks("Stop")+`}`, "hook Stop dropped", "error field-unknown")
	matcher := table.File("hooks/hooks.json", `{"hooks": {"PreToolUse": [{"matcher": "%s", "hooks": [{"type": "command", "command": "true"}]}]}}`)
	for _, fine := range []string{"Bash", "apply_patch", "Edit|Write", "mcp__s__t", "Ba.*", "*", "", "Bash|shell"} {
		matcher(fine, "hook PreToolUse loaded", "")
	}
	for _, never := range []string{"exec_command", "shell", "bash", "shell|exec_command", "mcp__plugin_p_s__t", "mcp__s"} {
		matcher(never, "hook PreToolUse dropped", "warning hook-matcher")
	}
	beside := table.File("hooks/hooks.json", `{"hooks": {"PreToolUse": [%s], "Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)
	beside(`{"matcher": "(", "hooks": [{"type": "command", "command": "true"}]}`, "hook PreToolUse dropped; hook Stop loaded", "error hook-matcher")
	beside(`{"hooks": [{"command": "true"}]}`, "hook PreToolUse dropped; hook Stop dropped", "error hook-shape")
	beside(`{"hooks": [{"type": "prompt", "prompt": "x"}]}`, "hook PreToolUse dropped; hook Stop loaded", "warning hook-type")
	beside(`{"hooks": [{"type": "script", "command": "true"}]}`, "hook PreToolUse dropped; hook Stop dropped", "error hook-type")
	beside(`{"hooks": [{"type": "command", "command": "true", "timeout": 2.5}]}`, "hook PreToolUse dropped; hook Stop dropped", "error hook-shape")
	beside(`{"matcher": null, "hooks": [{"type": "command", "command": "true"}]}`, "hook PreToolUse loaded; hook Stop loaded", "")
	beside(`{"type": "command", "command": "true"}`, "hook PreToolUse dropped; hook Stop loaded", "error hook-shape")
	handler := table.File("hooks/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", %s}]}]}}`)
	handler(`"command": "echo", "args": ["a"]`, "hook Stop degraded", "warning field-ignored")
	handler(`"command": "true", "colour": 1, "timeout": 30`, "hook Stop loaded", "")
	handler(`"command": "\"${PLUGIN_ROOT}/run.sh\" \"${PLUGIN_DATA}\" \"$CLAUDE_PLUGIN_ROOT\" \"$CLAUDE_PLUGIN_DATA\""`, "hook Stop loaded", "")
	handler(`"command": "ls \"$CLAUDE_PROJECT_DIR\""`, "hook Stop dropped", "error unexpanded-variable")
	handler(`"command": "./run.sh"`, "hook Stop dropped", "error relative-path")
	table.With(Files{"link.sh": "-> run.sh"}).File("hooks/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", %s}]}]}}`)(
		`"command": "\"${PLUGIN_ROOT}/link.sh\""`, "hook Stop dropped", "error symlink-not-installed")
}
