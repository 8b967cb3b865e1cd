package driver

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Naming a tool under "core" leaves out every other that could change something.
const evalSettings = `{
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false},
  "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false},
  "skills": {"disabledLevels": ["bundled"]},
  "tools": {"core": ["skill", "read_file", "glob", "grep_search"]},
  "permissions": {"allow": ["skill"]},
  "model": {"generationConfig": {"maxRetries": 0}},
  "disableAllHooks": true
}`

// otherTools are those that Qwen Code offers whatever "core" says. A subagent would spend requests that no limit on turns counts.
const otherTools = "agent,list_agents,send_message,task_stop,get_goal,update_goal,tool_call,tool_search," +
	"report_findings,record_artifact,enter_worktree,exit_worktree"

// EvalInfo names the variables for an API like OpenAI's, which is how Qwen Code reaches most providers.
func (Driver) EvalInfo() client.EvalInfo {
	return client.EvalInfo{
		Keys:      []string{"OPENAI_API_KEY"},
		Variables: []string{"OPENAI_BASE_URL", "OPENAI_MODEL", "QWEN_MODEL"},
	}
}

// PluginHome is where an installed extension would be.
func (Driver) PluginHome(name string) string { return ".qwen/extensions/" + name }

// Try runs one prompt. A load is a call of the skill tool whose result is no error.
func (Driver) Try(ctx context.Context, t *client.Trial) (client.Transcript, error) {
	if err := configureTrial(t); err != nil {
		return client.Transcript{}, err
	}
	args := []string{
		"--output-format", "stream-json", "--max-session-turns", strconv.Itoa(t.Turns), "--exclude-tools", otherTools,
		"--approval-mode", "default", // in its automatic mode it declines the skill tool, although the settings allow it
	}
	if !t.Account.Login {
		args = append(args, "--auth-type", "openai")
	}
	out, err := t.Exec(ctx, t.WithModel(args...), append(quickStart(t.Cache), "NO_BROWSER=true"), nil)
	transcript, result := readTranscript(string(out.Stdout))
	const turnsUsedUp = 53
	switch {
	case err != nil, out.ExitCode == turnsUsedUp:
	case result == nil:
		err = t.Unfinished(out)
	case result.IsError || strings.HasPrefix(result.Result, "[API Error"):
		err = client.ModelFailure(cmp.Or(result.Error.Message, result.Result, result.Subtype))
	}
	return transcript, err
}

// configureTrial writes the settings. With a login they get the user's choice of provider, and nothing else of the user's.
func configureTrial(t *client.Trial) error {
	all, _ := syntax.ParseJSON(diag.NewFile("settings", evalSettings)) // it is sound
	var err error
	if t.Account.Login {
		own := t.Account.Folder("QWEN_HOME", ".qwen")
		users := t.Account.UserSettings(filepath.Join(own, "settings.json"))
		t.Account.Hide(users.Get("env"), users.Get("security").Get("auth").Get("apiKey"))
		provider := users.Pick("modelProviders", "env").
			Set("security", users.Get("security").Pick("auth")).
			Set("model", users.Get("model").Pick("name"))
		provider.Walk(func(v *syntax.Value) { t.PassSecret(v.Get("envKey").Str()) })
		t.PassReferenced(provider, `\$\{?(\w+)`)
		all = syntax.Merge(provider, all)
		err = t.LinkLogin(filepath.Join(own, "oauth_creds.json"), ".qwen/oauth_creds.json")
	}
	return errors.Join(err, t.WriteHome(".qwen/settings.json", all.JSON()))
}

type evalEvent struct {
	Type, Subtype, Model, Result string
	IsError                      bool `json:"is_error"`
	Error                        struct{ Message string }
	Message                      struct {
		Content []struct {
			Type, ID, Name string
			Input          struct{ Skill string }
			CallID         string `json:"tool_use_id"`
			IsError        bool   `json:"is_error"`
		}
	}
}

func readTranscript(stdout string) (transcript client.Transcript, result *evalEvent) {
	var turns client.TurnCounter
	calls := map[string]client.Load{}
	for event := range client.Events[evalEvent](stdout) {
		switch event.Type {
		case "system":
			transcript.Model = cmp.Or(transcript.Model, event.Model)
		case "result":
			result = &event
		}
		for _, block := range event.Message.Content {
			switch block.Type {
			case "tool_use":
				turn := turns.Call()
				if block.Name == "skill" {
					calls[block.ID] = client.Load{Turn: turn, Name: block.Input.Skill}
				}
			case "tool_result":
				turns.Result()
				if load, ok := calls[block.CallID]; ok && !block.IsError {
					transcript.Loads = append(transcript.Loads, load)
				}
			}
		}
	}
	return transcript, result
}
