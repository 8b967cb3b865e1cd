package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	// Naming a tool under "core" also approves it.
	evalSettings = `{
  "security": {"auth": {"selectedType": %s}},
  "model": {"maxSessionTurns": %d},
  "skills": {"disabled": %s},
  "tools": {"core": ["activate_skill", "read_file", "glob", "grep_search", "list_directory"]},
  "hooksConfig": {"enabled": false},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"maxAttempts": 1, "enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`

	// evalModel stands in for Gemini's default, which has another model choose one for each prompt.
	evalModel    = "flash"
	useVertex    = "GOOGLE_GENAI_USE_VERTEXAI"
	vertexMethod = "vertex-ai"
)

// EvalInfo names the variables of the Gemini API and of Vertex AI.
func (Driver) EvalInfo() client.EvalInfo {
	return client.EvalInfo{
		Keys: []string{"GEMINI_API_KEY", useVertex},
		Variables: []string{
			"GOOGLE_API_KEY", "GOOGLE_CLOUD_*", "GOOGLE_GENAI_*", "GOOGLE_*_BASE_URL",
			"GEMINI_MODEL", "GEMINI_API_KEY_AUTH_MECHANISM", "GEMINI_CLI_CUSTOM_HEADERS",
		},
	}
}

// PluginHome is where an installed extension would be.
func (Driver) PluginHome(name string) string { return ".gemini/extensions/" + name }

// Try runs one prompt. A load is a call of activate_skill that succeeds.
func (Driver) Try(ctx context.Context, t *client.Trial) (client.Transcript, error) {
	method, err := signIn(t)
	disabled := t.Disabled("skill-creator", "antigravity-support")
	err = errors.Join(err, t.WriteHome(".gemini/settings.json", fmt.Sprintf(evalSettings, syntax.QuoteJSON(method), t.Turns, disabled.JSON())))
	if err != nil {
		return client.Transcript{}, err
	}
	out, err := t.Exec(ctx, t.WithModel("--output-format", "stream-json"), []string{
		"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true", "NO_BROWSER=true", compileCache(t.Cache),
		"GEMINI_MODEL=" + cmp.Or(t.Account.Get("GEMINI_MODEL"), evalModel),
	}, nil)
	transcript, result := readTranscript(string(out.Stdout))
	switch {
	case err != nil:
	case result == nil:
		err = t.Unfinished(out)
	case result.Status != "success" && result.Error.Type != "FatalTurnLimitedError":
		status, _ := strconv.Atoi(client.Between(string(out.Stderr), "\n  status: ", "\n")) // the event leaves it out
		err = client.HTTPFailure(status, cmp.Or(result.Error.Message, "the run ended in an error"))
	}
	return transcript, err
}

// signIn returns the method of authentication, and links the files that it needs.
func signIn(t *client.Trial) (method string, err error) {
	switch {
	case t.Account.Get(useVertex) == "true":
		t.Reach(client.GoogleCloud())
		return vertexMethod, nil
	case !t.Account.Login:
		return "gemini-api-key", nil
	}
	home := t.Account.Folder("GEMINI_CLI_HOME", "")
	for _, name := range []string{".gemini/oauth_creds.json", ".gemini/google_accounts.json", ".gemini/gemini-credentials.json", "Library/Keychains"} {
		err = errors.Join(err, t.LinkLogin(filepath.Join(home, filepath.FromSlash(name)), name))
	}
	auth := t.Account.UserSettings(filepath.Join(home, ".gemini", "settings.json")).Get("security").Get("auth")
	if method = cmp.Or(auth.Get("selectedType").Str(), "oauth-personal"); method == vertexMethod {
		t.Reach(client.GoogleCloud())
	} else {
		t.Pass("GOOGLE_APPLICATION_CREDENTIALS") // a Google login falls back on it
	}
	return method, err
}

type evalEvent struct {
	Type, Model, Status, Output string
	Tool                        string `json:"tool_name"`
	CallID                      string `json:"tool_id"`
	Parameters                  struct{ Name string }
	Error                       struct{ Type, Message string }
	Stats                       struct{ Models map[string]struct{} }
}

func readTranscript(stdout string) (transcript client.Transcript, result *evalEvent) {
	var turns client.TurnCounter
	calls := map[string]client.Load{}
	for event := range client.Events[evalEvent](stdout) {
		switch event.Type {
		case "init":
			transcript.Model = event.Model
		case "tool_use":
			turn := turns.Call()
			if event.Tool == "activate_skill" {
				calls[event.CallID] = client.Load{Turn: turn, Name: event.Parameters.Name}
			}
		case "tool_result":
			turns.Result()
			if load, ok := calls[event.CallID]; ok && event.Status == "success" {
				load.Dir = client.Between(event.Output, "loaded from `", "`")
				transcript.Loads = append(transcript.Loads, load)
			}
		case "result":
			result = &event
			// These are the models that answered, where the first event may give an alias.
			transcript.Model = cmp.Or(strings.Join(slices.Sorted(maps.Keys(event.Stats.Models)), ", "), transcript.Model)
		}
	}
	return transcript, result
}
