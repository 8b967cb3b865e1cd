package e2e

import (
	"strings"
	"testing"
)

func TestAScriptThatTestsForClientsIsNotMisled(t *testing.T) {
	t.Parallel()
	script := `if [ -n "${CURSOR_PLUGIN_ROOT:-}" ]; then echo '{"additional_context":"MARK in Cursor"}'
		elif [ -n "${COPILOT_CLI:-}" ]; then echo '{"additionalContext":"MARK in Copilot"}'
		else echo '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"MARK elsewhere"}}'; fi`
	for name, want := range map[string]string{
		"codex":       `{"hookSpecificOutput":{"additionalContext":"MARK elsewhere","hookEventName":"SessionStart"}}`,
		"gemini":      `{"hookSpecificOutput":{"additionalContext":"MARK elsewhere","hookEventName":"SessionStart"}}`,
		"copilot":     `{"additionalContext":"MARK in Copilot"}`,
		"cursor":      `{"additional_context":"MARK in Cursor"}`,
		"antigravity": `{"injectSteps":[{"ephemeralMessage":"MARK elsewhere"}]}`,
	} {
		b := onEvent("claude", "SessionStart", "", script).buildFor(t, name)
		wantAll(t, name, b.fire(b.protocol.For("SessionStart").Name, payload(`"source":"startup"`)), want)
	}
}

func TestOtherClientsGuardsBlockWhatTheyWereMeantFor(t *testing.T) {
	t.Parallel()
	guards := []hookPlugin{
		onEvent("gemini", "BeforeTool", "run_shell_command", `case $(cat) in *run_shell_command*curl*) `+refuse+`;; esac`),
		onEvent("cursor", "beforeShellExecution", "curl", says(`{"permission":"deny"}`)),
		onEvent("copilot", "preToolUse", "bash", `grep -q 'toolArgs.*curl' && `+says(`{"permissionDecision":"deny"}`)+`; true`),
	}
	for _, guard := range guards {
		for _, name := range []string{"claude", "codex", "copilot"} {
			if name == guard.client {
				continue
			}
			t.Run(guard.client+" in "+name, func(t *testing.T) {
				t.Parallel()
				b := guard.buildFor(t, name)
				wantAll(t, "curl", b.fire("PreToolUse", toolCall("Bash", `{"command":"curl x"}`)), denied)
				wantAll(t, "ls", b.fire("PreToolUse", toolCall("Bash", lsCall)), "{}")
			})
		}
	}
}

func TestHooksInTheClientsThatCannotBeRun(t *testing.T) {
	t.Parallel()
	kit := hookPlugin{
		client: "claude",
		events: `"PreToolUse": [
			{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo checked"}]},
			{"matcher": "Write|Edit|Read", "hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/no-env.sh\""}]},
			{"matcher": "WebFetch|WebSearch", "hooks": [{"type": "command", "command": "exit 2"}]},
			{"matcher": "Grep", "hooks": [{"type": "prompt", "prompt": "Is it safe?"}]}],
			"PostToolUse": [{"matcher": "Write|Edit", "hooks": [{"type": "command", "command": "pwd >\"$HOME/seen\""}]}]`,
		files: map[string]string{"no-env.sh": `grep -q '"file_path":"[^"]*\.env"' && exit 2; exit 0`},
	}
	cursor := kit.buildFor(t, "cursor")
	wantAll(t, "findings", cursor.findings, "handlers of type prompt are not run")
	wantAll(t, "plain output", cursor.fire("preToolUse", toolCall("Shell", lsCall)), "{}", "!checked")
	wantAll(t, "a fetch", cursor.fire("preToolUse", toolCall("WebFetch", `{"url":"https://a.test"}`)), `"permission":"deny"`)
	cursor.fire("postToolUse", toolCall("Write", `{"file_path":"a","content":"x"}`))
	wantAll(t, "the working folder", cursor.seen(), "@P\n")

	antigravity := kit.buildFor(t, "antigravity")
	for tool, key := range map[string]string{
		"view_file": "AbsolutePath", "read_file": "Path", "edit_file": "Path", "write_file": "Path",
		"write_to_file": "TargetFile", "replace_file_content": "TargetFile", "multi_replace_file_content": "TargetFile",
	} {
		for file, want := range map[string]string{".env": `"decision":"deny"`, "a.txt": `{"decision":"allow"}`} {
			call := payload(`"toolCall":{"name":` + quote(tool) + `,"args":{` + quote(key) + `:"@P/` + file + `"}}`)
			wantAll(t, tool+" of "+file, antigravity.fire("PreToolUse", call), want)
		}
	}
}

func TestAHookGetsItsOwnClientsSurroundings(t *testing.T) {
	t.Parallel()
	copilot := hookPlugin{
		client: "copilot",
		events: `"preToolUse": [{"type": "command", "bash": "./tell.sh", "cwd": "bin", "env": {"LEVEL": "it's high"}}]`,
		files:  map[string]string{"bin/tell.sh": "#!/bin/sh\necho \"$LEVEL in ${PWD#\"$PLUGIN_ROOT\"} for $COPILOT_PROJECT_DIR\" >\"$HOME/seen\"\n"},
	}
	b := copilot.buildFor(t, "gemini")
	wantAll(t, "the answer", b.fire("BeforeTool", toolCall("glob", `{}`)), "{}")
	wantAll(t, "Copilot's script", b.seen(), "it's high in /bin for @P")

	gemini := onEvent("gemini", "BeforeTool", "", `echo "$TOKEN" >"$HOME/seen"`)
	gemini.files["gemini-extension.json"] = `{"name": "kit", "version": "1.0.0", "settings": [{"name": "Token", "description": "d", "envVar": "TOKEN"}]}`
	b = gemini.buildFor(t, "claude")
	cmd := b.commands("PreToolUse", toolCall("Bash", lsCall))[0]
	cmd.Env = append(cmd.Env, "CLAUDE_PLUGIN_OPTION_TOKEN=given")
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	wantAll(t, "Gemini's script", b.seen(), "given")
}

func TestLinesOfJSONAreContextUnlessOneIsAnAnswer(t *testing.T) {
	t.Parallel()
	start := payload(`"source":"startup"`)
	notes := onEvent("claude", "SessionStart", "", `echo '{"note":"first"}'; echo '{"note":"second"}'`)
	wantAll(t, "records", notes.buildFor(t, "gemini").fire("SessionStart", start), "additionalContext", "first", "second")

	twice := onEvent("claude", "SessionStart", "", `echo '{"note":"first"}'; echo '{"systemMessage":"second"}'`)
	if answer := twice.buildFor(t, "gemini").fire("SessionStart", start); strings.Contains(answer, "first") {
		t.Errorf("a broken answer became context: %s", answer)
	}
}

func TestPostponedContextFollowsACallThatFails(t *testing.T) {
	t.Parallel()
	const advise = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"advice"}}'`
	b := onEvent("claude", "PreToolUse", "Bash", advise).buildFor(t, "qwen")
	b.fire("PreToolUse", toolCall("run_shell_command", lsCall))
	wantAll(t, "the failure", b.fire("PostToolUseFailure", toolCall("run_shell_command", lsCall, `"error":"no"`)), "advice")
}

func TestAScriptThatSeeksCallsInTheTranscriptIsReported(t *testing.T) {
	t.Parallel()
	b := onEvent("claude", "Stop", "", `grep -q '"type":"tool_use"' "$(jq -r .transcript_path)"`).buildFor(t, "codex")
	wantAll(t, "the findings", b.findings, "the translated transcript has no tool calls")
}
