package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	stubModel = "stub/stub"
	// unlistedSkill is the file that the model tries to read for a skill that it was not told of.
	unlistedSkill = "skill that is not listed"

	// Our module begins its refusals so.
	refusedCall   = "A hook refused this call: "
	refusedPrompt = " refused the prompt: "
)

// Call returns the tool call for an action. pi takes a relative path, so it gets the path as written.
func (Driver) Call(action client.Action, offered stubmodel.Request) stubmodel.Call {
	switch action.Kind {
	case client.SkillAction:
		return stubmodel.NewCall("read", "path", cmp.Or(locationOf(action.Name, offered), unlistedSkill))
	case client.ToolAction:
		return stubmodel.Call{Name: toolPrefix(action.Name) + client.ToolName(action.Tool, ""), Arguments: action.Arguments}
	case client.ReadAction:
		return stubmodel.NewCall("read", "path", action.Path)
	case client.WriteAction:
		return stubmodel.NewCall("write", "path", action.Path, "content", action.New)
	case client.EditAction:
		edit := syntax.NewObject().Set("oldText", syntax.NewString(action.Old)).Set("newText", syntax.NewString(action.New))
		arguments := syntax.NewObject().SetString("path", action.Path).Set("edits", syntax.NewArray(edit))
		return stubmodel.Call{Name: "edit", Arguments: json.RawMessage(arguments.JSON())}
	default:
		return stubmodel.NewCall("bash", "command", action.Command)
	}
}

func locationOf(name string, offered stubmodel.Request) string {
	for _, skill := range listedSkills(offered) {
		if skill.name == name {
			return skill.location
		}
	}
	return ""
}

func toolPrefix(server string) string { return "mcp__" + client.ToolName(server, "") + "__" }

// Play runs a turn in which there is no user to ask. pi's tools do not depend on the model's name.
func (Driver) Play(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	return s.Converse(ctx, turn, seen, typed(turn), "--model", stubModel, "--mode", "json", "--print")
}

// typed returns what the user types.
func typed(turn client.Turn) string {
	slash := turn.Slash
	switch {
	case slash == nil:
		return cmp.Or(turn.Prompt, "hi")
	case slash.IsSkill:
		return "/skill:" + slash.Name + " " + slash.Arguments
	}
	return "/" + slash.Name + " " + slash.Arguments
}

// Limit knows that pi has no subagents.
func (Driver) Limit(action client.Action, _ bool) string {
	if action.Kind == client.AgentAction {
		return "it has no subagents"
	}
	return ""
}

// Fate reads the start of the result, or of the event if a hook ended the turn and the model got none.
func (Driver) Fate(exchange client.Exchange, seen *client.Observation) client.Fate {
	result := exchange.Result
	for e := range client.Events[event](seen.Stdout) {
		if e.Type == "tool_execution_end" && e.ToolCallID == exchange.CallID && len(e.Result.Content) > 0 {
			result = cmp.Or(result, e.Result.Content[0].Text)
		}
	}
	switch {
	case strings.HasPrefix(result, refusedCall):
		return client.Refused
	case strings.HasPrefix(result, "Tool ") && strings.Contains(result, " not found"):
		return client.Unoffered
	case exchange.Action.Kind == client.SkillAction && strings.HasPrefix(result, "ENOENT") && strings.Contains(result, unlistedSkill):
		return client.Unoffered
	}
	return client.Ran
}

// RefusedPrompt looks for our module's words, since pi itself says nothing.
func (Driver) RefusedPrompt(seen *client.Observation) bool {
	return strings.Contains(seen.Stderr, refusedPrompt)
}
