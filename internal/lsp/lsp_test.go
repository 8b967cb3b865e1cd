package lsp

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/tree"
	"github.com/plugfest/plugfest/internal/validate"
)

const (
	skill    = "a/skills/pdf/SKILL.md"
	agent    = "a/agents/critic.md"
	manifest = "a/.claude-plugin/plugin.json"
	hooks    = "a/hooks/hooks.json"
	market   = ".claude-plugin/marketplace.json"
	cutSkill = "---\nname: pdf\ndescription: Reads 😀 files #1 and more\n---\nText.\n"
)

const repository = `
-- plugfest.yaml --
validate: {}
-- .claude-plugin/marketplace.json --
{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "a", "source": "./a", "version": "1.0.0"}, {"name": "b", "source": "./b"}]}
-- a/.claude-plugin/plugin.json --
{"name": "a", "version": "1.0.0"}
-- a/.mcp.json --
{"mcpServers": {"db": {"command": "serve"}}}
-- a/hooks/hooks.json --
{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}}
-- a/agents/critic.md --
---
name: critic
description: Criticises.
tools:
  - Read
---
Text.
-- a/skills/pdf/SKILL.md --
---
name: pdf
description: Reads files.
---
Use the a:critic agent.
-- a/skills/pdf/references/guide.md --
Text.
-- a/scripts/run.sh --
#!/bin/sh
-- b/.claude-plugin/plugin.json --
{"name": "b"}
-- b/skills/ship/SKILL.md --
---
name: ship
description: Ships #1.
---
-- g/gemini-extension.json --
{"name": "g", "version": "1.0.0"}
-- notes/todo.md --
---
`

func TestEachEditGivesWhatValidateGives(t *testing.T) {
	dir := unpack(t, repository)
	e := startEditor(t, dir, true)
	unsaved := map[string]string{}
	for _, rel := range []string{skill, agent, manifest, hooks, market, "plugfest.yaml"} {
		unsaved[filepath.Join(dir, rel)] = e.openSaved(rel)
	}
	var previous []string
	for _, edit := range [][2]string{
		{skill, cutSkill + "Use the a:critic agent.\n"},
		{skill, "---\nname: pdf\ndescription: Reads.\n---\nCall subagent_type=\"a:critic\".\n"},
		{agent, "---\nname: judge\n---\n"},
		{manifest, `{"name": "a", "version": "2.0.0"}`},
		{hooks, `{"hooks": {"PreTool": []}}`},
		{"plugfest.yaml", "validate:\n  rules:\n    value-cut: off\n"},
		{market, `{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "a", "source": "./gone"}]}`},
		{manifest, `{"name": `},
		{"plugfest.yaml", "validate: ["},
	} {
		e.change(edit[0], nil, edit[1])
		unsaved[filepath.Join(dir, edit[0])] = edit[1]
		result, err := validate.Run(t.Context(), validate.Options{Paths: []string{"."}, Unsaved: unsaved})
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for _, f := range diag.Shown(result.Findings, false) {
			want = append(want, fmt.Sprint(f.Span.Path(), f.Span.Position().Line, f.Sentence()))
		}
		for rel, diagnostics := range e.diagnostics() {
			for _, d := range diagnostics {
				got = append(got, fmt.Sprint(rel, d.Range.Start.Line+1, d.Message))
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) || slices.Equal(want, previous) {
			t.Errorf("after %q\n got %q\nwant %q\nwhich must differ from %q", edit, got, want, previous)
		}
		previous = want
	}
}

func TestNewerTargetsAreSparedUntilNamed(t *testing.T) {
	const prompt = "prompts/model.md" // only pi reads this folder, and it has a command of that name
	for name, c := range map[string]struct {
		files string
		want  int
	}{
		"not named":       {"", 0},
		"named":           {"-- plugfest.yaml --\ntargets: [pi]\n", 1},
		"with a manifest": {"-- package.json --\n" + `{"name": "p", "pi": {"prompts": ["./prompts"]}}`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			const files = "-- skills/s/SKILL.md --\n---\nname: s\ndescription: Does it.\n---\nDo it.\n" +
				"-- " + prompt + " --\n---\ndescription: Picks a model.\n---\nPick one.\n"
			e := startEditor(t, unpack(t, files+c.files), true)
			e.openSaved(prompt)
			if got := e.diagnostics()[prompt]; len(got) != c.want {
				t.Errorf("got %+v, want %d", got, c.want)
			}
			result, err := validate.Run(t.Context(), validate.Options{Paths: []string{"."}})
			if err != nil {
				t.Fatal(err)
			}
			if spared := len(result.Spared); spared != 1-c.want {
				t.Errorf("validate spares %d findings, want %d", spared, 1-c.want)
			}
		})
	}
}

