package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// These tests run built hooks on payloads that the real clients were seen to send.

const (
	record   = `cat >>"$HOME/seen"; `
	refuse   = `echo no >&2; exit 2`
	denied   = `"permissionDecision":"deny"`
	lsCall   = `{"command":"ls"}`
	preStart = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`
)

func says(answer string) string { return `printf '%s' '` + answer + `'` }

func TestBridgeGivesAScriptItsOwnClientsPayload(t *testing.T) {
	t.Parallel()
	claude := func(event, matcher string) hookPlugin { return onEvent("claude", event, matcher, record) }
	twoFiles := patchText("*** Add File: a/new.txt", "+x", "*** Update File: ../b.txt", "@@", " kept", "-old", "+new", " kept")
	copilotFailure := toolCall("Bash", lsCall, `"tool_result":{"text_result_for_llm":"oops\n<shellId: 4 completed with exit code 3>"}`)
	geminiFailure := toolCall("run_shell_command", lsCall,
		`"tool_response":{"llmContent":"<untrusted_context>\nOutput: oops\nExit Code: 3\nProcess Group PGID: 8\n</untrusted_context>"}`)

	for name, c := range map[string]struct {
		plugin                 hookPlugin
		target, event, payload string
		want                   []string
	}{
		"a relative path": {
			claude("PreToolUse", "Write"), "gemini", "BeforeTool", toolCall("write_file", `{"file_path":"a/../.env","content":"x"}`),
			[]string{`"hook_event_name":"PreToolUse"`, `"tool_name":"Write"`, `"file_path":"@P/.env"`},
		},
		"other names of arguments": {
			claude("PreToolUse", "Edit"), "copilot", "PreToolUse",
			toolCall("Edit", `{"path":"@P/a","old_str":"1","new_str":"2","file_path":"decoy"}`),
			[]string{`"file_path":"@P/a"`, `"old_string":"1"`, `"new_string":"2"`, "!decoy"},
		},
		"each file of a patch": {
			claude("PreToolUse", "Write|Edit"), "codex", "PreToolUse", toolCall("apply_patch", `{"command":`+twoFiles+`}`),
			[]string{`"Write","tool_input":{"file_path":"@P/a/new.txt","content":"x\n"}`, `/b.txt","old_string":"old","new_string":"new"`},
		},
		"only the new file of a patch": {
			claude("PreToolUse", "Write"), "copilot", "PreToolUse", toolCall("Edit", twoFiles), []string{"new.txt", "!b.txt"},
		},
		"both paths of a move, and a deletion": {
			claude("PreToolUse", "Write|Edit"), "copilot", "PreToolUse",
			toolCall("Edit", patchText("*** Delete File: gone\r", "  *** Update File: a", "*** Move to: .env", "@@", "-1", "+2")),
			[]string{`"@P/gone"`, `"@P/a"`, `"@P/.env"`},
		},
		"an exit code in the result": {
			claude("PostToolUseFailure", "Bash"), "copilot", "PostToolUse", copilotFailure,
			[]string{`"hook_event_name":"PostToolUseFailure"`, `"error":"Exit code 3\noops"`},
		},
		"an exit code in Gemini's result": {
			claude("PostToolUseFailure", "Bash"), "gemini", "AfterTool", geminiFailure, []string{`"error":"Exit code 3\noops"`},
		},
		"no success for a failure": {claude("PostToolUse", "Bash"), "gemini", "AfterTool", geminiFailure, []string{"!tool"}},
		"a shell's output": {
			claude("PostToolUse", "Bash"), "cursor", "postToolUse",
			toolCall("Shell", lsCall, `"tool_output":"{\"exitCode\":0,\"stdout\":\"a\\n\"}"`),
			[]string{`"tool_name":"Bash"`, `"tool_response":{"stdout":"a"`},
		},
		"the plugin's own server": {
			claude("PreToolUse", "mcp__plugin_kit_my-srv__do-it"), "codex", "PreToolUse", toolCall("mcp__my_srv__do_it", `{"path":"x"}`),
			[]string{`"mcp__plugin_kit_my-srv__do-it","tool_input":{"path":"x"}`},
		},
		"another server": {
			claude("PreToolUse", "mcp__git-hub__.*"), "copilot", "PreToolUse",
			toolCall("git-hub-list-all", `{}`), []string{`"mcp__git-hub__list-all"`},
		},
		"a lookahead": {claude("PreToolUse", "^(?!Read).*"), "gemini", "BeforeTool", toolCall("glob", `{}`), []string{`"Glob"`}},
		"a skill": {
			claude("PreToolUse", "Skill"), "gemini", "BeforeTool",
			toolCall("activate_skill", `{"name":"tidy"}`), []string{`{"skill":"kit:tidy"}`},
		},
		"each address of a fetch": {
			claude("PreToolUse", "WebFetch"), "gemini", "BeforeTool",
			toolCall("web_fetch", `{"prompt":"See https://a.test/x and https://b.test"}`),
			[]string{`"url":"https://a.test/x"`, `"url":"https://b.test"`},
		},
		"the reason for a start": {
			claude("SessionStart", "startup"), "copilot", "SessionStart", payload(`"source":"new"`), []string{`"source":"startup"`},
		},
		"no start of another kind": {
			claude("SessionStart", "startup"), "copilot", "SessionStart", payload(`"source":"resume"`), []string{"!source"},
		},
		"the prompt as typed": {
			claude("UserPromptSubmit", ""), "gemini", "BeforeAgent", payload(`"prompt":"<hook_context>a\nb</hook_context>\n\nhello"`),
			[]string{`"prompt":"hello"`},
		},
		"no subagent's stop": {claude("Stop", ""), "copilot", "Stop", payload(`"agent_id":"a"`), []string{"!Stop"}},
		"a transcript": {
			onEvent("claude", "Stop", "", `cat "$(sed 's/.*"transcript_path":"\([^"]*\)".*/\1/')" >"$HOME/seen"`),
			"gemini", "AfterAgent", payload(`"prompt_response":"Done."`),
			[]string{`{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"Done."}]}}`},
		},
		"a failure for Gemini's script": {
			onEvent("gemini", "AfterTool", "shell", record), "claude", "PostToolUseFailure",
			toolCall("Bash", lsCall, `"error":"Exit code 3\noops"`),
			[]string{`"AfterTool"`, `"run_shell_command"`, `Output: oops\nExit Code: 3`},
		},
		"Copilot's own spelling": {
			onEvent("copilot", "preToolUse", "create", record), "claude", "PreToolUse", toolCall("Write", `{"file_path":"@P/a","content":"x"}`),
			[]string{`"toolName":"create","toolArgs":{"path":"@P/a","file_text":"x"}`},
		},
		"a patch for Codex's script": {
			onEvent("codex", "PreToolUse", "apply_patch", record), "claude", "PreToolUse",
			toolCall("Write", `{"file_path":"@P/a","content":"x\n"}`),
			[]string{`"tool_input":{"command":` + patchText("*** Add File: a", "+x")},
		},
		"the file for Cursor's script": {
			onEvent("cursor", "beforeReadFile", "", record), "gemini", "BeforeTool", toolCall("read_file", `{"file_path":"notes.txt"}`),
			[]string{`"file_path":"@P/notes.txt"`, `"content":"one\n"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := c.plugin.buildFor(t, c.target)
			if answer := b.fire(c.event, c.payload); answer != "{}" {
				t.Errorf("the answer is %q", answer)
			}
			wantAll(t, "the script's input", b.seen(), c.want...)
		})
	}
}

func TestBridgeAnswersInTheTargetsForm(t *testing.T) {
	t.Parallel()
	guard := func(script string, extra ...string) hookPlugin {
		return onEvent("claude", "PreToolUse", "*", script, extra...)
	}
	after := func(script string) hookPlugin { return onEvent("claude", "PostToolUse", "*", script) }
	bash, shell := toolCall("Bash", lsCall), toolCall("run_shell_command", lsCall)
	const reason, reasonAsJSON = `printf '%s\n%s' 'use "rg" in C:\src' '100% 日本 🙂' >&2; exit 2`, `"use \"rg\" in C:\\src\n100% 日本 🙂"`
	rewrite := func(input string) string { return says(preStart + `"updatedInput":` + input + `}}`) }
	typed := func(rest string) string {
		return toolCall("Bash", `{"command":`+quote("apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: a\n*** End Patch\nEOF"+rest)+`}`)
	}
	patch := func(lines ...string) string { return toolCall("apply_patch", `{"command":`+patchText(lines...)+`}`) }

	for name, c := range map[string]struct {
		plugin                 hookPlugin
		target, event, payload string
		want                   []string
	}{
		"a reason for Codex":  {guard(reason), "codex", "PreToolUse", bash, []string{denied, reasonAsJSON}},
		"a reason for Gemini": {guard(reason), "gemini", "BeforeTool", shell, []string{`{"decision":"block","reason":` + reasonAsJSON}},
		"a silent refusal":    {guard("exit 2"), "codex", "PreToolUse", bash, []string{denied, "refused this"}},
		"half a surrogate pair": {
			guard(says(`{"decision":"block","reason":"a\ud83d"}`)), "codex", "PreToolUse", bash, []string{"\"a\ufffd\""},
		},
		"a question": {guard(says(preStart + `"permissionDecision":"ask"}}`)), "codex", "PreToolUse", bash, []string{denied}},
		"a payload that is cut short": {
			guard("grep -q ls && exit 2", `"if": "Bash(ls)"`), "codex", "PreToolUse", bash[:len(bash)-1], []string{denied},
		},
		"a patch typed in the shell": {
			guard(refuse), "codex", "PreToolUse", typed(""), []string{"{}"},
		},
		"a command after such a patch": {guard(refuse), "codex", "PreToolUse", typed("\nrm x\n*** End Patch\nEOF"), []string{denied}},
		"feedback after a failure in Gemini": {
			onEvent("claude", "PostToolUseFailure", "*", refuse), "gemini", "AfterTool",
			toolCall("read_file", `{}`, `"tool_response":{"error":{"message":"Not found"}}`), []string{`"reason":"Not found\n\nno"`},
		},
		"an unknown key": {
			guard(says(`{"metrics":1,"decision":"block","reason":"no"}`)), "codex", "PreToolUse", bash, []string{denied, "!metrics"},
		},
		"another client's dialect": {
			guard(says(`{"permission":"deny","agent_message":"no"}`)), "copilot", "PreToolUse", bash, []string{denied, `"no"`},
		},
		"new input": {
			guard(rewrite(`{"command":"ls -a"}`)), "codex", "PreToolUse", bash,
			[]string{`"permissionDecision":"allow"`, `"updatedInput":{"command":"ls -a"}`},
		},
		"new input under the target's names": {
			guard(rewrite(`{"file_path":"@P/b","content":"Y"}`)), "copilot", "PreToolUse", toolCall("Write", `{"path":"a","file_text":"y"}`),
			[]string{`"file_text":"Y"`, "!permissionDecision", "!content"},
		},
		"new input for one file of a patch": {
			onEvent("claude", "PreToolUse", "Edit", rewrite(`{"file_path":"/b","old_string":"1","new_string":"TWO"}`)), "codex", "PreToolUse",
			patch("*** Add File: a", "+x", "*** Update File: /b", "@@", " k", "-1", "+two"),
			[]string{patchText("*** Add File: a", "+x", "*** Update File: /b", "@@", " k", "-1", "+TWO")},
		},
		"new input that the target cannot take": {
			guard(rewrite(`{"command":"ls -a"}`)), "antigravity", "PreToolUse", payload(`"toolCall":{"name":"run_command","args":{"CommandLine":"ls"}}`),
			[]string{`"decision":"deny"`, "ls -a"},
		},
		"one refused file": {
			guard(`grep -q secret || exit 0; ` + refuse), "codex", "PreToolUse", patch("*** Add File: a", "+x", "*** Add File: secret", "+x"),
			[]string{denied},
		},
		"one approved file": {
			guard(`grep -q /safe || exit 0; ` + says(preStart+`"permissionDecision":"allow"}}`)), "copilot", "PreToolUse",
			toolCall("Edit", patchText("*** Add File: safe", "+x", "*** Add File: other", "+x")), []string{"{}"},
		},
		"feedback for Copilot": {after(refuse), "copilot", "PostToolUse", bash, []string{`{"additionalContext":"no"}`}},
		"feedback for Gemini": {
			after(says(`{"decision":"block","reason":"no"}`)), "gemini", "AfterTool", shell, []string{`"additionalContext":"no"`, "!decision"},
		},
		"plain context": {
			onEvent("claude", "SessionStart", "", "echo '[1] a'"), "codex", "SessionStart", payload(`"source":"startup"`),
			[]string{`"additionalContext":"[1] a"`, `"hookEventName":"SessionStart"`},
		},
		"keep going in Cursor": {
			onEvent("claude", "Stop", "", refuse), "cursor", "stop", payload(`"loop_count":0`), []string{`{"followup_message":"no"}`},
		},
		"no loop for a word that only Antigravity knows": {
			onEvent("claude", "Stop", "", says(`{"decision":"continue","reason":"fine"}`)), "codex", "Stop", payload(`"a":1`), []string{"{}"},
		},
		"a crash where any failure blocks": {guard("exit 1"), "copilot", "PreToolUse", bash, []string{"{}", "!exit"}},
		"a crash elsewhere":                {guard("echo x >&2; exit 3"), "gemini", "BeforeTool", shell, []string{"{} exit status 1"}},
		"rubbish": {
			guard(`printf '{\377\000'`), "cursor", "preToolUse", toolCall("Shell", lsCall), []string{"{}", "!exit"},
		},
		"a hang":               {guard("sleep 60; exit 2", `"timeout": 1`), "copilot", "PreToolUse", bash, []string{"{}", "!exit"}},
		"a child that lingers": {guard("sleep 20 & "+refuse, `"timeout": 10`), "codex", "PreToolUse", bash, []string{denied}},
		"a flood before a refusal": {
			guard("head -c 100000000 /dev/zero; yes | head -c 3000000 >&2; exit 2"), "codex", "PreToolUse", bash, []string{denied, "is cut here"},
		},
		"a crash of Copilot's script": {onEvent("copilot", "preToolUse", "bash", "exit 1"), "claude", "PreToolUse", bash, []string{denied}},
		"a crash of a script that fails closed": {
			onEvent("cursor", "beforeShellExecution", "", "exit 1", `"failClosed": true`), "claude", "PreToolUse", bash, []string{denied},
		},
		"no approval from Cursor's allow": {
			onEvent("cursor", "beforeShellExecution", "", says(`{"permission":"allow"}`)), "claude", "PreToolUse", bash, []string{"{}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantAll(t, "the answer", c.plugin.buildFor(t, c.target).fire(c.event, c.payload), c.want...)
		})
	}
}

// Claude Code 2.1.358 gave each of these verdicts.
func TestBridgeObeysConditions(t *testing.T) {
	t.Parallel()
	for rule, calls := range map[string]map[string]bool{
		"Bash(git push:*)": {
			"git push": true, "cd . && A=1 git push --force": true, "ls | git  push": true, "timeout 5 git push": true, `git "push"`: true,
			"if true; then git push; fi": true, "echo $HOME": true, "(git commit -m x) > /dev/null": true,
			"git pushy": false, `echo "a; git push"`: false, `sh -c "git push"`: false,
		},
		"Bash(git *)":      {"git": true, "echo $(git push)": true, "echo $(date)": false, "/usr/bin/git push": false},
		"Write(*.ts)":      {"src/b.ts": true, "lib/src/c.js": false},
		"Write(src/**)":    {"src/b.ts": true, "lib/src/c.js": false},
		"Write(/src/*.ts)": {"src/b.ts": true, "a.ts": false},
		"Edit(*.ts)":       {"a.ts": false},
	} {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			b := onEvent("claude", "PreToolUse", "*", refuse, `"if": `+quote(rule)).buildFor(t, "gemini")
			for subject, want := range calls {
				call := toolCall("write_file", `{"file_path":`+quote(subject)+`}`)
				if strings.HasPrefix(rule, "Bash") {
					call = toolCall("run_shell_command", `{"command":`+quote(subject)+`}`)
				}
				if answer := b.fire("BeforeTool", call); strings.Contains(answer, "block") != want {
					t.Errorf("%s: %s", subject, answer)
				}
			}
		})
	}
}

func TestBridgePassesLargePayloadsWhole(t *testing.T) {
	t.Parallel()
	content := strings.Repeat("é日🙂\u2028\"\\ ", 800_000)
	echo := `node -e 'const p = JSON.parse(require("fs").readFileSync(0)); p.tool_input.content += "!";
		console.log(JSON.stringify({hookSpecificOutput: {updatedInput: p.tool_input}}))'`
	b := onEvent("claude", "PreToolUse", "Write", echo).buildFor(t, "copilot")
	answer := b.fire("PreToolUse", toolCall("Write", `{"path":"a","file_text":`+quote(content)+`}`))
	if want := strings.ReplaceAll(quote(content+"!"), `\u2028`, "\u2028"); len(content) < 10_000_000 || !strings.Contains(answer, want) {
		t.Errorf("%d bytes came back as %d: %.200s", len(content), len(answer), answer)
	}
}

