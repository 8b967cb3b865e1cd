package reference

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
)

// A Form is a client's way to spell a name, such as "/{plugin}:{name}".
type Form string

// The usual forms.
const (
	Bare           Form = "{name}"
	Prefixed       Form = "{plugin}:{name}"
	Slash          Form = "/{name}"
	SlashAndPrefix Form = "/{plugin}:{name}"
)

// The forms in which a command's text names a file that the client is to include.
const (
	AtPath   Form = "@{name}"
	AtBraces Form = "@{{name}}"
)

// Spell returns the name of one of a plugin's components.
func (f Form) Spell(plugin, name string) string {
	before, after, _ := strings.Cut(string(f), "{name}")
	return strings.Replace(before, "{plugin}", plugin, 1) + name + after
}

// A Dialect is the words in which a text for one client refers to things.
type Dialect struct {
	// Assumed says that the forms follow docs or custom, so a text that spells a name otherwise is no finding.
	Assumed bool

	// Agent and Skill are the names that the model passes to its tools. To the model, a command is a skill.
	Agent, Skill Form
	// Command, if set, is the model's name for a command, where that differs from a skill's.
	Command Form
	// TypedSkill and TypedCommand are what the user types.
	TypedSkill, TypedCommand Form
	// OwnCommands are the client's own, beside which a plugin's command of the same name is typed as /plugin:name.
	OwnCommands []string
	// BesideOwn, if set, is the name that such a command gets instead, for the user and the model alike.
	BesideOwn Form
	// SkillAlias says that a skill also answers to the name in its frontmatter.
	SkillAlias bool
	// ServerTool names a tool of a plugin's own MCP server. It is nil if the client has no known spelling.
	ServerTool func(plugin, server, tool string) string

	// AgentKey is the argument of its agent tool that names the agent. The scan knows subagent_type, agent_type and agent_name.
	AgentKey string
	// GeneralAgent and SearchAgent are its own agents for any task, and for searching code.
	GeneralAgent, SearchAgent string

	// Table holds its tools, where the model has them under the names that agents and hooks use. Tools adds to that.
	Table []read.Tool
	Tools []Tool
	// Ambiguous lists those names of its tools that other software uses too, though they are no plain words.
	Ambiguous []string

	// Substitutes says that it puts arguments in place of $0, $1 and so on in a skill or command, and runs each !`command` there.
	Substitutes bool
	// Includes, if set, is how a command's text names a file that is sent along with it, by a path from the user's working folder.
	Includes Form
}

// A Tool says what a client's model has for one job.
type Tool struct {
	Neutral plugin.ToolName
	Names   []string
	// Way completes "For that tool, …". Without one, the model is told to use the first of the names.
	Way string
}

// UsualAgentKey is the AgentKey that texts use whichever client they are for.
const UsualAgentKey = "subagent_type"

// Ways for what many clients have no tool for, or not in every session.
const (
	AskInWords    = "ask in your reply, and wait for the user's answer"
	ListInWords   = "keep the checklist in your replies"
	ReadSkillFile = "read the SKILL.md of that skill, and follow it"
)

// Name returns what the model calls a prompt of a plugin.
func (d *Dialect) Name(pluginName string, prompt *plugin.Prompt) string {
	switch {
	case prompt.Kind == plugin.Agent:
		return d.Agent.Spell(pluginName, prompt.Name)
	case d.renames(prompt):
		return d.BesideOwn.Spell(pluginName, prompt.Name)
	case prompt.Kind == plugin.Command && d.Command != "":
		return d.Command.Spell(pluginName, prompt.Name)
	default:
		return d.Skill.Spell(pluginName, prompt.Name)
	}
}

func (d *Dialect) renames(prompt *plugin.Prompt) bool {
	return d.BesideOwn != "" && prompt.Kind == plugin.Command && slices.Contains(d.OwnCommands, prompt.Name)
}

// Typed returns what the user types for a prompt of a plugin.
func (d *Dialect) Typed(pluginName string, prompt *plugin.Prompt) string {
	switch {
	case d.renames(prompt):
		return "/" + d.BesideOwn.Spell(pluginName, prompt.Name)
	case slices.Contains(d.OwnCommands, prompt.Name):
		return SlashAndPrefix.Spell(pluginName, prompt.Name)
	case prompt.Kind == plugin.Skill:
		return d.TypedSkill.Spell(pluginName, prompt.Name)
	default:
		return d.TypedCommand.Spell(pluginName, prompt.Name)
	}
}

// Spell returns what a reference must say to reach a prompt, as this client has loaded it.
// That is what the reference says already, if it works.
func (d *Dialect) Spell(ref Ref, written, pluginName string, prompt *plugin.Prompt) string {
	spell := func(prompt *plugin.Prompt) string {
		switch ref.Kind {
		case Typed:
			return d.Typed(pluginName, prompt)
		case Described:
			return prompt.Name
		default:
			return d.Name(pluginName, prompt)
		}
	}
	if d.SkillAlias && prompt.Kind == plugin.Skill {
		alias := &plugin.Prompt{Component: plugin.Component{Kind: plugin.Skill, Name: prompt.Fields.Get("name").Str()}}
		if spell(alias) == written {
			return written
		}
	}
	return spell(prompt)
}

func (d *Dialect) allTools() []Tool {
	tools := make([]Tool, 0, len(d.Table)+len(d.Tools))
	for _, row := range d.Table {
		tools = append(tools, Tool{Neutral: row.Neutral, Names: row.Native})
	}
	return append(tools, d.Tools...)
}

// ToolNames returns the client's names for a tool.
func (d *Dialect) ToolNames(neutral plugin.ToolName) []string {
	var names []string
	for _, tool := range d.allTools() {
		if tool.Neutral == neutral {
			names = append(names, tool.Names...)
		}
	}
	return names
}

// Way says what the client's model does for a tool. It returns "" if nothing can stand in for it.
func (d *Dialect) Way(neutral plugin.ToolName) string {
	i := slices.IndexFunc(d.Tools, func(tool Tool) bool { return tool.Neutral == neutral && tool.Way != "" })
	if i >= 0 {
		return d.Tools[i].Way
	}
	if names := d.ToolNames(neutral); names != nil {
		return "use `" + names[0] + "`"
	}
	return ""
}

// Counterpart returns this client's name for a built-in agent of another, or "".
func (d *Dialect) Counterpart(from *Dialect, agent string) string {
	switch agent {
	case from.GeneralAgent:
		return d.GeneralAgent
	case from.SearchAgent:
		return d.SearchAgent
	}
	return ""
}

// ToolSafe puts an underscore for each character that a client does not allow in a tool's name:
// all but ASCII letters, digits and the further ones.
func ToolSafe(name, further string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && (isAlphanumeric(byte(r)) || strings.ContainsRune(further, r)) {
			return r
		}
		return '_'
	}, name)
}
