// Package driver works the real GitHub Copilot CLI.
package driver

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// Driver implements client.Driver.
type Driver struct{}

// Info describes Copilot.
func (Driver) Info() client.Info {
	return client.Info{
		Name: "copilot", Package: "@github/copilot", Measured: "1.0.102", FlatNames: true,
		KeptApart: []client.Kind{client.Agent},
		Code: client.Code{
			Files:     []string{"hooks.json", "mcp.json", ".mcp.json", "lsp.json", ".lsp.json", "extension.mjs", "extension.cjs", "extension.js"},
			Manifests: []string{"plugin.json", "marketplace.json"},
			Keys:      []string{"hooks", "mcpservers", "lspservers"},
		},
	}
}

// Configure takes Copilot offline and points it at the stub model.
func (Driver) Configure(s *client.Session) ([]string, error) {
	return []string{
		"COPILOT_OFFLINE=true",
		"COPILOT_AUTO_UPDATE=false",
		"COPILOT_MODEL=stub",
		"COPILOT_PROVIDER_BASE_URL=" + s.ModelURL() + "/v1",
		// It unpacks itself there. The rest of its cache holds clones of marketplaces, which sessions must not share.
		"COPILOT_PKG_CACHE_HOME=" + filepath.Join(s.Options.Cache, "copilot"),
	}, s.WriteHome(".copilot/settings.json", fmt.Appendf(nil, `{"disableAllHooks":%t}`, !s.Options.RunCode))
}

// Call returns the tool call for an action.
func (Driver) Call(action client.Action, offered stubmodel.Request) stubmodel.Call {
	switch action.Kind {
	case client.SkillAction:
		name := action.Plugin + ":" + action.Name
		if _, prefixed := skillListing(offered)[name]; !prefixed {
			name = action.Name
		}
		return stubmodel.NewCall("skill", "skill", name)
	case client.ToolAction:
		return stubmodel.Call{Name: toolPrefix(action.Name) + toolName(action.Tool), Arguments: action.Arguments}
	case client.ReadAction:
		return stubmodel.NewCall("view", "path", action.FullPath())
	case client.WriteAction, client.EditAction:
		return changeCall(action, offered)
	case client.AgentAction:
		return agentCall(action)
	default:
		shell := "bash"
		if _, onWindows := offered.Tool("powershell"); onWindows {
			shell = "powershell"
		}
		return stubmodel.NewCall(shell, "command", action.Command, "description", "Run a command")
	}
}

func toolPrefix(server string) string {
	return toolName(server) + "-"
}

// toolName puts a dash where other clients put an underscore for a character that a model's API refuses.
func toolName(name string) string {
	return strings.Map(func(r rune) rune {
		if client.ToolName(string(r), "") != string(r) {
			return '-'
		}
		return r
	}, name)
}

// Observe runs a turn, which reports no fault at all, and then reads the
// logs, the session's record and the skill list, which do.
func (Driver) Observe(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	turn.Env = append([]string{fmt.Sprint("SKILL_CHAR_BUDGET=", client.ListingBudget)}, turn.Env...)
	prompt := cmp.Or(turn.Prompt, "hi")
	if slash := turn.Slash; slash != nil { // a headless Copilot passes this on as typed
		prompt = "/" + slash.Plugin + ":" + slash.Name + " " + slash.Arguments
	}
	err := s.Converse(ctx, turn, seen, prompt, "--allow-all-tools", "--output-format", "json", "--log-dir", s.Logs)
	if err != nil {
		return err
	}
	sessionID := readEvents(seen)
	readAgents(seen)
	readHooks(seen, filepath.Join(s.Box.Home, ".copilot", "session-state", sessionID, "events.jsonl"))
	readLogs(seen, s.Logs)

	out, err := s.Exec(ctx, "skill", "list", "--json")
	const bullet = "  • "
	for _, record := range client.Records(string(out.Stderr), func(line string) bool { return strings.HasPrefix(line, bullet) }) {
		seen.Complain("listing", "", record[len(bullet):])
	}
	return err
}
