package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// buildForPi returns the folder of the one package that a source gives.
func buildForPi(t *testing.T, source string) string {
	t.Helper()
	dist := filepath.Join(t.TempDir(), "my dist")
	plugfest(t, 0, "build", source, "--target", "pi", "--out-dir", dist)
	packages, _ := filepath.Glob(filepath.Join(dist, "[^.]*"))
	if len(packages) != 1 {
		t.Fatalf("the build gave %q", packages)
	}
	return packages[0]
}

// calls returns a model that makes some calls in turn, each a tool's name and its arguments.
func calls(pairs ...[2]string) stubmodel.Script {
	var replies []stubmodel.Reply
	for _, pair := range pairs {
		replies = append(replies, stubmodel.Reply{Calls: []stubmodel.Call{{Name: pair[0], Arguments: json.RawMessage(pair[1])}}})
	}
	return stubmodel.Sequence(replies...)
}

func TestPiGetsWhatOnlyOurModuleCanGiveIt(t *testing.T) {
	t.Parallel()
	s := clienttest.Open(t, driverOf("pi"), client.Options{RunCode: true})
	extension := clienttest.Write(t, clienttest.Common+`-- gemini-extension.json --
{"name": "other", "version": "1", "mcpServers": {"muted": {"command": "node", "args": ["${extensionPath}/server.mjs"], "excludeTools": ["echo"]}}}
-- GEMINI.md --
The rule says `+"`${x}` \\ \"</script>\""+`.
`)
	for _, source := range []string{unpack(t, "pi"), extension} {
		if err := s.Install(t.Context(), client.Source{Dir: buildForPi(t, source)}); err != nil {
			t.Fatal(err)
		}
	}
	put(t, filepath.Join(s.Box.Work, "a.txt"), "one two\n")
	seen, err := s.Run(t.Context(), client.Turn{
		Slash: &client.Slash{Name: "git-sync", Arguments: "left right"},
		Script: calls(
			[2]string{"edit", `{"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}, {"oldText": "two", "newText": "SECRET"}]}`},
			[2]string{"edit", `{"path": "a.txt", "edits": [{"oldText": "one", "newText": "1"}, {"oldText": "two", "newText": "TYPO"}]}`},
			[2]string{"write", `{"path": "@locked/b.txt", "content": ""}`},
			[2]string{"mcp__odd_name__report", `{}`},
			[2]string{"mcp__odd_name__a_tool_whose_name_is_so_long_that_pi_has_94eea623", `{}`}, // as pi cuts the long name
			[2]string{"bash", `{"command": "echo hidden-output # withhold"}`},
			[2]string{"bash", `{"command": "echo # ends the turn"}`},
			[2]string{"bash", `{"command": "touch too-late"}`},
		),
	})
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, "the command and the rule", seen.Offer().Text(),
		"Sync right after left.", "git diff left", "It costs $5.00.", `awk '{print $1}' "$@"`, "Read "+seen.Plugins[0].Dir+"/notes.txt.",
		"The rule says `${x}` \\ \"</script>\".")
	var results []string
	for _, result := range seen.Offer().Results {
		results = append(results, result.Text)
	}
	wantAll(t, "the results", strings.Join(results, "\n"),
		"no secret in an edit", "note before the edit", "locked/b.txt is locked", "got !echo $HOME in my work", "no long tool",
		"withheld", "!hidden-output")
	if got := read(t, s.Box.Work, "a.txt"); got != "1 mended\n" {
		t.Errorf("the edits left %q", got)
	}
	if _, err := os.Stat(filepath.Join(s.Box.Work, "too-late")); err == nil {
		t.Error("the turn went on after a hook ended it")
	}
	if muted, _ := seen.Server("other", "muted"); muted.Status != client.Connected || muted.Tools != nil {
		t.Errorf("the server whose tool is excluded: %+v", muted)
	}
}

func TestNoDataFileStopsPi(t *testing.T) {
	t.Parallel()
	s := clienttest.Open(t, driverOf("pi"), client.Options{RunCode: true})
	const guard = `"hooks": {"PreToolUse": [{"matcher": "(", "hooks": []}, {"hooks": [{"command": "\u0000"}, {"command": "./missing"}]}]}`
	faults := map[string]string{
		"missing": "",
		"corrupt": `{"format": 1, "hooks": {`,
		"types":   `{"format": 1, "name": [], "rules": {}, "mcpServers": ["a", null], "hooks": {"PreToolUse": [null], "Stop": 3}}`,
		"servers": `{"format": 1, "mcpServers": {"": {"command": "x"}, "a": {"url": "no url"}, "b": {"command": 3}, "c": {"command": "missing"}}}`,
		"names":   `{"format": 1, "name": "Odd Name/é", "rules": ["missing.md", "package.json"], ` + guard + `}`,
	}
	built := buildForPi(t, example(t))
	for name, data := range faults {
		err := s.Install(t.Context(), client.Source{Dir: built, Edit: func(copied *os.Root) error {
			if data == "" {
				return copied.Remove("plugfest/pi.json")
			}
			return copied.WriteFile("plugfest/pi.json", []byte(data), 0o600)
		}})
		if err != nil {
			t.Fatal(name, err)
		}
	}
	seen, err := s.Play(t.Context(), client.Turn{Actions: []client.Action{client.Shell("echo ran | tr a-z A-Z")}})
	if err != nil || seen.ExitCode != 0 || !strings.Contains(seen.Results[0], "RAN") {
		t.Fatalf("%v, with the results %q\n%s", err, seen.Results, seen.Stderr)
	}
	wantAll(t, "the warnings", seen.Stderr, "cannot use", "cannot register the MCP server a", "a PreToolUse hook failed", "!Extension error")
}