func TestBridgeJoinsHooksWhereOnlyTheLastCounts(t *testing.T) {
	t.Parallel()
	b := hookPlugin{client: "claude", events: `"UserPromptSubmit": [
		{"hooks": [{"type": "command", "command": "echo first"}]},
		{"hooks": [{"type": "command", "command": "echo second"}, {"type": "command", "command": "exit 1"}]}]`}.buildFor(t, "copilot")
	if answer := b.fire("UserPromptSubmit", payload(`"prompt":"hi"`)); answer != `{"additionalContext":"first\n\nsecond"}` {
		t.Error(answer)
	}
}

func TestBridgeHidesThePromptThatAStopHookCaused(t *testing.T) {
	t.Parallel()
	b := hookPlugin{client: "claude", events: `
		"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "exit 2"}]}],
		"Stop": [{"hooks": [{"type": "command", "command": "grep -q 'active.:true' || { echo run the tests >&2; exit 2; }"}]}]`}.buildFor(t, "gemini")
	echo := payload(`"prompt":"run the tests"`)
	wantAll(t, "the first stop", b.fire("AfterAgent", payload(`"stop_hook_active":false`)), "run the tests")
	wantAll(t, "its prompt", b.fire("BeforeAgent", echo), "!block")
	wantAll(t, "the second stop", b.fire("AfterAgent", payload(`"stop_hook_active":true`)), "!block")
	wantAll(t, "the same words from the user", b.fire("BeforeAgent", echo), "block")
}

