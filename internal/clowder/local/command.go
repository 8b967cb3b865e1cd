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
	var ownPath []string
	switch filepath.Ext(entrypoint) {
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		interpreter, ownPath = "node", []string{"-p", "process.execPath"}
	case ".py":
		interpreter, ownPath = "python3", []string{"-c", "import sys; print(sys.executable)"}
	default:
		return exec.Command(entrypoint), nil
	}
	// What is on PATH may be a version manager's shim, which an empty environment would break.
	path, err := exec.Command(interpreter, ownPath...).Output()
	if err != nil {
		return nil, fmt.Errorf("%s needs %s: %w", filepath.Base(entrypoint), interpreter, err)
	}
	return exec.Command(strings.TrimSpace(string(path)), entrypoint), nil
}
