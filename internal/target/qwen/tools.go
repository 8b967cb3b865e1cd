package qwen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/qwen/driver"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

var tools = read.Tools{
	Table: []read.Tool{
		{Neutral: plugin.Bash, Native: []string{"run_shell_command"}},
		{Neutral: plugin.Read, Native: []string{"read_file"}},
		{Neutral: plugin.Write, Native: []string{"write_file"}},
		{Neutral: plugin.Edit, Native: []string{"edit", "notebook_edit"}},
		{Neutral: plugin.Grep, Native: []string{"grep_search"}},
		{Neutral: plugin.Glob, Native: []string{"glob"}},
		{Neutral: plugin.WebFetch, Native: []string{"web_fetch"}},
		{Neutral: plugin.WebSearch, Native: []string{"web_search"}},
		{Neutral: plugin.AgentTool, Native: []string{"agent"}},
		{Neutral: plugin.SkillTool, Native: []string{"skill"}},
		{Neutral: plugin.TodoWrite, Native: []string{"todo_write"}},
		{Neutral: plugin.AskUser, Native: []string{"ask_user_question"}},
	},
	MCP: func(server, tool string) string {
		switch {
		case server == ".*":
			return plugin.MCPPrefix + server
		case strings.Contains(server+tool, "*"):
			return read.ClaudeMCP(server, tool)
		}
		return driver.ServerTool(server, tool)
	},
}

// byLabel returns the tool that Qwen Code shows its user under a label, which an agent may use too. Any other name stays as it is.
func byLabel(label string) string {
	switch label {
	case "Shell":
		return "run_shell_command"
	case "ReadFile":
		return "read_file"
	case "WriteFile":
		return "write_file"
	case "NotebookEdit":
		return "notebook_edit"
	case "Grep", "SearchFiles":
		return "grep_search"
	case "FindFiles":
		return "glob"
	case "Task":
		return "agent"
	case "TodoList", "TodoWrite":
		return "todo_write"
	case "Edit", "Glob", "WebFetch", "WebSearch", "Agent", "Skill", "AskUserQuestion":
		return tools.Row(plugin.ToolNamed(label)).Native[0]
	}
	return label
}

// readToolPolicy reads an agent's two lists of tools. An empty one is the same as none.
func (r *reader) readToolPolicy(agent *plugin.Prompt) {
	if names := toolNames(agent.Fields.Get("tools")); names != nil && !slices.Contains(names, plugin.Any) {
		agent.Tools.Allow = append([]plugin.Tool{}, r.resolveTools(agent, "tools", "the agent does not get it")...)
	}
	agent.Tools.Deny = tools.Expand(r.resolveTools(agent, "disallowedTools", "it is not taken away"))
	if value := agent.Fields.Get("tools"); value.Is(syntax.Array) && len(value.Items) == 0 {
		f := r.Report(rule.FieldIgnored, value.Span, "an empty list of tools has no effect").Help("list what the agent may use")
		read.Degrade(&agent.Component, f, "the agent gets all tools")
	}
}

func toolNames(value *syntax.Value) []string {
	if !value.Is(syntax.String) {
		return value.Strings()
	}
	return slices.DeleteFunc(read.SplitOutside(value.Text, "", "", ","), func(name string) bool { return name == "" })
}

// resolveTools returns the tools of a list, and reports the names that surely select none.
func (r *reader) resolveTools(agent *plugin.Prompt, key, effect string) []plugin.Tool {
	var found []plugin.Tool
	var idle, instead []string
	for _, name := range toolNames(agent.Fields.Get(key)) {
		if r.fromClaude {
			name = convertedTool(name)
		}
		name = byLabel(name)
		bare, _, hasArguments := strings.Cut(name, "(")
		tool := plugin.ToolNamed(bare)
		switch {
		case tool.Server != "" && key == "tools" && isPattern(tool):
			idle, instead = append(idle, name), append(instead, "each tool of the server by its full name")
		case hasArguments, tool.Server == "" && !tools.Knows(name) && tools.Suggest(name) != "":
			idle, instead = append(idle, name), append(instead, cmp.Or(tools.Suggest(bare), bare))
		default:
			found = append(found, tools.Lookup(name)...)
		}
	}
	if idle != nil {
		f := r.Report(rule.UnknownTool, agent.FieldAt(key), "Qwen Code has no tool named %s", diag.Clip(strings.Join(idle, ", "), 200)).
			Help("write %s", strings.Join(write.Distinct(instead), ", "))
		read.Degrade(&agent.Component, f, effect)
	}
	return write.Distinct(found)
}

func isPattern(tool plugin.Tool) bool {
	return strings.Contains(tool.Server+string(tool.Name), plugin.Any)
}

// limitTools writes an agent's policy: as a list of tools to give if it has one, and otherwise as a list to take away.
func limitTools(o *write.Output, agent *plugin.Prompt, fields *syntax.Value) {
	tools := toolsOf(o.Source.Plugin)
	if agent.Tools.Allow == nil {
		denyTools(o, tools, agent, fields)
		return
	}
	writeprompt.ToolList{Tools: &tools}.Limit(o, agent, fields)
	var names, patterns []string
	for _, name := range fields.Get("tools").Strings() {
		if strings.Contains(name, plugin.Any) {
			patterns = append(patterns, name)
		} else {
			names = append(names, name)
		}
	}
	if patterns != nil {
		o.Degrade(&agent.Component, rule.ToolWithheld, agent.FieldAt("tools"), "a server's tools cannot be given all at once").
			So("the agent does not get " + strings.Join(patterns, ", ")).Help("list each of them by its full name")
	}
	if names == nil { // an empty list would give it every tool, so it gets one that is then taken away
		names = []string{"read_file"}
		fields.Set("disallowedTools", syntax.NewStrings(names...))
	}
	fields.Set("tools", syntax.NewStrings(names...))
}

// toolsOf finds a plugin's server by the name that Claude Code makes of it, too. The hash in a tool's name is of the true one.
func toolsOf(plug *plugin.Plugin) read.Tools {
	own := tools
	own.MCP = func(name, tool string) string {
		if i := slices.IndexFunc(plug.Servers, func(s *plugin.Server) bool { return reference.ToolSafe(s.Name, "-") == name }); i >= 0 {
			name = plug.Servers[i].Name
		}
		return tools.MCP(name, tool)
	}
	return own
}

func denyTools(o *write.Output, tools read.Tools, agent *plugin.Prompt, fields *syntax.Value) {
	var names []string
	for _, tool := range agent.Tools.Deny {
		if !agent.Tools.Denies(tool.Whole()) {
			writeprompt.ReportWithheld(o, agent, []plugin.Tool{tool.Whole()}, []plugin.Tool{tool})
		}
		switch native := tools.Names(tool); {
		case tool.Server == "" && tool.Name == plugin.Bash:
			names = append(names, native[0], "monitor") // which runs commands too
		case tool.Name == "NotebookEdit", native == nil: // its labels for such tools are Claude Code's names
			names = append(names, string(tool.Name))
		default:
			names = append(names, native...)
		}
	}
	for i, name := range names {
		if before, _, found := strings.Cut(name, plugin.Any); found { // a pattern can only end in a wildcard
			names[i] = before + plugin.Any
		}
	}
	fields.Set("disallowedTools", syntax.NewStrings(write.Distinct(names)...))
}
