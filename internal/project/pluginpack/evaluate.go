package pluginpack

import (
	"bufio"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

//go:embed node
var scripts embed.FS

const evaluationTimeout = 2 * time.Minute

// FindConfig returns the path of the pluginpack config in dir.
func FindConfig(dir string) (string, error) {
	for _, extension := range []string{"ts", "mts", "mjs", "js"} {
		path := filepath.Join(dir, "pluginpack.config."+extension)
		if _, err := syntax.ReadFile(path); !errors.Is(err, os.ErrNotExist) {
			return path, err
		}
	}
	return "", fmt.Errorf("%s has no pluginpack.config.ts, .mts, .mjs or .js", dir)
}

// Evaluate runs a config with the given Node.js and returns its value. The
// config is a program, and can do whatever the user can.
func Evaluate(ctx context.Context, node, config string) (*syntax.Value, error) {
	scratch, err := os.MkdirTemp("", "plugfest-import-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	absolute, err := filepath.Abs(config)
	if err := errors.Join(err, os.CopyFS(scratch, scripts)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, evaluationTimeout)
	defer cancel()
	result := filepath.Join(scratch, "result.json")
	command := exec.CommandContext(ctx, node, "--no-warnings", filepath.Join(scratch, "node", "evaluate.mjs"), absolute, result)
	var complaint strings.Builder
	command.Dir, command.Stderr, command.WaitDelay = filepath.Dir(absolute), &complaint, time.Second
	if err := runServingTypeScript(command); err != nil {
		if complaint.Len() > 0 {
			err = errors.New(diag.Clip(strings.TrimSpace(complaint.String()), 2000))
		}
		return nil, fmt.Errorf("%s did not load: %w\nIf it imports packages, run npm install first", config, errors.Join(ctx.Err(), err))
	}
	file, err := syntax.ReadFile(result)
	if err != nil {
		return nil, fmt.Errorf("%s gave no configuration: %w", config, err)
	}
	value, fault := syntax.ParseJSON(file)
	if fault != nil {
		return nil, fmt.Errorf("%s gave no configuration: %s", config, fault.Message)
	}
	if !value.Get("targets").Is(syntax.Object) {
		return nil, fmt.Errorf("%s must export an object with targets", config)
	}
	return value, nil
}

// runServingTypeScript runs Node.js, and answers each of its requests, a NUL
// and a path in JSON, with that file as JavaScript. Other output is the config's own.
func runServingTypeScript(command *exec.Cmd) error {
	answers, inErr := command.StdinPipe()
	requests, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return err
	}
	var failure error
	for reader := bufio.NewReader(requests); ; {
		line, err := reader.ReadString('\n')
		if err != nil {
			return errors.Join(failure, command.Wait())
		}
		if _, request, ok := strings.Cut(line, "\x00"); ok && failure == nil {
			if failure = answer(answers, request); failure != nil {
				_ = command.Process.Kill() // Wait reports how it ended
			}
		}
	}
}

func answer(w io.Writer, request string) error {
	var path string
	if err := json.Unmarshal([]byte(request), &path); err != nil {
		return err
	}
	file, err := syntax.ReadFile(path)
	if err != nil {
		return err
	}
	source, err := toJavaScript(file)
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(source)
}
