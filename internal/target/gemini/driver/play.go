package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// Play runs a turn.
func (Driver) Play(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	return s.Converse(ctx, turn, seen, "", turnArgs(turn.Model, typed(turn))...)
}

// typed returns what the user types. The default makes Gemini read the command files.
func typed(turn client.Turn) string {
	if slash := turn.Slash; slash != nil {
		return "/" + slash.Name + " " + slash.Arguments
	}
	return cmp.Or(turn.Prompt, "/no-such-command hi")
}

// turnArgs names a model, or routing calls would come first. Without yolo, MCP tools are not offered.
func turnArgs(model, prompt string) []string {
	model = cmp.Or(model, usualModel)
	return []string{"--model=" + model, "--output-format", "stream-json", "--approval-mode", "yolo", "--prompt=" + prompt}
}

// EndAgent calls the tool without which Gemini takes a subagent to have failed.
func (Driver) EndAgent(offered stubmodel.Request) stubmodel.Reply {
	call := stubmodel.NewCall("complete_task", "result", "ok")
	if tool, _ := offered.Tool(call.Name); bytes.Contains(tool.Schema, []byte(`"response"`)) { // its own general agent
		call.Arguments = json.RawMessage(`{"result": {"response": "ok"}}`)
	}
	return stubmodel.Reply{Calls: []stubmodel.Call{call}}
}

// Limit knows the paths that Gemini's file tools refuse before any hook is asked.
func (Driver) Limit(action client.Action, _ bool) string {
	if action.Kind == client.AgentAction && action.InAgent {
		return "a subagent cannot start another"
	}
	if action.Path == "" {
		return ""
	}
	if !filepath.IsLocal(action.Path) {
		return "its file tools refuse a path outside the project, before any hook runs"
	}
	templates := []string{".env.example", ".env.sample", ".env.template", ".env.dist"}
	for name := range strings.SplitSeq(strings.ToLower(action.Path), "/") {
		isSecrets := (name == ".env" || strings.HasPrefix(name, ".env.")) && !slices.Contains(templates, name)
		if isSecrets || name == ".git" || name == "node_modules" {
			return "its file tools refuse " + name + ", before any hook runs"
		}
	}
	return ""
}

type toolResult struct {
	CallID string `json:"tool_id"`
	Error  struct{ Message string }
}

// Fate reads the start of the result, or the event if a hook ended the turn and the model got none.
func (Driver) Fate(exchange client.Exchange, seen *client.Observation) client.Fate {
	result := exchange.Result
	for e := range client.Events[toolResult](seen.Stdout) {
		if strings.HasSuffix(e.CallID, exchange.CallID) {
			result = cmp.Or(result, e.Error.Message)
		}
	}
	switch {
	case client.HasAnyPrefix(result, "Tool execution blocked: ", "Agent execution stopped by hook: "):
		return client.Refused
	case strings.HasPrefix(result, "Path not in workspace: "):
		return client.Forbidden
	case strings.HasPrefix(result, "Unauthorized tool call: "):
		return client.Unoffered
	case strings.HasPrefix(result, `Tool "`) && strings.Contains(result, `" not found`):
		return client.Unoffered
	case exchange.Action.Kind == client.SkillAction && strings.HasPrefix(result, "params/name must be"):
		return client.Unoffered
	}
	return client.Ran
}

// RefusedPrompt goes by the exit code, since Gemini says nothing of a hook that stops a prompt.
func (Driver) RefusedPrompt(seen *client.Observation) bool {
	return seen.ExitCode == 0
}
