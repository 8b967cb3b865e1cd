package copilot

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/keys"
)

var spellings = []plugin.Spelling{
	{Name: "PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "CLAUDE_PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "COPILOT_PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "CLAUDE_PLUGIN_DATA", Meaning: plugin.Data, Exported: true},
	{Name: "COPILOT_PLUGIN_DATA", Meaning: plugin.Data, Exported: true},
	{Name: "CLAUDE_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "COPILOT_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
}

var extensions = keys.Own(keys.Behaviour, "extensions", keys.Paths, "runs Node modules that add tools and commands")

var skillKeys = keys.Table{keys.Name, keys.Description, keys.ArgumentHint, keys.ManualOnly, keys.UserInvocable, keys.PreApproved}

var tables = keys.Tables{
	Manifest: keys.Table{
		keys.Schema, keys.Name, keys.Version, keys.Description, keys.Author, keys.Homepage, keys.Repository, keys.License,
		keys.Keywords, keys.Category, keys.Tags, extensions,
		keys.Place(plugin.Skill, "skills"),
		keys.Place(plugin.Command, "commands"),
		keys.Place(plugin.Agent, "agents"),
		keys.Place(plugin.HookKind, "hooks"),
		keys.Place(plugin.MCP, "mcpServers"),
		keys.Place(plugin.LSP, "lspServers"),
	},
	Paths: keys.Table{
		keys.Holder(plugin.Skill, "skills"),
		keys.Holder(plugin.Command, "commands"),
		keys.Holder(plugin.Agent, "agents"),
		keys.Holder(plugin.HookKind, hooksPath),
		keys.Holder(plugin.MCP, legacyServersPath),
		keys.Holder(plugin.LSP, lspPath),
		extensions.Variant("extensions/*", keys.Files, extensions.Help),
		extensions.Variant(namespace+"/extensions/*", keys.Files, extensions.Help),
	},
	Skill:   skillKeys,
	Command: skillKeys,
	Agent: keys.Table{
		keys.Name, keys.Description, keys.AllowedTools, keys.Model, keys.ManualOnly, keys.UserInvocable, keys.OwnServers, keys.Extra,
		keys.ManualOnly.Variant("infer", keys.Switch, "says whether the model may use the agent unasked").ByDefault("true"),
		keys.Own(keys.Behaviour, "handoffs", keys.List, "offers the user other agents to go on with"),
		keys.Own(keys.Metadata, "target", keys.Text, "says in which of GitHub's products the agent is offered"),
	},
	Hook: keys.Table{
		keys.Matcher, keys.Handlers, keys.HandlerType, keys.Handler, keys.Timeout,
		keys.Timeout.Spelt("timeoutSec"),
		keys.Handler.Variant("bash", keys.Text, "gives the command for macOS and Linux"),
		keys.Handler.Variant("powershell", keys.Text, "gives the command for Windows"),
		keys.Handler.Variant("exec", keys.Text, "names a program to run without a shell"),
		keys.Handler.Variant("args", keys.List, "gives the arguments of exec"),
		keys.Own(keys.Behaviour, "cwd", keys.Text, "gives the folder in which the command starts"),
		keys.Own(keys.Behaviour, "env", keys.Object, "sets variables for the command"),
		keys.Own(keys.Behaviour, "url", keys.Text, "gives the address for an http handler"),
	},
	Server: keys.Table{
		keys.Transport, keys.Launch, keys.Args, keys.Env, keys.Cwd, keys.URL, keys.Headers, keys.AllowedTools, keys.CallTimeout,
	},
	LanguageServer: keys.Table{
		keys.Launch, keys.Args, keys.Env, keys.Cwd, keys.FileEndings.Spelt("fileExtensions"), keys.InitializationOptions,
	},
}
