package claude_test

import (
	"strings"
	"testing"

	. "github.com/plugfest/plugfest/internal/target/targettest"
)

// The rows here are those that have no recorded case in testdata/cases.

const manifestPath = ".claude-plugin/plugin.json"

var base = Files{manifestPath: `{"name": "p"}`, "run.sh": Script, "sub/server.js": "", "plain.sh": "echo\n", "crlf.sh": "#!/bin/sh\r\n"}

func TestSkills(t *testing.T) {
	table := For(t, "claude", base)
	file, front := table.File("skills/s/SKILL.md", "%s"), table.File("skills/s/SKILL.md", Frontmatter)
	file("--- \ndescription: d\n--- \n", "skill s listed = d", "")
	file("<!-- x -->\n"+Prompt("s"), "skill s degraded = ", "error frontmatter-fence")
	front(`description: "Before --- after"`, "skill s degraded = ", "error frontmatter-cut")
	for _, broken := range []string{"description: a\n  b: c", `description: "\d"`, "description:text", "description: a\nb"} {
		front(broken, "skill s degraded = ", "error frontmatter-yaml")
	}
	front("description: Fix issue #12\nwhen_to_use: a: b", "skill s listed = Fix issue #12 - a: b", "note frontmatter-yaml")
	front("description: !word more", "skill s degraded = more", "warning value-cut")
	front(`description: "Deploy" means ship & tag`, `skill s listed = "Deploy" means ship & tag`, "note frontmatter-yaml")
	front("description: [a, b]", "skill s degraded = ", "error field-type")
	front("description: 1.10", "skill s listed = 1.1", "")
	front("description:", "skill s degraded = ", "error description-missing")
	front("description: "+strings.Repeat("a", 1100), "skill s listed", "")
	front("description: "+strings.Repeat("a", 1000)+"\nwhen_to_use: "+strings.Repeat("b", 1000),
		"skill s degraded = "+strings.Repeat("a", 1000)+" - "+strings.Repeat("b", 532)+"…", "warning description-too-long")
	front("description: d\nname: My Skill\npaths: [a]", "skill s listed", "")
	front("description: d\nshell: fish", "skill s listed", "warning field-value")
	for _, word := range []string{`"TRUE"`, "yes", "on"} {
		front("description: d\ndisable-model-invocation: "+word, "skill s loaded", "")
	}
	front("description: d\ndisable-model-invocation: y", "skill s degraded = d", "warning field-value")
	front("description: d\nuser-invocable:", "skill s degraded = d", "warning field-value")
	front("description: d\nallowed_tools: Read", "skill s listed", "warning field-misspelt")
	front("description: d\ntools: Read", "skill s listed", "warning field-misspelt")
	file(Prompt("s")+"${CLAUDE_PLUGIN_ROOT}/run.sh ${CLAUDE_SKILL_DIR}/SKILL.md", "skill s listed", "")
	file(Prompt("s")+"${PLUGIN_ROOT}/run.sh", "skill s listed", "warning unexpanded-variable")
	table.Many(72, 300, "")
	table.Many(200, 300, "warning listing-budget")
}

func TestLayout(t *testing.T) {
	table := For(t, "claude", base)
	table.Row("at the root", Files{"SKILL.md": Prompt("s")}, "skill s listed", "")
	table.Row("one name twice", Files{"skills/a/SKILL.md": Prompt("s"), "skills/b/SKILL.md": Prompt("s")}, "skill a listed; skill b listed", "")
	for _, rel := range []string{"skills/s/Skill.md", "skills/s/SKILL.MD", "Skills/s/SKILL.md"} {
		table.Row(rel, Files{rel: Prompt("s")}, "skill s dropped", "error wrong-case")
	}
	for _, rel := range []string{"skills/s/SKILLS.md", "skills/s/SKILL.md.txt", "skills/s/s.md", "skills/a/b/s/SKILL.md"} {
		table.Row(rel, Files{rel: Prompt("s")}, "skill s dropped", "error skill-misplaced")
	}
	table.Row("inner", Files{"skills/s/SKILL.md": Prompt("s"), "skills/s/t/SKILL.md": Prompt("t")}, "skill s listed; skill t dropped", "warning skill-misplaced")
	table.Row("a sample", Files{"skills/s/SKILL.md": Prompt("s"), "skills/s/templates/SKILL.md": Prompt("t"), "skills/lib/README.md": "x"}, "skill s listed", "")
	table.Row("Agents", Files{"Agents/a.md": Prompt("a")}, "agent a dropped", "error wrong-case")
	table.Row("beside the manifest", Files{".claude-plugin/commands/c.md": Prompt("c")}, "command c dropped", "warning file-not-read")
	table.Row("no dot", Files{"mcp.json": Servers("m")}, "mcp m dropped", "warning file-not-read")
	table.Row("named there", Files{manifestPath: `{"name": "p", "hooks": "./.claude-plugin/hooks.json"}`, ".claude-plugin/hooks.json": HooksFile("Stop")}, "hook Stop loaded", "")
}

