package claude

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/keys"
)

var spellings = []plugin.Spelling{
	{Name: "CLAUDE_PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "CLAUDE_PLUGIN_DATA", Meaning: plugin.Data, Exported: true},
	{Name: "CLAUDE_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "CLAUDE_SKILL_DIR", Meaning: plugin.SkillDir},
}

// A plugin can give each of these in its manifest, or in a file.
var (
	outputStyles    = keys.Own(keys.Behaviour, "outputStyles", keys.Paths, "offers styles for the model's answers")
	defaultSettings = keys.Own(keys.Behaviour, "settings", keys.Object, "sets defaults for the session, such as its main agent")
)

var tables = keys.Tables{
	Manifest: keys.Table{
		keys.Schema, keys.Name, keys.DisplayName, keys.Version, keys.Description, keys.Author, keys.Homepage, keys.Repository,
		keys.License, keys.Keywords, keys.Extra, keys.UserOptions, outputStyles, defaultSettings,
		keys.Place(plugin.Skill, "skills"),
		keys.Place(plugin.Command, "commands"),
		keys.Place(plugin.Agent, "agents"),
		keys.Place(plugin.Workflow, "workflows"),
		keys.Place(plugin.HookKind, "hooks"),
		keys.Place(plugin.MCP, "mcpServers"),
		keys.Place(plugin.LSP, "lspServers"),
		keys.Disabled.Variant("defaultEnabled", keys.Switch, "says whether the plugin is on after an install").ByDefault("true"),
		keys.Own(keys.Behaviour, "dependencies", keys.List, "installs these plugins too"),
		keys.Own(keys.Behaviour, "channels", keys.List, "lets a server push messages into the session"),
		keys.Own(keys.Behaviour, "experimental", keys.Object, "names the plugin's monitors and themes"),
		keys.Own(keys.Metadata, "icon", keys.Text, "gives the picture in Anthropic's directory"),
		keys.Own(keys.Metadata, "documentationUrl", keys.Text, "links to the manual"),
		keys.Own(keys.Metadata, "supportUrl", keys.Text, "links to help"),
		keys.Own(keys.Metadata, "privacyPolicyUrl", keys.Text, "links to the privacy policy"),
		keys.Own(keys.Metadata, "termsOfServiceUrl", keys.Text, "links to the terms of service"),
	},
	Paths: keys.Table{
		keys.Holder(plugin.Skill, "skills"),
		keys.Holder(plugin.Command, "commands"),
		keys.Holder(plugin.Agent, "agents"),
		keys.Holder(plugin.Workflow, "workflows"),
		keys.Holder(plugin.HookKind, hooksPath),
		keys.Holder(plugin.MCP, serversPath),
		keys.Holder(plugin.LSP, lspPath),
		outputStyles.Variant("output-styles/*.md", keys.Files, outputStyles.Help),
		defaultSettings.Variant("settings.json", keys.Files, defaultSettings.Help),
		keys.Own(keys.Behaviour, "monitors/monitors.json", keys.Files,
			"runs commands in the background, and tells the model what they print"),
		keys.Own(keys.Behaviour, "bin/*", keys.Files, "puts these programs on the shell's PATH"),
		keys.Own(keys.Metadata, "themes/*.json", keys.Files, "offers colour themes"),
	},
	Skill:   skillKeys,
	Command: skillKeys,
	Agent: keys.Table{
		keys.Name, keys.Description, keys.AllowedTools, keys.DeniedTools, keys.Model, keys.MaxTurns, keys.Background, effort,
		keys.Description.Variant("when_to_use", keys.Text, "stands in for a description"),
		keys.Own(keys.Behaviour, "skills", keys.List, "loads these skills when the agent starts"),
		keys.Own(keys.Behaviour, "memory", keys.Text, "gives the agent notes that outlast a session"),
		keys.Own(keys.Behaviour, "initialPrompt", keys.Text, "is the first turn, when the agent runs the session"),
		keys.Own(keys.Restriction, "isolation", keys.Text, "keeps the agent's changes in a worktree of its own"),
		keys.Own(keys.Metadata, "color", keys.Text, "colours the agent's name"),
		keys.Own(keys.Metadata, "permissionMode", keys.Text, ignoredInPlugins),
		keys.Own(keys.Metadata, "hooks", keys.Object, ignoredInPlugins),
		keys.Own(keys.Metadata, "mcpServers", keys.Object, ignoredInPlugins),
	},
	Hook: keys.Table{
		keys.Matcher, keys.Handlers, keys.HandlerType, keys.Handler, keys.HandlerPrompt, keys.Timeout, keys.StatusMessage,
		keys.Handler.Variant("args", keys.List, "gives the command's arguments, and runs it without a shell"),
		keys.Own(keys.Behaviour, "if", keys.Text, "runs the handler only for the calls that match this rule"),
		keys.Own(keys.Behaviour, "async", keys.Switch, "lets the session go on while the handler runs"),
		keys.Own(keys.Behaviour, "asyncRewake", keys.Switch, "lets the session go on, and wakes the model if the handler exits with 2"),
		keys.Own(keys.Behaviour, "once", keys.Switch, "runs the handler only once in a session"),
		keys.Own(keys.Behaviour, "shell", keys.Text, "chooses bash or powershell").ByDefault("bash"),
		keys.Own(keys.Behaviour, "url", keys.Text, "gives the address for an http handler"),
		keys.Own(keys.Behaviour, "headers", keys.Object, "sends these headers from an http handler"),
		keys.Own(keys.Behaviour, "server", keys.Text, "names the server of an mcp_tool handler"),
		keys.Own(keys.Behaviour, "tool", keys.Text, "names the tool of an mcp_tool handler"),
		keys.Own(keys.Metadata, "model", keys.Text, "chooses the model of a prompt or agent handler"),
	},
	Server: keys.Table{
		keys.Transport, keys.Launch, keys.Args, keys.Env, keys.URL, keys.Headers, keys.SignIn,
		keys.SignIn.Variant("headersHelper", keys.Text, "runs a command that prints the headers to send"),
		keys.Launch.Variant("cwd", keys.Text, keys.NoEffect),
		keys.Own(keys.Metadata, "disabled", keys.Switch, keys.NoEffect),
	},
	LanguageServer: keys.Table{
		keys.Launch, keys.Args, keys.FileEndings, keys.Env, keys.InitializationOptions,
		keys.Own(keys.Behaviour, "transport", keys.Text, "says how the server is reached").ByDefault("stdio"),
		keys.Own(keys.Behaviour, "settings", keys.Object, "is sent to the server as its configuration"),
		keys.Own(keys.Behaviour, "workspaceFolder", keys.Text, "gives the server another folder to work on"),
		keys.Own(keys.Metadata, "startupTimeout", keys.Number, "limits the start, in milliseconds"),
		keys.Own(keys.Metadata, "shutdownTimeout", keys.Number, "limits the shutdown, in milliseconds"),
		keys.Own(keys.Metadata, "restartOnCrash", keys.Switch, "starts the server again after a crash"),
		keys.Own(keys.Metadata, "maxRestarts", keys.Number, "limits how often it is started again"),
		keys.Own(keys.Metadata, "diagnostics", keys.Switch, "tells the model of the server's diagnostics").ByDefault("true"),
	},
}

const ignoredInPlugins = keys.NoEffect + " in a plugin's agent"

var effort = keys.Own(keys.Metadata, "effort", keys.Text, "says how hard the model thinks")

var skillKeys = keys.Table{
	keys.Name, keys.Description, keys.ArgumentHint, keys.ManualOnly, keys.UserInvocable, keys.PreApproved, keys.Model, effort,
	keys.License, keys.Extra, keys.Compatibility, keys.Version,
	keys.Description.Variant("when_to_use", keys.Text, "is added to the description"),
	keys.DeniedTools.Variant("disallowed-tools", keys.List, "takes these tools away while the skill runs"),
	keys.Own(keys.Restriction, "hooks", keys.Object, "runs these hooks while the skill is in use"),
	keys.Own(keys.Behaviour, "arguments", keys.List, "gives the arguments names that the text can use"),
	keys.Own(keys.Behaviour, "context", keys.Text, "runs the skill in a conversation of its own"),
	keys.Own(keys.Behaviour, "agent", keys.Text, "chooses the agent for that conversation"),
	keys.Own(keys.Behaviour, "shell", keys.Text, "chooses the shell for the commands in the text").ByDefault("bash"),
	keys.Own(keys.Metadata, "paths", keys.List, "hides a project's skill until a matching file is read, but never a plugin's"),
}
