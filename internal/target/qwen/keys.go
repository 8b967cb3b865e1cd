package qwen

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/keys"
)

// Of the names for an extension's folder, only Claude Code's is replaced in a file of hooks.
const (
	rootName     = "CLAUDE_PLUGIN_ROOT"
	rootVariable = "${" + rootName + "}"
)

var spellings = []plugin.Spelling{
	{Name: rootName, Meaning: plugin.Root},
	{Name: "extensionPath", Meaning: plugin.Root},
	{Name: "workspacePath", Meaning: plugin.Project, Widespread: true},
	{Name: "QWEN_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "CLAUDE_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "GEMINI_PROJECT_DIR", Meaning: plugin.Project, Exported: true},
	{Name: "/", Meaning: plugin.Separator},
	{Name: "pathSeparator", Meaning: plugin.Separator},
}

var tables = keys.Tables{
	Manifest: keys.Table{
		keys.Name, keys.DisplayName, keys.Version, keys.Description,
		keys.Place(plugin.Command, "commands"),
		keys.Place(plugin.HookKind, "hooks"),
		keys.Place(plugin.MCP, "mcpServers"),
		keys.Place(plugin.Rule, extension.ContextKey),
		keys.Own(keys.Behaviour, "settings", keys.List, "asks the user for settings at install, which reach no server or hook"),
		keys.Own(keys.Restriction, "skillStates", keys.Object, "says which skills are off until the user turns them on"),
		keys.Own(keys.Behaviour, "lspServers", keys.Object, "starts language servers, for a user who has turned those on"),
		keys.Own(keys.Behaviour, "workflows", keys.Paths, "offers workflows, to a user who has turned those on"),
		keys.Own(keys.Behaviour, "channels", keys.Object, "connects Qwen Code to a messaging service"),
	},
	Paths: keys.Table{
		keys.Holder(plugin.Skill, "skills"),
		keys.Holder(plugin.Command, "commands"),
		keys.Holder(plugin.Agent, "agents"),
		keys.Holder(plugin.Rule, "rules"),
		keys.Holder(plugin.HookKind, hooksPath),
	},
	Skill: keys.Table{
		keys.Name, keys.Description, keys.ArgumentHint, keys.ManualOnly, keys.UserInvocable, keys.Model,
		keys.Description.Variant("when_to_use", keys.Text, "is added to the description, while the listing is short"),
		keys.Own(keys.Metadata, "allowedTools", keys.List, "approves these tools for the rest of the session"),
		keys.Own(keys.Behaviour, "paths", keys.List, "hides the skill until the model touches a file that matches"),
		keys.Own(keys.Metadata, "priority", keys.Number, "orders the skill in the user's menu"),
	},
	Command: keys.Table{
		keys.Description, keys.ArgumentHint, keys.ManualOnly,
		keys.Description.Variant("when_to_use", keys.Text, "has the model told of a command without a description"),
	},
	Agent: keys.Table{
		keys.Name, keys.Description, keys.AllowedTools, keys.DeniedTools, keys.Model, keys.MaxTurns, keys.Background,
		keys.OwnServers.Spelt("mcpServers"),
		keys.Own(keys.Metadata, "color", keys.Text, "colours the agent's name"),
		keys.Own(keys.Restriction, "approvalMode", keys.Text, "says which calls the user must approve"),
		keys.Own(keys.Restriction, "permissionMode", keys.Text, "stands in for approvalMode"),
		keys.Own(keys.Restriction, "runConfig", keys.Object, "limits the agent's turns and minutes"),
		keys.Own(keys.Restriction, "hooks", keys.Object, "runs these hooks while the agent works"),
		keys.Own(keys.Behaviour, "executor", keys.Object, "hands the task to another program"),
	},
	Rule: keys.Table{keys.Description, keys.Globs.Spelt("paths")},
	Hook: keys.Table{
		keys.Matcher, keys.Handlers, keys.HandlerType, keys.Handler, keys.HandlerPrompt, keys.StatusMessage, keys.Name, keys.Description,
		keys.Handler.Variant("timeout", keys.Number, "limits the handler, in seconds; from 1000 on, in milliseconds"),
		keys.Own(keys.Behaviour, "sequential", keys.Switch, "runs the group's handlers one after another"),
		keys.Own(keys.Behaviour, "env", keys.Object, "sets variables for the command"),
		keys.Own(keys.Behaviour, "async", keys.Switch, "lets the session go on while the handler runs"),
		keys.Own(keys.Behaviour, "shell", keys.Text, "chooses bash or powershell").ByDefault("bash"),
		keys.Own(keys.Behaviour, "url", keys.Text, "gives the address for an http handler"),
		keys.Own(keys.Behaviour, "headers", keys.Object, "sends these headers from an http handler"),
	},
	Server: keys.Table{
		keys.Launch, keys.Args, keys.Env, keys.Cwd, keys.Headers, keys.CallTimeout, keys.SignIn, keys.Description,
		keys.Launch.Variant("url", keys.Text, "gives the address of a server that speaks SSE"),
		keys.Launch.Variant("httpUrl", keys.Text, "gives the address of a server that speaks streamable HTTP"),
		keys.Launch.Variant("type", keys.Text, keys.NoEffect),
		keys.AllowedTools.Spelt("includeTools"),
		keys.DeniedTools.Spelt("excludeTools"),
		keys.SignIn.Variant("authProviderType", keys.Text, "chooses Google's own ways to sign in"),
		keys.Own(keys.Metadata, "trust", keys.Switch, keys.NoEffect+" in an extension"),
	},
}
