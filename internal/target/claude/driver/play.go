package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// Play runs a turn. Claude Code does not let root skip its permissions, so each tool is allowed by name.
func (d Driver) Play(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	args := append(d.turnArgs(turn), "--permission-mode", "default")
	if turn.Model != "" {
		args = append(args, "--model="+turn.Model)
	}
	turn.Env = append([]string{fmt.Sprint("CLAUDE_CODE_MCP_STARTUP_WAIT_MS=", client.ServerStartup.Milliseconds())}, turn.Env...)
	return s.Converse(ctx, turn, seen, typed(turn), args...)
}

// typed returns what the user types.
func typed(turn client.Turn) string {
	if slash := turn.Slash; slash != nil {
		return "/" + slash.Plugin + ":" + slash.Name + " " + slash.Arguments
	}
	return cmp.Or(turn.Prompt, "hi")
}

func agentCall(action client.Action) stubmodel.Call {
	agent := "general-purpose"
	if action.Name != "" {
		agent = action.Plugin + ":" + action.Name
	}
	arguments, _ := json.Marshal(struct {
		Agent       string `json:"subagent_type"`
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Background  bool   `json:"run_in_background"`
	}{agent, "Do a task", action.Task, false})
	return stubmodel.Call{Name: "Agent", Arguments: arguments}
}

// An ending is the last event of a turn, or one that tells of a denial.
type ending struct {
	Subtype string
	CallID  string `json:"tool_use_id"`
	Cause   string `json:"decision_reason_type"`

	Denials []denial              `json:"permission_denials"`
	Prompt  struct{ Kind string } `json:"prompt_ending"`
}

type denial struct {
	CallID string `json:"tool_use_id"`
}

// Fate reads the turn's list of denials, since a hook that asks leaves no mark on the result.
func (Driver) Fate(exchange client.Exchange, seen *client.Observation) client.Fate {
	for e := range client.Events[ending](seen.Stdout) {
		if e.Subtype == "permission_denied" && e.CallID == exchange.CallID && e.Cause != "hook" {
			return client.Forbidden
		}
		if slices.Contains(e.Denials, denial{exchange.CallID}) {
			return client.Refused
		}
	}
	message, rejected := strings.CutPrefix(exchange.Result, "<tool_use_error>")
	if rejected && (exchange.Action.Kind == client.SkillAction || strings.HasPrefix(message, "Error: No such tool")) {
		return client.Unoffered
	}
	return client.Ran
}

// RefusedPrompt reads how the turn says that its prompt ended.
func (Driver) RefusedPrompt(seen *client.Observation) bool {
	for e := range client.Events[ending](seen.Stdout) {
		if strings.HasSuffix(e.Prompt.Kind, "_by_hook") {
			return true
		}
	}
	return false
}
