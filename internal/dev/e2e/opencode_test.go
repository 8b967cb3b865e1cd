package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// openCodeWith builds a source, and gives a new session its packages and the user's own settings.
func openCodeWith(t *testing.T, source, settings string, edit func(dist string)) *client.Session {
	t.Helper()
	testenv.Tool(t, "rg")
	dist := filepath.Join(t.TempDir(), "my dist")
	plugfest(t, 0, "build", source, "--target=opencode", "--out-dir", dist)
	if edit != nil {
		edit(dist)
	}
	s := clienttest.Open(t, driverOf("opencode"), client.Options{RunCode: true})
	err := errors.Join(s.WriteHome(".config/opencode/opencode.json", []byte(settings)), s.Install(t.Context(), client.Source{Dir: dist}))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// inTurn returns a model that makes some calls in the main conversation, and others in a subagent's, which it knows by a mark.
func inTurn(main, sub []stubmodel.Call) stubmodel.Script {
	return func(r stubmodel.Request) stubmodel.Reply {
		calls := &main
		if strings.Contains(r.Messages[0].Text, "AGENT-MARK") {
			calls = &sub
		}
		if len(*calls) == 0 {
			return stubmodel.Reply{Text: "done"}
		}
		next := (*calls)[0]
		*calls = (*calls)[1:]
		return stubmodel.Reply{Calls: []stubmodel.Call{next}}
	}
}

func allResults(seen *client.Observation) (text string) {
	for _, request := range seen.Requests {
		for _, result := range request.Results {
			text += result.Text + "\n"
		}
	}
	return text
}

// One turn, with no node on PATH and nothing approved in advance.
func TestOpenCodeModuleKeepsLimitsAndSurvivesBadPlugins(t *testing.T) {
	t.Parallel()
	const settings = `{"permission": {"bash": {"echo users *": "deny"}}, "agent": {"limited": {"temperature": 0.25}}}`
	s := openCodeWith(t, unpack(t, "opencode"), settings, func(dist string) {
		put(t, filepath.Join(dist, "corrupt", "plugfest", "opencode.json"), `{"format": 1, "agents": {`)
		put(t, filepath.Join(dist, "mistyped", "plugfest", "opencode.json"), `{"format": 1, "name": "mistyped", "manualSkills": 3, "rules": 3,
			"agents": {"a": null, "odd": {"file": "package.json", "description": [], "steps": "x", "permission": {"bash": 3, "(": "allow"}}},
			"commands": [3], "mcpServers": {"a": null, "b": {"command": 3, "args": 3}}, "hooks": {"PreToolUse": [null, {"matcher": "("}]}}`)
	})
	bundled, _ := filepath.Glob(filepath.Join(s.Box.Home, "clones", "*", "kit", "notes.txt"))
	shell := func(command string) stubmodel.Call { return stubmodel.NewCall("bash", "command", command) }
	seen, err := s.Run(t.Context(), client.Turn{
		Slash: &client.Slash{Plugin: "kit", Name: "review", Arguments: "one two"},
		Args:  []string{"--no-auto"}, Env: []string{"PATH=" + pathWithOnly(t, "git", "rg")},
		Script: inTurn([]stubmodel.Call{
			stubmodel.NewCall("write", "filePath", "locked.txt", "content", "x"),
			stubmodel.NewCall("skill", "name", "manual"),
			stubmodel.NewCall("db_list_rows"),
			stubmodel.NewCall("task", "subagent_type", "limited", "description", "d", "prompt", "Go."),
		}, []stubmodel.Call{
			stubmodel.NewCall("read", "filePath", bundled[0]), shell("echo allowed | cat"), shell("echo users own"), shell("git status"),
		}),
	})
	if err != nil || seen.ExitCode != 0 {
		t.Fatal(err, seen.Ending())
	}

	wantAll(t, "the first request", seen.Requests[0].Text(),
		"Compare one with two. It costs $500; `awk '{print $2}'`; `dbg!` touch ran `x`; INLINE-RAN",
		`"prompt":"/kit:review one two`, "!\u2060", "!Only for the user.")
	wantAll(t, "the results", allResults(seen),
		"Blocked by a hook of the plugin kit: no Write of locked.txt", "!manual-body", "ROWS", "BUNDLED-TEXT", "!users own\n", "!not a git repository")
	if _, err := os.Stat(filepath.Join(s.Box.Work, "ran")); err == nil {
		t.Error("text between two pieces of code was run")
	}
	for _, agent := range [][2]string{{"kit", "constructor"}, {"kit", "limited"}, {"other", "limited"}} {
		if item, _ := seen.Find(client.Agent, agent[0], agent[1]); !item.Listed {
			t.Errorf("the agent %s of %s is not offered: %+v", agent[1], agent[0], seen.Items)
		}
	}
	checkSubagent(t, seen)
}

func checkSubagent(t *testing.T, seen *client.Observation) {
	requests := slices.DeleteFunc(slices.Clone(seen.Requests), func(r stubmodel.Request) bool {
		return !strings.Contains(r.Messages[0].Text, "AGENT-MARK")
	})
	if len(requests) == 0 {
		t.Fatalf("the agent did not start:\n%s", allResults(seen))
	}
	last := requests[len(requests)-1]
	var tools []string
	for _, tool := range last.Tools {
		tools = append(tools, tool.Name)
	}
	if slices.Sort(tools); !slices.Equal(tools, []string{"bash", "db_list_rows", "read"}) {
		t.Errorf("the agent is offered %q", tools)
	}
	wantAll(t, "the agent's last request", last.Text(), "subagent-start-context", "subagent-go-on")
	wantAll(t, "its results", last.Results[1].Text+last.Results[2].Text, "allowed\n", "a rule which prevents")
}

// Only "opencode run" ends with its turn. A module of the test's plays the user of a client that stays open.
func TestOpenCodeFiresSessionHooksWhileItStaysOpen(t *testing.T) {
	t.Parallel()
	s := openCodeWith(t, filepath.Join(unpack(t, "opencode"), "session"), "{}", nil)
	err := s.WriteHome(".config/opencode/plugins/user.js", []byte(`
		import fs from "node:fs";
		const logged = async (line) => {
			while (!fs.readFileSync("events.log", "utf8").includes(line)) await new Promise((wake) => setTimeout(wake, 200));
		};
		async function play({ session }) {
			const path = { id: (await session.create({ body: { title: "t" } })).data.id };
			await session.prompt({ path, body: { parts: [{ type: "text", text: "hi" }] } });
			await logged("Stop true");
			await session.summarize({ path, body: { providerID: "stub", modelID: "stub" } });
			await logged("SessionStart compact");
			await session.delete({ path });
			await logged("SessionEnd");
			process.exit(0);
		}
		export default { id: "user", server: async ({ client }) => (setTimeout(() => play(client)), {}) };`))
	if err != nil {
		t.Fatal(err)
	}
	seen := &client.Observation{}
	if err := s.Converse(t.Context(), client.Turn{}, seen, "", "debug", "wait"); err != nil {
		t.Fatal(err, read(t, s.Box.Work, "events.log"))
	}
	const want = "SessionStart startup\nUserPromptSubmit hi\nStop false\nStop true\n" +
		"PreCompact manual\nPostCompact manual\nSessionStart compact\nSessionEnd other\n"
	if got := read(t, s.Box.Work, "events.log"); got != want {
		t.Errorf("the hooks saw:\n%s", got)
	}
	wantAll(t, "the second request", seen.Requests[1].Text(), "go-on-reason")
}