func TestProbeRunsNoModuleOfPis(t *testing.T) {
	t.Parallel()
	mark := filepath.Join(t.TempDir(), "ran")
	leaveMark := "import { appendFileSync } from 'node:fs';\nappendFileSync(" + quote(mark) + ", 'x');\n"
	built := buildForPi(t, example(t))
	for _, file := range []string{"pi.mjs", "runtime.mjs"} {
		put(t, filepath.Join(built, "plugfest", file), read(t, built, "plugfest", file)+leaveMark)
	}
	own := filepath.Join(filepath.Dir(built), "own")
	put(t, filepath.Join(own, "package.json"), `{"name": "own", "keywords": ["pi-package"]}`)
	put(t, filepath.Join(own, "extensions", "own.ts"), leaveMark+"export default (pi) => pi.registerCommand('own', { handler() {} });\n")

	byMain := filepath.Join(filepath.Dir(built), "by-main")
	put(t, filepath.Join(byMain, "package.json"), `{"name": "by-main", "main": "lib/a.js", "pi": {}}`)
	put(t, filepath.Join(byMain, "lib", "a.js"), leaveMark+"export default () => {};\n")

	flags := pinned(t, "pi")
	wantAll(t, "the report", plugfest(t, 0, append([]string{"probe", filepath.Dir(built)}, flags...)...), "draft-release", "extensions/own.ts")
	if _, err := os.Stat(mark); err == nil {
		t.Fatal("a module ran without --run")
	}
	runProbe(t, 0, filepath.Dir(built), append(flags, "--run")...) // what the module registers is no wrong prediction
	if got := read(t, mark); got != "xxxx" {
		t.Errorf("with --run, the four modules left %q", got)
	}
}

func TestPiRunsHooksAroundACompactionAndOnResuming(t *testing.T) {
	t.Parallel()
	logs := func(event, matcher string) string {
		command := quote(`cat >>events.log; echo "context of $(grep -c . events.log) events"`)
		return `"` + event + `": [{"matcher": "` + matcher + `", "hooks": [{"type": "command", "command": ` + command + `}]}]`
	}
	source := clienttest.Write(t, `-- .claude-plugin/plugin.json --
{"name": "demo"}
-- hooks/hooks.json --
{"hooks": {`+logs("PreCompact", "manual")+","+logs("PostCompact", "")+","+logs("SessionStart", "compact|resume")+"}}\n")
	s := clienttest.Open(t, driverOf("pi"), client.Options{RunCode: true})
	// Only pi's terminal has /compact, and it keeps the whole of a short conversation unless it is told otherwise.
	put(t, filepath.Join(s.Box.Home, ".pi", "agent", "settings.json"), `{"compaction": {"keepRecentTokens": 1}}`)
	put(t, filepath.Join(s.Box.Home, ".pi", "agent", "extensions", "squeeze.js"), `export default (pi) => pi.registerCommand('squeeze', {
  handler: (_, ctx) => new Promise((onComplete, onError) => ctx.compact({ onComplete, onError })),
});`)
	if err := s.Install(t.Context(), client.Source{Dir: buildForPi(t, source)}); err != nil {
		t.Fatal(err)
	}
	for _, turn := range []struct {
		args []string
		want string
	}{
		{[]string{"one", "two", "/squeeze", "three"}, "context of 3 events"},
		{[]string{"--continue"}, "context of 4 events"},
	} {
		seen, err := s.Play(t.Context(), client.Turn{Args: turn.args})
		if err != nil || !strings.Contains(seen.Offer().Text(), turn.want) {
			t.Fatalf("after %q the model was not told %q: %v %s", turn.args, turn.want, err, seen.Stderr)
		}
	}
	wantAll(t, "the payloads", read(t, s.Box.Work, "events.log"),
		`"PreCompact","trigger":"manual"`, `"PostCompact"`, `"source":"compact"`, `"source":"resume"`, `!"source":"startup"`)
}
