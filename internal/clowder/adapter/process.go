package adapter

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/internal/clowder/child"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

const exitGrace = time.Second

// A process is someone else's host, behind an adapter program.
type process struct {
	child   *child.Process
	lines   *bufio.Scanner
	timeout time.Duration
	lastID  int64
	logging sync.WaitGroup
}

// Open runs an adapter's command line in the shell. The program has the timeout
// for each answer, and what it writes to standard error is passed on to log.
func Open(commandLine string, timeout time.Duration, log io.Writer) (Subject, error) {
	command := exec.Command("/bin/sh", "-c", commandLine)
	if runtime.GOOS == "windows" {
		command = exec.Command("cmd", "/C", commandLine)
	}
	started, err := child.Start(command)
	if err != nil {
		return nil, fmt.Errorf("start the adapter: %w", err)
	}
	p := &process{child: started, lines: scanLines(started.Stdout), timeout: timeout}
	p.logging.Go(func() {
		for line := range started.Log() {
			fmt.Fprintln(log, diag.Safe(line))
		}
	})
	return p, nil
}

func scanLines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, syntax.MaxFileSize)
	return lines
}

// Close ends the adapter's input, and kills it if that does not stop it.
func (p *process) Close() error {
	p.child.Stop(exitGrace)
	p.child.Close(p.logging.Wait)
	return nil
}

// Do writes one request and reads its response.
func (p *process) Do(ctx context.Context, request Request) (response Response, err error) {
	p.lastID++
	request.ID = p.lastID
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("no answer within %v", p.timeout))
	defer cancel()
	// Closing the pipes is what interrupts a write or a read.
	stopWatching := context.AfterFunc(ctx, func() {
		p.child.Stop(0)
		p.child.Close(func() {})
	})
	defer stopWatching()

	// If the write fails, what the program said last tells more than a broken pipe.
	_ = writeLine(p.child.Stdin, request)
	if p.lines.Scan() {
		response, err = readResponse(p.lines.Bytes(), request.ID)
	} else {
		err = p.whyNoAnswer(ctx)
	}
	if err != nil {
		return response, fmt.Errorf("the adapter failed on %s: %w", request.Method, err)
	}
	return response, nil
}

func (p *process) whyNoAnswer(ctx context.Context) error {
	if err := cmp.Or(context.Cause(ctx), p.lines.Err()); err != nil {
		return err
	}
	if exit := p.child.Stop(exitGrace); exit != nil {
		return fmt.Errorf("it ended (%v)", exit)
	}
	return errors.New("it closed its output")
}

func readResponse(line []byte, id int64) (response Response, err error) {
	err = json.Unmarshal(line, &response)
	isResult := response.Result != nil && response.Error == nil
	isRefusal := response.Result == nil && response.Error != nil && response.Error.Code != ""
	if err != nil || response.ID != id || !isResult && !isRefusal {
		return response, fmt.Errorf(`it must answer {"id":%d,"result":…} or {"id":%[1]d,"error":{"code":…}}, and wrote: %s`,
			id, diag.Clip(string(line), 120))
	}
	return response, nil
}

func writeLine[Message Request | Response](w io.Writer, message Message) error {
	line, err := json.Marshal(message)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

// Serve is the adapter's end of the protocol: it answers requests until in ends.
func Serve(ctx context.Context, subject Subject, in io.Reader, out *bufio.Writer) error {
	lines := scanLines(in)
	for number := 1; lines.Scan(); number++ {
		var request Request
		if err := json.Unmarshal(lines.Bytes(), &request); err != nil {
			return fmt.Errorf("line %d is not a request: %w", number, err)
		}
		response, err := subject.Do(ctx, request)
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if err := errors.Join(writeLine(out, response), out.Flush()); err != nil {
			return err
		}
	}
	return lines.Err()
}
