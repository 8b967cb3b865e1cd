package cursor

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/keys"
)

var spellings = []plugin.Spelling{
	{Name: "CURSOR_PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "CLAUDE_PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "CURSOR_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "CLAUDE_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "workspaceFolder", Meaning: plugin.Project, Widespread: true},
}

var tables = keys.Tables{
	// This is all that Cursor's closed schema allows.
	Manifest: keys.Table{
		keys.Name, keys.DisplayName, keys.Description, keys.Version, keys.Author, keys.Homepage, keys.Repository, keys.License,
		keys.Logo, keys.Keywords, keys.Category, keys.Tags,
		keys.Place(plugin.Skill, "skills"),
		keys.Place(plugin.Agent, "agents"),
		keys.Place(plugin.Command, "commands"),
		keys.Place(plugin.Rule, "rules"),
		keys.Place(plugin.HookKind, "hooks"),
		keys.Place(plugin.MCP, "mcpServers"),
		keys.UserOptions.Variant("variables", keys.Object, "names the variables that an administrator fills in"),
		keys.Own(keys.Metadata, "publisher", keys.Text, "says who publishes the plugin"),
		keys.Own(keys.Metadata, "minClientVersions", keys.Object, "gives the oldest versions of Cursor that can install it"),
	},
	Paths: keys.Table{
		keys.Holder(plugin.Skill, "skills"),
		keys.Holder(plugin.Agent, "agents"),
		keys.Holder(plugin.Command, "commands"),
		keys.Holder(plugin.Rule, "rules"),
		keys.Holder(plugin.HookKind, hooksPath),
		keys.Holder(plugin.MCP, serversPath),
	},
	Skill:   keys.Table{keys.Name, keys.Description, keys.ManualOnly, keys.License, keys.Compatibility, keys.Extra},
	Command: keys.Table{keys.Name, keys.Description},
	Agent: keys.Table{
		keys.Name, keys.Description, keys.Model,
		keys.AllowedTools.Variant("readonly", keys.Switch, "keeps the agent from changing anything"),
		keys.AllowedTools.Variant("permissionMode", keys.Text, "keeps the agent from changing anything, if it is readonly").
			ByDefault("default"),
		keys.Background.Spelt("is_background"),
	},
	Rule: keys.Table{
		keys.Description, keys.Globs, keys.Trigger.Variant("alwaysApply", keys.Switch, "puts the rule into every conversation"),
	},
	Hook: keys.Table{
		keys.Matcher, keys.Handlers, keys.HandlerType, keys.Handler, keys.HandlerPrompt, keys.Timeout,
		keys.Own(keys.Restriction, "failClosed", keys.Switch, "blocks the call when the hook fails"),
		keys.Own(keys.Behaviour, "loop_limit", keys.Number, "limits how often a stop hook can keep the model going"),
	},
	Server: keys.Table{keys.Transport, keys.Launch, keys.Args, keys.Env, keys.Cwd, keys.URL, keys.Headers, keys.SignIn.Spelt("auth")},
}
