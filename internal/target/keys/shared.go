package keys

func shared(class Class, name string, valueType Type, help string) Key {
	return Key{Name: name, Type: valueType, Class: class, Help: help, Feature: name}
}

// Keys that describe a plugin or a component.
var (
	Name        = shared(Metadata, "name", Text, "names it")
	DisplayName = shared(Metadata, "displayName", Text, "gives the name that people see")
	Description = shared(Metadata, "description", Text, "says what it does, and when to use it")
	Version     = shared(Metadata, "version", Text, "tells releases apart")
	Author      = shared(Metadata, "author", Object, "says who made it")
	Homepage    = shared(Metadata, "homepage", Text, "links to its web page")
	Repository  = shared(Metadata, "repository", Text, "links to its source")
	License     = shared(Metadata, "license", Text, "names its licence")
	Keywords    = shared(Metadata, "keywords", List, "helps people find it")
	Category    = shared(Metadata, "category", Text, "files it in a marketplace")
	Tags        = shared(Metadata, "tags", List, "labels it in a marketplace")
	Logo        = shared(Metadata, "logo", Text, "gives the picture that stands for it")
	Schema      = shared(Metadata, "$schema", Text, "names the file's schema")
	Extra       = shared(Metadata, "metadata", Object, "holds whatever else its author wants to record")
)

// Keys of a manifest.
var (
	UserOptions = shared(Behaviour, "userConfig", Object, "asks the user for settings")
	Namespaces  = shared(Metadata, "extensions", Object, "holds the settings of single clients")
	// Disabled is also a server's key.
	Disabled = shared(Restriction, "disabled", Switch, "keeps it switched off")
	// Bundles stands for the archives of MCP servers that a manifest can name.
	Bundles = shared(Behaviour, "bundles", Paths, "unpacks a bundle and starts its server")
)

// Keys of frontmatter.
var (
	ManualOnly    = shared(Restriction, "disable-model-invocation", Switch, "keeps the model from using it unasked")
	UserInvocable = shared(Metadata, "user-invocable", Switch, "says whether it is in the user's menu").ByDefault("true")
	ArgumentHint  = shared(Metadata, "argument-hint", Text, "shows the user what to type after its name")
	Compatibility = shared(Metadata, "compatibility", Text, "says what it needs of its surroundings")
	// PreApproved is no restriction: without it the user is only asked more often.
	PreApproved = shared(Metadata, "allowed-tools", List, "approves these tools in advance")

	AllowedTools = shared(Restriction, "tools", List, "limits it to these tools").ByDefault("*")
	DeniedTools  = shared(Restriction, "disallowedTools", List, "takes these tools away")
	Model        = shared(Metadata, "model", Text, "chooses the model").ByDefault("inherit")
	MaxTurns     = shared(Restriction, "maxTurns", Number, "stops the agent after that many turns")
	Background   = shared(Behaviour, "background", Switch, "runs the agent in the background")
	OwnServers   = shared(Behaviour, "mcp-servers", Object, "gives the agent MCP servers of its own")

	Trigger = shared(Behaviour, "trigger", Text, "says when the rule applies")
	Globs   = shared(Behaviour, "globs", List, "applies the rule to the files that match")
)

// Keys of a server.
var (
	// Launch stands for every key that says how a server is started or reached.
	Launch      = shared(Behaviour, "command", Text, "names the program to start")
	Args        = Launch.Variant("args", List, "gives the program's arguments")
	Env         = Launch.Variant("env", Object, "sets variables for the program")
	Cwd         = Launch.Variant("cwd", Text, "gives the folder in which the program starts")
	Transport   = Launch.Variant("type", Text, "says how the server is reached")
	URL         = Launch.Variant("url", Text, "gives a remote server's address")
	Headers     = Launch.Variant("headers", Object, "sends these headers to a remote server")
	SignIn      = shared(Behaviour, "oauth", Object, "says how the user signs in to the server")
	CallTimeout = shared(Metadata, "timeout", Number, "limits a call, in milliseconds")

	FileEndings           = shared(Behaviour, "extensionToLanguage", Object, "maps the endings of files to their languages")
	InitializationOptions = shared(Behaviour, "initializationOptions", Object, "is sent to the server when it starts")
)

// Keys of a hook.
var (
	// Handler stands for every key that says what a hook runs, and when.
	Handler       = shared(Behaviour, "command", Text, "gives the shell command to run")
	HandlerType   = Handler.Variant("type", Text, "says what kind of handler it is")
	Matcher       = Handler.Variant("matcher", Text, "selects the tools, or the kinds of start, for which the hooks run")
	Handlers      = Handler.Variant("hooks", List, "lists the group's handlers")
	Timeout       = Handler.Variant("timeout", Number, "limits the handler, in seconds")
	HandlerPrompt = Handler.Variant("prompt", Text, "gives the question for a model")
	StatusMessage = shared(Metadata, "statusMessage", Text, "is shown while the hook runs")
)