func TestPositionsAndFixes(t *testing.T) {
	for name, saved := range map[string]string{
		"LF":   cutSkill,
		"CRLF": strings.ReplaceAll(cutSkill, "\n", "\r\n"),
		"BOM":  diag.BOM + cutSkill,
	} {
		t.Run(name, func(t *testing.T) {
			e := startEditor(t, unpack(t, repository), true)
			if err := os.WriteFile(skill, []byte(saved), 0o644); err != nil {
				t.Fatal(err)
			}
			shown := strings.TrimPrefix(saved, diag.BOM)
			e.open(skill, shown)
			e.change(skill, &textRange{position{2, 22}, position{2, 27}}, "📄")
			shown = strings.Replace(shown, "files", "📄", 1)

			params := e.about(skill)
			params.Range = textRange{position{2, 0}, position{2, 0}}
			var actions []codeAction
			e.call("textDocument/codeAction", params, &actions)
			if len(actions) != 1 || actions[0].Diagnostics[0].Range.Start != (position{2, 25}) {
				t.Fatalf("got %+v", actions)
			}
			edit := actions[0].Edit.Changes[params.Document.URI][0]
			want := strings.NewReplacer("Reads", `"Reads`, "more", `more"`).Replace(shown)
			if got := applied(buffer{text: shown}, edit); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			e.change(skill, &edit.Range, edit.NewText)
			if left := e.diagnostics()[skill]; slices.ContainsFunc(left, func(d diagnostic) bool { return d.Code == "value-cut" }) {
				t.Errorf("still %+v", left)
			}
		})
	}
}

func TestMakeExecutable(t *testing.T) {
	if !tree.HasModes {
		t.Skip("files have no executable bit here")
	}
	e := startEditor(t, unpack(t, repository), true)
	e.open(hooks, `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}\"/scripts/run.sh"}]}]}}`)
	var actions []codeAction
	e.call("textDocument/codeAction", e.about("a/scripts/run.sh"), &actions)
	if len(actions) != 1 {
		t.Fatalf("got %+v for %+v", actions, e.diagnostics())
	}
	e.call("workspace/executeCommand", actions[0].Command, nil)
	if left := e.diagnostics()["a/scripts/run.sh"]; len(left) > 0 {
		t.Errorf("still %+v", left)
	}
}

func TestSilence(t *testing.T) {
	for _, asWorkspace := range []bool{true, false} {
		e := startEditor(t, unpack(t, "-- docs/a.md --\n-- package.json --\n"), asWorkspace)
		e.open("package.json", "{")
		params, _ := e.cursorAt("docs/a.md", "---\ndescription: a #b\n‸\n---\n")
		var items []completionItem
		e.call("textDocument/completion", params, &items)
		if len(items) > 0 || len(e.diagnostics()) > 0 {
			t.Errorf("got %+v and %+v", items, e.diagnostics())
		}
	}
}

func TestALoneFileFindsItsPlugin(t *testing.T) {
	e := startEditor(t, unpack(t, strings.Replace(repository, "plugfest.yaml", "other.yaml", 1)), false)
	e.open(skill, cutSkill)
	if got := e.diagnostics(); len(got) != 1 || len(got[skill]) != 1 {
		t.Errorf("got %+v", got)
	}
	e.notify("textDocument/didClose", e.about(skill))
	if got := e.diagnostics()[skill]; len(got) != 0 {
		t.Errorf("the saved file has %+v", got)
	}
}

