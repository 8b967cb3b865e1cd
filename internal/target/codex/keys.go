package codex

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/keys"
)

var spellings = []plugin.Spelling{
	{Name: "PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "PLUGIN_DATA", Meaning: plugin.Data, Exported: true},
	{Name: "CLAUDE_PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "CLAUDE_PLUGIN_DATA", Meaning: plugin.Data, Exported: true},
}

var (
	presentation = keys.Own(keys.Metadata, "interface", keys.Object,
		"says how the plugin is shown: its name, logo, colour and sample prompts")
	apps = keys.Own(keys.Behaviour, "apps", keys.Paths, "connects the user's ChatGPT apps")
)

var tables = keys.Tables{
	Manifest: keys.Table{
		keys.Schema, keys.Name, keys.Version, keys.Description, keys.Author, keys.Homepage, keys.Repository, keys.License,
		keys.Keywords, keys.Namespaces, presentation, apps,
		keys.Place(plugin.Skill, "skills"),
		keys.Place(plugin.Command, "commands"),
		keys.Place(plugin.HookKind, "hooks"),
		keys.Place(plugin.MCP, "mcpServers"),
	},
	Paths: keys.Table{
		keys.Holder(plugin.Skill, "skills"),
		keys.Holder(plugin.Command, "commands"),
		keys.Holder(plugin.HookKind, hooksPath),
		keys.Holder(plugin.MCP, legacyServersPath),
		keys.Holder(plugin.MCP, "mcp.json"),
		keys.Own(keys.Metadata, "skills/*/"+policyPath, keys.Files, "says how a skill is shown, and which servers it needs"),
		apps.Variant(".app.json", keys.Files, apps.Help),
	},
	Skill:   keys.Table{keys.Name, keys.Description, keys.Extra},
	Command: keys.Table{keys.Description},
	Hook: keys.Table{
		keys.Matcher, keys.Handlers, keys.HandlerType, keys.Handler, keys.Timeout, keys.StatusMessage,
		keys.Own(keys.Behaviour, "async", keys.Switch, "lets the session go on while the handler runs"),
	},
	Server: keys.Table{
		keys.Transport, keys.Launch, keys.Args, keys.Env, keys.Cwd, keys.URL,
		keys.Headers.Spelt("http_headers"),
		keys.Launch.Variant("headers", keys.Object, "sends these headers, but only in a package"),
		keys.Launch.Variant("env_http_headers", keys.Object, "sends headers whose values are variables of the user's"),
		keys.Launch.Variant("bearer_token_env_var", keys.Text, "names the variable that holds the token"),
		keys.Launch.Variant("env_vars", keys.List, "passes these variables of the user's on to the program"),
		keys.AllowedTools.Spelt("enabled_tools"),
		keys.DeniedTools.Spelt("disabled_tools"),
		keys.Own(keys.Restriction, "tools", keys.Object, "says which of the server's tools need the user's approval"),
		keys.Disabled.Variant("enabled", keys.Switch, "says whether the server is started").ByDefault("true"),
		keys.SignIn.Variant("oauth_resource", keys.Text, "names the resource that the user signs in to"),
		keys.Own(keys.Metadata, "startup_timeout_sec", keys.Number, "limits the start, in seconds"),
		keys.Own(keys.Metadata, "tool_timeout_sec", keys.Number, "limits a call, in seconds"),
		keys.Own(keys.Behaviour, "extensions", keys.Object, "holds OpenAI's settings for the server"),
	},
}
