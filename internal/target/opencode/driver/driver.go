// Package driver works the real OpenCode.
package driver

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/opencode/js"
)

const (
	settingsFolder = ".config/opencode/"
	settingsPath   = settingsFolder + "opencode.json"
	noModelsPath   = ".cache/no-models.json"
)

// Driver implements client.Player and client.Evaluator.
type Driver struct{}

// Info describes OpenCode.
func (Driver) Info() client.Info {
	return client.Info{
		Name: "opencode", Package: "opencode-ai", Measured: "1.19.5", FlatNames: true,
		Code: client.Code{Modules: disarm},
	}
}

// homeFiles returns what every throwaway home needs, by its paths.
func homeFiles() map[string]string {
	return map[string]string{
		settingsFolder + "plugins/plugfest-observer.js": js.Observer,
		// With these two, OpenCode takes its library for plugins to be installed, and does not wait for a download.
		settingsFolder + "node_modules/.keep": "",
		settingsFolder + "package-lock.json":  `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`,
	}
}

// quietEnv keeps OpenCode from fetching anything that a turn does not need.
func quietEnv() []string {
	return []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_FFF=1", "npm_config_offline=true", "npm_config_fetch_retries=0"}
}

// Configure points OpenCode at the stub model.
func (Driver) Configure(s *client.Session) ([]string, error) {
	// Reading the built-in list of models takes a third of a turn's time.
	err := errors.Join(s.WriteHome(settingsPath, []byte("{}\n")), s.WriteHome(noModelsPath, []byte("{}\n")))
	for name, text := range homeFiles() {
		err = errors.Join(err, s.WriteHome(name, []byte(text)))
	}
	noModels := filepath.Join(s.Box.Home, filepath.FromSlash(noModelsPath))
	return append(quietEnv(),
		stubSettings(s, "stub"), "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_MODELS_PATH="+noModels, "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
	), err
}

// stubSettings returns the variable with the settings that lead to the stub model, under some name.
func stubSettings(s *client.Session, model string) string {
	options := syntax.NewObject().SetString("baseURL", s.ModelURL()+"/v1").SetString("apiKey", client.MadeUpKey)
	provider := syntax.NewObject().SetString("npm", "@ai-sdk/openai-compatible").Set("options", options).
		Set("models", syntax.NewObject().Set(model, syntax.NewObject()))
	settings := syntax.NewObject().SetString("model", "stub/"+model).Set("provider", syntax.NewObject().Set("stub", provider)).
		Set("enabled_providers", syntax.NewStrings("stub")).Set("snapshot", syntax.NewBool(false))
	return "OPENCODE_CONFIG_CONTENT=" + settings.JSON()
}

// Call returns the tool call for an action. A GPT model has only the patch tool for a write or an edit.
func (Driver) Call(action client.Action, offered stubmodel.Request) stubmodel.Call {
	if _, patches := offered.Tool(client.PatchTool); patches && (action.Kind == client.WriteAction || action.Kind == client.EditAction) {
		return stubmodel.NewCall(client.PatchTool, "patchText", action.Patch())
	}
	switch action.Kind {
	case client.SkillAction:
		return stubmodel.NewCall("skill", "name", action.Name)
	case client.ToolAction:
		return stubmodel.Call{Name: toolPrefix(action.Name) + client.ToolName(action.Tool, "-"), Arguments: action.Arguments}
	case client.ReadAction:
		return stubmodel.NewCall("read", "filePath", action.Path)
	case client.WriteAction:
		return stubmodel.NewCall("write", "filePath", action.Path, "content", action.New)
	case client.EditAction:
		return stubmodel.NewCall("edit", "filePath", action.Path, "oldString", action.Old, "newString", action.New)
	case client.AgentAction:
		return stubmodel.NewCall("task", "subagent_type", cmp.Or(action.Name, "general"), "description", "Do a task", "prompt", action.Task)
	default:
		return stubmodel.NewCall("bash", "command", action.Command)
	}
}

func toolPrefix(server string) string { return client.ToolName(server, "-") + "_" }

// Observe runs a turn, and reads what the model and the observer were shown.
func (d Driver) Observe(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	err := d.Play(ctx, s, turn, seen)
	loaded := loadedEvent(seen.Stdout)
	readSkills(seen)
	readAgents(seen, loaded)
	readCommands(seen, loaded)
	readServers(seen, loaded, s.Logs)
	readLog(seen)
	return err
}
