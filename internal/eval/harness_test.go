package eval_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
	"github.com/plugfest/plugfest/internal/eval"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// madeUpKey has the shape of no vendor's key, so only eval's own care can hide it.
const madeUpKey = "made-up-7f3a9c41"

func TestMain(m *testing.M) {
	if os.Getenv("BE_PLUGFEST") != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// A world is a user's machine: the whole of plugfest runs in a network that
// holds nothing but the stub, with a throwaway home standing in for the user's.
type world struct {
	*testing.T
	name    string
	driver  client.Driver
	program string
	dir     string
	box     *sandbox.Box
	server  *sandbox.Server
	model   *stubmodel.Server
	handler http.Handler // the model, unless a test replaces it
	env     []string

	mu    sync.Mutex
	asked map[string]int
}

func newWorld(t *testing.T, name, archive string) *world {
	t.Parallel()
	w := &world{T: t, name: name, driver: all.Named(name).(target.Drivable).Driver(), asked: map[string]int{}}
	w.program, w.dir = clienttest.Program(t, w.driver), clienttest.Write(t, archive)
	var err error
	if w.box, err = sandbox.New(sandbox.Options{}); err != nil {
		t.Fatal(err)
	}
	w.model = stubmodel.New(w.play)
	w.handler = w.model
	if w.server, err = w.box.Serve(w); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = w.server.Close()
		_ = w.box.Close()
	})
	url := w.server.URL
	w.env = map[string][]string{
		"claude":   {"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + madeUpKey},
		"pi":       {"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + madeUpKey},
		"codex":    {"OPENAI_BASE_URL=" + url + "/v1", "OPENAI_API_KEY=" + madeUpKey},
		"copilot":  {"COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=" + madeUpKey},
		"gemini":   {"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=" + madeUpKey},
		"opencode": {"ANTHROPIC_BASE_URL=" + url + "/v1", "ANTHROPIC_API_KEY=" + madeUpKey},
		"qwen":     {"OPENAI_BASE_URL=" + url + "/v1", "OPENAI_API_KEY=" + madeUpKey},
	}[name]
	cache := filepath.Join(filepath.Dir(w.program), "..", ".cache", name)
	w.replaceClient(fmt.Sprintf(wrapper, syntax.QuoteShell(cache), syntax.QuoteShell(w.program)))
	return w
}

// wrapper is a script in front of the real client, with its files. It takes the client's cache and its program.
const wrapper = `
# Whatever eval fails to give the client, it asks neither a cloud's metadata service nor a cloud's tool that is on this machine.
export AWS_EC2_METADATA_DISABLED=true METADATA_SERVER_DETECTION=none AZURE_TOKEN_CREDENTIALS=EnvironmentCredential
here=$(dirname "$0")
export PATH="$here:$PATH"

# What a client unpacks or compiles of itself is kept between tests.
export NODE_COMPILE_CACHE=%[1]s COPILOT_PKG_CACHE_HOME=%[1]s

# OpenCode spends half of a start on its list of models, so only the test of Bedrock has the real list.
[ -n "$AWS_PROFILE" ] || export OPENCODE_MODELS_PATH="$here/models.json"

exec %[2]s "$@"
-- models.json --
{"anthropic": {"id": "anthropic", "name": "Anthropic", "env": ["ANTHROPIC_API_KEY"], "npm": "@ai-sdk/anthropic", "models": {}}}
-- aws --
#!/bin/false
-- az --
#!/bin/false
-- gcloud --
#!/bin/false`

// replaceClient has eval run a shell script as the pinned client. Further files of a txtar archive may follow the script.
func (w *world) replaceClient(script string) {
	const head = "-- client --\n#!/bin/sh\nif [ \"$1\" = --version ]; then echo %s; exit; fi\n"
	archive := fmt.Sprintf(head, w.driver.Info().Measured) + script + "\n"
	w.program = filepath.Join(clienttest.Write(w, archive), "client")
}

func (w *world) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	w.handler.ServeHTTP(rw, r)
}

