package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"time"
)

// ErrTimeout says that a command was ended because it ran past its Timeout.
var ErrTimeout = errors.New("timed out")

const (
	// maxOutput is how much of each stream a Result keeps.
	maxOutput = 64 << 20
	// exitGrace bounds the wait for a command's streams once it should be gone.
	exitGrace = 5 * time.Second
)

// A Command is one program to run in a box.
type Command struct {
	Path    string // a path, or a name to find on PATH
	Args    []string
	Env     []string      // NAME=value, added to the box's few variables and winning over them
	Dir     string        // default: the box's working folder
	Stdin   io.Reader     // default: nothing
	Watch   io.Writer     // if set, also gets standard output as it is written
	Timeout time.Duration // default: none
	Server  *Server       // if set, the command can reach it
}

// A Result is what a command left behind.
type Result struct {
	Stdout   []byte
	Stderr   []byte
	ExitCode int
}

// Run runs a command to its end, and then ends every process that it left
// running. An exit code other than zero is no error. After a timeout or a
// cancellation the result still holds the output so far.
func (b *Box) Run(ctx context.Context, c Command) (Result, error) {
	path, err := exec.LookPath(c.Path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return Result{}, err
	}
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("%w after %v", ErrTimeout, c.Timeout))
		defer cancel()
	}

	var stdout, stderr cappedBuffer
	cmd := exec.CommandContext(ctx, path, c.Args...)
	cmd.Env = append(b.environment(), c.Env...)
	cmd.Dir = cmp.Or(c.Dir, b.Work)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, &stdout, &stderr
	if c.Watch != nil {
		cmd.Stdout = io.MultiWriter(&stdout, c.Watch)
	}
	cmd.WaitDelay = exitGrace

	err = runTree(cmd, b.isolated, c.Server)
	result := Result{Stdout: stdout.kept.Bytes(), Stderr: stderr.kept.Bytes(), ExitCode: cmd.ProcessState.ExitCode()}
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return result, context.Cause(ctx)
	case exited, errors.Is(err, exec.ErrWaitDelay):
		return result, nil
	}
	return result, err
}

// cappedBuffer drops what passes maxOutput, so a chatty program cannot fill the memory.
type cappedBuffer struct {
	kept bytes.Buffer
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	b.kept.Write(p[:min(len(p), maxOutput-b.kept.Len())])
	return len(p), nil
}
