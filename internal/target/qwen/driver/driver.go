// Package driver works the real Qwen Code.
package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

const (
	manifestName = "qwen-extension.json"

	// Without these memory settings, a second request follows each turn.
	// The shell is the one of the terminal interface, since the other now and then loses the output of a quick command.
	settings = `{
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false},
  "model": {"skipLoopDetection": true},
  "tools": {"shell": {"enableInteractiveShell": true}},
  "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false}
}`
)

// Driver implements client.Player and client.Evaluator.
type Driver struct{}

// Info describes Qwen Code. An install converts other clients' plugins, so their code counts too.
func (Driver) Info() client.Info {
	return client.Info{
		Name: "qwen", Package: "@qwen-code/qwen-code", Measured: "0.24.4",
		FlatNames: true, KeptApart: []client.Kind{client.Skill, client.Command},
		Code: client.Code{
			Files:     []string{"hooks.json", "mcp.json", ".mcp.json", ".lsp.json"},
			Manifests: []string{manifestName, "gemini-extension.json", "plugin.json", "marketplace.json"},
			Keys:      []string{"hooks", "mcpservers", "lspservers", "channels"},
		},
	}
}

// Configure points Qwen Code at the stub model.
func (Driver) Configure(s *client.Session) ([]string, error) {
	env := append(quickStart(s.Options.Cache),
		"OPENAI_API_KEY="+client.MadeUpKey,
		"OPENAI_BASE_URL="+s.ModelURL()+"/v1",
		"OPENAI_MODEL=stub",
		"QWEN_CODE_SUPPRESS_YOLO_WARNING=1",
	)
	return env, s.WriteHome(".qwen/settings.json", []byte(settings))
}

// quickStart returns the variables that spare Qwen Code a second process, and the compiling of its code at each start.
func quickStart(cache string) []string {
	return []string{"QWEN_CODE_NO_RELAUNCH=true", "NODE_COMPILE_CACHE=" + filepath.Join(cache, "qwen")}
}

// Call returns the tool call for an action. Qwen Code changes no file that the model has not read, so that comes first.
func (Driver) Call(action client.Action, offered stubmodel.Request) stubmodel.Call {
	switch action.Kind {
	case client.SkillAction:
		return stubmodel.NewCall("skill", "skill", listedName(action, offered))
	case client.ToolAction:
		return serverCall(action, offered)
	case client.AgentAction:
		return agentCall(action)
	case client.ReadAction, client.WriteAction, client.EditAction:
		if _, exists := action.Current(); exists || action.Kind == client.ReadAction {
			return stubmodel.NewCall(readTool, "file_path", action.FullPath())
		}
		return changeCall(action)
	default:
		return stubmodel.NewCall("run_shell_command", "command", action.Command)
	}
}

const readTool = "read_file"

func changeCall(action client.Action) stubmodel.Call {
	if action.Kind == client.WriteAction {
		return stubmodel.NewCall("write_file", "file_path", action.FullPath(), "content", action.New)
	}
	return stubmodel.NewCall("edit", "file_path", action.FullPath(), "old_string", action.Old, "new_string", action.New)
}

// listedName returns the name under which the model has a command, or else a skill.
func listedName(action client.Action, offered stubmodel.Request) string {
	for _, entry := range listing(offered) {
		if entry.owner == action.Plugin && (entry.name == action.Name || entry.name == action.Plugin+"."+action.Name) {
			return entry.name
		}
	}
	return action.Plugin + ":" + action.Name
}

// serverCall goes through tool_call, unless the tool is declared, as it is to a subagent.
func serverCall(action client.Action, offered stubmodel.Request) stubmodel.Call {
	name := ServerTool(action.Name, action.Tool)
	_, isDeclared := offered.Tool(name)
	if _, hasBridge := offered.Tool("tool_call"); isDeclared || !hasBridge || action.InAgent {
		return stubmodel.Call{Name: name, Arguments: action.Arguments}
	}
	arguments, _ := json.Marshal(struct { // the action's arguments are JSON already
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments,omitempty"`
	}{name, action.Arguments})
	return stubmodel.Call{Name: "tool_call", Arguments: arguments}
}

func agentCall(action client.Action) stubmodel.Call {
	arguments, _ := json.Marshal(struct { // these types always encode
		Agent       string `json:"subagent_type"`
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Background  bool   `json:"run_in_background"`
	}{cmp.Or(action.Name, "general-purpose"), "Do a task", action.Task, false})
	return stubmodel.Call{Name: "agent", Arguments: arguments}
}

// Observe runs a turn with a debug log, which alone names the files of skills, and says why anything is dropped.
func (Driver) Observe(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	turn.Args = append([]string{"--debug"}, turn.Args...)
	err := converse(ctx, s, turn, seen)
	log := readLog(seen, takeFiles(s, "debug/*.txt"))
	start := startOf(seen)
	readSkills(seen, log)
	readCommands(seen, start)
	readAgents(seen, start)
	readServers(seen, start, log)
	return err
}

// converse runs a turn in which every call is approved. Without that, the model is offered no tool that changes anything.
func converse(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	args := []string{"--approval-mode", "yolo", "--output-format", "stream-json", "--prompt=" + typed(turn, seen.Plugins)}
	if turn.Model != "" {
		args = append(args, "--model="+turn.Model)
	}
	return s.Converse(ctx, turn, seen, "", args...)
}

// typed returns what the user types.
func typed(turn client.Turn, installed []client.Plugin) string {
	slash := turn.Slash
	if slash == nil {
		return cmp.Or(turn.Prompt, "hi")
	}
	isCommand := slices.ContainsFunc(installed, func(p client.Plugin) bool {
		return p.Name == slash.Plugin && slices.ContainsFunc(commandFiles(p), func(c commandFile) bool { return c.name == slash.Name })
	})
	prefix := ""
	if !isCommand {
		prefix = slash.Plugin + ":"
	} else if slices.Contains(OwnCommands, slash.Name) {
		prefix = slash.Plugin + "."
	}
	return "/" + prefix + slash.Name + " " + slash.Arguments
}

// takeFiles moves what a turn has written below ~/.qwen to the session's logs, and returns its text.
func takeFiles(s *client.Session, pattern string) string {
	own := filepath.Join(s.Box.Home, ".qwen")
	names, _ := fs.Glob(os.DirFS(own), pattern) // the pattern is sound
	var text strings.Builder
	for _, name := range names {
		file := filepath.Join(own, filepath.FromSlash(name))
		data, _ := os.ReadFile(file)
		text.Write(data)
		_ = os.Rename(file, filepath.Join(s.Logs, filepath.Base(file))) // only --keep has a use for it
	}
	return text.String()
}
