package claude

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Variables that guides and other tools promise to a hook. Claude gives the call on standard input alone.
var imaginedVariables = []string{
	"TOOL_NAME", "TOOL_INPUT", "TOOL_OUTPUT", "CLAUDE_TOOL_NAME", "CLAUDE_TOOL_INPUT", "CLAUDE_TOOL_OUTPUT", "CLAUDE_FILE_PATH",
	"CLAUDE_FILE_PATHS",
}

// checkHabits reports what works in other places, or is said to, and does nothing in a plugin.
func checkHabits(p *read.Pass, plug *plugin.Plugin) {
	for _, hook := range plug.Hooks {
		if hook.Status == plugin.Dropped {
			continue
		}
		for v := range plugin.Variables(hook.Command.Str()) {
			if slices.Contains(imaginedVariables, v.Name) && !strings.Contains(hook.Command.Text, v.Name+"=") {
				f := p.Report(rule.UnsetVariable, hook.Command.SubSpan(v.Start, v.End), "%s is not set in a hook", v.Name).As(diag.Warning)
				read.Degrade(&hook.Component, f.Help("read the call from standard input, as JSON"), "the command gets an empty string")
				break
			}
		}
		if wrong, right := unprefixedTool(plug, hook.Tools); wrong != "" {
			f := p.Report(rule.HookMatcher, hook.Group.Get("matcher").Span, "the tools of a plugin's own server are not named %s", wrong).
				Help("write %s", right)
			read.Degrade(&hook.Component, f, "the hook misses those calls")
		}
	}
	for _, agent := range plug.Prompts {
		if wrong, right := unprefixedTool(plug, agent.Tools.Allow); wrong != "" {
			f := p.Report(rule.UnknownTool, agent.FieldAt("tools"), "the tools of a plugin's own server are not named %s", wrong).
				Help("write %s", right)
			read.Degrade(&agent.Component, f, "the agent lacks them")
		}
	}
}

// unprefixedTool finds a name for one of the plugin's own MCP servers that lacks the plugin's prefix.
func unprefixedTool(plug *plugin.Plugin, named []plugin.Tool) (wrong, right string) {
	names := func(server string) bool {
		return slices.ContainsFunc(named, func(tool plugin.Tool) bool { return tool.Server == server })
	}
	for _, server := range plug.Servers {
		prefixed := bundledServer(plug.Name, server.Name)
		if server.Kind == plugin.MCP && names(server.Name) && !names(prefixed) {
			return read.ClaudeMCP(server.Name, "…"), read.ClaudeMCP(prefixed, "…")
		}
	}
	return "", ""
}
