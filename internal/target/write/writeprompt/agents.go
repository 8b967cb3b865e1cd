package writeprompt

import (
	"strconv"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

// An AgentStyle is what a target needs of an agent.
type AgentStyle struct {
	Folder, Ending string
	Name           func(string) string
	// Models are the target's names for Small, Medium and Large. Without them an agent takes the session's model.
	Models []string
	// Limit writes an agent's tool policy into its frontmatter, and reports what of it the target cannot enforce.
	Limit func(o *write.Output, agent *plugin.Prompt, fields *syntax.Value)
	// Server, if set, translates a server that only the agent has. It returns nil for one that it has left out.
	Server func(o *write.Output, l *writeserver.Launch) *syntax.Value
	// Skill is how a manual-only agent is written, where the target cannot keep an agent from the model.
	Skill *SkillStyle
	Body  BodyStyle
	// Escape, if set, keeps the client from taking plain text in the body for a placeholder.
	Escape func(body string) string
}

// Agents writes the source's agents.
func Agents(o *write.Output, style *AgentStyle) {
	for _, agent := range Foreign(o, plugin.Agent) {
		// A skill can be manual-only but cannot limit tools. An agent that needs both keeps its limit.
		if agent.ManualOnly && style.Skill != nil && !agent.Tools.Limits() {
			AsSkill(o, style.Skill, agent)
		} else {
			putAgent(o, style, agent)
		}
	}
}

func putAgent(o *write.Output, style *AgentStyle, agent *plugin.Prompt) {
	name := o.Claim(agent, "agents", style.Name(FlatName(agent)))
	rel := style.Folder + "/" + name + style.Ending
	fields := syntax.NewObject().SetString("name", name).SetString("description", Summary(agent))
	if agent.Tools.Limits() {
		o.Carry(&agent.Component, keys.AllowedTools, keys.DeniedTools)
		style.Limit(o, agent, fields)
	}
	if size := agent.Model; size >= plugin.Small && size <= plugin.Large && style.Models != nil {
		fields.SetString("model", style.Models[size-plugin.Small])
	}
	if agent.ManualOnly {
		setCounterpart(o, fields, keys.ManualOnly, syntax.NewBool(true))
	}
	if style.Server != nil {
		setCounterpart(o, fields, keys.OwnServers, writeserver.OfAgent(o, agent, style.Server))
	}
	CopyPlainKeys(o, agent, fields)
	body := Body(o, agent, rel, style.Body)
	if style.Escape != nil {
		body = style.Escape(body)
	}
	Put(o, rel, agent, fields.Pick(o.Keys().Agent.Names()...), body) // in the order of the target's table
}

// setCounterpart sets the target's own key for a feature, if it has one.
func setCounterpart(o *write.Output, fields *syntax.Value, feature keys.Key, value *syntax.Value) {
	if ours := o.Keys().Agent.Counterparts(feature); ours != nil {
		fields.Set(ours[0].Name, value)
	}
}

// CopyPlainKeys carries the keys whose values need no translation, under the target's names for them.
func CopyPlainKeys(o *write.Output, agent *plugin.Prompt, fields *syntax.Value) {
	for _, m := range agent.Fields.Fields() {
		meaning := o.MeaningOf(&agent.Component, m.Key)
		switch {
		case meaning.Borrowed || meaning.Idle(m.Value):
		case agent.Target == o.Target && meaning.Feature == "" && isOfType(m.Value, meaning.Type):
			fields.Set(m.Key, m.Value)
		case meaning.Feature == keys.MaxTurns.Feature && isCount(m.Value),
			meaning.Feature == keys.Background.Feature && m.Value.True():
			setCounterpart(o, fields, meaning.Key, m.Value)
		}
	}
}

func isCount(value *syntax.Value) bool {
	n, err := strconv.Atoi(value.Text)
	return value.Is(syntax.Number) && err == nil && n > 0
}

// isOfType keeps a value that made the client drop the agent out of the copy that is meant to load.
func isOfType(value *syntax.Value, want keys.Type) bool {
	switch want {
	case keys.Number:
		return value.Is(syntax.Number)
	case keys.Switch:
		return value.Is(syntax.Bool)
	case keys.Text:
		return value.Is(syntax.String)
	}
	return true
}
