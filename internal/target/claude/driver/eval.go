package driver

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	evalSettingsFile = "eval-settings.json"
	evalTools        = "Read,Glob,Grep,Skill"
	// A skill can bring hooks and shell commands of its own, whatever the tools are.
	evalSettings = `{"disableAllHooks":true,"disableSkillShellExecution":true,"disableBundledSkills":true,` +
		`"enabledPlugins":{"cc-plugin-plugin-authoring@builtin":false}}`
)

// PluginHome can be anywhere, since each plugin is named on the command line.
func (Driver) PluginHome(name string) string { return "plugins/" + name }

// Try runs one prompt. A load is a call of the Skill tool whose result is no error.
func (d Driver) Try(ctx context.Context, t *client.Trial) (client.Transcript, error) {
	if err := d.unfork(t); err != nil {
		return client.Transcript{}, err
	}
	env, settings := d.signIn(t)
	// The user's part may hold keys, which must not show on a command line.
	if err := t.WriteHome(evalSettingsFile, syntax.Merge(settings, syntax.YAMLValue(evalSettings)).JSON()); err != nil {
		return client.Transcript{}, err
	}
	args := []string{
		"--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--max-turns", strconv.Itoa(t.Turns),
		"--tools", evalTools, "--allowedTools", evalTools, "--strict-mcp-config", "--settings", filepath.Join(t.Box.Home, evalSettingsFile),
		"--setting-sources", "project", // with the user's own home, this keeps their skills and plugins out
	}
	for _, plugin := range t.Plugins {
		args = append(args, "--plugin-dir", plugin.Dir)
	}
	env = append(env,
		"CLAUDE_CODE_TMPDIR="+t.Box.Temp, "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_MAX_RETRIES=0", "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	)
	out, err := t.Exec(ctx, t.WithModel(args...), env, nil)
	transcript, result := readTranscript(string(out.Stdout))
	switch {
	case err != nil:
	case result == nil:
		err = t.Unfinished(out)
	case result.Subtype == "error_max_turns":
	case result.Subtype != "success" || result.IsError: // a failed request ends in a "success" too
		err = client.HTTPFailure(result.Status, cmp.Or(result.Result, strings.Join(result.Errors, "; "), result.Subtype))
	}
	return transcript, err
}

// unfork switches off "context: fork" in the trial's copies of the skills. Claude runs a forked skill to
// its end inside the call that loads it, whatever the limit on turns. Ending Claude at the call would come
// too late for the fork's first request, and lose the run's cost. The model is told of both kinds alike.
func (d Driver) unfork(t *client.Trial) error {
	for _, path := range t.Skills {
		if slices.Contains(t.Leads, path) {
			continue
		}
		file, err := syntax.ReadFile(path)
		if err != nil {
			return err
		}
		text := file.Text
		for _, field := range slices.Backward(syntax.ParseDocument(file).Read(d.Frontmatter).Fields.Fields()) {
			if field.Key == "context" {
				start := field.KeySpan.Start
				text = text[:start] + strings.Replace(text[start:], "context", "unused-context", 1)
			}
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

type evalEvent struct {
	Type, Subtype, Model string
	Message              struct {
		ID      string
		Content []struct {
			Type, ID, Name string
			Input          struct{ Skill string }
			CallID         string `json:"tool_use_id"`
			IsError        bool   `json:"is_error"`
		}
	}
	Result  string
	Errors  []string
	IsError bool    `json:"is_error"`
	Status  int     `json:"api_error_status"`
	Cost    float64 `json:"total_cost_usd"`
}

// readTranscript counts turns by message id: each block of a message is an event of its own.
func readTranscript(stdout string) (transcript client.Transcript, result *evalEvent) {
	turns, calls := map[string]int{}, map[string]client.Load{}
	for event := range client.Events[evalEvent](stdout) {
		switch event.Type {
		case "system":
			transcript.Model = cmp.Or(transcript.Model, event.Model)
		case "result":
			result, transcript.Cost = &event, event.Cost
		case "assistant":
			turns[event.Message.ID] = cmp.Or(turns[event.Message.ID], len(turns)+1)
		}
		for _, block := range event.Message.Content {
			if block.Type == "tool_use" && block.Name == "Skill" {
				calls[block.ID] = client.Load{Turn: turns[event.Message.ID], Name: block.Input.Skill}
			} else if load, ok := calls[block.CallID]; ok && block.Type == "tool_result" && !block.IsError {
				transcript.Loads = append(transcript.Loads, load)
			}
		}
	}
	return transcript, result
}
