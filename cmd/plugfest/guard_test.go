//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestAGuardsVerdictArrivesInEachClientsForm runs built hook commands as the clients do.
func TestAGuardsVerdictArrivesInEachClientsForm(t *testing.T) {
	source, out := t.TempDir(), filepath.Join(t.TempDir(), "a b")
	writeFiles(t, source, map[string]string{
		".claude-plugin/plugin.json": `{"name": "p"}`,
		"hooks/hooks.json":           `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true && sh ${CLAUDE_PLUGIN_ROOT}/guard.sh"}]}]}}`,
		"guard.sh": `test -f "$CLAUDE_PLUGIN_ROOT/guard.sh" || exit 0
case $(cat) in
*loud*) printf 'no "way"\n' >&2; exit 2 ;;
*silent*) exit 2 ;;
*json*) echo '{"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "by JSON"}}' ;;
*crash*) exit 127 ;;
*'"tool_name":"Bash"'* | *'"file_path":'*) echo renamed >&2; exit 2 ;;
esac`,
	})
	if r := runJSON(t, "build", source, "--out-dir", out); r.exit != 0 {
		t.Fatal(r.errors())
	}
	for _, c := range []struct {
		folder, file, denial, nativePayload string
		exit                                int
	}{
		{"codex/plugins/p", "hooks/hooks.json", `^REASON`, "", 2},
		{"gemini/p", "hooks/hooks.json", `^REASON`, `{"tool_name":"run_shell_command"}`, 2},
		{"copilot/plugins/p", "hooks/hooks.json", `"permissionDecision":"deny","permissionDecisionReason":"REASON`, `{"tool_name":"Write","tool_input":{"path":"a"}}`, 0},
		{"antigravity/p", "hooks.json", `^\{"decision":"deny","reason":"REASON`, `{"toolCall":{"args":{"CommandLine":"a \"b\""},"name":"run_command"}}`, 0},
	} {
		root := filepath.Join(out, c.folder)
		line, err := strconv.Unquote(regexp.MustCompile(`"command": (".*")`).FindStringSubmatch(readFile(t, root, c.file))[1])
		if err != nil {
			t.Fatal(err)
		}
		reasons := map[string]string{"loud": `no \\?"way\\?"`, "silent": "Blocked", "json": "by JSON", "crash": "", "harmless": ""}
		if c.nativePayload != "" {
			reasons[c.nativePayload] = "renamed"
		}
		for payload, reason := range reasons {
			hook := exec.CommandContext(t.Context(), "sh", "-c", strings.ReplaceAll(line, "${extensionPath}", root))
			hook.Dir, hook.Stdin = root, strings.NewReader(payload)
			if hook.Env = []string{"PATH=" + os.Getenv("PATH"), "CLAUDE_PROJECT_DIR=" + source}; strings.Contains(c.folder, "plugins") {
				hook.Env = append(hook.Env, "PLUGIN_ROOT="+root, "CLAUDE_PLUGIN_ROOT="+root)
			}
			output, _ := hook.CombinedOutput()
			exit := hook.ProcessState.ExitCode()
			blocked := exit == c.exit && regexp.MustCompile(strings.Replace(c.denial, "REASON", reason, 1)).Match(output)
			if reason != "" && !blocked || reason == "" && (exit != 0 || strings.Contains(string(output), "deny")) {
				t.Errorf("%s with %s: exit %d, %q", c.folder, payload, exit, output)
			}
		}
	}
}
