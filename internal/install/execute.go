package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
)

// execute runs a program in dir, with env added to the user's environment, and no input. An exit code other than zero is no error.
// Its output goes to files, since a Node.js program that exits can leave a long answer in a pipe unfinished.
func execute(ctx context.Context, dir, program string, args, env []string) (out sandbox.Result, err error) {
	var streams [2]*os.File
	for i := range streams {
		file, err := os.CreateTemp("", "plugfest-output-")
		if err != nil {
			return out, err
		}
		defer os.Remove(file.Name())
		defer file.Close()
		streams[i] = file
	}
	ctx, cancel := context.WithTimeoutCause(ctx, client.DefaultTimeout, fmt.Errorf("no answer in %v", client.DefaultTimeout))
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, streams[0], streams[1]
	cmd.Env = append(cmd.Environ(), env...)
	err = cmd.Run()
	if err != nil && ctx.Err() != nil {
		return out, context.Cause(ctx)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return out, err
	}
	stdout, stdoutErr := os.ReadFile(streams[0].Name())
	stderr, stderrErr := os.ReadFile(streams[1].Name())
	return sandbox.Result{Stdout: stdout, Stderr: stderr, ExitCode: cmd.ProcessState.ExitCode()}, errors.Join(stdoutErr, stderrErr)
}
