package opencode

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// writeAgents writes each agent's text, and adds its entry to those given.
func writeAgents(o *write.Output, entries *syntax.Value) {
	for _, name := range builtInAgents {
		o.FreeName("agents", name, "")
	}
	agents := writeprompt.Foreign(o, plugin.Agent)
	names, rules := make([]string, len(agents)), ruleWriter{Output: o, agentNames: map[string]string{}}
	for i, agent := range agents {
		names[i] = o.Claim(agent, "agents", writeprompt.FlatName(agent))
		rules.agentNames[agent.Name] = names[i]
	}
	for i, agent := range agents {
		name := names[i]
		rel := "agents/" + name + ".md"
		entry := syntax.NewObject().SetString(fileKey, rel).SetString("description", writeprompt.Summary(agent))
		if agent.Tools.Limits() {
			o.Carry(&agent.Component, keys.AllowedTools, keys.DeniedTools)
			entry.Set("permission", rules.permissionOf(agent).OrNil())
		}
		if agent.ManualOnly {
			entry.Set(read.ManualOnlyKey, syntax.NewBool(true))
		}
		writeprompt.CopyPlainKeys(o, agent, entry)
		putText(o, rel, agent, writeprompt.Body(o, agent, rel, filledStyle)).Written = entry
		entries.Set(name, entry)
	}
}
