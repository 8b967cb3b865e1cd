package local

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// command returns how to start an entrypoint. Clowder runs each with Node;
// Python and executables are a convenience of this host.
func command(entrypoint string) (*exec.Cmd, error) {
	var interpreter string
	var printPath []string // the arguments that make the interpreter print its own path
	switch filepath.Ext(entrypoint) {
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		interpreter, printPath = "node", []string{"-p", "process.execPath"}
	case ".py":
		interpreter, printPath = "python3", []string{"-c", "import sys; print(sys.executable)"}
	default:
		return exec.Command(entrypoint), nil
	}
	// What is on PATH may be a version manager's shim, which an empty environment would break.
	path, err := exec.Command(interpreter, printPath...).Output()
	if err != nil {
		return nil, fmt.Errorf("%s needs %s: %w", filepath.Base(entrypoint), interpreter, err)
	}
	return exec.Command(strings.TrimSpace(string(path)), entrypoint), nil
}