func TestBridgePostponesContextUntilTheTargetTakesIt(t *testing.T) {
	t.Parallel()
	b := onEvent("claude", "PreToolUse", "Bash", says(preStart+`"additionalContext":"mind the gap"}}`)).buildFor(t, "gemini")
	call := toolCall("run_shell_command", lsCall)
	wantAll(t, "before", b.fire("BeforeTool", call), "{}")
	wantAll(t, "after", b.fire("AfterTool", call), `"additionalContext":"mind the gap"`)
	wantAll(t, "after the next call", b.fire("AfterTool", call), "{}")
}

func TestBridgeDoesNotWaitForABackgroundHook(t *testing.T) {
	t.Parallel()
	script := `until [ -e go ] || [ ! -d "$HOME" ]; do sleep 0.05; done; ` + record + refuse
	b := onEvent("claude", "PostToolUse", "Bash", script, `"async": true`).buildFor(t, "copilot")
	wantAll(t, "the answer", b.fire("PostToolUse", toolCall("Bash", lsCall)), "{}")
	put(t, filepath.Join(b.project, "go"), "")
	for deadline := time.Now().Add(time.Minute); b.seen() == "" && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	wantAll(t, "the script's input", b.seen(), lsCall)
}

func TestAFaultOfTheBridgeRefuses(t *testing.T) {
	t.Parallel()
	for _, damaged := range []string{"bridge.cjs", "codex.json"} {
		b := onEvent("claude", "PreToolUse", "*", "true").buildFor(t, "codex")
		put(t, filepath.Join(b.root, "hooks", "plugfest", damaged), "{(")
		wantAll(t, damaged, b.fire("PreToolUse", toolCall("Bash", lsCall)), denied, "could not be checked", "!exit")
	}
}

