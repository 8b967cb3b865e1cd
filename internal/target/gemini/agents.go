package gemini

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

var tools = read.Tools{
	Table: []read.Tool{
		{Neutral: "Bash", Native: []string{"run_shell_command"}},
		{Neutral: "Read", Native: []string{"read_file"}},
		{Neutral: "Write", Native: []string{"write_file"}},
		{Neutral: "Edit", Native: []string{"replace"}},
		{Neutral: "Grep", Native: []string{"grep_search"}},
		{Neutral: "Glob", Native: []string{"glob"}},
		{Neutral: "WebFetch", Native: []string{"web_fetch"}},
		{Neutral: "WebSearch", Native: []string{"google_web_search"}},
		{Neutral: "Agent", Native: []string{"invoke_agent"}},
		{Neutral: "Skill", Native: []string{"activate_skill"}},
		{Neutral: "TodoWrite", Native: []string{"write_todos"}},
		{Neutral: "AskUserQuestion", Native: []string{"ask_user"}},
	},
	MCP: func(server, tool string) string {
		if server == ".*" {
			return "mcp_.*"
		}
		return "mcp_" + server + "_" + tool
	},
	ParseMCP: func(native string) (server, tool string, ok bool) {
		rest, ok := strings.CutPrefix(native, "mcp_")
		server, tool, _ = strings.Cut(rest, "_")
		return server, cmp.Or(tool, ".*"), ok && server != ""
	},
}

// The tools that an agent may name and that Claude Code has no counterpart for.
var otherTools = []string{
	"read_many_files", "list_directory", "search_file_content", "get_internal_docs", "enter_plan_mode", "exit_plan_mode", "update_topic", "complete_task",
	"read_mcp_resource", "list_mcp_resources", "tracker_create_task", "tracker_update_task", "tracker_get_task", "tracker_list_tasks",
	"tracker_add_dependency", "tracker_visualize", "*",
}

var models = []string{"flash-lite", "flash", "pro"}

func readAgents(p *read.Pass, plug *plugin.Plugin) {
	for _, found := range p.Files(read.Present(p.Default(plug.Dir, "agents")), ".md") {
		if strings.HasPrefix(found.File.Name, "_") {
			continue
		}
		agent, ok := p.StrictPrompt(plugin.Agent, path.Base(found.Stem), found.File, frontmatter)
		plug.Prompts = append(plug.Prompts, agent)
		if p.TopLevel(agent, found); ok && !found.Nested() {
			checkAgent(p, agent)
		}
	}
	p.Unique(plug, read.FirstWins, plugin.Agent)
}

func checkAgent(p *read.Pass, agent *plugin.Prompt) {
	fields, drop := agent.Fields, func(f *diag.Finding) { read.Drop(&agent.Component, f) }
	if name := fields.Get("name"); !read.Each(drop, p.Required(fields, "name", syntax.String)) {
		if agent.Name = name.Text; !read.Made(name.Text, "-_") || name.Text != strings.ToLower(name.Text) {
			drop(p.BadName(name, "lower-case letters, digits, hyphens and underscores"))
		}
	}
	read.Each(drop, p.Repeated(fields, read.AnyKey)...)
	if fields.Get("kind").Str() != "remote" {
		read.Each(drop, p.Closed(fields, "kind", "name", "description", "display_name", "tools", "mcp_servers", "model", "temperature", "max_turns", "timeout_mins")...)
	}
	read.Each(drop, p.Type(fields, "model", syntax.String), p.Type(fields, "max_turns", syntax.Number), p.Type(fields, "timeout_mins", syntax.Number), p.Type(fields, "temperature", syntax.Number))
	checkTools(p, agent)
	p.Describe(agent, syntax.String)
	agent.Tools = tools.Limit(fields.Get("tools"))
	switch model := fields.Get("model"); {
	case strings.Contains(model.Str(), "flash-lite"):
		agent.Model = plugin.Small
	case strings.Contains(model.Str(), "flash"):
		agent.Model = plugin.Medium
	case strings.Contains(model.Str(), "pro"):
		agent.Model = plugin.Large
	case slices.Contains([]string{"haiku", "sonnet", "opus"}, model.Str()):
		f := p.Report(rule.UnknownModel, model.Span, "%s is not a known model", read.Shown(model)).Help("use inherit, or one of %s", strings.Join(models, ", "))
		read.Degrade(&agent.Component, f, "it is sent to the API as written")
	}
}

func checkTools(p *read.Pass, agent *plugin.Prompt) {
	value := agent.Fields.Get("tools")
	var unknown, instead []string
	foreign := false
	for _, name := range read.ToolNames(value) {
		_, _, isMCP := tools.ParseMCP(name)
		if isMCP || tools.Knows(name) || slices.Contains(otherTools, name) || strings.HasPrefix(name, "discovered_tool_") {
			continue
		}
		unknown = append(unknown, name)
		if near := tools.Suggest(name); near != "" {
			foreign, instead = true, append(instead, strings.ReplaceAll(near, ".*", "*"))
		}
	}
	if unknown == nil {
		read.Each(func(f *diag.Finding) { read.Drop(&agent.Component, f) }, p.Strings(agent.Fields, "tools", syntax.Array))
		return
	}
	// A name that is no other client's may be a newer Gemini's, and so is only a warning.
	f := read.Drop(&agent.Component, p.Report(rule.UnknownTool, value.Span, "Gemini has no tool named %s", diag.Clip(strings.Join(unknown, ", "), 200)))
	if foreign || value.Kind != syntax.Array {
		f.As(diag.Error).Help("give a list of Gemini's names, such as [%s]", cmp.Or(strings.Join(instead, ", "), "read_file"))
	}
}
