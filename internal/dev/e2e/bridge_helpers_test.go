package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// A hookPlugin is a plugin named kit, with a server my-srv and a skill tidy, in one client's format.
type hookPlugin struct {
	client string
	events string // the members of its object of events
	files  map[string]string
}

// onEvent returns a plugin with one hook, which runs a script. Extra holds further members of the handler.
func onEvent(client, event, matcher, script string, extra ...string) hookPlugin {
	root := "CLAUDE_PLUGIN_ROOT"
	if client == "gemini" {
		root = "extensionPath"
	}
	handler := strings.Join(append(extra, `"type": "command", "command": "sh \"${`+root+`}/hooks/run.sh\""`), ", ")
	group := `{"matcher": ` + quote(matcher) + `, "hooks": [{` + handler + `}]}`
	if client == "cursor" {
		group = `{"matcher": ` + quote(matcher) + `, ` + handler + `}`
	}
	return hookPlugin{client, quote(event) + ": [" + group + "]", map[string]string{"hooks/run.sh": script}}
}

// A builtHooks is a hookPlugin as built for a target, with a project in which to fire its hooks.
type builtHooks struct {
	tb                   testing.TB
	protocol             *protocol.Protocol
	events               *syntax.Value
	root, project, spare string
	path, findings       string
}

func (p hookPlugin) buildFor(tb testing.TB, name string) *builtHooks {
	tb.Helper()
	testenv.Tool(tb, "node")
	dir := filepath.Join(tb.TempDir(), "Bob's work")
	manifest := map[string]string{
		"claude": ".claude-plugin/plugin.json", "codex": ".codex-plugin/plugin.json", "copilot": ".github/plugin/plugin.json",
		"cursor": ".cursor-plugin/plugin.json", "gemini": "gemini-extension.json",
	}[p.client]
	version := ""
	if p.client == "cursor" {
		version = `"version": 1, `
	}
	files := map[string]string{
		manifest:               `{"name": "kit", "version": "1.0.0", "mcpServers": {"my-srv": {"command": "srv"}}}`,
		"hooks/hooks.json":     `{` + version + `"hooks": {` + p.events + `}}`,
		"skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\nTidy.\n",
	}
	for _, set := range []map[string]string{files, p.files} {
		for rel, text := range set {
			put(tb, filepath.Join(dir, "source", rel), text)
		}
	}
	var out strings.Builder
	args := []string{"build", filepath.Join(dir, "source"), "--target", name, "--out-dir", filepath.Join(dir, "dist"), "--verbose"}
	if code := cli.Run(args, strings.NewReader(""), &out, &out); code != 0 {
		tb.Fatalf("build: exit %d\n%s", code, &out)
	}

	b := &builtHooks{
		tb: tb, protocol: all.Named(name).(target.HookRunner).HookProtocol(), path: os.Getenv("PATH"), findings: out.String(),
		root:    filepath.Join(dir, "dist", all.Named(name).Info().PluginRoot, "kit"),
		project: filepath.Join(dir, "project"), spare: filepath.Join(dir, "spare"),
	}
	put(tb, filepath.Join(b.project, "notes.txt"), "one\n")
	put(tb, filepath.Join(b.spare, "empty"), "")
	text, err := os.ReadFile(filepath.Join(b.root, "hooks", "hooks.json"))
	if err != nil {
		text, _ = os.ReadFile(filepath.Join(b.root, "hooks.json"))
	}
	if file, _ := syntax.ParseJSON(&diag.File{Text: string(text)}); len(file.Fields()) > 0 {
		b.events = file.Members[len(file.Members)-1].Value
	}
	return b
}

// commands returns the commands that the target would start at an event, for a payload.
func (b *builtHooks) commands(event, payload string) []*exec.Cmd {
	payload = strings.ReplaceAll(payload, "@P", b.project)
	subject := ""
	if found := regexp.MustCompile(`"(?:tool_name|name)": ?"([^"]*)"`).FindStringSubmatch(payload); found != nil {
		subject = found[1]
	}
	var commands []*exec.Cmd
	for _, group := range b.events.Get(event).List() {
		matcher := group.Get("matcher").Str()
		if matcher != "" && subject != "" && !regexp.MustCompile(b.protocol.Matching.Pattern(matcher)).MatchString(subject) {
			continue
		}
		handlers := group.Get("hooks").List()
		if handlers == nil {
			handlers = []*syntax.Value{group}
		}
		for _, handler := range handlers {
			cmd := b.command(event, handler.Get("command").Text)
			cmd.Stdin = strings.NewReader(payload)
			commands = append(commands, cmd)
		}
	}
	return commands
}

func (b *builtHooks) command(event, line string) *exec.Cmd {
	env := []string{"PATH=" + b.path, "HOME=" + b.spare, "TMPDIR=" + b.spare}
	values := map[protocol.Setting]string{protocol.PluginRoot: b.root, protocol.PluginData: b.spare, protocol.Project: b.project}
	for _, variable := range b.protocol.Variables {
		value := values[variable.Holds] + variable.Value
		line = strings.ReplaceAll(line, "${"+variable.Name+"}", value)
		if !variable.Placeholder && value != "" {
			env = append(env, variable.Name+"="+value)
		}
	}
	cmd := exec.CommandContext(b.tb.Context(), "sh", "-c", line)
	cmd.Env, cmd.Dir = env, b.project
	if b.protocol.Named(event).InPlugin {
		cmd.Dir = b.root
	}
	return cmd
}

// fire runs an event's hooks, and returns their answers with @P for the project. An exit code other than 0 follows its answer.
func (b *builtHooks) fire(event, payload string) string {
	b.tb.Helper()
	var answers []string
	for _, cmd := range b.commands(event, payload) {
		out, err := cmd.Output()
		answer := strings.TrimSpace(string(out))
		if err != nil {
			answer += " " + err.Error()
		}
		answers = append(answers, strings.ReplaceAll(answer, b.project, "@P"))
	}
	return strings.Join(answers, "\n")
}

// seen returns what scripts have added to the file seen in the home, with @P for the project.
func (b *builtHooks) seen() string {
	text, _ := os.ReadFile(filepath.Join(b.spare, "seen"))
	return strings.ReplaceAll(string(text), b.project, "@P")
}

// payload returns a payload with the session's fields under every client's names, and some more members.
func payload(members string) string {
	return `{"session_id":"s","conversation_id":"s","conversationId":"s","cwd":"@P","workspacePaths":["@P"],` + members + `}`
}

func toolCall(name, input string, more ...string) string {
	return payload(strings.Join(append([]string{`"tool_name":` + quote(name), `"tool_input":` + input}, more...), ","))
}

func patchText(lines ...string) string {
	return quote("*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n")
}
