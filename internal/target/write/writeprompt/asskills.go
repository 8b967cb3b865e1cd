package writeprompt

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// AsSkills writes every prompt of a kind that the target lacks as a skill.
func AsSkills(o *write.Output, style *SkillStyle, kind plugin.Kind) {
	for _, prompt := range Take(o, kind, OfKind(o, kind)) {
		AsSkill(o, style, prompt)
		KeepReferred(o, prompt)
	}
}

// AsSkill writes one prompt of another kind as a skill.
func AsSkill(o *write.Output, style *SkillStyle, prompt *plugin.Prompt) {
	name := o.Claim(prompt, "skills", write.Slug(FlatName(prompt)))
	dir := "skills/" + name
	rel := dir + "/" + read.SkillFile
	bodyStyle := style.bodyOf(prompt)
	if prompt.Kind == plugin.Command {
		bodyStyle.Placeholders = InWords
	}
	body := Body(o, prompt, rel, bodyStyle)
	description := Summary(prompt)
	switch prompt.Kind {
	case plugin.Command:
	case plugin.Agent:
		reportAgentAsSkill(o, prompt)
		body = toolAdvice(prompt.Tools) + body
	default:
		description = ruleDescription(prompt)
		CarryTrigger(o, prompt)
		o.Degrade(&prompt.Component, rule.BecomesSkill, prompt.At, "the rule %s becomes a skill", read.Quoted(prompt.Name)).
			So("the model decides whether to read it")
	}
	description, body = Fit(o, prompt, description, body, style.MaxDescription)
	putSkillFile(o, style, prompt, rel, name, description, body)
	o.Record(&prompt.Component, write.Translated).Became = plugin.Skill
	keepManual(o, style, prompt, dir)
}

func reportAgentAsSkill(o *write.Output, agent *plugin.Prompt) {
	o.Carry(&agent.Component, keys.Model, keys.AllowedTools, keys.DeniedTools)
	effect := "it runs in the main conversation, with that conversation's model"
	if o.Keys().Agent != nil {
		effect = "only a skill can stay manual-only, and " + effect
	}
	o.Degrade(&agent.Component, rule.BecomesSkill, agent.At, "the agent %s becomes a skill", read.Quoted(agent.Name)).So(effect)
	if agent.Tools.Limits() {
		ReportToolLimit(o, agent, "the skill asks the model to keep to it, but nothing enforces that")
	}
}

// toolAdvice asks the model to keep to a policy that the target cannot enforce.
func toolAdvice(policy plugin.ToolPolicy) string {
	const lead = "\nWhile you follow these instructions, "
	advice := ""
	switch {
	case len(policy.Allow) > 0:
		advice = lead + "use only these tools or their counterparts: " + plugin.JoinTools(policy.Allow) + ".\n"
	case policy.Allow != nil:
		return lead + "use no tools.\n"
	}
	if len(policy.Deny) > 0 {
		advice += lead + "do not use these tools or their counterparts: " + plugin.JoinTools(policy.Deny) + ".\n"
	}
	return advice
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
	}
}
