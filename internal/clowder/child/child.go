// Package child runs a program that talks over its standard streams, and
// makes sure that it, and whatever it started, stops.
package child

import (
	"bufio"
	"errors"
	"iter"
	"os"
	"os/exec"
	"time"
)

// A Process is a running program. Its streams are plain pipes, so what it
// wrote can still be read after it has exited.
type Process struct {
	Stdin, Stdout *os.File

	stderr  *os.File
	command *exec.Cmd
	exited  chan struct{}
}

// Start starts a command in a process group of its own, where Ctrl-C does not reach it.
// The group does not outlive this program.
func Start(command *exec.Cmd) (*Process, error) {
	p := &Process{command: command, exited: make(chan struct{})}
	var theirs [3]*os.File
	var errs [3]error
	theirs[0], p.Stdin, errs[0] = os.Pipe()
	p.Stdout, theirs[1], errs[1] = os.Pipe()
	p.stderr, theirs[2], errs[2] = os.Pipe()
	defer closeAll(theirs[:]...)
	err := errors.Join(errs[:]...)
	if err == nil {
		command.Stdin, command.Stdout, command.Stderr = theirs[0], theirs[1], theirs[2]
		isolate(command)
		err = command.Start()
	}
	if err != nil {
		closeAll(p.Stdin, p.Stdout, p.stderr)
		return nil, err
	}
	release := tether(command.Process)
	go func() {
		defer close(p.exited)
		defer release()
		_ = command.Wait()    // ProcessState holds the outcome
		kill(command.Process) // its children would keep the pipes open
	}()
	return p, nil
}

// Log yields the lines of the program's standard error, a very long one in pieces.
func (p *Process) Log() iter.Seq[string] {
	return func(yield func(string) bool) {
		for lines := bufio.NewReader(p.stderr); ; {
			line, _, err := lines.ReadLine()
			if err != nil || !yield(string(line)) {
				return
			}
		}
	}
}

// Stop closes the program's input, gives it the grace period to exit, and
// then kills it. It returns how the program exited, or nil if it was killed.
func (p *Process) Stop(grace time.Duration) *os.ProcessState {
	closeAll(p.Stdin)
	select {
	case <-p.exited:
		return p.command.ProcessState
	case <-time.After(grace):
		kill(p.command.Process)
		<-p.exited
		return nil
	}
}

// Close closes the output streams of a stopped program, after their readers have finished.
// It waits only a second for that, because a process that left the group may hold the streams open.
func (p *Process) Close(waitForReaders func()) {
	closeOutputs := func() { closeAll(p.Stdout, p.stderr) }
	impatience := time.AfterFunc(time.Second, closeOutputs)
	waitForReaders()
	impatience.Stop()
	closeOutputs()
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to flush
	}
}
