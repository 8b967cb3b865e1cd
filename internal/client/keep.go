package client

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/client/sandbox"
)

// keepRun saves one run of the client. Its environment is left out, since it may hold a key.
func (s *Session) keepRun(args []string, out sandbox.Result) error {
	if s.Options.Keep == "" {
		return nil
	}
	text := fmt.Appendf(nil, "%s %q\nexit %d\n\n--- stdout\n%s\n--- stderr\n%s", s.program, args, out.ExitCode, out.Stdout, out.Stderr)
	return writeFile(filepath.Join(s.Options.Keep, fmt.Sprintf("run-%03d.txt", s.runs.Add(1))), text)
}

// keepTurn saves a turn's log files and the bodies of its requests.
func (s *Session) keepTurn(seen *Observation) error {
	if s.Options.Keep == "" {
		return nil
	}
	s.turns++
	dir := filepath.Join(s.Options.Keep, fmt.Sprintf("turn-%d", s.turns))
	err := CopyTree(s.Logs, dir)
	for i, request := range seen.Requests {
		err = errors.Join(err, writeFile(filepath.Join(dir, fmt.Sprintf("request-%d.json", i+1)), request.Body))
	}
	return err
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
