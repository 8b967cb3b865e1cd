package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// TestHooksBehaveAsInClaude shows that these two fail in the real client.
func TestBuildReportsTheScenariosThatQwenCannotHold(t *testing.T) {
	t.Parallel()
	findings := plugfest(t, 0, "build", unpack(t, "hooks"), "--target", "qwen", "--out-dir", t.TempDir(), "--format", "json")
	wantAll(t, "the findings", findings, "a PreToolUse hook cannot change the input", "the SessionEnd hook fires at other times")
}

// One start of the client tries all that a build must change for Qwen Code, beyond hooks.
func TestTranslationsWorkInQwen(t *testing.T) {
	t.Parallel()
	source := clienttest.Write(t, twoToolServer+read(t, "testdata", "qwen.txtar"))
	for _, name := range []string{"a", "b", "c"} { // these fill the listing
		put(t, filepath.Join(source, "skills", name, "SKILL.md"), "---\ndescription: "+strings.Repeat(name, 1000)+"\n---\n")
	}
	dist := build(t, source)
	agent := func(name string) client.Action {
		return client.Action{Kind: client.AgentAction, Plugin: "p", Name: name, Task: "Go."}
	}
	actions := []client.Action{
		client.UseSkill("p", "lines"), client.UseSkill("p", "review"), client.CallTool("p", "my.db", "list_rows", "{}"),
		agent("denied"), agent("listed"), agent("none"), agent("x-agent"),
	}
	player := driverOf("qwen")
	var results []string
	script := func(r stubmodel.Request) stubmodel.Reply {
		if !strings.Contains(r.Text(), "MAIN-MARK") {
			return stubmodel.Reply{}
		}
		if len(r.Results) > 0 {
			results = append(results, r.Results[len(r.Results)-1].Text)
		}
		if len(r.Results) == len(actions) {
			return stubmodel.Reply{}
		}
		return stubmodel.Reply{Calls: []stubmodel.Call{player.Call(actions[len(r.Results)], r)}}
	}
	turn := client.Turn{Slash: &client.Slash{Plugin: "p", Name: "help", Arguments: "MAIN-MARK"}, Script: script}
	seen := clienttest.Observe(t, player, filepath.Join(dist, "qwen"), client.Options{RunCode: true}, turn)

	wantAll(t, "the typed command", seen.Offer().Text(), "Help with MAIN-MARK, given BUNDLED-TEXT")
	if skill, _ := seen.Find(client.Skill, "p", "lines"); skill.Description != "First line. Second line. - At need." {
		t.Errorf("in a long listing the skill is %+v", skill)
	}
	wantAll(t, "the results", strings.Join(results, "\n"), "Tell the user to run `/p.help`, or `/ship`", "The review's text.", "!not found", "!refused")
	wantAll(t, "the server's tool", seen.Offer().Text(), `"`+client.Between(results[0], "Call `", "`")+`"`)

	for mark, want := range map[string][]string{
		"DENIED-MARK": {" read_file ", " edit ", "_list_rows", "! agent ", "! write_file ", "! run_shell_command ", "! monitor ", "!_drop_table"},
		"LISTED-MARK": {" read_file ", " grep_search ", "_list_rows", "! edit ", "! run_shell_command ", "!_drop_table"},
		"NONE-MARK":   {"!_", "! edit "},
		"Hi.":         {" run_shell_command "},
	} {
		i := slices.IndexFunc(seen.Requests, func(r stubmodel.Request) bool { return strings.Contains(r.Text(), mark) })
		if i < 0 {
			t.Errorf("the agent with %s did not start: %q", mark, results)
			continue
		}
		var offered []string
		for _, tool := range seen.Requests[i].Tools {
			offered = append(offered, tool.Name)
		}
		wantAll(t, "the tools of the agent with "+mark, " "+strings.Join(offered, " ")+" ", want...)
		if model := seen.Requests[i].Model; model != "stub" {
			t.Errorf("the agent with %s asks for the model %s", mark, model)
		}
	}
}

// With its default shell, a headless Qwen Code loses the output of about one quick command in fifty.
func TestQwenTellsTheModelAllOfAQuickCommandsOutput(t *testing.T) {
	t.Parallel()
	var turn client.Turn
	for i := range 60 {
		turn.Actions = append(turn.Actions, client.Shell(fmt.Sprintf("echo first && echo last%d | cat", i)))
	}
	seen, err := clienttest.Open(t, driverOf("qwen"), client.Options{}).Play(t.Context(), turn)
	if err != nil {
		t.Fatal(err)
	}
	for i := range turn.Actions {
		wantAll(t, "the result", seen.Results[i], fmt.Sprintf("first\nlast%d", i))
	}
}

// A prompt hook must not take the empty prompt after a tool's result for the user's.
func TestBridgePassesOverQwensEmptyPrompt(t *testing.T) {
	t.Parallel()
	b := onEvent("claude", "UserPromptSubmit", "", "echo MARK").buildFor(t, "qwen")
	wantAll(t, "a prompt", b.fire("UserPromptSubmit", payload(`"prompt":"hi"`)), "MARK")
	wantAll(t, "a result", b.fire("UserPromptSubmit", payload(`"prompt":""`)), "!MARK")
}

func TestLongTimeoutIsInMillisecondsForQwen(t *testing.T) {
	t.Parallel()
	for seconds, want := range map[string]string{"30": "33", "1200": "1203000"} {
		b := onEvent("claude", "Stop", "", "true", `"timeout": `+seconds).buildFor(t, "qwen")
		if got := b.events.Get("Stop").Items[0].Get("hooks").Items[0].Get("timeout").Text; got != want {
			t.Errorf("%s seconds became %s, want %s", seconds, got, want)
		}
	}
}
