package writeprompt

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// AsSkills writes every prompt of a kind that the target lacks as a skill.
func AsSkills(o *write.Output, style *SkillStyle, kind plugin.Kind) {
	for _, prompt := range Take(o, kind, OfKind(o, kind)) {
		dir := "skills/" + o.Claim(prompt, "skills", write.Slug(FlatName(prompt)))
		rel := dir + "/" + read.SkillFile
		body, description := Body(o, prompt, rel, style.Body), Summary(prompt)
		switch kind {
		case plugin.Command:
			body = SpellOutArguments(o, prompt, body)
			ReportFields(o, prompt, style.Honours...)
		case plugin.Agent:
			reportAgentAsSkill(o, prompt)
			body = toolAdvice(prompt) + body
		default:
			description = ruleDescription(prompt)
			o.Degrade(&prompt.Component, rule.BecomesSkill, prompt.At, "the rule %s becomes a skill", read.Quoted(prompt.Name)).So("the model decides whether to read it")
		}
		description, body = Fit(o, prompt, description, body, style.MaxDescription)
		putSkillFile(o, style, prompt, rel, path.Base(dir), description, body)
		if KeepReferred(o, prompt); prompt.ManualOnly && style.Manual != nil {
			style.Manual(o, prompt, dir)
		}
	}
}

func reportAgentAsSkill(o *write.Output, agent *plugin.Prompt) {
	o.Degrade(&agent.Component, rule.BecomesSkill, agent.At, "the agent %s becomes a skill", read.Quoted(agent.Name)).
		So("it runs in the main conversation, with that conversation's model")
	if agent.Tools != nil || agent.Disallowed != nil {
		LoseToolLimit(o, agent).So("the skill asks the model to keep to it, but nothing enforces that")
	}
}

func toolAdvice(agent *plugin.Prompt) string {
	switch {
	case len(agent.Tools) > 0:
		return "\nWhile you follow these instructions, use only these tools or their counterparts: " + strings.Join(agent.Tools, ", ") + ".\n"
	case agent.Tools != nil:
		return "\nWhile you follow these instructions, use no tools.\n"
	case agent.Disallowed != nil:
		return "\nWhile you follow these instructions, do not use these tools or their counterparts: " + strings.Join(agent.Disallowed, ", ") + ".\n"
	}
	return ""
}

func ruleDescription(prompt *plugin.Prompt) string {
	switch prompt.Trigger {
	case plugin.Always:
		return "Read this before any task. " + Summary(prompt)
	case plugin.OnGlob:
		return "Read this before working on files that match " + strings.Join(prompt.Globs, ", ") + ". " + Summary(prompt)
	default:
		return Summary(prompt)
	}
}

// RulesAsSkills is AsSkills for rules. Where the source's own client does not
// read them either, they were meant for other targets, and stay plain files.
func RulesAsSkills(o *write.Output, style *SkillStyle) {
	rules := OfKind(o, plugin.Rule)
	if len(rules) > 0 && rules[0].Target == o.Source.Target {
		AsSkills(o, style, plugin.Rule)
		return
	}
	for _, prompt := range rules {
		o.Unsupported(&prompt.Component)
	}
}