func TestProjectSkills(t *testing.T) {
	file := For(t, "claude", nil).File(".claude/skills/s/SKILL.md", "%s")
	file("# Title\n", "skill s degraded = Title", "warning frontmatter-missing")
	file("---\nname: s\n---\n"+strings.Repeat("a", 101), "skill s degraded = "+strings.Repeat("a", 97)+"...", "warning description-missing")
	file("\n"+Prompt("s"), "skill s degraded = ---", "error frontmatter-fence")
	file("---\ndescription: \"a\" b\ndisable-model-invocation: true\n---\nBody.", "skill s degraded = Body.", "error frontmatter-yaml")
	file("---\ndescription: d\npaths: src/**\n---\n", "skill s loaded", "")
	file(Prompt("other"), "skill s listed", "")
}

func TestAgents(t *testing.T) {
	agent := For(t, "claude", base).File("agents/a.md", Frontmatter)
	agent("description: d\nmodel: nosuch", "agent a degraded", "warning unknown-model")
	agent("description: d\ntools: Read, NewerTool", "agent a listed", "")
	agent("description: |-\n  a <b>\n  c", "agent a listed = a &lt;b>\nc", "")
}

func TestManifest(t *testing.T) {
	table := For(t, "claude", Files{"skills/s/SKILL.md": Prompt("s"), "more/a.md": Prompt("a")})
	key := table.File(manifestPath, `{"name": "p", %s}`)
	key(`"name": "q"`, "skill s listed", "")
	key(`"name": "a/b"`, "skill s dropped", "error name-invalid")
	key(`"name": "anthropic-x"`, "skill s listed", "warning name-reserved")
	key(`"homepage": "odd"`, "skill s listed", "warning field-value")
	key(`"skills": "./absent"`, "skill s listed", "error path-missing")
	key(`"dependencies": {"q": "1"}`, "skill s dropped", "error field-type")
	key(`"agents": ["./more/a.md"]`, "skill s listed; agent a listed", "")
	key(`"agents": ["./more"]`, "skill s dropped; agent a dropped", "error path-invalid")
	key(`"agents": "more"`, "skill s dropped; agent a dropped", "error path-invalid")
	key(`"agents": ["./more/absent.md"]`, "skill s listed", "error path-missing")
	key(`"commands": ["more/a.md"]`, "skill s dropped; command a dropped", "error path-invalid")
	key(`"commands": "${CLAUDE_PLUGIN_ROOT}/more"`, "skill s dropped", "error path-invalid")
	key(`"skills": "/opt/skills"`, "skill s dropped", "error path-invalid")
	key(`"commands": ["../x"]`, "skill s dropped", "error path-outside-plugin")
	key(`"skills": [1]`, "skill s dropped", "error field-type")
	key(`"hooks": "./more"`, "skill s dropped", "error path-invalid")
	key(`"outputStyles": "more"`, "skill s dropped", "error path-invalid")
	key(`"mcpServers": "./absent.json"`, "skill s listed; mcp ./absent.json dropped", "error path-missing")
	key(`"userConfig": {"k": {"type": "string", "title": "K", "description": "d", "colour": 1}}`, "skill s dropped", "error field-unknown")
	key(`"userConfig": {"k": {"type": "string", "title": "K", "description": "d", "required": true}}, "mcpServers": {"m": {"command": "x", "args": ["${user_config.k}"]}}`,
		"skill s listed; mcp m degraded", "note option-unset")
	table.With(Files{"agents/b.md": Prompt("b")}).File(manifestPath, `{"name": "p", %s}`)(`"agents": "./more/a.md"`, "skill s listed; agent a listed; agent b dropped", "warning shadowed")
}

