package sandbox

import (
	"fmt"
	"os/exec"

	"golang.org/x/sys/windows"
)

// runGroup runs cmd in a job object, which its children join, and ends the job afterwards.
func runGroup(cmd *exec.Cmd) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return fmt.Errorf("create a job object: %w", err)
	}
	defer windows.CloseHandle(job)
	cmd.Cancel = func() error { return windows.TerminateJobObject(job, 1) }
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = cmd.Cancel() }()
	// Should joining fail, WaitDelay still ends the command itself.
	_ = cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return cmd.Wait()
}
