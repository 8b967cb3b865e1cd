package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/hooktrace"
)

const (
	// LastReply is what the model says when it has taken its steps.
	LastReply = "ok"
	// MaxEndings is how often the model tries to end a turn. Claude Code gives way by itself at the ninth time.
	MaxEndings = 8
)

// ErrEndless says that a hook sent the model on each time that it tried to end the turn.
var ErrEndless = errors.New("a hook never let the turn end; a Stop hook must give way, as when stop_hook_active is true")

// Unplayable is the error that skips a scenario. It says why a stage cannot play it.
type Unplayable string

func (u Unplayable) Error() string { return string(u) }

// A Record is what happened in one play of a scenario.
type Record struct {
	Whole Outcome            // its Fate is the prompt's
	Steps map[*Step]*Outcome // of the steps that the model got to
	Hooks []hooktrace.Run
	// Patched says that a patch changed a file, and so could not say whether it ends in a line break.
	Patched bool
}

// An Outcome is what came of one step, or of the whole turn.
type Outcome struct {
	Fate   client.Fate
	Result string // the client's answer to the call
	Told   string // all that reached the model because of it, the result included
	Files  map[string]FileState
	// FirstHook and EndHook bound the hooks of the Record that ran during a step.
	FirstHook, EndHook int
}

// A FileState is what a path held.
type FileState struct {
	Exists  bool
	Content string
	Err     error // why it could not be read
}

// Prepare writes the scenario's files into an empty project.
func (s *Scenario) Prepare(project string) error {
	for _, file := range s.Files {
		path := filepath.Join(project, filepath.FromSlash(file.Name))
		err := os.MkdirAll(filepath.Dir(path), 0o750)
		if err == nil {
			err = os.WriteFile(path, []byte(file.Value), 0o600)
		}
		if err != nil {
			return fmt.Errorf("write the scenario's file %s: %w", file.Name, err)
		}
	}
	return nil
}

// ReadFiles returns the present state of the files that an expectation is about.
func (e Expectation) ReadFiles(project string) map[string]FileState {
	states := map[string]FileState{}
	for _, file := range e.Files {
		states[file.Name] = readState(filepath.Join(project, filepath.FromSlash(file.Name)))
	}
	return states
}

func readState(path string) FileState {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return FileState{}
	case err == nil && !info.Mode().IsRegular():
		return FileState{Exists: true, Err: errors.New("it is not a regular file")}
	}
	data, err := os.ReadFile(path)
	return FileState{Exists: true, Content: string(data), Err: err}
}
