package simulate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// A result is how a call ended.
type result struct {
	outcome  protocol.Outcome
	output   string // or why it failed
	exitCode int
}

func succeeded(output string) result { return result{outcome: protocol.Succeeded, output: output} }

func failed(reason string) result { return result{outcome: protocol.Failed, output: reason} }

// resultOf returns a failure for an error, and otherwise a success.
func resultOf(output string, err error) result {
	if err != nil {
		return failed(err.Error())
	}
	return succeeded(output)
}

func (r result) forModel() string {
	if r.outcome == protocol.Exited {
		return fmt.Sprintf("Exit code %d\n%s", r.exitCode, r.output)
	}
	return r.output
}

// perform does what a call asks. An error means that the simulation cannot go on.
func (t *turn) perform(ctx context.Context, s *speaker, c *call) (result, error) {
	switch {
	case c.server != nil:
		return c.server.call(string(c.tool.Name), c.arguments), nil
	case c.patch != "":
		t.record.Patched = true
		return resultOf("The patch was applied.", applyPatch(t.box.Work, c.patch, t.canOverwrite())), nil
	}
	switch c.tool.Name {
	case plugin.Read:
		content, err := os.ReadFile(t.fileOf(c))
		return resultOf(string(content), err), nil
	case plugin.Write:
		return resultOf("The file was written.", create(t.fileOf(c), c.arguments.Get("content").Str(), t.canOverwrite())), nil
	case plugin.Edit:
		content, err := t.edited(c)
		if err == nil {
			err = create(t.fileOf(c), content, true)
		}
		return resultOf("The file was edited.", err), nil
	case plugin.SkillTool:
		t.tell(t.fillRoot(c.prompt.Instructions()))
		return succeeded("The skill was loaded."), nil
	case plugin.AgentTool:
		return t.delegate(ctx, s, c)
	}
	return t.runShell(ctx, c.arguments.Get("command").Str())
}

// fillRoot gives a skill the paths that its client puts in.
func (t *turn) fillRoot(instructions string) string {
	return plugin.Expand(instructions, func(v plugin.Variable) (string, bool) { return t.root, v.Braced && v.Meaning == plugin.Root })
}

func (t *turn) fileOf(c *call) string { return resolve(t.box.Work, c.arguments.Get("file_path").Str()) }

// faultBeforeHooks returns why the client rejects a call without asking any hook, or "".
func (t *turn) faultBeforeHooks(c *call) string {
	if c.tool.Name != plugin.Edit || !t.protocol.Files.ChecksEditsFirst {
		return ""
	}
	if _, err := t.edited(c); err != nil {
		return err.Error()
	}
	return ""
}

// edited returns what an edit would leave in its file.
func (t *turn) edited(c *call) (string, error) {
	content, err := os.ReadFile(t.fileOf(c))
	if err != nil {
		return "", err
	}
	old := c.arguments.Get("old_string").Str()
	if count := strings.Count(string(content), old); count != 1 {
		return "", fmt.Errorf("the file holds the old text %d times", count)
	}
	return strings.Replace(string(content), old, c.arguments.Get("new_string").Str(), 1), nil
}

func create(path, content string, overwrite bool) error {
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return fmt.Errorf("%s already exists", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

func (t *turn) runShell(ctx context.Context, command string) (result, error) {
	exports, _ := os.ReadFile(t.envFile()) // few start hooks write it
	out, err := t.box.Run(ctx, sandbox.Command{Path: "bash", Args: []string{"-c", "exec 2>&1\n" + string(exports) + "\n" + command}})
	ended := succeeded(strings.TrimSuffix(string(out.Stdout)+string(out.Stderr), "\n"))
	if out.ExitCode != 0 {
		ended.outcome, ended.exitCode = protocol.Exited, out.ExitCode
	}
	if out.ExitCode == 1 && endsInOneOf(command, t.protocol.Exit1Succeeds) {
		ended.outcome = protocol.Succeeded
	}
	return ended, err
}