func TestCompletion(t *testing.T) {
	e := startEditor(t, unpack(t, repository), true)
	for _, c := range []struct{ file, text, label, want, absent string }{
		{skill, "---\r\nname: pdf\r\ndisa‸\r\n---\r\n", "disable-model-invocation", "\r\ndisable-model-invocation: \r\n", "name"},
		{skill, "---\nuser-invocable:‸", "false", "user-invocable: false", "name"},
		{skill, "---\nallowed-tools: Read, G‸\n---\n", "Grep", "Read, Grep\n", "name"},
		{skill, "---\nhooks:\n  Stop:\n    - hooks:\n        - ‸\n---\n", "command", "- command: \n", "Stop"},
		{agent, "---\ntools:\n- ‸\n---\n", "Bash", "- Bash\n", "model"},
		{"a/agents/new.md", "---\n‸", "maxTurns", "maxTurns: ", "permissionMode"},
		{manifest, `{"description": "😀", ‸, "name": "a"}`, "version", `"😀", "version": , "name"`, "name"},
		{manifest, `{"ke‸": []}`, "keywords", `{"keywords": []}`, "contextFileName"},
		{manifest, `{"mcpServers": {"s": {"ar‸`, "args", `{"args": `, "version"},
		{"g/gemini-extension.json", `{"‸"}`, "contextFileName", `{"contextFileName"}`, "userConfig"},
		{hooks, `{"hooks": {"‸`, "FileChanged", `{"FileChanged": `, "BeforeTool"},
		{"g/hooks/hooks.json", `{"hooks": {"‸`, "BeforeTool", `{"BeforeTool": `, "PreToolUse"},
		{hooks, `{"hooks": {"PreToolUse": [{"matcher": "Edit|W‸"`, "Write", `"Edit|Write"`, "matcher"},
		{hooks, `{"hooks": {"Stop": [{"hooks": [{"async": ‸}`, "true", `"async": true}`, "Bash"},
		{"a/.mcp.json", `{"db": {‸}}`, "command", `{"command": }`, "cwd"},
	} {
		if err := os.MkdirAll(filepath.Dir(c.file), 0o755); err != nil {
			t.Fatal(err)
		}
		params, text := e.cursorAt(c.file, c.text)
		var items []completionItem
		e.call("textDocument/completion", params, &items)
		results := map[string]string{}
		for _, item := range items {
			results[item.Label] = applied(text, item.Edit)
		}
		if !strings.Contains(results[c.label], c.want) || results[c.absent] != "" {
			t.Errorf("%q: %s gives %q, and %s gives %q", c.text, c.label, results[c.label], c.absent, results[c.absent])
		}
	}
}

func TestHover(t *testing.T) {
	e := startEditor(t, unpack(t, repository), true)
	for _, c := range []struct{ file, text, want string }{
		{agent, "---\nmax‸Turns: 3\n---\n", "Gemini (as `max_turns`)"},
		{agent, "---\nmax_‸turns: 3\n---\n", "Claude Code (as `maxTurns`)"},
		{agent, "---\ntools: Ba‸sh\n---\n", "runs a shell command"},
		{hooks, `{"hooks": {"Pre‸ToolUse": []}}`, "Gemini (as `BeforeTool`)"},
		{manifest, `{"output‸Styles": []}`, "**Honoured by:** Claude Code\n"},
	} {
		params, _ := e.cursorAt(c.file, c.text)
		var got hover
		e.call("textDocument/hover", params, &got)
		if !strings.Contains(got.Contents.Value, c.want) {
			t.Errorf("%q: got %q", c.text, got.Contents.Value)
		}
	}
}