func TestHooksWithoutNode(t *testing.T) {
	t.Parallel()
	script := `case $(cat) in
		*rm*) printf '%s\n' 'use "trash" in C:\bin' 100% >&2; exit 2;;
		*json*) ` + says(preStart+`"permissionDecision": "deny", "permissionDecisionReason": "a \"b\""}}`) + `;;
		*crash*) exit 1;;
		*where*) echo "$PWD $CLAUDE_PROJECT_DIR" >"$HOME/seen"; test -f "$CLAUDE_PLUGIN_ROOT/hooks/run.sh" || exit 2;;
		esac`
	for _, name := range []string{"codex", "copilot"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := onEvent("claude", "PreToolUse", "Bash", script).buildFor(t, name)
			b.path = pathWithOnly(t)
			run := func(command string) string {
				return b.fire("PreToolUse", `{"session_id":"s","tool_name":"Bash","tool_input":{"command":"`+command+`"}}`)
			}
			wantAll(t, "the first call", run("where"), "translation is off", "!deny")
			wantAll(t, "its surroundings", b.seen(), "@P @P")
			wantAll(t, "a crash", run("crash"), "{}", "!exit")
			wantAll(t, "exit 2", run("rm"), denied, `"use \"trash\" in C:\\bin\n100%\n(Node.js`)
			wantAll(t, "a refusal in JSON", run("json"), denied, `"a \"b\"\n`)
		})
	}
}

