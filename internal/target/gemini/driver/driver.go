// Package driver works the real Gemini CLI.
package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

const (
	manifestName = "gemini-extension.json"
	usualModel   = "gemini-2.5-flash"

	// After 30 turns the search for loops would ask a model, which the stub cannot play.
	settings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "model": {"disableLoopDetection": true},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "hooksConfig": {"enabled": %t}
}`
)

// Driver implements client.Driver and client.Validator.
type Driver struct{}

// Info describes Gemini CLI.
func (Driver) Info() client.Info {
	return client.Info{
		Name: "gemini", Package: "@google/gemini-cli", Measured: "0.72.0", FlatNames: true,
		KeptApart: []client.Kind{client.Command},
		Code: client.Code{
			Files:     []string{"hooks.json"},
			Manifests: []string{manifestName},
			Keys:      []string{"hooks", "mcpservers"},
		},
	}
}

// Configure points Gemini at the stub model.
func (Driver) Configure(s *client.Session) ([]string, error) {
	return []string{
		"GEMINI_API_KEY=" + client.MadeUpKey,
		"GOOGLE_GEMINI_BASE_URL=" + s.ModelURL(),
		"GEMINI_CLI_TRUST_WORKSPACE=true",
		"GEMINI_CLI_NO_RELAUNCH=true",
		compileCache(s.Options.Cache),
	}, writeSettings(s, s.Options.RunCode)
}

// compileCache returns the variable with which each start after the first compiles less.
func compileCache(cache string) string { return "NODE_COMPILE_CACHE=" + filepath.Join(cache, "gemini") }

// Call returns the tool call for an action. Gemini takes a relative path, so it gets the path as written.
func (Driver) Call(action client.Action, _ stubmodel.Request) stubmodel.Call {
	switch action.Kind {
	case client.SkillAction:
		return stubmodel.NewCall("activate_skill", "name", action.Name)
	case client.ToolAction:
		return stubmodel.Call{Name: toolPrefix(action.Name) + client.ToolName(action.Tool, "-.:"), Arguments: action.Arguments}
	case client.ReadAction:
		return stubmodel.NewCall("read_file", "file_path", action.Path)
	case client.WriteAction:
		return stubmodel.NewCall("write_file", "file_path", action.Path, "content", action.New)
	case client.EditAction:
		return stubmodel.NewCall("replace", "file_path", action.Path, "old_string", action.Old, "new_string", action.New, "instruction", "Edit it.")
	case client.AgentAction:
		return stubmodel.NewCall("invoke_agent", "agent_name", cmp.Or(action.Name, "generalist"), "prompt", action.Task)
	default:
		return stubmodel.NewCall("run_shell_command", "command", action.Command)
	}
}

func toolPrefix(server string) string {
	return "mcp_" + client.ToolName(server, "-.:") + "_"
}

// Observe runs a turn in debug mode, which alone names the servers and hooks.
// Gemini reads command files only for a prompt that begins with a slash, so
// the default prompt does, and any other prompt observes no commands.
func (Driver) Observe(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	prompt := typed(turn)
	err := s.Converse(ctx, turn, seen, "", append(turnArgs("", prompt), "--debug")...)
	readStderr(seen)
	readSkills(seen)
	readAgents(seen)
	hasContext := strings.Contains(seen.Offer().Text(), "</hook_context>") // the system prompt names the opening tag
	if err == nil && turn.Prompt == "" && turn.Slash == nil && hasContext {
		err = loadCommands(ctx, s, seen, prompt)
	}
	if err == nil && strings.HasPrefix(prompt, "/") {
		readCommands(seen)
	}
	return err
}

// loadCommands makes Gemini read the command files after all. A start hook's context is
// put before the prompt, which then begins with no slash, so this run has no hooks.
func loadCommands(ctx context.Context, s *client.Session, seen *client.Observation, prompt string) error {
	if !slices.ContainsFunc(seen.Plugins, func(p client.Plugin) bool {
		_, err := os.Stat(filepath.Join(p.Dir, "commands"))
		return err == nil
	}) {
		return nil
	}
	if err := writeSettings(s, false); err != nil {
		return err
	}
	out, err := s.Exec(ctx, "--debug", "--model", usualModel, "--allowed-mcp-server-names", "plugfest-none", "--prompt="+prompt)
	for line := range strings.Lines(string(out.Stderr)) {
		if strings.HasPrefix(line, "[FileCommandLoader] ") {
			seen.Complain("stderr", "", line)
		}
	}
	return errors.Join(err, writeSettings(s, s.Options.RunCode))
}

func writeSettings(s *client.Session, hooks bool) error {
	return s.WriteHome(".gemini/settings.json", fmt.Appendf(nil, settings, hooks))
}

// Validate runs "gemini extensions validate", which checks little beyond the manifest.
func (Driver) Validate(ctx context.Context, s *client.Session, dir string) ([]client.Verdict, error) {
	out, err := s.Exec(ctx, "extensions", "validate", dir)
	if err != nil {
		return nil, err
	}
	var verdicts []client.Verdict
	manifest, failed := filepath.Join(dir, manifestName), false
	for line := range strings.Lines(string(out.Stderr) + string(out.Stdout)) {
		if item, ok := strings.CutPrefix(line, "  - "); ok {
			message, warning := strings.CutPrefix(strings.TrimSpace(item), "Warning: ")
			verdicts = append(verdicts, client.Verdict{File: manifest, Message: message, Warning: warning})
			failed = failed || !warning
		}
	}
	if out.ExitCode != 0 && !failed {
		out.Stderr = []byte(strings.ReplaceAll(string(out.Stderr), manifest, manifestName))
		verdicts = append(verdicts, client.Verdict{File: manifest, Message: client.Explain(out)})
	}
	return verdicts, nil
}
