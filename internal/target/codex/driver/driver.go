// Package driver runs the real Codex CLI.
package driver

import (
	"context"
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
	"github.com/plugfest/plugfest/internal/syntax"
)

// The model's name is unknown to Codex on purpose: with a known one, it holds
// MCP tools back. Descriptions are turned on so that they can be checked.
const config = `model = "stub"
model_provider = "stub"
mcp_optional_startup_grace_ms = %[2]d
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }

[skills]
max_context_tokens = %[3]d

[features]
omit_skill_descriptions = false

[model_providers.stub]
name = "stub"
base_url = "%[1]s/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`

// Driver implements client.Driver.
type Driver struct{}

// Info describes Codex.
func (Driver) Info() client.Info {
	return client.Info{
		Name: "codex", Package: "@openai/codex", Measured: "0.177.3", FlatNames: true,
		KeptApart: []client.Kind{client.Skill, client.Command, client.Agent},
		Code: client.Code{
			Files:     []string{"hooks.json", "mcp.json", ".mcp.json"},
			Manifests: []string{"plugin.json", "marketplace.json"},
			Keys:      []string{"hooks", "mcpservers"},
		},
	}
}

// Configure points Codex at the stub model.
func (Driver) Configure(s *client.Session) ([]string, error) {
	settings := fmt.Appendf(nil, config, s.ModelURL(), client.ServerStartup.Milliseconds(), client.ListingBudget)
	return nil, s.WriteHome(".codex/config.toml", settings)
}

// Call returns the tool call for an action. Codex has no tool for reading or
// for skills: the model prints the file, or the one that the listing names, in the shell.
func (Driver) Call(action client.Action, offered stubmodel.Request) stubmodel.Call {
	switch action.Kind {
	case client.SkillAction:
		path := unlistedSkill
		for _, skill := range listing(offered) {
			if strings.HasPrefix(skill.text, action.Plugin+":"+action.Name+":") {
				path = skill.path
			}
		}
		return shellCall("cat " + syntax.QuoteShell(path))
	case client.ReadAction:
		return shellCall("cat " + syntax.QuoteShell(action.Path))
	case client.WriteAction, client.EditAction:
		return patchCall(action, offered)
	case client.AgentAction:
		return agentCall(action)
	case client.ToolAction:
		return stubmodel.Call{Namespace: namespace(action.Name), Name: client.ToolName(action.Tool, ""), Arguments: action.Arguments}
	default:
		return shellCall(action.Command)
	}
}

func namespace(server string) string {
	return "mcp__" + client.ToolName(server, "")
}

// Observe runs a turn in Codex's text mode, which alone tells of hooks, and
// asks its app server for the skills that the model is not told of.
func (Driver) Observe(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	args := []string{"exec", "--skip-git-repo-check"}
	if s.Options.RunCode {
		args = append(args, "--dangerously-bypass-hook-trust")
	}
	if len(turn.Actions) > 0 {
		// Codex's own sandbox cancels MCP calls when there is nobody to ask.
		args = append(args, "--dangerously-bypass-approvals-and-sandbox")
	}
	turn.Env = append([]string{"RUST_LOG=warn,codex_rmcp_client::stdio_server_launcher=info"}, turn.Env...)
	prompt := typed(turn)
	if err := s.Converse(ctx, turn, seen, prompt, args...); err != nil {
		return err
	}
	if err := readSkills(ctx, s, seen); err != nil {
		return err
	}
	log := readStderr(seen)
	if !s.Options.RunCode {
		return nil
	}
	return readServers(ctx, s, seen, log)
}
