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
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
)

var tools = read.Tools{
	Table: []read.Tool{
		{Neutral: plugin.Bash, Native: []string{"run_shell_command"}},
		{Neutral: plugin.Read, Native: []string{"read_file"}},
		{Neutral: plugin.Write, Native: []string{"write_file"}},
		{Neutral: plugin.Edit, Native: []string{"replace"}},
		{Neutral: plugin.Grep, Native: []string{"grep_search"}},
		{Neutral: plugin.Glob, Native: []string{"glob"}},
		{Neutral: plugin.WebFetch, Native: []string{"web_fetch"}},
		{Neutral: plugin.WebSearch, Native: []string{"google_web_search"}},
		{Neutral: plugin.AgentTool, Native: []string{"invoke_agent"}},
		{Neutral: plugin.SkillTool, Native: []string{"activate_skill"}},
		{Neutral: plugin.TodoWrite, Native: []string{"write_todos"}},
		{Neutral: plugin.AskUser, Native: []string{"ask_user"}},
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

// splitAtOwnServers mends the tools of a server such as my_db, since ParseMCP cannot tell where such a name ends.
func splitAtOwnServers(plug *plugin.Plugin) {
	servers := slices.Clone(plug.Servers)
	for _, prompt := range plug.Prompts {
		servers = append(servers, prompt.Servers...)
	}
	for tool := range plug.Tools {
		whole := tool.Server + "_" + string(tool.Name) + "_"
		for _, server := range servers {
			rest, isOwn := strings.CutPrefix(whole, server.Name+"_")
			if isOwn && tool.Server != "" && len(server.Name) > len(tool.Server) {
				tool.Server = server.Name
				tool.Name = plugin.MCPTool(server.Name, strings.TrimSuffix(rest, "_")).Name
			}
		}
	}
}

// The tools that an agent may name and that Claude Code has no counterpart for.
var otherTools = []string{
	"read_many_files", "list_directory", "search_file_content", "get_internal_docs", "enter_plan_mode", "exit_plan_mode", "update_topic",
	"complete_task", "read_mcp_resource", "list_mcp_resources", "tracker_create_task", "tracker_update_task", "tracker_get_task",
	"tracker_list_tasks", "tracker_add_dependency", "tracker_visualize", "*",
}

// agentServers is the dialect of an agent's own servers, whose keys are in snake case.
var agentServers = readserver.Dialect{
	URLKeys: []string{"http_url"}, OnlyKey: "include_tools", ExceptKey: "exclude_tools",
	InProject: true, Root: servers.Root, Expands: servers.Expands,
}

var inputs = extension.Inputs{"query", "extensionPath", "workspacePath"}

var models = []string{"flash-lite", "flash", "pro"}

func readAgents(p *read.Pass, plug *plugin.Plugin) {
	for _, found := range locate.Files(p, locate.Present(locate.Default(p, plug.Dir, "agents")), ".md") {
		if strings.HasPrefix(found.File.Name, "_") {
			continue
		}
		agent, front := readprompt.Open(p, plugin.Agent, path.Base(found.Stem), found.File, agentFrontmatter)
		plug.Prompts = append(plug.Prompts, agent)
		readprompt.TopLevel(p, agent, found)
		if front == nil {
			continue
		}
		isUnreadable := read.Each(read.DroppingUntranslatable(&agent.Component), readprompt.Trouble(p, front)...)
		if isUnreadable || found.Nested() {
			continue
		}
		readprompt.SilentCuts(p, agent, front)
		checkAgent(p, agent, front)
		agent.Servers = readserver.OfAgent(p, plug, &agentServers, agent.Fields.Get("mcp_servers"))
		readprompt.Unlinked(p, plug, agent, found)
	}
	readprompt.Unique(p, plug, readprompt.FirstWins, plugin.Agent)
}

func checkAgent(p *read.Pass, agent *plugin.Prompt, front *syntax.Frontmatter) {
	fields, drop := agent.Fields, read.Dropping(&agent.Component)
	if name := fields.Get("name"); !read.Each(drop, check.Required(p, fields, "name", syntax.String)) {
		agent.Name = name.Text
		if !read.MadeOf(name.Text, "-_") || name.Text != strings.ToLower(name.Text) {
			drop(check.BadName(p, name, "lower-case letters, digits, hyphens and underscores"))
		}
	}
	read.Each(drop, check.Repeated(p, fields, check.AnyKey)...)
	if fields.Get("kind").Str() != "remote" {
		read.Each(drop, check.Closed(p, fields, tables.Agent.Names()...)...)
	}
	read.Each(drop,
		check.OneOf(p, fields, "kind", "local", "remote"),
		needsString(p, fields, "model"),
		needsString(p, fields, "display_name"),
		check.Type(p, fields, "mcp_servers", syntax.Object),
		check.Count(p, fields, "max_turns"),
		check.Count(p, fields, "timeout_mins"),
		check.Type(p, fields, "temperature", syntax.Number),
	)
	checkTools(p, agent)
	inputs.Check(p, agent, "by its shipped code, the agent fails when it is started")
	value := fields.Get("description")
	agent.Summary = value.Scalar()
	if value.Is(syntax.Missing, syntax.Null) || value.Is(syntax.String) && value.Text == "" {
		drop(readprompt.MissingDescription(p, agent))
	} else if !read.Each(read.DroppingUntranslatable(&agent.Component), needsString(p, fields, "description")) {
		readprompt.List(agent, strings.TrimSuffix(inPrompt(description(front, value)+"\n"), "\n"))
	}
	agent.Tools.Allow = tools.ParseAllowed(fields.Get("tools"))
	readModel(p, agent)
}

// readModel reads the size of an agent's model, and reports Claude Code's word for one.
func readModel(p *read.Pass, agent *plugin.Prompt) {
	switch model := agent.Fields.Get("model"); {
	case strings.Contains(model.Str(), "flash-lite"):
		agent.Model = plugin.Small
	case strings.Contains(model.Str(), "flash"):
		agent.Model = plugin.Medium
	case strings.Contains(model.Str(), "pro"):
		agent.Model = plugin.Large
	case slices.Contains([]string{"haiku", "sonnet", "opus"}, model.Str()):
		f := p.Report(rule.UnknownModel, model.Span, "%s is not a known model", read.Shown(model)).
			Help("use inherit, or one of %s", strings.Join(models, ", "))
		read.Degrade(&agent.Component, f, "it is sent to the API as written")
	}
}

func needsString(p *read.Pass, fields *syntax.Value, key string) *diag.Finding {
	if value := fields.Get(key); value.Is(syntax.String) && !isString(value) {
		return check.DateOrNumber(p, key, value)
	}
	return check.Type(p, fields, key, syntax.String)
}

func checkTools(p *read.Pass, agent *plugin.Prompt) {
	value := agent.Fields.Get("tools")
	var unknown, instead []string
	for _, name := range read.ToolNames(value) {
		_, _, isMCP := tools.ParseMCP(name)
		if isMCP || tools.Knows(name) || slices.Contains(otherTools, name) || strings.HasPrefix(name, "discovered_tool_") {
			continue
		}
		unknown = append(unknown, name)
		bare, _, _ := strings.Cut(name, "(")
		if near := tools.Suggest(bare); near != "" {
			instead = append(instead, strings.ReplaceAll(near, ".*", "*"))
		}
	}
	if unknown == nil {
		read.Each(read.Dropping(&agent.Component), check.Strings(p, agent.Fields, "tools", syntax.Array))
		return
	}
	// A name that is no other client's may be a newer Gemini's, and so is only a warning.
	f := read.Drop(&agent.Component,
		p.Report(rule.UnknownTool, value.Span, "Gemini has no tool named %s", diag.Clip(strings.Join(unknown, ", "), 200)))
	if instead != nil || value.Kind != syntax.Array {
		f.As(diag.Error).Help("give a list of Gemini's names, such as [%s]", cmp.Or(strings.Join(instead, ", "), "read_file"))
	}
}