func TestFileAmongSkillsIsReportedAtItsItem(t *testing.T) {
	dir := t.TempDir()
	Files{
		manifestPath:        `{"name": "p", "skills": ["./skills", "./more/t/SKILL.md"]}`,
		"skills/s/SKILL.md": Prompt("s"),
		"more/t/SKILL.md":   Prompt("t"),
	}.Write(t, dir)
	findings := Validate(t, dir, "claude")
	if len(findings) != 1 {
		t.Fatalf("there are %d findings", len(findings))
	}
	if got := findings[0].Span.Text(); got != "more/t/SKILL.md" {
		t.Errorf("the finding points at %s", got)
	}
}

func TestCommandsThatTheManifestNames(t *testing.T) {
	const broken = "---\ndescription: a\n  b: c\n---\nBody.\n"
	named := func(keys string) func(text, shows, finds string) {
		manifest := `{"name": "p", "commands": {"c": {"source": "./more/x.md"` + keys + `}}}`
		return For(t, "claude", Files{manifestPath: manifest}).File("more/x.md", "%s")
	}
	plain, described := named(""), named(`, "description": "Given"`)
	plain(Prompt("x"), "command c listed = Does it", "")
	plain("Body.", "command c degraded", "warning frontmatter-missing")
	plain(broken, "command c degraded", "error frontmatter-yaml")
	described(Prompt("x"), "command c listed = Given", "")
	described("Body.", "command c listed = Given", "")
	described(broken, "command c degraded = Given", "error frontmatter-yaml")
	described("---\ndisable-model-invocation: y\n---\n", "command c degraded = Given", "warning field-value")
}

func TestHooks(t *testing.T) {
	table := For(t, "claude", base)
	table.Row("bad JSON", Files{"hooks/hooks.json": "{,}"}, "hook hooks.json dropped", "error invalid-json")
	table.Row("named again", Files{manifestPath: `{"name": "p", "hooks": "./hooks/hooks.json"}`, "hooks/hooks.json": HooksFile("Stop")}, "hook Stop loaded", "")
	file := table.File("hooks/hooks.json", "%s")
	file(`{"description": "d", `+Hooks("Stop")[1:], "hook Stop dropped", "error hook-shape")
	file(`{"Hooks": `+Hooks("Stop")+`}`, "hook Stop dropped", "error hook-shape")
	file(`{"hooks": [{"event": "Stop"}]}`, "hook hooks dropped", "error hook-shape")
	group := table.File("hooks/hooks.json", `{"hooks": {"PostToolUse": [{%s}]}}`)
	const handlers = `, "hooks": [{"type": "command", "command": "true"}]`
	group(`"type": "command", "command": "true"`, "hook PostToolUse dropped", "error hook-shape")
	group(`"hooks": [{"type": "script", "command": "true"}]`, "hook PostToolUse dropped", "warning hook-type")
	group(`"hooks": [{"type": "prompt", "prompt": "x"}, {"type": "http", "url": "https://a.test"}]`, "hook PostToolUse loaded; hook PostToolUse loaded", "")
	group(`"hooks": [{"type": "prompt"}]`, "hook PostToolUse dropped", "error hook-shape")
	group(`"hooks": [{"type": "command", "command": "true", "matcher": "Bash"}]`, "hook PostToolUse degraded", "warning field-ignored")
	group(`"hooks": [{"type": "command", "command": "true", "timeout": 30000}]`, "hook PostToolUse loaded", "warning hook-timeout")
	group(`"matchers": "Bash"`+handlers, "hook PostToolUse loaded", "warning field-misspelt")
	group(`"matcher": "Edit|MultiEdit|NewerTool|mcp__.*"`+handlers, "hook PostToolUse loaded", "")
	group(`"matcher": "bash"`+handlers, "hook PostToolUse dropped", "warning hook-matcher")
	group(`"matcher": "Bash(git commit:*)"`+handlers, "hook PostToolUse dropped", "warning hook-matcher")
	guard := table.With(Files{"skills/s/SKILL.md": Prompt("s")}).File("hooks/hooks.json", `{"hooks": {"PermissionRequest": [{"hooks": [{%s}]}]}}`)
	const allLost = "skill s dropped; hook PermissionRequest dropped"
	guard(`"type": "script", "command": "true"`, allLost, "error hook-type")
	guard(`"type": "command", "command": "true", "timeout": 0`, allLost, "error hook-shape")
	guard(`"type": "command", "command": "true", "async": "yes"`, allLost, "error hook-shape")
	start := table.File("hooks/hooks.json", `{"hooks": {"SessionStart": [{"matcher": "%s"`+handlers+`}]}}`)
	start("startup|resume|clear|compact", "hook SessionStart loaded", "")
	start("(startup", "hook SessionStart dropped", "error hook-matcher")
	start("boot", "hook SessionStart dropped", "warning hook-matcher")
}

