package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	// playModel is one that Codex knows, since only those get the patch tool that its users have.
	playModel = "gpt-5.5"
	// unlistedSkill is the file that the model tries to print for a skill that it was not told of.
	unlistedSkill = "not listed"
	agentTools    = "multi_agent_v1"
)

// Play runs a turn.
func (Driver) Play(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	return s.Converse(ctx, turn, seen, typed(turn), "exec", "--skip-git-repo-check", "--model="+cmp.Or(turn.Model, playModel),
		"--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox")
}

// typed returns what the user types.
func typed(turn client.Turn) string {
	if slash := turn.Slash; slash != nil {
		return "$" + slash.Plugin + ":" + slash.Name + " " + slash.Arguments
	}
	return cmp.Or(turn.Prompt, "hi")
}

// shellCall waits as long as Codex lets it. By default it goes on after ten seconds.
func shellCall(command string) stubmodel.Call {
	arguments := `{"cmd":` + syntax.QuoteJSON(command) + `,"yield_time_ms":30000}`
	return stubmodel.Call{Name: "exec_command", Arguments: json.RawMessage(arguments)}
}

// patchCall types the patch in the shell if the model has no tool for it.
func patchCall(action client.Action, offered stubmodel.Request) stubmodel.Call {
	if _, ok := offered.Tool(client.PatchTool); ok {
		return stubmodel.Call{Name: client.PatchTool, Input: action.Patch()}
	}
	return shellCall(action.PatchCommand())
}

func agentCall(action client.Action) stubmodel.Call {
	call := stubmodel.NewCall("spawn_agent", "message", action.Task)
	call.Namespace = agentTools
	return call
}

// FollowUp waits for an agent, which Codex starts in the background.
func (Driver) FollowUp(first client.Exchange, _ stubmodel.Request) (stubmodel.Call, bool) {
	id := client.Between(first.Result, `{"agent_id":"`, `"`)
	if first.Action.Kind != client.AgentAction || id == "" {
		return stubmodel.Call{}, false
	}
	arguments := fmt.Sprintf(`{"targets": [%q], "timeout_ms": 3600000}`, id)
	return stubmodel.Call{Namespace: agentTools, Name: "wait_agent", Arguments: json.RawMessage(arguments)}, true
}

// Limit lets the shell stand in for the tools that Codex lacks, unless the scenario may be about their hooks.
func (Driver) Limit(action client.Action, watched bool) string {
	if action.Kind == client.AgentAction && action.InAgent {
		return "a subagent cannot start another"
	}
	if watched && (action.Kind == client.ReadAction || action.Kind == client.SkillAction) {
		return "it has no such tool, and the plugin's hook for it does not see the shell command that its model uses instead"
	}
	return ""
}

// Fate reads the start of the result.
func (Driver) Fate(exchange client.Exchange, _ *client.Observation) client.Fate {
	switch {
	case client.HasAnyPrefix(exchange.Result, "Command blocked by PreToolUse hook", "Tool call blocked by PreToolUse hook"):
		return client.Refused
	case strings.HasPrefix(exchange.Result, "exec_command failed: ") && strings.Contains(exchange.Result, " rejected: "):
		return client.Forbidden
	case strings.HasPrefix(exchange.Result, "unsupported call: "):
		return client.Unoffered
	case exchange.Action.Kind == client.SkillAction && strings.Contains(exchange.Result, unlistedSkill+"': No such file"):
		return client.Unoffered
	}
	return client.Ran
}

// RefusedPrompt looks for a hook that ended the turn.
func (Driver) RefusedPrompt(seen *client.Observation) bool {
	for line := range strings.Lines(seen.Stderr) {
		if strings.HasPrefix(line, "hook: ") && (strings.HasSuffix(line, " Blocked\n") || strings.HasSuffix(line, " Stopped\n")) {
			return true
		}
	}
	return false
}
