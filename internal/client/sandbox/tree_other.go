//go:build !linux

package sandbox

import (
	"fmt"
	"os/exec"
	"runtime"
)

func runTree(cmd *exec.Cmd, isolated bool, _ *Server) error {
	if isolated {
		return fmt.Errorf("%w: that takes Linux, and this is %s", ErrNoIsolation, runtime.GOOS)
	}
	return runGroup(cmd)
}
