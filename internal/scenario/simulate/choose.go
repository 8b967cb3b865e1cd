package simulate

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// callFor returns the call by which the client's model takes a step, or why the model is not offered it.
func (t *turn) callFor(ctx context.Context, step *scenario.Step) (c *call, withheld string, err error) {
	action := t.subject.Action(step, t.box.Work)
	component := t.subject.Component(step)
	if action.Name != "" {
		switch {
		case component == nil:
			return nil, "the build leaves out " + action.Name, nil
		case component.Status == plugin.Dropped:
			return nil, component.Reason, nil
		case !component.Listed && component.Kind != plugin.MCP:
			return nil, "the model is not told of " + action.Name, nil
		}
	}
	switch action.Kind {
	case client.ReadAction:
		return t.readCall(t.pathOf(action), action.Path), "", nil
	case client.WriteAction, client.EditAction:
		return t.changeCall(action), "", nil
	case client.SkillAction:
		return t.skillCall(t.promptOf(component)), "", nil
	case client.AgentAction:
		return t.agentCall(t.promptOf(component), step.Nested()), "", nil
	case client.ToolAction:
		return t.serverCall(ctx, component, step.MCP)
	}
	return shellCall(action.Command), "", nil
}

func (t *turn) promptOf(component *plugin.Component) *plugin.Prompt {
	for _, prompt := range t.subject.Plugin.Prompts {
		if &prompt.Component == component {
			return prompt
		}
	}
	return nil
}

// tools returns the tools of the client's main event before a call.
func (t *turn) tools() *protocol.Toolset { return t.protocol.For(plugin.PreToolUse).Tools }

// usual returns the first of the client's tools for a job, or nil.
func (t *turn) usual(job plugin.ToolName) *protocol.Tool {
	tools := t.tools().Tools
	i := slices.IndexFunc(tools, func(tool protocol.Tool) bool { return tool.Neutral == job })
	if i < 0 {
		return nil
	}
	return &tools[i]
}

func (t *turn) canOverwrite() bool { return !t.protocol.Files.NeverOverwrites }

// pathOf returns an action's file as the client's model writes it.
func (t *turn) pathOf(action client.Action) string {
	if t.protocol.Files.TakesRelative {
		return action.Path
	}
	return action.FullPath()
}

func (t *turn) qualified(prompt *plugin.Prompt) string {
	if t.protocol.Qualifies && (prompt.Kind != plugin.Agent || !t.protocol.BareAgents) {
		return t.subject.Plugin.Name + ":" + prompt.Name
	}
	return prompt.Name
}

func shellCall(command string) *call { return newCall(plugin.Bash, "command", command) }

func (t *turn) readCall(path, typed string) *call {
	if t.usual(plugin.Read) == nil {
		return shellCall("cat " + syntax.QuoteShell(typed))
	}
	return newCall(plugin.Read, "file_path", path)
}

func (t *turn) changeCall(action client.Action) *call {
	c := newCall(plugin.Write, "file_path", t.pathOf(action), "content", action.New)
	if action.Kind == client.EditAction {
		c = newCall(plugin.Edit, "file_path", t.pathOf(action), "old_string", action.Old, "new_string", action.New)
	}
	files, model := t.protocol.Files, t.subject.Model
	hasPatchTool := files.PatchModels != "" && strings.HasPrefix(model, files.PatchModels)
	switch usual := t.usual(c.tool.Name); {
	case files.PatchesInShell && model != "" && !hasPatchTool:
		return shellCall(action.PatchCommand())
	case hasPatchTool, usual != nil && usual.Patch != "":
		c.patch = action.Patch()
	}
	return c
}

// patchInShell returns the patch that a shell call stands for in this client, or nil.
func (t *turn) patchInShell(c *call) *call {
	command := strings.TrimSpace(c.arguments.Get("command").Str())
	start, end := strings.Index(command, patchBegins), strings.LastIndex(command, patchEnds)
	isPatch := c.tool.Name == plugin.Bash && strings.HasPrefix(command, client.PatchTool) && 0 <= start && start < end
	if !isPatch || !t.protocol.Files.PatchesInShell {
		return nil
	}
	patch := newCall(plugin.Edit)
	patch.patch = command[start:end] + patchEnds
	return patch
}

// skillCall reads the skill's file if the client has no tool for skills.
func (t *turn) skillCall(skill *plugin.Prompt) *call {
	if t.usual(plugin.SkillTool) == nil && skill.File != nil {
		path := filepath.Join(t.root, filepath.FromSlash(t.subject.Plugin.Dir.Rel(skill.File)))
		return t.readCall(path, path)
	}
	c := newCall(plugin.SkillTool, "skill", t.qualified(skill))
	c.prompt = skill
	return c
}

func (t *turn) agentCall(agent *plugin.Prompt, steps []*scenario.Step) *call {
	name := "general-purpose"
	if agent != nil {
		name = t.qualified(agent)
	}
	c := newCall(plugin.AgentTool, "subagent_type", name, "description", "Do a task", "prompt", "Do a task of the scenario.")
	c.prompt, c.steps = agent, steps
	return c
}
