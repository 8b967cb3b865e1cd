package codex

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

const readInShell = "use the shell, through `exec_command`"

// Which tools Codex offers depends on the model and the mode, so several ways name a second choice.
var textDialect = reference.Dialect{
	Agent: reference.Prefixed, Skill: reference.Prefixed,
	TypedSkill: "${plugin}:{name}", TypedCommand: "${plugin}:{name}",
	ServerTool: func(_, server, tool string) string {
		return read.ClaudeMCP(reference.ToolSafe(server, ""), reference.ToolSafe(tool, ""))
	},
	Tools: []reference.Tool{
		{Neutral: plugin.Bash, Names: []string{"exec_command"}},
		{Neutral: plugin.Read, Way: readInShell},
		{Neutral: plugin.Grep, Way: readInShell},
		{Neutral: plugin.Glob, Way: readInShell},
		{Neutral: plugin.Edit, Names: []string{"apply_patch"}},
		{Neutral: plugin.Write, Names: []string{"apply_patch"}},
		{Neutral: plugin.WebSearch, Names: []string{"web_search"}},
		{Neutral: plugin.WebFetch, Way: "use `web_search`, or `curl` in the shell"},
		{Neutral: plugin.SkillTool, Way: reference.ReadSkillFile},
		{
			Neutral: plugin.AgentTool, Names: []string{"spawn_agent"},
			Way: "use `spawn_agent` with the task as `message`, and then `wait_agent`; `tool_search` finds them if they are not listed",
		},
		{
			Neutral: plugin.AskUser, Names: []string{"request_user_input"},
			Way: "use `request_user_input` if you have it; otherwise " + reference.AskInWords,
		},
		{
			Neutral: plugin.TodoWrite, Names: []string{"update_plan"},
			Way: "use `update_plan` if you have it; otherwise " + reference.ListInWords,
		},
	},
}
