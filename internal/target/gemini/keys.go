package gemini

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/keys"
)

var spellings = []plugin.Spelling{
	{Name: "extensionPath", Meaning: plugin.Root},
	{Name: "workspacePath", Meaning: plugin.Project, Widespread: true},
	{Name: "GEMINI_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "CLAUDE_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "/", Meaning: plugin.Separator},
	{Name: "pathSeparator", Meaning: plugin.Separator},
}

var tables = keys.Tables{
	Manifest: keys.Table{
		keys.Name, keys.Version, keys.Description,
		keys.Place(plugin.MCP, "mcpServers"),
		keys.Place(plugin.Rule, extension.ContextKey),
		keys.DeniedTools.Variant("excludeTools", keys.List, "takes these tools away from the model, for the whole session"),
		keys.UserOptions.Variant("settings", keys.List, "asks the user for settings, and passes them on as variables"),
		keys.Own(keys.Behaviour, "plan", keys.Object, "says where plans are kept"),
		keys.Own(keys.Metadata, "themes", keys.List, "offers colour themes"),
		keys.Own(keys.Metadata, "migratedTo", keys.Text, "names the repository that updates now come from"),
	},
	Paths: keys.Table{
		keys.Holder(plugin.Skill, "skills"),
		keys.Holder(plugin.Command, "commands"),
		keys.Holder(plugin.Agent, "agents"),
		keys.Holder(plugin.HookKind, hooksPath),
		keys.Own(keys.Restriction, "policies/*.toml", keys.Files, "refuses tool calls, or asks the user, by these rules"),
	},
	Skill:   keys.Table{keys.Name, keys.Description},
	Command: keys.Table{keys.Description, keys.Own(keys.Behaviour, "prompt", keys.Text, "gives the text that the model gets")},
	// Gemini drops an agent that has any other key.
	Agent: keys.Table{
		keys.Name, keys.Description, keys.AllowedTools, keys.Model,
		keys.DisplayName.Spelt("display_name"),
		keys.OwnServers.Spelt("mcp_servers"),
		keys.MaxTurns.Spelt("max_turns"),
		keys.Own(keys.Behaviour, "kind", keys.Text, "says whether the agent is local or remote").ByDefault("local"),
		keys.Own(keys.Restriction, "timeout_mins", keys.Number, "stops the agent after that many minutes"),
		keys.Own(keys.Metadata, "temperature", keys.Number, "sets the model's temperature"),
	},
	Hook: keys.Table{
		keys.Matcher, keys.Handlers, keys.HandlerType, keys.Handler, keys.Name, keys.Description,
		keys.Handler.Variant("timeout", keys.Number, "limits the handler, in milliseconds"),
		keys.Own(keys.Behaviour, "sequential", keys.Switch, "runs the group's handlers one after another"),
		keys.Own(keys.Behaviour, "env", keys.Object, "sets variables for the command"),
	},
	Server: keys.Table{
		keys.Transport, keys.Launch, keys.Args, keys.Env, keys.Cwd, keys.URL, keys.Headers, keys.CallTimeout, keys.SignIn, keys.Description,
		keys.URL.Spelt("httpUrl"),
		keys.URL.Variant("http_url", keys.Text, "gives the address of an agent's own server"),
		keys.AllowedTools.Spelt("includeTools"),
		keys.DeniedTools.Spelt("excludeTools"),
		keys.AllowedTools.Variant("include_tools", keys.List, "limits an agent's own server to these tools"),
		keys.DeniedTools.Variant("exclude_tools", keys.List, "takes these tools of an agent's own server away"),
		keys.SignIn.Variant("authProviderType", keys.Text, "chooses Google's own ways to sign in"),
		keys.Own(keys.Metadata, "trust", keys.Switch, keys.NoEffect+" in an extension"),
	},
}
