package driver

import (
	"cmp"
	"context"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// Play runs a turn.
func (Driver) Play(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	return s.Converse(ctx, turn, seen, turn.Prompt, "--allow-all", "--output-format", "json", "--log-dir", s.Logs,
		"--model="+cmp.Or(turn.Model, "stub"))
}

// changeCall writes or edits a file. A GPT model has only the patch tool for both.
func changeCall(action client.Action, offered stubmodel.Request) stubmodel.Call {
	if _, ok := offered.Tool(client.PatchTool); ok {
		return stubmodel.Call{Name: client.PatchTool, Input: action.Patch()}
	}
	if action.Kind == client.WriteAction {
		return stubmodel.NewCall("create", "path", action.FullPath(), "file_text", action.New)
	}
	return stubmodel.NewCall("edit", "path", action.FullPath(), "old_str", action.Old, "new_str", action.New)
}

func agentCall(action client.Action) stubmodel.Call {
	agent := "general-purpose"
	if action.Name != "" {
		agent = action.Plugin + ":" + action.Name
	}
	return stubmodel.NewCall("task", "agent_type", agent, "name", "task", "description", "Do a task", "prompt", action.Task, "mode", "sync")
}

// FollowUp edits the whole of a file that a write found there already: Copilot has no tool that overwrites.
func (Driver) FollowUp(first client.Exchange, offered stubmodel.Request) (stubmodel.Call, bool) {
	exists := strings.Contains(first.Result, " already exists as a file.") || strings.Contains(first.Result, "Error: File already exists: ")
	if first.Action.Kind != client.WriteAction || !exists {
		return stubmodel.Call{}, false
	}
	return changeCall(first.Action.AsEdit(), offered), true
}

// Limit knows that a headless Copilot passes a command on as it was typed.
func (Driver) Limit(action client.Action, _ bool) string {
	if action.Kind == client.SlashAction {
		return "it runs a command only in its terminal"
	}
	return ""
}

// Fate reads the start of the result.
func (Driver) Fate(exchange client.Exchange, _ *client.Observation) client.Fate {
	result := exchange.Result
	switch {
	case strings.HasPrefix(result, "Denied by preToolUse hook"):
		return client.Refused
	case strings.HasPrefix(result, "Command blocked: "):
		return client.Forbidden
	case strings.HasPrefix(result, "Tool '") && strings.Contains(result, "' does not exist."):
		return client.Unoffered
	case strings.HasPrefix(result, `Skill "`) && !strings.Contains(result, `" loaded successfully`):
		return client.Unoffered
	}
	return client.Ran
}

// RefusedPrompt looks for the warning that Copilot gives the user.
func (Driver) RefusedPrompt(seen *client.Observation) bool {
	for e := range client.Events[event](seen.Stdout) {
		if e.Data.WarningType == "policy_blocked" {
			return true
		}
	}
	return false
}
