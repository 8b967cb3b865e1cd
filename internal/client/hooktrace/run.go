package hooktrace

import (
	"os"
	"slices"

	"github.com/plugfest/plugfest/internal/client"
)

// A Run is one run of a hook by a client.
type Run struct {
	Process
	// Scripts are the author's commands that it ran in turn, if the hook is the bridge.
	Scripts []Process `json:"scripts"`
}

// A Process is what a command got and gave.
type Process struct {
	Event    string `json:"event"` // as its client spells it
	Command  string `json:"command"`
	Input    string `json:"input"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode *int   `json:"exitCode"` // nil if it was ended before it finished
}

// ScriptsVariable names the file to which the bridge adds a Process, as a line of JSON, for each script that it runs.
const ScriptsVariable = "PLUGFEST_HOOK_TRACE"

// ReadScripts reads such a file.
func ReadScripts(path string) []Process {
	lines, _ := os.ReadFile(path) // a hook that is not the bridge leaves none
	return slices.AppendSeq([]Process{}, client.Events[Process](string(lines)))
}