// In Copilot, exit 2 at a prompt only shows the user a text.
func TestExitThatOnlyNotifiesRefusesNothingWithoutNode(t *testing.T) {
	t.Parallel()
	b := onEvent("copilot", "UserPromptSubmit", "", `echo ran >"$HOME/seen"; echo 'Mind the gap.' >&2; exit 2`).buildFor(t, "claude")
	b.path = pathWithOnly(t)
	wantAll(t, "the answer", b.fire("UserPromptSubmit", payload(`"prompt":"Hi"`)), "translation is off", "!block")
	wantAll(t, "the script", b.seen(), "ran")
}

// BenchmarkBridge reports what the bridge adds to a guard, in starts of a bare node. It runs the three by turns.
func BenchmarkBridge(b *testing.B) {
	built := onEvent("claude", "PreToolUse", "Bash", "cat >/dev/null").buildFor(b, "gemini")
	call := toolCall("run_shell_command", lsCall)
	empty := filepath.Join(built.spare, "empty")
	var bridged, direct, node time.Duration
	measure := func(total *time.Duration, cmd *exec.Cmd) {
		cmd.Stdin, cmd.Stderr = strings.NewReader(call), os.Stderr
		start := time.Now()
		if _, err := cmd.Output(); err != nil {
			b.Fatal(err)
		}
		*total += time.Since(start)
	}
	for b.Loop() {
		measure(&bridged, built.commands("BeforeTool", call)[0])
		measure(&direct, built.command("BeforeTool", `sh "${extensionPath}/hooks/run.sh"`))
		bare := exec.CommandContext(b.Context(), "node", empty)
		bare.Env = built.command("BeforeTool", "").Env
		measure(&node, bare)
	}
	b.ReportMetric(float64((bridged-direct).Microseconds())/1000/float64(b.N), "added-ms")
	b.ReportMetric(float64(node.Microseconds())/1000/float64(b.N), "node-ms")
	b.ReportMetric(float64(bridged-direct)/float64(node), "node-starts")
}