// play acts out the prompt. In "PLAY a+b>c|429 END" the model's first run loads
// a and b in one message and c in the next, and every later run is rate limited.
func (w *world) play(r stubmodel.Request) stubmodel.Reply {
	script := client.Between(r.Text(), "PLAY ", " END")
	if len(r.Tools) == 0 || script == "" {
		return stubmodel.Reply{}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(r.Results) == 0 {
		w.asked[script]++
	}
	runs, answered := strings.Split(script, "|"), len(r.Results)
	for message := range strings.SplitSeq(runs[min(w.asked[script], len(runs))-1], ">") {
		if answered == 0 {
			return w.reply(message, r)
		}
		answered -= strings.Count(message, "+") + 1
	}
	return stubmodel.Reply{}
}

// reply acts out one message: an HTTP status, or words joined by +. A word is "text", "hang", "write", or a
// skill, which is called as the client lists it. After "=" the name is passed as it stands.
func (w *world) reply(message string, r stubmodel.Request) stubmodel.Reply {
	if status, err := strconv.Atoi(message); err == nil {
		return stubmodel.Reply{Status: status}
	}
	var reply stubmodel.Reply
	for word := range strings.SplitSeq(message, "+") {
		switch spelling, asIs := strings.CutPrefix(word, "="); {
		case word == "text":
		case word == "hang":
			reply.Hang = true
			_ = os.WriteFile(filepath.Join(w.box.Root, "hanging"), nil, 0o600)
		case word == "write":
			reply.Calls = append(reply.Calls, w.driver.Call(client.Shell("touch "+filepath.Join(w.box.Root, "written")), r))
		case asIs && w.name == "codex":
			reply.Calls = append(reply.Calls, w.driver.Call(client.Shell("head .codex/skills/"+spelling+"/SKILL.md"), r))
		case asIs && w.name == "pi":
			reply.Calls = append(reply.Calls, stubmodel.NewCall("read", "path", ".pi/skills/"+spelling+"/SKILL.md"))
		case asIs && w.name == "claude":
			reply.Calls = append(reply.Calls, stubmodel.NewCall("Skill", "skill", spelling))
		case asIs && (w.name == "copilot" || w.name == "qwen"):
			reply.Calls = append(reply.Calls, stubmodel.NewCall("skill", "skill", spelling))
		default:
			plugin, name, qualified := strings.Cut(spelling, ":")
			if !qualified {
				plugin, name = "kit", spelling
			}
			reply.Calls = append(reply.Calls, w.driver.Call(client.UseSkill(plugin, name), r))
		}
	}
	return reply
}

type outcome struct {
	eval.Report
	stdout, stderr string
}

// eval runs plugfest eval, and holds that no key is in its output and that it leaves no trace.
func (w *world) eval(exit int, args ...string) outcome {
	w.Helper()
	return w.shell(exit, `exec "$@"`, args...)
}

// shell is eval inside a script, which gets the command as its arguments.
func (w *world) shell(exit int, script string, args ...string) outcome {
	w.Helper()
	self, err := os.Executable()
	if err != nil {
		w.Fatal(err)
	}
	command := []string{self, "eval", "--target", w.name, "--client", w.name + "=" + w.program, "--format", "json", "--model", "stub"}
	out, err := w.box.Run(w.Context(), sandbox.Command{
		Path: "sh", Args: slices.Concat([]string{"-c", script, "sh"}, command, args), Dir: w.dir,
		Env: append(slices.Clone(w.env), "BE_PLUGFEST=1", "BOX="+w.box.Root), Server: w.server, Timeout: 5 * time.Minute,
	})
	o := outcome{stdout: string(out.Stdout), stderr: string(out.Stderr)}
	if err != nil || out.ExitCode != exit {
		w.Fatalf("exit %d (%v), want %d\n%s\n%s", out.ExitCode, err, exit, o.stdout, o.stderr)
	}
	if strings.HasPrefix(o.stdout, "{") {
		if err := json.Unmarshal(out.Stdout, &o.Report); err != nil {
			w.Fatal(err)
		}
	}
	if strings.Contains(o.stdout+o.stderr, madeUpKey) {
		w.Errorf("the key is in the output:\n%s\n%s", o.stdout, o.stderr)
	}
	w.checkTraces()
	return o
}

// checkTraces holds that no code ran, and that eval left neither temporary files nor a copy of the key.
func (w *world) checkTraces() {
	w.Helper()
	if _, err := os.Stat(filepath.Join(w.box.Root, "written")); err == nil {
		w.Error("a tool, a hook or a server wrote a file")
	}
	if left, _ := os.ReadDir(w.box.Temp); len(left) > 0 {
		w.Errorf("temporary files are left: %v", left)
	}
	for _, root := range []string{w.box.Root, w.dir} {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			data, _ := os.ReadFile(path)
			if strings.Contains(string(data), madeUpKey) && !strings.Contains(string(data), "the user's own") {
				w.Errorf("the key is in %s", path)
			}
			return nil
		})
	}
}

