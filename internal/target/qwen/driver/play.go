package driver

import (
	"context"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// Play runs a turn, and keeps Qwen Code's record of it, which alone tells why a subagent's call failed.
func (Driver) Play(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	err := converse(ctx, s, turn, seen)
	seen.Record = takeFiles(s, "projects/*/chats/*.jsonl")
	return err
}

// FollowUp changes a file once it has been read.
func (Driver) FollowUp(first client.Exchange, _ stubmodel.Request) (stubmodel.Call, bool) {
	action := first.Action
	isChange := action.Kind == client.WriteAction || action.Kind == client.EditAction
	return changeCall(action), isChange && first.Tool == readTool
}

// A recorded line may tell how a call ended.
type recorded struct {
	Payload struct {
		Event struct {
			CallID    string `json:"call_id"`
			Execution string `json:"execution_status"`
			Error     string `json:"error_type"`
		} `json:"uiEvent"`
	} `json:"systemPayload"`
}

// Fate reads the record, since the model gets a hook's reason with nothing around it.
func (Driver) Fate(exchange client.Exchange, seen *client.Observation) client.Fate {
	for line := range client.Events[recorded](seen.Record) {
		if e := line.Payload.Event; e.CallID == exchange.CallID && e.Error == "execution_denied" && e.Execution == "not_started" {
			return client.Refused
		}
	}
	opening, _, _ := strings.Cut(exchange.Result, "\n")
	if client.HasAnyPrefix(opening, `Tool "`, `Skill "`, `Subagent "`) && strings.Contains(opening, `" not found`) ||
		strings.HasPrefix(opening, "[tool_call bridge refused]") {
		return client.Unoffered
	}
	return client.Ran
}

// RefusedPrompt goes by the exit code, since Qwen Code's events say nothing of a hook that stops a prompt.
func (Driver) RefusedPrompt(seen *client.Observation) bool {
	return seen.ExitCode == 0
}
