package scenario

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
)

// A Subject is the plugin under test, as one client gets it.
type Subject struct {
	Target target.Target
	Model  string         // "" leaves it to the client's driver
	Plugin *plugin.Plugin // the target's reading of a folder on disk
	Source *plugin.Plugin // what the author wrote, whose names the steps use
}

// CheckNames reports the steps that name a skill, agent or server which the plugin does not have.
func CheckNames(s *Scenario, source *plugin.Plugin) []*diag.Finding {
	var findings []*diag.Finding
	for step := range s.AllSteps() {
		action := step.Action()
		needsName := step.Skill != nil || step.MCP != nil // an agent without one is the client's own
		if action.Name == "" && !needsName || find(source, action.Kind, action.Name) != nil {
			continue
		}
		var names []string
		for _, c := range source.Components() {
			if serves(c.Kind, action.Kind) {
				names = append(names, c.Name)
			}
		}
		key := step.kinds()[0]
		noun := strings.Replace(key, "mcp", plugin.MCP.Noun(), 1)
		f := diag.New(RuleInvalid, step.Raw.Get(key).At().Find(action.Name), "the plugin has no %s %q", noun, action.Name)
		if nearest := diag.Nearest(action.Name, names); nearest != "" {
			f.Help("did you mean %q?", nearest)
		} else if names != nil {
			f.Help("choose from %s", strings.Join(names, ", "))
		}
		findings = append(findings, f)
	}
	return findings
}

// serves reports whether a step can name a kind of component.
func serves(kind plugin.Kind, action client.ActionKind) bool {
	switch action {
	case client.SkillAction:
		return kind == plugin.Skill || kind == plugin.Command
	case client.AgentAction:
		return kind == plugin.Agent
	}
	return action == client.ToolAction && kind == plugin.MCP
}

// find returns the component that a step names, or nil. Clients differ in the
// characters that they allow, and in whether a prompt goes by its file's name or its frontmatter's.
func find(plug *plugin.Plugin, action client.ActionKind, name string) *plugin.Component {
	name = strings.TrimPrefix(name, plug.Name+":")
	simplify := func(name string) string { return client.ToolName(strings.ToLower(name), "") }
	var similar *plugin.Component
	for _, c := range plug.Components() {
		switch {
		case !serves(c.Kind, action):
		case c.Name == name:
			return c
		case simplify(c.Name) == simplify(name), c.Kind != plugin.MCP && fileName(c) == name:
			similar = c
		}
	}
	return similar
}

// fileName returns the name that a prompt's place gives it.
func fileName(c *plugin.Component) string {
	file := c.At.Path()
	if c.Kind == plugin.Skill {
		file = path.Dir(file)
	}
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// Component returns what the client has of the skill, agent or server that a step names, or nil.
func (s *Subject) Component(step *Step) *plugin.Component {
	action := step.Action()
	return s.counterpart(action.Kind, action.Name)
}

func (s *Subject) counterpart(kind client.ActionKind, name string) *plugin.Component {
	written := find(s.Source, kind, name)
	if written == nil {
		return nil
	}
	if built := find(s.Plugin, kind, written.Name); built != nil {
		return built
	}
	return find(s.Plugin, kind, fileName(written))
}

// Action returns a step as a tool call in a project, with the client's names for the plugin's components.
func (s *Subject) Action(step *Step, project string) client.Action {
	action := step.Action()
	action.Plugin, action.Project = s.Plugin.Name, project
	if c := s.Component(step); c != nil {
		action.Name = c.Name
	}
	return action
}

// Obstacle says why the client cannot play a scenario, or returns "".
func (s *Subject) Obstacle(scenario *Scenario) string {
	info := s.Target.Info()
	if scenario.Targets != nil && !slices.Contains(scenario.Targets, info.Name) {
		return "the scenario's targets leave it out"
	}
	if s.Slash(scenario) != nil {
		if reason := s.limit(client.Action{Kind: client.SlashAction}); reason != "" {
			return fmt.Sprintf("%s cannot take the prompt: %s", info.Title, reason)
		}
	}
	for step := range scenario.AllSteps() {
		if reason := s.stepObstacle(step, !slices.Contains(scenario.Steps, step)); reason != "" {
			return fmt.Sprintf("%s cannot take the step %q: %s", info.Title, step, reason)
		}
	}
	return ""
}

func (s *Subject) stepObstacle(step *Step, inAgent bool) string {
	action, c := step.Action(), s.Component(step)
	action.InAgent = inAgent
	isUnlistedCommand := c != nil && c.Kind == plugin.Command && !c.Listed
	switch {
	case action.Kind == client.AgentAction && action.Name != "" && !slices.Contains(s.Target.Info().Kinds, plugin.Agent):
		return "it has no agents from plugins"
	case isUnlistedCommand && find(s.Source, action.Kind, action.Name).Listed:
		return "only the user can run a command"
	}
	return s.limit(action)
}

func (s *Subject) limit(action client.Action) string {
	if drivable, ok := s.Target.(target.Drivable); ok {
		if limited, ok := drivable.Driver().(client.LimitedPlayer); ok {
			return limited.Limit(action, s.isWatched(action.Kind))
		}
	}
	return ""
}

// Slash returns the plugin's command or skill that a scenario's prompt invokes, or nil.
func (s *Subject) Slash(scenario *Scenario) *client.Slash {
	rest, isSlash := strings.CutPrefix(scenario.TypedPrompt(), "/")
	name, arguments := rest, ""
	if end := strings.IndexAny(rest, " \t\n"); end >= 0 { // a prompt that is written as a YAML block ends in a line break
		name, arguments = rest[:end], rest[end+1:]
	}
	c := s.counterpart(client.SkillAction, name)
	if !isSlash || c == nil {
		return nil
	}
	return &client.Slash{Plugin: s.Plugin.Name, Name: c.Name, Arguments: arguments, IsSkill: c.Kind == plugin.Skill}
}

// isWatched reports whether one of the author's hooks names the tool of an action.
func (s *Subject) isWatched(kind client.ActionKind) bool {
	tool := map[client.ActionKind]plugin.ToolName{client.ReadAction: plugin.Read, client.SkillAction: plugin.SkillTool}[kind]
	return slices.ContainsFunc(s.Source.Hooks, func(hook *plugin.Hook) bool {
		return slices.Contains(hook.Tools, plugin.Tool{Name: tool})
	})
}
