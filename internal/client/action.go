package client

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// An ActionKind says what an Action does.
type ActionKind int

// The things that a scripted model can do.
const (
	ShellAction ActionKind = iota
	SkillAction
	ToolAction
	ReadAction
	WriteAction
	EditAction
	AgentAction
	SlashAction // no call, but the user typing a command: only a LimitedPlayer is asked about it
)

// An Action is a tool call in client-neutral terms. The client approves it
// without asking, so it must be harmless.
type Action struct {
	Kind      ActionKind
	Command   string // for the shell
	Plugin    string
	Name      string // of the skill, the MCP server or the agent; for the client's own general agent, ""
	Tool      string
	Arguments json.RawMessage
	Task      string // what an agent is asked
	InAgent   bool   // a subagent takes it

	Project  string // the folder from which a relative Path starts
	Path     string // of the file, as the model writes it
	Old, New string // an edit's two texts; New is also the content of a write
}

// Shell runs a shell command.
func Shell(command string) Action {
	return Action{Kind: ShellAction, Command: command}
}

// UseSkill loads a skill.
func UseSkill(plugin, name string) Action {
	return Action{Kind: SkillAction, Plugin: plugin, Name: name}
}

// CallTool calls a tool of an MCP server with a JSON object.
func CallTool(plugin, server, tool, arguments string) Action {
	return Action{Kind: ToolAction, Plugin: plugin, Name: server, Tool: tool, Arguments: json.RawMessage(arguments)}
}

// FullPath returns the absolute path of the action's file.
func (a Action) FullPath() string {
	if filepath.IsAbs(a.Path) {
		return a.Path
	}
	return filepath.Join(a.Project, filepath.FromSlash(a.Path))
}

// Current returns what the action's file holds now.
func (a Action) Current() (content string, exists bool) {
	data, err := os.ReadFile(a.FullPath())
	return string(data), err == nil
}

// AsEdit returns a write as an edit of all that its file holds now.
func (a Action) AsEdit() Action {
	a.Kind = EditAction
	a.Old, _ = a.Current()
	return a
}

// PatchTool is the tool with which OpenAI's models change files.
const PatchTool = "apply_patch"

// Patch returns a write or an edit as the input of PatchTool. A
// patch holds whole lines, so the client decides whether the file ends in a line break.
func (a Action) Patch() string {
	if a.Kind == WriteAction {
		return "*** Begin Patch\n*** Add File: " + a.Path + "\n" + markLines("+", a.New) + "*** End Patch\n"
	}
	before, after := a.restOfLines()
	change := markLines("-", before+a.Old+after) + markLines("+", before+a.New+after)
	return "*** Begin Patch\n*** Update File: " + a.Path + "\n@@\n" + change + "*** End Patch\n"
}

// PatchCommand returns the patch as a model types it in the shell, if it has no tool for it.
func (a Action) PatchCommand() string {
	return PatchTool + " <<'EOF'\n" + a.Patch() + "EOF\n"
}

// restOfLines returns what stands before and after an edit's old text on its first and last lines.
func (a Action) restOfLines() (before, after string) {
	content, _ := a.Current()
	before, after, found := strings.Cut(content, a.Old)
	if !found {
		return "", ""
	}
	before = before[strings.LastIndexByte(before, '\n')+1:]
	replacement := before + a.New
	if strings.HasSuffix(a.Old, "\n") && (replacement == "" || strings.HasSuffix(replacement, "\n")) {
		return before, ""
	}
	if end := strings.IndexByte(after, '\n'); end >= 0 {
		after = after[:end+1]
	}
	return before, after
}

func markLines(mark, text string) string {
	var marked strings.Builder
	for line := range strings.Lines(text) {
		marked.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return marked.String()
}
