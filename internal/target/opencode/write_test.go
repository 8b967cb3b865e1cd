package opencode_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

type files = targettest.Files

var prompt = targettest.Prompt

// An output is a built plugin, and what the build said.
type output struct {
	t           *testing.T
	dir, report string
}

func buildFrom(t *testing.T, source, target string) output {
	t.Helper()
	var report strings.Builder
	dist := t.TempDir()
	if code := cli.Run([]string{"build", source, "--target", target, "--out-dir", dist}, nil, &report, &report); code != 0 {
		t.Fatalf("exit %d\n%s", code, &report)
	}
	found, _ := filepath.Glob(filepath.Join(dist, "plugins", "p"))
	return output{t, append(found, filepath.Join(dist, "p"))[0], report.String()}
}

func buildClaudes(t *testing.T, given files) output {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "p")
	given[".claude-plugin/plugin.json"] = `{"name": "p"}`
	given.Write(t, dir)
	return buildFrom(t, dir, "opencode")
}

func (o output) text(rel string) string {
	o.t.Helper()
	text, err := os.ReadFile(filepath.Join(o.dir, rel))
	if err != nil {
		o.t.Fatal(err)
	}
	return string(text)
}

// data returns a value of the data file, without white space between its parts.
func (o output) data(path ...string) string {
	value := syntax.YAMLValue(o.text(dataPath))
	for _, key := range path {
		value = value.Get(key)
	}
	if value == nil {
		return ""
	}
	lines := strings.Split(value.JSON(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.ReplaceAll(strings.Join(lines, ""), `": `, `":`)
}

func TestPermissions(t *testing.T) {
	for keys, want := range map[string]struct{ permission, warning string }{
		"tools: Read, Bash(git log:*), mcp__hub":       {`{"*":"deny","read":"allow","bash":{"git log *":"allow"},"hub_*":"allow"}`, ""},
		"tools: Bash\ndisallowedTools: Bash(rm *)":     {`{"*":"deny","bash":{"*":"allow","rm *":"deny"}}`, ""},
		"tools: Read\ndisallowedTools: Bash(rm *)":     {`{"*":"deny","read":"allow"}`, ""},
		"disallowedTools: Write, Edit, mcp__hub__drop": {`{"edit":"deny","hub_drop":"deny"}`, ""},
		"tools: Agent(p:plan, Explore)":                {`{"*":"deny","task":{"plan-agent":"allow","p:plan-agent":"allow","explore":"allow"}}`, ""},
		"disallowedTools: Write":                       {`{"edit":"deny"}`, "tool-withheld"},
		"disallowedTools: Read(.env)":                  {`{"read":"deny"}`, "tool-withheld"},
		"tools: Edit":                                  {`{"*":"deny","edit":"allow"}`, "restriction-lost"},
		"tools: WebFetch(domain:example.com)":          {`{"*":"deny","webfetch":"allow"}`, "restriction-lost"},
	} {
		o := buildClaudes(t, files{"agents/a.md": "---\ndescription: d\n" + keys + "\n---\nWork.\n", "agents/plan.md": prompt("plan")})
		if got := o.data("agents", "a", "permission"); got != want.permission {
			t.Errorf("%q gives %s", keys, got)
		}
		for _, id := range []string{"tool-withheld", "restriction-lost"} {
			if strings.Contains(o.report, id) != (id == want.warning) {
				t.Errorf("%q is reported as:\n%s", keys, o.report)
			}
		}
	}
}

func TestTemplates(t *testing.T) {
	for source, want := range map[string]string{
		"Compare $0 with $ARGUMENTS[1], of $ARGUMENTS.": "Compare $1 with $2, of $ARGUMENTS.",
		"It costs $500, not \\$1 or \\$ARGUMENTS.":      "It costs \\$500, not \\$1 or \\$ARGUMENTS.",
		"Run `awk '{print $2}'` on it.":                 "Run `awk '{print \\$2}'` on it.",
		"Use `println!` and `dbg!`. Now: !`git status`": "Use `println\\!` and `dbg\\!`. Now: !`git status`",
		"```!\ngit status\n```":                         "!`git status`",
	} {
		o := buildClaudes(t, files{"commands/c.md": "---\ndescription: d\n---\n" + source + "\n"})
		if got := o.text("commands/c.md"); got != want+"\n" {
			t.Errorf("%q gives %q", source, got)
		}
	}
}

func TestTemplateTranslatesBack(t *testing.T) {
	first := buildClaudes(t, files{"commands/c.md": "---\ndescription: d\n---\nTake $0, use `dbg!` or `x`, and pay $500.\n"})
	back := buildFrom(t, first.dir, "claude").text("commands/c.md")
	if !strings.HasSuffix(back, "Take $ARGUMENTS[0], use `dbg!` or `x`, and pay $500.\n") {
		t.Errorf("got %q", back)
	}
	if again := buildFrom(t, first.dir, "opencode"); again.text("commands/c.md") != first.text("commands/c.md") || again.data() != first.data() {
		t.Errorf("a second build changes the package: %s", again.data())
	}
}

func TestNamesKeepClearOfTheClientsOwn(t *testing.T) {
	o := buildClaudes(t, files{
		"commands/help.md": prompt("help"), "skills/review/SKILL.md": prompt("review"), "agents/title.md": prompt("title"),
		"skills/plain/SKILL.md": prompt("plain") + "Take $ARGUMENTS.\n", "skills/priced/SKILL.md": prompt("priced") + "Pay $50.\n",
	})
	var names []string
	data := syntax.YAMLValue(o.text(dataPath))
	for _, key := range []string{"commands", "skillCommands", "agents"} {
		for _, m := range data.Get(key).Fields() {
			names = append(names, m.Key)
		}
	}
	if !slices.Equal(names, []string{"p:help", "priced", "p:review", "title-agent"}) {
		t.Errorf("got %q", names)
	}
}

func TestSignInIsCarried(t *testing.T) {
	o := buildClaudes(t, files{".mcp.json": `{"hub": {"type": "http", "url": "https://example.com/mcp",
		"oauth": {"clientId": "c", "scopes": "a b", "authServerMetadataUrl": "https://example.com/m"}}}`})
	got := o.data("mcpServers", "hub", "oauth")
	if got != `{"clientId":"c","scope":"a b"}` || !strings.Contains(o.report, "authServerMetadataUrl has no") {
		t.Errorf("got %s\n%s", got, o.report)
	}
}

func TestSamplesAreNoSkills(t *testing.T) {
	const script = "---js\n{name: process.exit()}\n---\n"
	o := buildClaudes(t, files{
		"skills/s/SKILL.md": prompt("s"), "skills/s/examples/other/SKILL.md": prompt("other"),
		"skills/s/examples/namesake/SKILL.md": prompt("s"), "skills/s/examples/script/SKILL.md": script,
	})
	if o.data("manualSkills") != `["other"]` || o.text("skills/s/examples/other/SKILL.md") != prompt("other") {
		t.Errorf("the harmless sample is not just hidden: %s", o.data())
	}
	if o.text("skills/s/examples/namesake/SKILL.md") != "\n"+prompt("s") || o.text("skills/s/examples/script/SKILL.md") != "\n"+script {
		t.Errorf("a sample would still be loaded:\n%s", o.report)
	}
}

func TestSampleThatOnlyTheRepairReadsIsHidden(t *testing.T) {
	const sample = "---\nname: other\ndescription: Use when: asked\n---\n"
	o := buildClaudes(t, files{"skills/s/SKILL.md": prompt("s"), "skills/s/examples/other/SKILL.md": sample})
	if o.data("manualSkills") != `["other"]` {
		t.Errorf("the sample is offered to the model: %s", o.data())
	}
}

// Each plugin's module adds its servers to the same settings, one after another.
func TestHookIsToldOfALaterPluginsServer(t *testing.T) {
	node := testenv.Tool(t, "node")
	testenv.Tool(t, "sh")
	dir, given := t.TempDir(), built()
	given[dataPath] = `{"format": 1, "hooks": {"PreToolUse": [{"hooks": [{"command": "cat >&2; exit 2"}]}]}}`
	given["caller.mjs"] = `import module from './plugfest/opencode.mjs';
const hooks = await module.server({ client: {}, directory: process.cwd() });
const config = {};
await hooks.config(config);
config.mcp = { my_hub: {} };
await hooks['tool.execute.before']({ tool: 'my_hub_drop' }, { args: {} }).catch((refusal) => console.log(refusal.message));
`
	given.Write(t, dir)
	t.Setenv("XDG_DATA_HOME", dir)
	out, err := exec.CommandContext(t.Context(), node, filepath.Join(dir, "caller.mjs")).CombinedOutput()
	if err != nil || !strings.Contains(string(out), `"mcp_server":"my_hub","mcp_tool":"drop"`) {
		t.Errorf("the hook got %s %v", out, err)
	}
}

func TestAuthorsOwnModules(t *testing.T) {
	o := buildClaudes(t, files{"package.json": `{"main": "lib.js"}`, "lib.js": "", "skills/s/SKILL.md": prompt("s")})
	manifest := syntax.YAMLValue(o.text("package.json"))
	if manifest.Get("main").Str() != "lib.js" || manifest.Get("exports").Get("./server").Str() != "./plugfest/opencode.mjs" {
		t.Errorf("got %s", manifest.JSON())
	}

	own := files{"package.json": `{"name": "p", "main": "own.js", "engines": {"opencode": "*"}}`, "own.js": ""}
	dir := filepath.Join(t.TempDir(), "p")
	own.Write(t, dir)
	if kept := buildFrom(t, dir, "opencode"); kept.text("package.json") != own["package.json"] {
		t.Errorf("a package with only its own module was changed:\n%s", kept.report)
	}
	own["skills/s/SKILL.md"] = prompt("s")
	if replaced := buildClaudes(t, own); !strings.Contains(replaced.report, "a generated module in place of this one") {
		t.Errorf("the author is not told:\n%s", replaced.report)
	}
}
