package all_test

import (
	"slices"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

func TestServerSettingSurvivesOrIsReported(t *testing.T) {
	const bundled = `"command": "${extensionPath}/run.sh"`
	for _, row := range []struct {
		target, server string
		cwd            string     // of the built server
		loss           *diag.Rule // nil if nothing is lost
	}{
		{"antigravity", bundled, "${PLUGIN_ROOT}", nil},
		{"antigravity", bundled + `, "cwd": "${extensionPath}/sub"`, "${PLUGIN_ROOT}/sub", nil},
		{"antigravity", bundled + `, "cwd": "/srv"`, "${PLUGIN_ROOT}", rule.ServerDiffers},
		{"antigravity", `"command": "x", "cwd": "/srv"`, "/srv", nil},
		{"antigravity", `"command": "x", "env": {"A": "${A}"}`, "", nil},
		{"antigravity", `"command": "x", "env": {"A": "${A:-b}"}`, "", rule.VariableLost},
		{"codex", bundled + `, "cwd": "/srv"`, "./", rule.ServerDiffers},
		{"codex", bundled + `, "cwd": "${workspacePath}"`, "./", rule.ServerDiffers},
		{"codex", `"command": "x", "cwd": "/srv"`, "/srv", nil},
		{"codex", `"command": "x", "cwd": "${workspacePath}"`, "", nil},
		{"codex", `"command": "x", "cwd": "${workspacePath}/sub"`, "", rule.VariableLost},
		{"agent-plugins", bundled + `, "env": {"PLUGIN_ROOT": "${extensionPath}"}`, "", nil},
		{"agent-plugins", bundled + `, "env": {"PLUGIN_DATA": "/var/mine"}`, "", rule.VariableLost},
	} {
		t.Run(row.target+" "+row.server, func(t *testing.T) {
			b := mustBuild(t, written(t, targettest.Files{
				geminiManifest: `{"name": "p", "version": "1.0.0", "mcpServers": {"db": {` + row.server + `}}}`,
				"run.sh":       targettest.Script,
				"sub/keep":     "",
			}), all.Named(row.target))
			if len(b.Servers) != 1 {
				t.Fatalf("there are %d servers:\n%s", len(b.Servers), b)
			}
			if cwd := b.Servers[0].Config.Get("cwd").Str(); cwd != row.cwd {
				t.Errorf("cwd is %q, want %q", cwd, row.cwd)
			}
			for _, loss := range []*diag.Rule{rule.ServerDiffers, rule.VariableLost} {
				reported := slices.ContainsFunc(b.findings, func(f *diag.Finding) bool { return f.Rule == loss })
				if reported != (loss == row.loss) {
					t.Errorf("%s is reported: %t\n%s", loss.ID, reported, b)
				}
			}
		})
	}
}
