// Package scenario holds what every way of playing a scenario shares: the file
// format, the record of a play, and the judgement of that record.
//
// Package live plays a scenario in a real client, package simulate plays it
// with none, and package suite runs either over a plugin's files.
package scenario

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/syntax"
)

// FormatVersion is the newest format of a scenario file that this program reads.
const FormatVersion = 1

// A File is one of a plugin's tests/*.plugfest.yaml. The tags are those of package project.
type File struct {
	FormatVersion int         `yaml:"formatVersion" doc:"The format of this file. Default: 1."`
	Scenarios     []*Scenario `yaml:"scenarios,required" doc:"Each is one turn, in a new project."`
}

// A Scenario is one turn of a conversation, and what must come of it.
type Scenario struct {
	At      diag.Span
	Name    project.Text                `yaml:"name,required" doc:"What the scenario shows."`
	Targets []string                    `yaml:"targets" words:"targets" doc:"Play it only in these clients. Default: all."`
	Prompt  project.Text                `yaml:"prompt" doc:"What the user types. Default: hello."`
	Files   project.Named[project.Text] `yaml:"files" doc:"The project beforehand: the content of each path."`
	Steps   []*Step                     `yaml:"steps" doc:"What the model does, in order."`
	Expect  Expectation                 `yaml:"expect" doc:"What must hold when the turn has ended."`
}

// A Step is one tool call. Exactly one of its kinds is set.
type Step struct {
	Raw    *syntax.Value
	Shell  *project.Text `yaml:"shell" doc:"Run this command."`
	Read   *project.Text `yaml:"read" doc:"Read the file at this path."`
	Write  *Write        `yaml:"write" doc:"Write a whole file."`
	Edit   *Edit         `yaml:"edit" doc:"Replace a text in a file."`
	MCP    *MCP          `yaml:"mcp" doc:"Call a tool of one of the plugin's MCP servers."`
	Skill  *project.Text `yaml:"skill" doc:"Load the plugin's skill of this name."`
	Agent  *Agent        `yaml:"agent" doc:"Start a subagent, which takes steps of its own."`
	Expect Expectation   `yaml:"expect" doc:"What must hold when the step has ended."`
}

// Write is the step that writes a whole file.
type Write struct {
	Path    project.Text `yaml:"path,required" doc:"The file, from the project's folder."`
	Content project.Text `yaml:"content,required" doc:"All that it is to hold."`
}

// Edit is the step that replaces a text in a file.
type Edit struct {
	Path project.Text `yaml:"path,required" doc:"The file, from the project's folder."`
	Old  project.Text `yaml:"old,required" doc:"A text that the file holds exactly once."`
	New  project.Text `yaml:"new,required" doc:"What takes its place."`
}

// MCP is the step that calls a server's tool.
type MCP struct {
	Server string        `yaml:"server,required" doc:"The server's name in the plugin."`
	Tool   string        `yaml:"tool,required" doc:"The tool, as the server names it."`
	Args   *syntax.Value `yaml:"args" doc:"The tool's arguments."`
}

// Agent is the step that starts a subagent.
type Agent struct {
	Name  string  `yaml:"name" doc:"One of the plugin's agents. Default: the client's own general agent."`
	Steps []*Step `yaml:"steps" doc:"What the agent does, in order."`
}

// An Expectation is about one step, or about the whole scenario.
type Expectation struct {
	Raw     *syntax.Value
	Blocked *bool                              `yaml:"blocked" doc:"Whether the step was stopped; on the whole, the prompt or any step."`
	Told    []project.Text                     `yaml:"told" doc:"Texts that must reach the model."`
	NotTold []project.Text                     `yaml:"notTold" doc:"Texts that must not reach the model."`
	Files   project.Named[project.TextOrFalse] `yaml:"files" doc:"The exact content of each path, or false if it must not exist."`
}

// Schema returns the JSON Schema of a scenario file, for editors.
func Schema() string { return project.SchemaOf[File](project.ScenarioFiles, known.Vocabulary()) }

// TypedPrompt returns what the user types.
func (s *Scenario) TypedPrompt() string { return cmp.Or(string(s.Prompt), "hello") }

// AllSteps yields every step in the order of the file, those of agents included.
func (s *Scenario) AllSteps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) { yieldSteps(s.Steps, yield) }
}

func yieldSteps(steps []*Step, yield func(*Step) bool) bool {
	for _, step := range steps {
		if !yield(step) || !yieldSteps(step.Nested(), yield) {
			return false
		}
	}
	return true
}

// Nested returns the steps of an agent, and nothing for any other step.
func (s *Step) Nested() []*Step {
	if s.Agent == nil {
		return nil
	}
	return s.Agent.Steps
}

// Action returns the step as a tool call. Its plugin and its project are left to the caller.
func (s *Step) Action() client.Action {
	switch {
	case s.Read != nil:
		return client.Action{Kind: client.ReadAction, Path: string(*s.Read)}
	case s.Write != nil:
		return client.Action{Kind: client.WriteAction, Path: string(s.Write.Path), New: string(s.Write.Content)}
	case s.Edit != nil:
		return client.Action{Kind: client.EditAction, Path: string(s.Edit.Path), Old: string(s.Edit.Old), New: string(s.Edit.New)}
	case s.MCP != nil:
		arguments := cmp.Or(s.MCP.Args, syntax.NewObject()).JSON()
		return client.Action{Kind: client.ToolAction, Name: s.MCP.Server, Tool: s.MCP.Tool, Arguments: json.RawMessage(arguments)}
	case s.Skill != nil:
		return client.Action{Kind: client.SkillAction, Name: string(*s.Skill)}
	case s.Agent != nil:
		return client.Action{Kind: client.AgentAction, Name: s.Agent.Name}
	}
	return client.Shell(string(*s.Shell))
}

// String names the step for a report.
func (s *Step) String() string {
	const longest = 60
	action := s.Action()
	subject := cmp.Or(action.Command, action.Path, action.Name, "general")
	if action.Tool != "" {
		subject += " " + action.Tool
	}
	return s.kinds()[0] + ": " + diag.Clip(strings.Join(strings.Fields(subject), " "), longest)
}

func stepKinds() []string { return []string{"shell", "read", "write", "edit", "mcp", "skill", "agent"} }

// kinds returns the keys of the step that say what it does.
func (s *Step) kinds() []string {
	var kinds []string
	for _, kind := range stepKinds() {
		if !s.Raw.Get(kind).Is(syntax.Missing, syntax.Null) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
