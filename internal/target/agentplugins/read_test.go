package agentplugins_test

import (
	"strings"
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

var inPackage = Files{"plugin.json": `{` + Schema + `, "name": "p"}`, "run.sh": Script, "sub/server.js": ""}

func TestManifest(t *testing.T) {
	table := For(t, "agent-plugins", Files{"skills/s/SKILL.md": Prompt("s")})
	table.Row("missing", Files{".claude-plugin/plugin.json": `{"name": "p"}`}, "skill s dropped", "error manifest-missing")
	table.Row("only skills", nil, "skill s listed", "error manifest-missing")
	table.Row("only servers", Files{"mcp.json": `{"mcpServers": {}, ` + ServersSchema + `}`}, "skill s dropped", "error manifest-missing")
	table.Row("outside", Files{"../m.json": inPackage["plugin.json"], "plugin.json": "-> ../m.json"}, "skill s dropped", "error unreadable-file")
	file, name, key := table.File("plugin.json", "%s"), table.File("plugin.json", `{`+Schema+`, "name": "%s"}`), table.File("plugin.json", `{`+Schema+`, "name": "p", %s}`)
	file(`[]`, "skill s dropped", "error field-type")
	file(`{"name": "p"}`, "skill s dropped", "error field-missing")
	file(`{`+Schema+`}`, "skill s dropped", "error field-missing")
	file(strings.Replace(inPackage["plugin.json"], "1.0.0", "2.0.0", 1), "skill s dropped", "error field-value")
	for _, fine := range []string{"a.b-c", "7", "a.-b", strings.Repeat("a", 64)} {
		name(fine, "skill s listed", "")
	}
	for _, bad := range []string{"A", "a_b", "-a", "a.", "a--b", "a..b", strings.Repeat("a", 65)} {
		name(bad, "skill s dropped", "error name-invalid")
	}
	key(`"version": "banana", "homepage": "odd", "license": "mine", "author": {"email": "odd"}, "keywords": [], "extensions": {"a.b": {"c": 1}}`, "skill s listed", "")
	for _, bad := range []string{`"version": 1`, `"description": null`, `"repository": {}`, `"author": "Me"`, `"author": {"name": 1}`, `"keywords": "a"`, `"keywords": [1]`} {
		key(bad, "skill s dropped", "error field-type")
	}
	key(`"author": {"phone": "1"}`, "skill s dropped", "error field-unknown")
	key(`"skills": "./elsewhere"`, "skill s listed", "warning field-unknown")
	key(`"extensions": []`, "skill s listed", "warning field-type")
	key(`"extensions": {"a.b": 1}`, "skill s listed", "warning field-type")
	key(`"extensions": {"mine": {}}`, "skill s listed", "warning name-invalid")
}

func TestPlaces(t *testing.T) {
	table := For(t, "agent-plugins", inPackage)
	table.Row("nothing", nil, "", "")
	table.Row("skills is a file", Files{"skills": "x"}, "", "error skill-misplaced")
	table.Row("mcp.json is a folder", Files{"mcp.json/x": "", "skills/s/SKILL.md": Prompt("s")}, "skill s listed; mcp mcp.json dropped", "error unreadable-file")
	table.Row("deeper", Files{"skills/a/s/SKILL.md": Prompt("s")}, "skill s dropped", "error skill-misplaced")
	table.Row("lower case", Files{"skills/s/skill.md": Prompt("s")}, "skill s dropped", "error wrong-case")
	table.Row("link inside", Files{"lib/SKILL.md": Prompt("s"), "skills/s": "-> ../lib"}, "skill s listed", "")
	table.Row("link outside", Files{"../lib/SKILL.md": Prompt("s"), "skills/s": "-> ../../lib", "skills/t/SKILL.md": Prompt("t")},
		"skill s dropped; skill t listed", "error symlink-not-installed")
	table.Row("servers outside", Files{"../m.json": `{` + ServersSchema + `, "mcpServers": {"m": {"type": "stdio", "command": "x"}}}`, "mcp.json": "-> ../m.json"},
		"mcp mcp.json dropped", "error unreadable-file")
	table.Row("other kinds", Files{"agents/a.md": Prompt("a"), "hooks/hooks.json": HooksFile("Stop")},
		"agent a dropped; hook Stop dropped", "warning component-unsupported; warning component-unsupported")
	table.Row("with a dot", Files{".mcp.json": Servers("m")}, "mcp m dropped", "warning file-not-read")
}

func TestLinksWithinARepository(t *testing.T) {
	const servers = `{` + ServersSchema + `, "mcpServers": {"m": {"type": "stdio", "command": "./x"}}}`
	table := For(t, "agent-plugins", Files{"m.txt": inPackage["plugin.json"], "s.txt": servers, "x": Script})
	table.Row("servers", Files{"q/plugin.json": inPackage["plugin.json"], "q/mcp.json": "-> ../s.txt", "q/x": Script}, "mcp m dropped", "error symlink-not-installed")
	table.Row("manifest", Files{"q/plugin.json": "-> ../m.txt", "q/mcp.json": servers, "q/x": Script}, "mcp m dropped", "error symlink-not-installed")
	inFolder := strings.Replace(servers, `"./x"`, `"x", "cwd": "./work/sub"`, 1)
	table.Row("cwd", Files{"q/plugin.json": inPackage["plugin.json"], "q/mcp.json": inFolder, "q/work": "-> ../far", "far/sub/keep": ""},
		"mcp m dropped", "error symlink-not-installed")
	table.Row("cwd inside", Files{"q/plugin.json": inPackage["plugin.json"], "q/mcp.json": inFolder, "q/work": "-> near", "q/near/sub/keep": ""},
		"mcp m listed", "")
	table.Row("program", Files{"q/plugin.json": inPackage["plugin.json"], "q/mcp.json": servers, "q/x": "-> ../x"}, "mcp m dropped", "error symlink-not-installed")
}

func TestSkills(t *testing.T) {
	table := For(t, "agent-plugins", inPackage)
	named := func(name, state, finds string) {
		t.Helper()
		table.Row(name, Files{"skills/" + name + "/SKILL.md": Prompt(name)}, "skill "+name+" "+state, finds)
	}
	for _, fine := range []string{"a-1", "café", strings.Repeat("a", 64)} {
		named(fine, "listed", "")
	}
	for _, bad := range []string{"A", "a_b", "-a", "a-", "a--b", strings.Repeat("a", 65)} {
		named(bad, "dropped", "error name-invalid")
	}
	file, front := table.File("skills/s/SKILL.md", "%s"), table.File("skills/s/SKILL.md", "---\nname: s\n%s\n---\n")
	file("Body.", "skill s dropped", "error frontmatter-missing")
	file(BOM+Prompt("s"), "skill s dropped", "error byte-order-mark")
	file("---\ndescription: d\n---\n", "skill s dropped", "error field-missing")
	file(Prompt("other"), "skill s dropped", "error name-mismatch")
	file(Prompt("s")+"Run ${PLUGIN_ROOT}/run.sh.", "skill s listed", "warning unexpanded-variable")
	front("license: MIT", "skill s dropped", "error description-missing")
	front(`description: " "`, "skill s dropped", "error description-missing")
	front("description: Use when: asked", "skill s dropped", "error frontmatter-yaml")
	front("description: "+strings.Repeat("😀", 1024), "skill s listed", "")
	front("description: "+strings.Repeat("a", 1025), "skill s dropped", "error description-too-long")
	front("description: d\nlicense: MIT\nallowed-tools: Read Grep\nmetadata: {a: b}\nx: y\ncompatibility: "+strings.Repeat("a", 500), "skill s listed", "")
	front("description: d\ncompatibility: "+strings.Repeat("a", 501), "skill s dropped", "error field-value")
	front("description: d\ncompatibility: ''", "skill s dropped", "error field-value")
	front("description: d\nlicense: [a]", "skill s dropped", "error field-type")
	front("description: d\nmetadata: text", "skill s dropped", "error field-type")
	front("description: d\nmetadata: {a: 1}", "skill s listed", "warning field-type")
	front("description: d\nallowed-tools: [Read]", "skill s listed", "warning field-type")
}

func TestServers(t *testing.T) {
	const one = `"mcpServers": {"m": {"type": "stdio", "command": "x"}}`
	table := For(t, "agent-plugins", inPackage)
	file := table.File("mcp.json", "{%s}")
	file(`"mcpServers": {}, `+ServersSchema, "", "")
	file(`,`, "mcp mcp.json dropped", "error invalid-json")
	file(one, "mcp m dropped", "error field-missing")
	file(ServersSchema, "", "error field-missing")
	file(`"colour": 1, `+one+`, `+ServersSchema, "mcp m dropped", "error field-unknown")
	file(one+`, `+strings.Replace(ServersSchema, "1.0.0", "1.1.0", 1), "mcp m dropped", "error field-value")
	file(`"mcpServers": {"m": {"command": "x"}, "n": {"type": "sse", "url": "https://a.test"}}, `+ServersSchema, "mcp m dropped; mcp n listed", "error server-type")

	const template = `{` + ServersSchema + `, "mcpServers": {"m": {"type": "stdio", %s}}}`
	stdio := table.File("mcp.json", template)
	stdio(`"command": "./run.sh", "args": ["${PLUGIN_ROOT}", "../opaque"], "env": {"A": "${PLUGIN_DATA}"}`, "mcp m listed", "")
	stdio(`"args": ["../../elsewhere/a.json"], "command": "node"`, "mcp m listed", "note path-outside-plugin")
	stdio(`"args": ["${PLUGIN_ROOT}/../a"], "command": "x"`, "mcp m listed", "note path-outside-plugin")
	stdio(`"args": ["${PLUGIN_ROOT}/gone.js"], "command": "node"`, "mcp m degraded", "warning server-file-missing")
	stdio(`"args": ["${CLAUDE_PLUGIN_ROOT}/a"], "command": "x"`, "mcp m degraded", "warning unexpanded-variable")
	stdio(`"env": {"A": "${CLAUDE_PLUGIN_DATA}", "B": "../b"}, "command": "x"`, "mcp m degraded", "warning unexpanded-variable")
	table.With(Files{"../far/keep": "", "work": "-> ../far"}).File("mcp.json", template)(`"cwd": "./work", "command": "x"`,
		"mcp m dropped", "error symlink-not-installed")
	for _, bad := range []string{"node x.js", "/bin/sh", "sub/server.js", "../x", "./../x", "${PLUGIN_ROOT}/run.sh"} {
		stdio(`"command": "`+bad+`"`, "mcp m dropped", "error server-command")
	}
	for _, fine := range []string{"./", "./sub", "${PLUGIN_ROOT}", "${PLUGIN_ROOT}/sub", "${PLUGIN_DATA}/a"} {
		stdio(`"cwd": "`+fine+`", "command": "./run.sh"`, "mcp m listed", "")
	}
	for _, bad := range []string{".", "sub", "/tmp", "./..", "${PLUGIN_DATA}/..", "${PLUGIN_ROOT}x"} {
		stdio(`"cwd": "`+bad+`", "command": "x"`, "mcp m dropped", "error server-command")
	}
	stdio(`"command": "x", "headers": {}`, "mcp m dropped", "error field-unknown")
	stdio(`"command": "x", "args": [1]`, "mcp m dropped", "error field-type")
	stdio(`"command": "x", "env": {"PLUGIN_DATA": "a"}`, "mcp m dropped", "error field-value")
	stdio(`"command": "x", "env": {"A": "${TOKEN}"}`, "mcp m degraded", "warning unexpanded-variable")
	stdio(`"command": "x", "env": {"API_KEY": "a8f3k2m9q7w1z5x4c6v0b"}`, "mcp m listed", "error literal-secret")
	table.With(Files{"../x": Script, "x": "-> ../x"}).File("mcp.json", template)(`"command": "./x"`, "mcp m dropped", "error server-file-missing")

	remote := table.File("mcp.json", `{`+ServersSchema+`, "mcpServers": {"m": {"type": "streamable-http", %s}}}`)
	for _, fine := range []string{"https://a.test/mcp", "http://localhost:1", "http://127.0.0.2", "http://[::1]"} {
		remote(`"url": "`+fine+`"`, "mcp m listed", "")
	}
	for _, bad := range []string{"/mcp", "https://:8080/mcp", "https:///mcp", "ws://a.test", "https://me@a.test", "https://a.test#x", "http://a.test", "http://localhost.a.test"} {
		remote(`"url": "`+bad+`"`, "mcp m dropped", "error server-url")
	}
	remote(`"url": "https://a.test", "headers": {"A": "b", "a": "c"}`, "mcp m dropped", "error duplicate-key")
	remote(`"url": "https://a.test", "headers": {"A B": "c"}`, "mcp m dropped", "error field-value")
	remote(`"url": "https://a.test", "headers": {"A": "b\nc"}`, "mcp m dropped", "error field-value")
	remote(`"url": "https://a.test", "headers": {"A": "${PLUGIN_ROOT}"}`, "mcp m degraded", "warning unexpanded-variable")
	remote(`"url": "https://a.test/${PLUGIN_ROOT}"`, "mcp m degraded", "warning unexpanded-variable")
	remote(`"headers": {"A": "b\u0001"}, "url": "https://a.test"`, "mcp m dropped", "error field-value")
	remote(`"headers": {"A": "b\u007f"}, "url": "https://a.test"`, "mcp m dropped", "error field-value")
	remote(`"headers": {"A": "b\tc"}, "url": "https://a.test"`, "mcp m listed", "")
	remote(`"headers": {"": "b"}, "url": "https://a.test"`, "mcp m dropped", "error field-value")
	remote(`"url": "https://a.test", "oauth": {}`, "mcp m dropped", "error field-unknown")
}
