package validate_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

// mustSay gives, for each fault that authors reported, the words for its cause, its effect and its cure.
var mustSay = map[string][]string{
	"skill-description-unquoted-colon":   {`description has an unquoted colon (": ")`, "copilot: the skill is dropped", "quote the value"},
	"skill-description-cut-at-hash":      {`cut at " #"`, `only "Tidies meeting notes for the" is left`, "quote the value"},
	"skill-description-over-1024":        {"1162 characters", "more than 1024 is dropped"},
	"skill-missing-description":          {"description is missing", "codex: the skill is dropped"},
	"skill-manual-only-ignored-by-codex": {"disable-model-invocation is ignored", "policy.allow_implicit_invocation: false", "agents/openai.yaml"},
	"skill-filename-lowercase":           {"must be named SKILL.md", "not found on Linux"},
	"skill-nested-in-category":           {"one level below skills/", "move it", "list its folder"},
	"skills-symlink-leaves-plugin":       {"symbolic link", "an install leaves links out", "ship real files"},
	"hook-script-leaves-plugin":          {"outside the plugin", "absent after an install"},
	"manifest-agents-is-directory":       {"must list .md files", "install fails", "leave the key out"},
	"manifest-path-without-dot-slash":    {"does not start with ./", "install fails"},
	"hooks-missing-wrapper":              {`inside a top-level "hooks" object`, "none of the file's hooks runs"},
	"hook-script-missing":                {"scripts/greet.sh does not exist"},
	"hook-script-not-executable":         {"run directly but is not executable"},
	"hook-root-unquoted":                 {"${CLAUDE_PLUGIN_ROOT} is not quoted", "when the path has a space"},
	"hook-claude-event-in-gemini":        {"UserPromptSubmit", "skipped", "nearest event is BeforeAgent"},
	"hooks-claude-format-in-cursor":      {"version 1, camelCase events and flat entries", "its own file"},
	"agent-claude-tools-in-gemini":       {"Read, Grep", "read_file, grep_search", "the agent is dropped"},
	"mcp-url-without-type":               {`add "type": "http"`, "server is dropped"},
	"mcp-claude-root-in-codex":           {"${CLAUDE_PLUGIN_ROOT} is not expanded", "args", "cannot start"},
}

func TestReportedFaults(t *testing.T) {
	root := filepath.Join(testenv.Unpack(t, "cases/reports.tar.gz"), "reports")
	for _, row := range targettest.Recorded(t, "cases/reports.tsv") {
		name, targets, file, severity := row[0], strings.Split(row[1], ","), row[2], row[3]
		t.Run(name, func(t *testing.T) {
			t.Chdir(filepath.Join(root, name))
			shown := func(targets ...string) []diag.Diagnostic {
				return diag.Diagnostics(slices.DeleteFunc(targettest.Validate(t, ".", targets...), func(f *diag.Finding) bool { return f.Severity == diag.Note }))
			}
			found := shown(targets...)
			if severity == "clean" {
				if found = append(found, shown()...); len(found) > 0 {
					t.Errorf("found %+v", found)
				}
				return
			}
			if len(found) != 1 || found[0].File != file || found[0].Severity != severity || !slices.Equal(found[0].Targets, targets) {
				t.Fatalf("found %+v, want one %s at %s for %s", found, severity, file, targets)
			}
			if mustSay[name] == nil {
				t.Errorf("no words are listed for: %s", row[4])
			}
			for _, words := range mustSay[name] {
				if !strings.Contains(found[0].Message, words) {
					t.Errorf("%q does not say %q", found[0].Message, words)
				}
			}
		})
	}
}
