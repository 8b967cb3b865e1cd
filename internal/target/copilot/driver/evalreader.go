package driver

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
)

type evalEvent struct {
	Type string
	Data struct {
		Model, ToolCallID     string
		Skills                []knownSkill
		ToolRequests          []toolRequest
		Success               bool
		StatusCode            int
		Message, ErrorMessage string
	}
}

type knownSkill struct {
	Name    string
	Enabled bool
}

type toolRequest struct {
	ToolCallID, Name string
	Arguments        struct{ Skill string }
}

// An evalReader follows the events until the model has had its turns, or has failed.
type evalReader struct {
	client.Transcript
	turns int
	held  bool // no call will finish

	skills   []knownSkill
	calls    map[string]client.Load
	turn     int
	answered bool // the model has sent this turn's message
	done     bool
	err      error
}

func (r *evalReader) read(line string) {
	if r.done {
		return
	}
	for event := range client.Events[evalEvent](line) {
		switch data := event.Data; event.Type {
		case "session.skills_loaded":
			r.skills = data.Skills
		case "assistant.turn_start":
			r.turn, r.answered = r.turn+1, false
		case "assistant.message":
			r.answered, r.Model = true, cmp.Or(r.Model, data.Model)
			r.noteCalls(data.ToolRequests)
		case "tool.execution_start":
			r.done = r.held
		case "tool.execution_complete":
			if load, ok := r.calls[data.ToolCallID]; ok && data.Success {
				r.Loads = append(r.Loads, load)
			}
		case "assistant.turn_end": // a turn whose request failed ends too
			r.done = r.answered && r.turn >= r.turns
		case "result":
			r.done = r.answered
		case "model.call_failure": // left alone, Copilot would try these again for minutes
			if data.StatusCode == http.StatusTooManyRequests || data.StatusCode >= http.StatusInternalServerError {
				r.done, r.err = true, client.HTTPFailure(data.StatusCode, data.ErrorMessage)
			}
		case "session.error":
			r.done, r.err = true, client.HTTPFailure(data.StatusCode, data.Message)
		}
	}
}

func (r *evalReader) noteCalls(requests []toolRequest) {
	for _, request := range requests {
		load := client.Load{Turn: r.turn, Name: request.Arguments.Skill}
		switch {
		case request.Name != "skill":
		case !r.held:
			r.calls[request.ToolCallID] = load
		case r.wouldLoad(load.Name):
			r.Loads = append(r.Loads, load)
		}
	}
}

// wouldLoad reports whether the skill tool takes a name. It ignores case, and knows no other spelling.
// A version of Copilot that does not list its skills is taken to load whichever is asked for.
func (r *evalReader) wouldLoad(name string) bool {
	return r.skills == nil || slices.ContainsFunc(r.skills, func(skill knownSkill) bool {
		return skill.Enabled && strings.EqualFold(skill.Name, name)
	})
}
