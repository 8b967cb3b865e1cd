package all_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

// The model has no place for these restrictions, so reading a build back cannot show that they are lost.

// The denial beside the approval is translated, and must not hide it.
func TestApprovalOfAnAgentsToolIsReported(t *testing.T) {
	from := all.Named("opencode")
	source := mustBuild(t, written(t, whole), from)
	agent := `{"file": "agents/a.md", "description": "Works.", "permission": {"bash": "ask", "webfetch": "deny"}}`
	targettest.Files{"plugfest/opencode.json": `{"format": 1, "name": "p", "agents": {"a": ` + agent + `}}`}.Write(t, source.dir)
	checkReportedElsewhere(t, source.dir, from, `"bash"`)
}

func TestApprovalOfAServersToolIsReported(t *testing.T) {
	source := written(t, targettest.Files{
		".codex-plugin/plugin.json": `{"name": "p", "version": "1.0.0", "mcpServers": "./.mcp.json"}`,
		".mcp.json":                 `{"mcpServers": {"db": {"command": "db", "tools": {"drop": {"approval_mode": "prompt"}}}}}`,
	})
	checkReportedElsewhere(t, source, all.Named("codex"), "tools")
}

func checkReportedElsewhere(t *testing.T, source string, from target.Target, words string) {
	eachTarget(t, func(t *testing.T, to target.Target) {
		b := mustBuild(t, source, to)
		if reported := b.warnsOfRestriction(words); reported == (to == from) {
			t.Errorf("reported is %t:\n%s", reported, b)
		}
	})
}

func TestArgumentsThatAreNoLongerEscapedAreReported(t *testing.T) {
	source := written(t, targettest.Files{
		geminiManifest:    named,
		"commands/x.toml": "description = 'Searches'\nprompt = 'Explain !{grep {{args}}}'\n",
	})
	isUnescaped := func(p *plugin.Prompt) bool { return strings.Contains(p.File.Blob.Text(), "!`grep $ARGUMENTS`") }
	isWarning := func(f *diag.Finding) bool { return f.Severity >= diag.Warning }
	eachTarget(t, func(t *testing.T, to target.Target) {
		b := mustBuild(t, source, to)
		if slices.ContainsFunc(b.Prompts, isUnescaped) && !slices.ContainsFunc(b.findings, isWarning) {
			t.Errorf("the shell gets the arguments as typed, and nothing says so:\n%s", b)
		}
	})
}
