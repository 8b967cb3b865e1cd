package opencode

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/keys"
)

// The keys that OpenCode's module adds to the data file.
const (
	agentsKey       = "agents"
	commandsKey     = "commands"
	manualSkillsKey = "manualSkills"
	// skillCommandsKey holds what the user gets by typing a skill's name, where OpenCode would make something else of the skill.
	skillCommandsKey = "skillCommands"

	// fileKey leads from an agent's or a command's entry to its text.
	fileKey = "file"
)

var tables = keys.Tables{
	Manifest: jsmodule.ManifestKeys,
	Paths:    keys.Table{keys.Holder(plugin.Skill, "skills")},
	Skill:    keys.Table{keys.Name, keys.Description},
	Command: keys.Table{
		keys.Description, keys.Model,
		keys.Own(keys.Behaviour, "agent", keys.Text, "names the agent that runs the command"),
		keys.Own(keys.Behaviour, "subtask", keys.Switch, "runs the command in a subagent"),
	},
	Agent: keys.Table{
		keys.Name, keys.Description, keys.Model, keys.ManualOnly,
		keys.AllowedTools.Variant("permission", keys.Object, "allows, denies or asks for each tool"),
		keys.MaxTurns.Spelt("steps"),
		keys.Own(keys.Behaviour, "mode", keys.Text, "says whether it is a primary agent or a subagent").ByDefault("subagent"),
		keys.Own(keys.Metadata, "hidden", keys.Switch, "keeps it out of the user's menu"),
		keys.Own(keys.Metadata, "temperature", keys.Number, "sets the model's temperature"),
		keys.Own(keys.Metadata, "top_p", keys.Number, "sets the model's top_p"),
	},
	Hook:   jsmodule.HookKeys,
	Server: append(slices.Clip(jsmodule.ServerKeys), keys.CallTimeout, keys.SignIn),
}
