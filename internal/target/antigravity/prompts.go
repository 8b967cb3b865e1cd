package antigravity

import (
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = readprompt.SkillDialect{DotFolders: true, Top: readprompt.TopIgnored, Read: readSkill}

// models go from small to large, as the values of plugin.ModelSize after Inherit do.
var models = []string{"flash_lite", "flash", "pro"}

var tools = read.Tools{Table: []read.Tool{
	{Neutral: plugin.Bash, Native: []string{"run_command"}},
	{Neutral: plugin.Read, Native: []string{"view_file"}},
	{Neutral: plugin.Write, Native: []string{"write_to_file"}},
	{Neutral: plugin.Edit, Native: []string{"replace_file_content", "multi_replace_file_content"}},
	{Neutral: plugin.Grep, Native: []string{"grep_search"}},
	{Neutral: plugin.Glob, Native: []string{"find_by_name"}},
	{Neutral: plugin.WebFetch, Native: []string{"read_url_content"}},
	{Neutral: plugin.WebSearch, Native: []string{"search_web"}},
	{Neutral: plugin.AgentTool, Native: []string{"invoke_subagent"}},
}}

// capturedTools are the file tools that agy 1.5 was seen to call. They are read, but only the docs' names are written.
var capturedTools = []read.Tool{
	{Neutral: plugin.Read, Native: []string{"read_file"}},
	{Neutral: plugin.Write, Native: []string{"write_file"}},
	{Neutral: plugin.Edit, Native: []string{"edit_file"}},
}

func readSkill(p *read.Pass, plug *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, _ := portable.ReadSkill(p, plug, file, syntax.Dialect{RejectBOM: true})
	if skill.Fields.Get(read.ManualOnlyKey).True() {
		skill.ManualOnly, skill.Listed = true, false
	}
	return skill
}

func readAgents(p *read.Pass, plug *plugin.Plugin) {
	for _, found := range locate.Files(p, locate.Present(locate.Default(p, plug.Dir, "agents")), ".md") {
		stem := strings.TrimSuffix(found.Stem, "/agent")
		if strings.Contains(stem, "/") {
			continue // material that belongs to an agent's folder
		}
		agent, ok := readprompt.OpenStrictly(p, plugin.Agent, stem, found.File, syntax.Dialect{})
		plug.Prompts = append(plug.Prompts, agent)
		if ok {
			checkAgent(p, agent)
		}
	}
}

var agentTools = sync.OnceValue(func() read.Tools { return read.Tools{Table: slices.Concat(tools.Table, capturedTools)} })

func checkAgent(p *read.Pass, agent *plugin.Prompt) {
	fields, c := agent.Fields, &agent.Component
	if !read.Each(read.Dropping(c), check.Required(p, fields, "name", syntax.String)) {
		agent.Name = fields.Get("name").Text
	}
	readprompt.Describe(p, agent, syntax.String)
	known := agentTools()
	agent.Tools.Allow = known.ParseAllowed(fields.Get("tools"))
	agent.Model = plugin.ModelSize(slices.Index(models, fields.Get("model").Str()) + 1)
	if model := fields.Get("model"); model != nil && model.Text != "inherit" && agent.Model == plugin.Inherit {
		f := p.Report(rule.UnknownModel, model.Span, "%s is not a known model", read.Shown(model)).
			Help("use inherit, or one of %s", strings.Join(models, ", "))
		read.Degrade(c, f, "the docs do not allow it")
	}
	for _, name := range read.ToolNames(fields.Get("tools")) {
		if near := tools.Suggest(name); near != "" && !known.Knows(name) {
			f := p.Report(rule.UnknownTool, agent.FieldAt("tools").Find(name), "there is no tool %s", read.Quoted(name)).
				Help("did you mean %s?", near)
			read.Degrade(c, f, "the agent lacks it")
		}
	}
	read.Each(read.Ignoring, check.OneOf(p, fields, "commandExecutionPolicy", "off", "auto", "eager", "sandbox"))
}

func readRules(p *read.Pass, plug *plugin.Plugin) {
	places := locate.Present(locate.Default(p, plug.Dir, "rules"))
	for _, found := range locate.Files(p, places, ".md") {
		prompt, front := readprompt.Open(p, plugin.Rule, strings.ReplaceAll(found.Stem, "/", ":"), found.File, syntax.Dialect{})
		plug.Prompts = append(plug.Prompts, prompt)
		switch {
		case front == nil:
		case found.Stem == "AGENTS" || found.Stem == "GEMINI":
			prompt.Listed = true
		case !read.Each(read.DroppingUntranslatable(&prompt.Component), readprompt.Trouble(p, front)...):
			checkRule(p, prompt)
		}
	}
	for _, found := range locate.Files(p, places, ".mdc") {
		if plug.Manifest != nil {
			readprompt.AddUnread(p, plug, plugin.Rule, found.Stem, found.File, "a rule must be a .md file with a trigger, not .mdc")
		}
	}
}

func checkRule(p *read.Pass, prompt *plugin.Prompt) {
	fields, drop := prompt.Fields, read.Dropping(&prompt.Component)
	read.Each(drop,
		check.Required(p, fields, "trigger", syntax.String),
		check.OneOf(p, fields, "trigger", "always_on", "model_decision", "glob", "manual"),
	)
	prompt.Summary = fields.Get("description").Str()
	switch fields.Get("trigger").Str() {
	case "glob":
		read.Each(drop, check.Required(p, fields, "globs", syntax.String))
	case "model_decision":
		readprompt.Describe(p, prompt, syntax.String)
	}
	readprompt.Trigger(prompt)
}