func TestHookCommands(t *testing.T) {
	hook := For(t, "claude", base).With(Files{"hooks/near.sh": Script}).File("hooks/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "%s"}]}]}}`)
	// ROOT stands for the root variable, and ' for a double quote.
	spell := strings.NewReplacer("ROOT", "${CLAUDE_PLUGIN_ROOT}", "'", `\"`).Replace
	each := func(state, finds string, commands ...string) {
		t.Helper()
		for _, command := range commands {
			hook(spell(command), "hook Stop "+state, finds)
		}
	}
	each("loaded", "", "'ROOT/run.sh'", "'ROOT'/run.sh", "sh 'ROOT/plain.sh'", "node 'ROOT/sub/server.js' > 'ROOT/log'", "'ROOT/run.sh' 'ROOT/new.json'",
		"cd 'ROOT/sub' && node server.js", "cd /tmp && ./run.sh", "./scripts/of-the-project.sh", "npx prettier --write .", "rm -f 'ROOT/old.js'",
		"uv run --directory 'ROOT/sub' server.js", "sh 'ROOT/sub/../run.sh'", "python3 -m tool", "'${CLAUDE_PROJECT_DIR}/x.sh'")
	each("dropped", "error script-missing", "'ROOT/no.sh'", "bash -euo pipefail 'ROOT/no.sh'", "python3.12 -u 'ROOT/no.py'", "uv run --with x 'ROOT/no.py'",
		"npx -y tsx 'ROOT/no.ts'", "java -jar 'ROOT/no.jar'", "A=b env timeout 5 'ROOT/no'", "true && cat | sh 'ROOT/no.sh'", "cd 'ROOT' && ./no.sh",
		"cd 'ROOT/no' && make", "bash -c 'ROOT/no.sh'", "echo '$(sh 'ROOT/no.sh')'", "'ROOT/sub'")
	each("dropped", "error script-not-executable", "'ROOT/plain.sh' --flag", "A=b exec 'ROOT/plain.sh'", "true; 'ROOT/plain.sh'", "cd 'ROOT' && ./plain.sh")
	each("dropped", "error script-crlf", "'ROOT/crlf.sh'", "bash 'ROOT/crlf.sh'")
	each("dropped", "error wrong-case", "'ROOT/Run.sh'")
	each("dropped", "error path-outside-plugin", "'ROOT/../x.sh'", "node 'ROOT/sub/../../x.js'", "jq . 'ROOT/../x.json'", "cd 'ROOT/..' && make", "sh /Users/me/x.sh")
	each("dropped", "error relative-path", "./run.sh", "sh run.sh", "node sub/server.js", "./near.sh")
	each("dropped", "error hook-command", "echo 'open", " ")
	each("degraded", "warning unquoted-variable", "ROOT/run.sh", "sh ROOT/run.sh ROOT/x", "cd ROOT && ./run.sh")
	hook("sh $CLAUDE_PLUGIN_ROOT/run.sh", "hook Stop degraded", "warning unquoted-variable")
	hook("sh '${CLAUDE_PLUGIN_ROOT}/run.sh'", "hook Stop loaded", "")
	hook(`sh \"${extensionPath}/run.sh\"`, "hook Stop dropped", "error unexpanded-variable")
	hook(`sh \"${CLAUDE_PLUGIN_ROOT:-$PLUGIN_ROOT}/run.sh\"`, "hook Stop loaded", "")
	hook(`sh", "args": ["${CLAUDE_PLUGIN_ROOT}/no.sh"], "x": "`, "hook Stop dropped", "error script-missing")
}

func TestServers(t *testing.T) {
	table := For(t, "claude", base)
	server := table.File(".mcp.json", `{"mcpServers": {"m": {%s}}}`)
	server(`"command": "x", "args": ["${CLAUDE_PLUGIN_DATA}", "${CLAUDE_PROJECT_DIR}", "${A:-b}"]`, "mcp m listed", "")
	server(`"command": "sh", "args": ["-c", "exec \"$CLAUDE_PLUGIN_ROOT/run.sh\""]`, "mcp m listed", "")
	server(`"command": "npx", "args": ["-y", "@a/b", "./data"]`, "mcp m listed", "")
	server(`"command": "/opt/My App/server"`, "mcp m listed", "")
	server(`"command": "x", "args": ["$A"]`, "mcp m degraded", "warning unexpanded-variable")
	server(`"command": "node", "args": ["$CLAUDE_PLUGIN_ROOT/sub/server.js"]`, "mcp m dropped", "error unexpanded-variable")
	server(`"command": "node", "args": ["~/server.js"]`, "mcp m dropped", "error server-command")
	server(`"command": "node", "args": ["/home/me/server.js"]`, "mcp m dropped", "error path-outside-plugin")
	server(`"command": "npx", "args": ["tsx", "${CLAUDE_PLUGIN_ROOT}/no.ts"]`, "mcp m dropped", "error server-file-missing")
	server(`"command": "${CLAUDE_PLUGIN_ROOT}/plain.sh"`, "mcp m dropped", "error script-not-executable")
	server(`"command": "npx -y server"`, "mcp m dropped", "error server-command")
	server(`"command": "/usr/bin/env node"`, "mcp m dropped", "error server-command")
	server(`"command": "x", "cwd": "./sub"`, "mcp m degraded", "warning field-ignored")
	server(`"command": "x", "disabled": true`, "mcp m listed", "warning field-ignored")
	server(`"command": "x", "Args": []`, "mcp m listed", "warning field-misspelt")
	server(`"args": []`, "mcp m dropped", "error server-shape")
	server(`"url": "https://a.test", "headers": {"A": "b"}`, "mcp m dropped", "error server-type")
	server(`"url": "https://a.test", "transport": "http"`, "mcp m dropped", "error server-type")
	server(`"type": "streamable-http", "url": "https://a.test"`, "mcp m listed", "")
	server(`"type": "http", "url": "http://a.test"`, "mcp m listed", "warning server-url")
	server(`"type": "http", "url": "https://a.test", "headers": {"Authorization": "Bearer a8f3k2m9q7w1z5x4c6v0b"}`, "mcp m listed", "warning literal-secret")
	table.Row("wrapped", Files{".lsp.json": `{"lspServers": {}}`}, "lsp .lsp.json dropped", "error server-shape")
}

func TestMarketplace(t *testing.T) {
	const path = ".claude-plugin/marketplace.json"
	table := For(t, "claude", Files{"q/" + manifestPath: `{"name": "q", "version": "1.0.0"}`, "q/skills/s/SKILL.md": Prompt("s")})
	name := table.File(path, `{"name": "%s", "owner": {"name": "o"}, "plugins": [{"name": "q", "source": "./q"}]}`)
	for reserved := range strings.FieldsSeq("builtin skills-dir agent-skills claude-plugins-official claude-code-plugins healthcare life-sciences") {
		name(reserved, "skill s dropped", "error name-reserved")
	}
	name("github", "skill s listed", "")
	entry := table.File(path, `{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "q", "source": %s}]}`)
	entry(`"./q", "version": "2.0.0"`, "skill s listed", "warning version-mismatch")
	entry(`"./q", "skills": ["./skills/s"]`, "skill s listed", "")
	entry(`"./q"}, {"source": "./q"`, "skill s listed", "error field-missing")
	entry(`"./absent"`, "skill s dropped", "error source-missing")
	entry(`{"source": "git", "url": "https://a.test"}`, "skill s dropped", "error source-invalid")
	entry(`"https://a.test/q.git"`, "skill s dropped", "error source-invalid")
	needs := table.With(Files{
		path: `{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "q", "source": "./q"}, {"name": "r", "source": "./r"}]}`, "r/skills/t/SKILL.md": Prompt("t"),
	}).File("r/"+manifestPath, `{"name": "r", "dependencies": [%s]}`)
	needs(`{"name": "q", "version": "^1.0.0"}`, "skill s listed; skill t listed", "")
	needs(`{"name": "q", "version": "^2.0.0"}`, "skill s listed; skill t dropped", "error dependency-unsatisfied")
	needs(`"absent"`, "skill s listed; skill t dropped", "error dependency-unsatisfied")
}
