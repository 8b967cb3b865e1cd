package copilot

import (
	"cmp"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = read.SkillDialect{Nested: true, Read: readSkill}

var tools = read.Tools{
	Table: []read.Tool{
		{Neutral: "Bash", Native: []string{"bash", "powershell"}},
		{Neutral: "Read", Native: []string{"view"}},
		{Neutral: "Write", Native: []string{"create"}},
		{Neutral: "Edit", Native: []string{"edit"}},
		{Neutral: "Grep", Native: []string{"grep"}},
		{Neutral: "Glob", Native: []string{"glob"}},
		{Neutral: "WebFetch", Native: []string{"web_fetch"}},
		{Neutral: "WebSearch", Native: []string{"web_search"}},
		{Neutral: "Agent", Native: []string{"task"}},
		{Neutral: "Skill", Native: []string{"skill"}},
		{Neutral: "AskUserQuestion", Native: []string{"ask_user"}},
	},
	MCP: func(server, tool string) string { return server + "-" + tool },
}

// agentTools are the names in an agent's list. Claude Code's are understood, and each stands for a whole family.
var agentTools = read.Tools{
	Table: []read.Tool{
		{Neutral: "Bash", Native: []string{"Bash"}},
		{Neutral: "Read", Native: []string{"Read"}},
		{Neutral: "Write", Native: []string{"Write"}},
		{Neutral: "Edit", Native: []string{"Edit"}},
		{Neutral: "Grep", Native: []string{"Grep"}},
		{Neutral: "Glob", Native: []string{"Glob"}},
		{Neutral: "WebFetch", Native: []string{"WebFetch"}},
		{Neutral: "WebSearch", Native: []string{"WebSearch"}},
		{Neutral: "Agent", Native: []string{"Task"}},
		{Neutral: "Skill", Native: []string{"skill"}},
		{Neutral: "TodoWrite", Native: []string{"TodoWrite"}},
		{Neutral: "AskUserQuestion", Native: []string{"ask_user"}},
	},
	MCP: func(server, tool string) string { return server + "/" + tool },
}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, ok := p.StrictPrompt(plugin.Skill, file.Parent.Name, file, syntax.Dialect{})
	if !ok {
		return skill
	}
	name := skill.Fields.Get("name")
	skill.Name = strings.ReplaceAll(cmp.Or(name.Str(), skill.Name), " ", "-")
	if f := p.Type(skill.Fields, "name", syntax.String); f != nil {
		read.Drop(&skill.Component, f)
	} else if len(skill.Name) > portable.MaxName || !read.Made(skill.Name, "-_.:") {
		f := p.Report(rule.NameInvalid, skill.FieldAt("name"), "the name %s is not allowed", read.Quoted(cmp.Or(name.Str(), skill.Name)))
		read.Drop(&skill.Component, f.Help("use at most %d ASCII letters, digits and hyphens", portable.MaxName))
	}
	if readInvocable(p, skill); strings.TrimSpace(skill.Fields.Get("description").Str()) == "" && skill.Status != plugin.Dropped && !skill.ManualOnly {
		read.Degrade(&skill.Component, p.MissingDescription(skill).As(diag.Warning), "the model has at most its first line to go by")
	}
	return skill
}

// readInvocable reads what skills and commands share.
func readInvocable(p *read.Pass, prompt *plugin.Prompt) {
	fields, drop := prompt.Fields, func(f *diag.Finding) { read.Drop(&prompt.Component, f) }
	read.Each(drop, p.Repeated(fields, read.AnyKey)...)
	read.Each(drop, p.Type(fields, "description", syntax.String), p.Type(fields, "argument-hint", syntax.String),
		p.Type(fields, "allowed-tools", syntax.String, syntax.Array), p.Type(fields, read.ManualOnlyKey, syntax.Bool), p.Type(fields, "user-invocable", syntax.Bool))
	prompt.ManualOnly, prompt.Summary = read.Truthy(fields.Get(read.ManualOnlyKey)), strings.TrimSpace(fields.Get("description").Scalar())
	if !fields.Has("description") {
		prompt.Summary = diag.Clip(read.FirstLine(prompt.Body.Text()), portable.MaxDescription/2)
	}
	if len(prompt.Summary) > portable.MaxDescription {
		p.DropLongDescription(prompt, read.UTF16Length(prompt.Summary), portable.MaxDescription)
	}
	read.List(prompt, prompt.Summary)
}

func readCommands(p *read.Pass, plug *plugin.Plugin, places []*tree.Node) {
	for _, found := range p.Files(places, ".md") {
		command, front := p.Prompt(plugin.Command, path.Base(found.Stem), found.File, syntax.Dialect{})
		plug.Prompts = append(plug.Prompts, command)
		p.TopLevel(command, found)
		if front != nil && (front.Trouble == syntax.Absent || !read.Each(read.Losing(&command.Component), p.Trouble(front)...)) {
			p.SilentCuts(command, front)
			readInvocable(p, command)
		}
	}
}

func readAgents(p *read.Pass, plug *plugin.Plugin, places []*tree.Node) {
	for _, found := range p.Files(places, ".agent.md", ".md") {
		agent, ok := p.StrictPrompt(plugin.Agent, path.Base(found.Stem), found.File, syntax.Dialect{})
		plug.Prompts = append(plug.Prompts, agent)
		if p.TopLevel(agent, found); !ok {
			continue
		}
		read.Each(read.Losing(&agent.Component), p.Repeated(agent.Fields, read.AnyKey)...)
		agent.ManualOnly, agent.Tools = agent.Fields.Get(read.ManualOnlyKey).True(), toolLimit(agent.Fields.Get("tools"))
		p.Describe(agent, syntax.String)
	}
}

func toolLimit(value *syntax.Value) []string {
	limit := tools.Limit(value)
	for i, name := range limit {
		switch server, tool, isMCP := strings.Cut(name, "/"); {
		case isMCP:
			limit[i] = read.NeutralMCP(server, tool)
		case name == "execute" || name == "shell":
			limit[i] = "Bash"
		case name == "read":
			limit[i] = "Read"
		case name == "search":
			limit[i], limit = "Grep", append(limit, "Glob")
		case name == "web":
			limit[i], limit = "WebFetch", append(limit, "WebSearch")
		}
	}
	return limit
}