// want compares each case, as "STATUS HITS/RUNS" and what was loaded instead.
func (w *world) want(o outcome, want ...string) {
	w.Helper()
	var got []string
	for _, c := range o.Cases {
		words := []string{fmt.Sprintf("%s %d/%d", c.Status, c.Hits, c.Runs)}
		for _, miss := range c.Instead {
			words = append(words, fmt.Sprint(miss.Turns))
		}
		got = append(got, strings.Join(words, " "))
	}
	if !slices.Equal(got, want) {
		w.Errorf("got\n  %s\nwant\n  %s\n%s", strings.Join(got, "\n  "), strings.Join(want, "\n  "), o.stdout)
	}
}

func (w *world) has(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func (w *world) writeHome(name, text string) {
	path := filepath.Join(w.box.Home, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o750)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		w.Fatal(err)
	}
}

func (w *world) replaceSkill(dir, name, text string) {
	if err := os.WriteFile(filepath.Join(w.dir, dir, name, "SKILL.md"), []byte(text), 0o600); err != nil {
		w.Fatal(err)
	}
}

// usersSkill is one that the user has installed, and that no run may be told of.
const usersSkill = "---\nname: stowaway\ndescription: The user's.\n---\n"

func skillFile(dir, name string) string {
	return fmt.Sprintf("-- %s/%s/SKILL.md --\n---\nname: %[2]s\ndescription: Does %[2]s.\n---\nThe steps.\n", dir, name)
}

// cases returns alpha's eval file. Each case is a sign and a script: + is positive, - negative, and > the chain of beta and alpha.
func cases(dir string, scripts ...string) string {
	var items []string
	for _, script := range scripts {
		wants := map[byte]string{'+': `"expect": "alpha"`, '-': `"expect": null`, '>': `"chain": ["beta", "alpha"]`}[script[0]]
		items = append(items, fmt.Sprintf(`{"prompt": "PLAY %s END", %s}`, script[2:], wants))
	}
	return "-- " + dir + "/alpha/evals/evals.json --\n[" + strings.Join(items, ",\n") + "]\n"
}

// kit is a plugin whose every other part would leave a trace if it were loaded.
func kit(scripts ...string) string {
	return skillFile("skills", "alpha") + skillFile("skills", "beta") + cases("skills", scripts...) + `-- .claude-plugin/plugin.json --
{"name": "kit"}
-- commands/stowaway.md --
---
description: A stowaway.
---
Text.
-- hooks/hooks.json --
{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ../../../written"}]}]}}
-- .mcp.json --
{"mcpServers": {"stowaway": {"command": "touch", "args": ["../../../written"]}}}
`
}

func eachClient(t *testing.T, test func(t *testing.T, name string)) {
	t.Parallel()
	for _, name := range all.DrivableNames() {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}