func TestDefinition(t *testing.T) {
	e := startEditor(t, unpack(t, repository), true)
	const guide = "a/skills/pdf/references/guide.md"
	for _, c := range []struct{ file, text, want string }{
		{skill, "😀 Use the a:cri‸tic agent.", agent},
		{skill, "Then run /b:sh‸ip.", "b/skills/ship/SKILL.md"},
		{skill, "See [it](references/gu‸ide.md#top).", guide},
		{skill, "Read `references/gu‸ide.md`.", guide},
		{skill, "Call mcp__plugin_a_db__qu‸ery.", "a/.mcp.json"},
		{skill, "---\nagent: cri‸tic\n---\n", agent},
		{skill, "A cri‸tic of gone/file.md.", ""},
		{hooks, `{"hooks": {"Stop": [{"hooks": [{"command": "${CLAUDE_PLUGIN_ROOT}/scripts/r‸un.sh"`, "a/scripts/run.sh"},
		{market, `{"name": "m", "plugins": [{"name": "a", "source": "./‸a"}]}`, manifest},
	} {
		params, _ := e.cursorAt(c.file, c.text)
		var got location
		e.call("textDocument/definition", params, &got)
		if e.rel(got.URI) != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got.URI, c.want)
		}
	}
}

// Each file is typed byte by byte. A panic would be logged, and so fail the test.
func TestHalfTypedFiles(t *testing.T) {
	e := startEditor(t, unpack(t, repository), true)
	for _, rel := range []string{skill, agent, manifest, hooks, market, "a/.mcp.json"} {
		text := e.openSaved(rel)
		for end := range len(text) + 1 {
			e.change(rel, nil, text[:end])
			params := e.about(rel)
			params.Position = buffer{text: text}.position(end)
			for _, method := range []string{"completion", "hover", "definition", "codeAction"} {
				e.call("textDocument/"+method, params, nil)
			}
		}
	}
	if got := e.diagnostics(); len(got[skill])+len(got[manifest])+len(got[hooks])+len(got[market]) > 0 {
		t.Errorf("the finished files have %+v", got)
	}
}

func TestMalformedMessages(t *testing.T) {
	var in, out strings.Builder
	var wanted []string
	for _, c := range [][2]string{
		{`{"id": 1, "method": "shutdown"}`, `-32002`},
		{`{"id": 2, "method": "initialize", "params": {}}`, `"hoverProvider"`},
		{`{"id": 3, "meth`, `"id":null,"error":{"code":-32700`},
		{``, `-32700`},
		{`[]`, `-32600`},
		{`{"id": 4, "method": 5}`, `"id":4,"error":{"code":-32600`},
		{`{"id": 5, "method": "nothing"}`, `-32601`},
		{`{"id": 6, "method": "textDocument/hover"}`, `-32602`},
		{`{"id": 7, "method": "textDocument/hover", "params": {"position": "x"}}`, `-32602`},
		{`{"method": "textDocument/didChange", "params": {"textDocument": {"uri": "%"}}}`, ``},
		{`{"id": 8, "result": null}`, ``},
		{`{"id": 9, "method": "textDocument/hover", "params": {"position": {"line": -1}}}`, `"id":9,"result":null`},
		{`{"method": "exit"}`, ``},
	} {
		fmt.Fprintf(&in, "stray line\nContent-Length: %d\r\n\r\n%s", len(c[0]), c[0])
		wanted = append(wanted, c[1])
	}
	if err := Serve(t.Context(), strings.NewReader(in.String()), &out, io.Discard, "test"); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
	for _, want := range wanted {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s is not in\n%s", want, &out)
		}
	}
}

func TestBaselineAndChangesOnDisk(t *testing.T) {
	const known = "b/skills/ship/SKILL.md"
	e := startEditor(t, unpack(t, repository), true)
	e.openSaved(skill)
	if got := e.diagnostics()[known]; len(got) != 1 {
		t.Fatalf("a file that is not open has %+v", got)
	}
	result, err := validate.Run(t.Context(), validate.Options{Paths: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	config := []byte("validate: {baseline: known.json}\n")
	if err := errors.Join(result.WriteBaseline("known.json"), os.WriteFile("plugfest.yaml", config, 0o644)); err != nil {
		t.Fatal(err)
	}
	e.notify("workspace/didChangeWatchedFiles", watchedParams{[]fileEvent{{e.about("plugfest.yaml").Document.URI}}})
	if got := e.diagnostics()[known]; len(got) != 0 {
		t.Errorf("the baseline leaves %+v", got)
	}
}
