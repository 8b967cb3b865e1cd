//go:build unix && !linux

package sandbox

import (
	"os/exec"
	"syscall"
)

// runGroup runs cmd as a process group, and ends the group afterwards.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = cmd.Cancel() }()
	return cmd.Wait()
}
