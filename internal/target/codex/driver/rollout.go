package driver

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
)

// A rollout follows Codex's record of a session. Its output does not say
// where one model message ends, but the record has all the calls of a message
// before any of their results.
type rollout struct {
	client.Transcript
	home   string
	skills []string
	turns  int

	offset   int64
	finished int // the turns whose calls have all been answered
	pending  int // the calls of this turn that have not
	done     bool
	err      error
}

type rolloutEvent struct {
	Type    string
	Payload struct {
		Type, Role, Model string
		Output, Content   json.RawMessage
		Error             *struct{ Message string }
	}
}

// follow reads what has been added, and reports whether the trial is over.
func (r *rollout) follow() bool {
	names, _ := fs.Glob(os.DirFS(r.home), ".codex/sessions/*/*/*/*.jsonl")
	if r.done || len(names) == 0 {
		return r.done
	}
	file, err := os.Open(filepath.Join(r.home, names[0]))
	if err != nil {
		return false
	}
	defer file.Close()
	added, _ := io.ReadAll(io.NewSectionReader(file, r.offset, 1<<62)) // what is not read now is read next time
	lines := string(added[:strings.LastIndexByte(string(added), '\n')+1])
	r.offset += int64(len(lines))
	for event := range client.Events[rolloutEvent](lines) {
		r.read(event)
		if r.done {
			break
		}
	}
	return r.done
}

func (r *rollout) read(event rolloutEvent) {
	switch item := event.Payload; {
	case event.Type == "turn_context":
		r.Model = item.Model
	case item.Type == "task_complete":
		r.done = true
		if item.Error != nil {
			r.err = client.ModelFailure(item.Error.Message)
		}
	case item.Type == "message" && item.Role == "user": // a prompt that names $skill brings its text along
		r.findMarks(string(item.Content))
	case item.Type == "function_call", item.Type == "custom_tool_call":
		r.pending++
	case item.Type == "function_call_output", item.Type == "custom_tool_call_output":
		r.readResult(string(item.Output))
	}
}

// readResult takes the output of one call. The last one that is pending ends the turn.
func (r *rollout) readResult(output string) {
	loaded := r.findMarks(output)
	if !loaded && strings.Contains(output, "bwrap: ") {
		r.done = true
		r.err = errors.New("the sandbox in which Codex reads skills does not start here: bwrap: " + client.Between(output, "bwrap: ", `\n`))
		return
	}
	r.pending--
	if r.pending == 0 {
		r.finished++
		r.done = r.finished >= r.turns
	}
}

// findMarks records a load for each skill whose mark is in the text.
func (r *rollout) findMarks(text string) (found bool) {
	for i, file := range r.skills {
		if strings.Contains(text, mark(i)) {
			r.Loads = append(r.Loads, client.Load{Turn: r.finished + 1, Dir: filepath.Dir(file)})
			found = true
		}
	}
	return found
}
